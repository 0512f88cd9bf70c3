"""The responses that would best tell the chosen theories apart."""

from dopascope import rivals
from dopascope.rivals.responses import Difference
from dopascope.rivals.simulation import LEAST_SD
from dopascope_app.figures.blocks import Entry, Table, number
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.rivals.view import RivalsView, amount

_ON_DASHBOARD, _MOST_ROWS = 4, 200


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    if run.divergence:
        return Drawing(None, "A theory diverges, so no response is ranked.")
    if not (ranked := run.disagreements):
        return Drawing(None, "This needs two different theories, and a design with some event.")
    shown = ranked[: _MOST_ROWS if view.focus else _ON_DASHBOARD]
    header = ["Response", "When", *(theory.title for theory in run.theories), "Apart by"]
    top = shown[0]
    first, second = (run.theories[index].title for index in top.theories)
    rest = f" Enlarge this panel for all {len(ranked)}." * (
        not view.focus and len(ranked) > len(shown)
    )
    spread = f"{run.params.animals} animals" if run.params.animals > 1 else "a single animal"
    caption = (
        f"{first} and {second} differ most at {named(run, top)}. Each gap is counted in standard "
        f"deviations over {spread}, of at least {number(LEAST_SD * run.largest_reward)}. "
        f"A recording has no natural unit, so opposite signs are the safest test.{rest}"
    )
    return Drawing(None, caption, [Table(header, [_row(run, each) for each in shown])])


def named(run: rivals.Run, difference: Difference) -> str:
    response = difference.response
    return f"{response.event} ({run.describe(response.condition)})"


def _row(run: rivals.Run, difference: Difference) -> list[Entry | str]:
    mean, sd = difference.tally.mean, difference.tally.sd
    count, pair = run.params.averaged_trials, list(difference.theories)
    when = f"first {count}" if difference.when == "early" else f"last {count}"
    clear = abs(mean[pair]) > sd[pair].clip(LEAST_SD * run.largest_reward)
    opposite = clear.all() and mean[pair].prod() < 0
    return [
        named(run, difference),
        when if difference.response.condition.count > count else "all",
        *(f"{amount(run, m)} ± {amount(run, s)}" for m, s in zip(mean, sd, strict=True)),
        f"{number(round(difference.separation, 1), 2)} SD" + ", opposite signs" * int(opposite),
    ]
