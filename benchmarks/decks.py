"""Reading and exporting decks: a lecture, and the longest that the web allows."""

import time
from itertools import cycle, islice

from benchmarks.measure import Result
from dopascope_app import decks, lessons
from dopascope_app.decks import export, files, shelf


def processor_ms(job):
    job()  # Compiles what needs it.
    start = time.process_time()
    job()
    return 1e3 * (time.process_time() - start)


def longest():
    """Every lesson's experiments in turn, with words of their own."""
    words = {"question": r"Is it $\gamma^n$, or **not**? " * 5, "answer": "Seed {{seed}}. " * 10}
    entries = [
        {"name": preset.name, "lesson": slug, "values": {"preset": preset.key}, **words}
        for slug in lessons.SLUGS
        for preset in lessons.load(slug).presets
    ]
    return decks.read({"version": 2, "preset": list(islice(cycle(entries), files.MOST_SLIDES))})


def measure():
    for deck in (shelf.shipped()["dopamine-lecture"], longest()):
        size, packed = f"{len(deck.slides)} slides", files.pack(deck.to_toml()).encode()
        opening = processor_ms(lambda link=packed: decks.read(files.unpack(link)).describe())
        yield Result(f"Open a link of {size}", opening, "ms", detail=f"{len(packed):,} characters")
        exporting = processor_ms(lambda each=deck: export.page(each, "offline"))
        megabytes = len(export.page(deck, "offline")) / 1e6
        yield Result(f"Export {size} offline", exporting, "ms", detail=f"{megabytes:.1f} MB")
