"""The view options of the `rivals` page, and what its panels share."""

from dopascope import rivals
from dopascope.arrays import Floats
from dopascope.design import compound
from dopascope.parameters import parameter
from dopascope.rivals.responses import Condition, Tally
from dopascope.rivals.traces import Trace
from dopascope_app.figures import palette
from dopascope_app.figures.blocks import rounded
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Cell, plain
from dopascope_app.figures.landscape import Event
from dopascope_app.lesson import View

# Of the chosen theories, in turn.
COLOURS = (palette.VALUE, palette.DELTA, palette.CHANGE)


def _pick(label: str, about: str) -> int:
    return parameter(1, label, about=about, bounds=(1, 10_000))


class RivalsView(View):
    cue: int = _pick("Cue", "Which cue is followed across training, counted in the order written.")
    types: int = _pick("Types", "Which page of trial types is shown. The last phases come first.")
    trials: int = _pick("Trials", "Which trial type is looked into, counted in the order written.")
    shown: int = _pick("Theory", "Which of the chosen theories the 3D surface shows.")


def amount(run: rivals.Run, value: float) -> str:
    return rounded(value, 10 * run.largest_reward, 2)


def outcome_of(trace: Trace) -> str:
    return {None: "", True: ", rewarded", False: ", unrewarded"}[trace.rewarded]


def trace_names(run: rivals.Run) -> list[str]:
    return [
        run.describe(each.condition).replace("-", "−") + outcome_of(each) for each in run.traces
    ]


def spread_note(run: rivals.Run) -> str:
    count = run.params.animals
    return f"we show the mean ± SD of {count} animals" if count > 1 else "this is one animal"


def name_theories(run: rivals.Run, cell: Cell, lift: int) -> None:
    """Each in its colour, above the cell."""
    names = [
        f'<span style="color:{colour}"><b>{short_name(theory.title)}</b></span>'
        for theory, colour in zip(run.theories, COLOURS, strict=False)
    ]
    cell.given.note(
        0,
        1,
        "\N{NO-BREAK SPACE} · \N{NO-BREAK SPACE}".join(names),
        xanchor="left",
        yanchor="bottom",
        yshift=lift,
        xshift=-34,
    )


def bounds(tally: Tally) -> tuple[Floats, Floats]:
    mean, sd = tally.mean, tally.sd
    return mean - sd, mean + sd


def draw_theories(run: rivals.Run, cell: Cell, x: Floats, tally: Tally) -> None:
    """Each theory's mean and spread, from [theory, point, animal]."""
    for theory, colour, mean, low, high in zip(
        run.theories, COLOURS, tally.mean, *bounds(tally), strict=False
    ):
        if len(x) > 1:
            cell.band(x, low, high, colour)
            cell.line(x, mean, colour, plain(theory.title))
        else:
            spread = {"array": high - mean, "color": colour, "width": 0}
            dot = {"mode": "markers", "marker": {"color": colour, "size": 8}, "error_y": spread}
            cell.add({"type": "scatter", "x": x, "y": mean, "name": plain(theory.title), **dot})


def events(condition: Condition) -> list[Event]:
    """A trial's cues and outcomes. One whose time is drawn is marked at its mean."""
    onsets: dict[float, list[str]] = {}
    marks = [] if condition.moments else [("reward", 0.0, palette.REWARD)]
    for each in condition.moments:
        if each.cue is not None:
            onsets.setdefault(each.time.mean, []).append(each.cue)
        elif each.chance:
            marks.append(("reward", each.time.mean, palette.REWARD))
        elif each.is_due:
            marks.append(("due", each.time.mean, palette.MUTED))
    cues = [(plain(compound(names)), time, palette.STIMULUS) for time, names in onsets.items()]
    return [Event(label, time, time, colour) for label, time, colour in cues + marks]


def mark_events(cell: Cell, condition: Condition) -> None:
    for event in events(condition):
        cell.event(event.start, event.end, event.colour)
