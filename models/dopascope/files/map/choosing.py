"""Choose the events that start trials and reward them, and settle the columns beside them."""

import numpy as np

from dopascope.files import check, headings
from dopascope.files.map import labels
from dopascope.files.map.events import Event
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.text import listed, quoted, several


def _offered(events: list[Event]) -> dict[str, str]:
    return {event.name: event.label for event in events}


def named(key: str, events: list[Event], reading: Reading) -> list[Event]:
    by_name = {event.meaning: event for event in events} | {event.name: event for event in events}
    wanted = several(getattr(reading.recipe, key), list(by_name))
    if unknown := [name for name in wanted if name not in by_name]:
        raise AmbiguityError(key, f"There is no event {quoted(unknown[0])}.", _offered(events))
    return [by_name[name] for name in wanted]


def likely_starts(events: list[Event], reading: Reading) -> list[Event]:
    recipe = reading.recipe
    taken = several(f"{recipe.reward_event},{recipe.after}", [event.name for event in events])
    free = [e for e in events if e.name not in taken and not e.means(headings.REWARD)]
    cues = [event for event in free if event.means(f"{headings.CUE}( (?!off|end).*)?")]
    # Licks and the ends of events start no trial, nor do pulses where events are listed.
    likely = [event for event in free if event in cues or not event.means(headings.NO_REWARD)]
    likely = [event for event in likely if event.sheet] or likely
    is_clear = len(likely) == 1 and (likely == cues or likely[0].means(headings.ANY_EVENT))
    if len(events) == 1:
        likely = events
    elif recipe.after or not is_clear:
        together = {",".join(e.name for e in cues): f"{listed(e.name for e in cues)} as conditions"}
        offered = (together if len(cues) > 1 else {}) | _offered(events)
        raise AmbiguityError("event", "Which event should trials be aligned to?", offered)
    reading.proposed["event"] = likely[0].name
    return likely


def rewards(events: list[Event], starts: list[Event], reading: Reading) -> list[Event]:
    if chosen := reading.recipe.reward_event:
        return [] if chosen == "none" else named("reward_event", events, reading)
    likely = [event for event in events if event.means(headings.REWARD)]
    likely = [event for event in likely if event in starts] or likely
    if len(likely) == 1:
        return likely
    unlikely = f"{headings.NO_REWARD}|{headings.CUE}"
    others = [event for event in events if event not in starts and not event.means(unlikely)]
    is_labelled = any(event.sheet and event.sheet.having("outcome_column") for event in starts)
    if likely or (others and not (is_labelled or reading.recipe.rewarded)):
        # A code does not say whether trials start with the reward itself.
        offered = _offered(likely or others + [e for e in starts if e.name.isdigit()])
        raise AmbiguityError(
            "reward_event", "Which event is the reward?", {"none": "None", **offered}
        )
    return []


def settle_roles(used: list[Event], rewarding: list[Event]) -> None:
    """Only the rows of events that are used can raise a question."""
    for sheet in dict.fromkeys(event.sheet for event in used if event.sheet):
        if sheet.has_row_per_event and any(event.sheet is sheet for event in rewarding):
            # A "value" that varies on a cue's rows too is no size: it may mean on and off.
            cues = [event.rows for event in used if event.sheet is sheet and event not in rewarding]
            sizes = [c for c in sheet.free(headings.SIZE) if c.is_numeric]
            sheet.propose(
                "outcome_column", [c for c in sizes if not any(c.take(r).varies for r in cues)]
            )
        if (names := sheet.one("event_column")) is None:
            labels.settle(sheet)
            continue
        labels.propose(sheet)
        check.cue_is_at_zero(sheet)
        sheet.give("ignore", [c for c in sheet.free(headings.EVENT) if c.follows([names])])
        rows = np.concatenate([event.rows for event in used if event.sheet is sheet])
        unknown = [column.take(rows) for column in sheet.free() if not column.is_counter]
        check.has_roles(sheet, unknown, ["condition_column", "outcome_column", "extra"])
