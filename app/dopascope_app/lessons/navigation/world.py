"""What one animal of each kind has learned, and the path that it took on the player's trial."""

import numpy as np

from dopascope import navigation
from dopascope.navigation import pool
from dopascope_app.figures.blocks import number, sentence
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import Moving, by_frame, frame_number, text
from dopascope_app.lesson import Details, Drawing
from dopascope_app.lessons.navigation import scenery
from dopascope_app.lessons.navigation.view import NAMES, NavigationView, duration

RULES = Details(
    "Rules",
    r"""
<p><b>A<sub>rp</sub></b> has two units, whose outputs $y \in \{0, 1\}$ together pick one of four
moves. Each fires with probability $p = \mathrm{sigmoid}(w \cdot x)$, where $x$ marks the square.
It repeats a rewarded output, and shies a little from an unrewarded one:</p>
$$\Delta w = \rho \, [\, r (y - p) + \kappa (1 - r)(1 - y - p) \,] \, x$$
<p>With a smell, $r = 1$ for every step that makes it stronger. Without one, $r = 1$ only for the
step onto the goal, and no earlier step gets any credit.</p>
<p><b>The actor-critic</b> is also paid only at the goal. Its critic learns the value $v$ of each
place, and the error in that prediction does the smell's job:</p>
$$\delta = r + \gamma v(s') - v(s), \qquad \Delta v(s) = \varepsilon \delta$$
$$\Delta m_b(s) = \varepsilon \, (1[b = a] - P(b)) \, \delta, \qquad P(b) \propto e^{\beta m_b(s)}$$
<p>for each action $b$, after action $a$. In the water maze $v$ and $m$ are weighted sums of place
cells, so what is learned at one spot spreads to its surroundings.</p>
""",
)


def draw(run: navigation.Run, view: NavigationView) -> Drawing:
    on_grid = run.params.world == "grid"
    figure = Figure(
        columns=(1 + scenery.KEY_ROOM, 1, 1)[: 1 if on_grid and not view.rivals else 3],
        gap=(8, 0),
        margin=(24, 4, 22, 20) if on_grid else (24, 4, 4, 4),
        stack=True,
        min_row=220,
        compare_beside=True,
    )
    if not on_grid:
        return Drawing(figure, _pool(figure, run), hint="Click to move the platform.")
    click = {
        "wall": "add or remove a wall",
        "goal": "place the new goal" if run.params.moves else "place the goal",
        "start": "place the start",
    }
    return Drawing(figure, _grids(figure, run, view), hint=f"Click to {click[view.place]}.")


def _grids(figure: Figure, run: navigation.Run, view: NavigationView) -> Moving:
    for column, name in enumerate(run.learners if view.rivals else ["actor_critic"]):
        learning = run.learners[name]
        cell = scenery.arena(figure, column, run.params)
        cell.title(_outcome(run, name, NAMES[name]), NAMES[name])
        if learning.example.value is not None:
            scenery.value_map(cell, run, learning.example.value)
        scenery.grid(cell.given, run.params)
        scenery.path(cell, run, name)
        scenery.arrows(cell, run, learning.example.policy)
    notes = ["arrows show the policy, and dots each step's δ or reward"]
    return _caption(run, "actor-critic", notes)


def _pool(figure: Figure, run: navigation.Run) -> Moving:
    params, example = run.params, run.learners["actor_critic"].example
    assert example.value is not None
    learned, swim, fields = cells = [scenery.arena(figure, column, params) for column in range(3)]
    learned.title("Value and policy")
    swim.title(_outcome(run, "actor_critic", "Path and δ"), "Path and δ")
    fields.title(f"{pool.PLACE_CELLS} place cells")
    scenery.place_fields(fields.given, params.field_width)
    scenery.value_map(learned, run, example.value)
    scenery.arrows(learned, run, example.policy)
    scenery.path(swim, run, "actor_critic")
    for cell in cells:
        scenery.rim(cell.given)
        scenery.platform(cell.given, params)
    size = f"the pool is {number(2 * pool.RADIUS)} m across"
    return _caption(run, "rat", [size, "three place fields show"])


def _caption(run: navigation.Run, animal: str, notes: list[str]) -> Moving:
    learning = run.learners["actor_critic"]
    return text(
        sentence(f"On trial {{0}} this {animal} {{1}} {{2}}", notes),
        frame_number(),
        by_frame(["is still lost after", "arrives in"], learning.reached[0].astype(np.int64)),
        by_frame([duration(run, steps) for steps in learning.steps[0].tolist()]),
    )


def _outcome(run: navigation.Run, learner: str, name: str) -> Moving:
    learning = run.learners[learner]
    outcomes = [
        duration(run, steps) if reached else "lost"
        for steps, reached in zip(learning.steps[0].tolist(), learning.reached[0], strict=True)
    ]
    return text(f"{name}: {{0}}", by_frame(outcomes))
