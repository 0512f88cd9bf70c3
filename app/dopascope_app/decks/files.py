"""A deck's document to and from its TOML file, and that file packed for a link."""

import base64
import re
import tomllib
import zlib
from typing import Any

import tomli_w

# Version 1 had no `version`, and only the keys of a preset.
VERSION = 2
MOST_BYTES, MOST_SLIDES = 250_000, 200
TOO_LARGE = f"A deck can have at most {MOST_BYTES // 1000} kB of text. Split it in two."
_ENTRY = re.compile(r"^(?=[ \t]*\[\[[ \t]*preset[ \t]*\]\])", re.MULTILINE)

Document = dict[str, Any]


class DeckError(ValueError):
    """Everything that is wrong with a deck, one mistake to a line."""

    @property
    def mistakes(self) -> list[str]:
        return list(self.args)

    def __str__(self) -> str:
        return "\n".join(self.args)


def parse(content: bytes) -> tuple[Document, list[str]]:
    """What can be read, and the syntax mistakes. An entry that has one stands as None."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DeckError("This is not a deck: a deck is a TOML text file, saved as UTF-8.") from None
    whole, mistake = _parse(text, 0)
    if whole is not None:
        return whole, []
    # The parser stops at its first mistake, so each entry gets a turn of its own.
    documents, mistakes, lines = [], [], 0
    for part in _ENTRY.split(text, MOST_SLIDES):
        document, found = _parse(part, lines)
        documents.append(document)
        mistakes += found
        lines += part.count("\n")
    head, *rest = documents
    entries = [each and each["preset"][0] for each in rest]
    return {**(head or {"version": VERSION}), "preset": entries}, mistakes or mistake


def _parse(text: str, lines_before: int) -> tuple[Document | None, list[str]]:
    try:
        return tomllib.loads("\n" * lines_before + text), []
    except (ValueError, RecursionError) as error:
        return None, [f"Not valid TOML: {error}"]


def write(document: Document) -> str:
    head = tomli_w.dumps({key: value for key, value in document.items() if key != "preset"})
    # Left to itself, the writer puts short entries in one inline list.
    entries = (
        tomli_w.dumps({"preset": entry}, multiline_strings=True)
        .replace("[preset]", "[[preset]]", 1)
        .rstrip()
        for entry in document["preset"]
    )
    return "\n\n".join([head.rstrip(), *entries]) + "\n"


def pack(text: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def unpack(packed: bytes) -> bytes:
    """The checksum at its end tells a link that was cut short or mistyped."""
    damaged = DeckError("The deck in this link is damaged or cut short. Copy the whole link again.")
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(packed + b"=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    if len(content) > MOST_BYTES:
        raise DeckError(TOO_LARGE)
    if not inflater.eof:
        raise damaged
    return content
