"""The learning rule with the numbers of one step, and where the rule comes from."""

import numpy as np

from dopascope.arrays import Floats
from dopascope.td.steps import Steps
from dopascope_app.figures import palette
from dopascope_app.figures.blocks import Formula, Term, number
from dopascope_app.figures.playback import Moving, by_frame, text
from dopascope_app.lesson import Details
from dopascope_app.lessons.td.signals import ShownRun

GRADIENT = Details(
    "Derivation",
    r"""
<p><b>1. The goal.</b> The prediction is a weighted sum of the delay line, and we would like it to
equal $R(t)$, all the reward that is still to come:</p>
$$v(t) = \sum_\tau w(\tau)\, u(t-\tau), \qquad R(t) = \sum_{k \ge 0} \gamma^k r(t+k)$$
<p><b>2. The squared error</b> says how badly it misses, whether it is too high or too low:</p>
$$E = \frac{1}{2} \left(R(t) - v(t)\right)^2$$
<p><b>3. The gradient</b> says which way each weight should move to make $E$ smaller. We take a
small step that way, of a size set by the learning rate $\varepsilon$:</p>
$$\Delta w(\tau) = -\varepsilon \frac{\partial E}{\partial w(\tau)}
= \varepsilon \left(R(t) - v(t)\right) u(t-\tau)$$
<p>After one brief cue, $u(t-\tau)$ is zero at every lag but one, so one weight changes.</p>
<p><b>4. Bootstrapping.</b> The animal cannot know $R(t)$ until the trial is over. But $R(t)$ is
the reward now plus all that comes after, and the animal already has a guess at that:</p>
$$R(t) = r(t) + \gamma R(t+1) \approx r(t) + \gamma v(t+1)$$
<p><b>5. The rule.</b> Put the guess in place of $R(t)$, and the bracket becomes the TD error:</p>
$$\delta(t) = r(t) + \gamma v(t+1) - v(t), \qquad
\Delta w(\tau) = \varepsilon\, \delta(t)\, u(t-\tau)$$
<p>The guess is treated as a fixed target, so the rule is no longer the exact gradient of $E$. The
guess starts out wrong, and is put right first beside the reward and then one step further back at
a time. That is why the error travels.</p>
""",
)


def error(
    now: str | Moving, then: str | Moving, discount: float, *numbers: Moving, note: str = ""
) -> Formula:
    """δ = r + γ v′ − v, from those four numbers. `now` and `then` are times, in brackets."""
    delta, reward, following, value = numbers
    return Formula(
        [
            Term(text("δ{0}", now), "error", delta, palette.DELTA),
            "=",
            Term(text("r{0}", now), "reward", reward, palette.REWARD),
            "+",
            Term("γ", "discount", discount),
            "×",
            Term(text("v{0}", then), "next", following, palette.VALUE),
            "−",
            Term(text("v{0}", now), "expected", value, palette.VALUE),
        ],
        note,
    )


def learning(run: ShownRun, steps: Steps) -> list[Formula]:
    params, delta = run.params, run.reading(steps.delta)
    weight, change = (_at_the_cue(run, table) for table in (steps.weights, steps.change))
    lag = _brackets(np.maximum(steps.time - params.stimulus_time, 0))
    times = _brackets(steps.time), _brackets(steps.time + params.time_step)
    numbers = map(by_frame, (steps.reward, steps.next_value, steps.value))
    update: list[Term | str] = [
        Term(text("w{0}", lag), "new", by_frame(weight + change), palette.VALUE),
        "=",
        Term(text("w{0}", lag), "old", by_frame(weight), palette.VALUE),
        "+",
        Term("ε", "rate", params.learning_rate),
        "×",
        Term("δ", "error", delta, palette.DELTA),
        "×",
        _cue(run, steps),
    ]
    compared = "The error compares what was expected with how things look one step later."
    return [
        error(*times, params.discount, delta, *numbers, note=compared),
        Formula(update, "The weight that the cue has reached learns a share of that error."),
    ]


def origin(run: ShownRun, steps: Steps) -> list[Formula]:
    """From the squared error, through its gradient, to bootstrapping."""
    params, miss = run.params, steps.reward_to_come - steps.value
    to_come = Term("R", "to come", by_frame(steps.reward_to_come), palette.REWARD)
    value = Term("v", "expected", by_frame(steps.value), palette.VALUE)
    downhill = miss * _at_the_cue(run, steps.features)
    guess = steps.reward + params.discount * steps.next_value
    squared = Term("E", "squared error", run.reading(miss**2 / 2))
    gradient = Term("−∂E/∂w", "downhill", run.reading(downhill))
    return [
        Formula(
            [squared, "= ½ (", to_come, "−", value, ")²"],
            "Why this rule? We would like v to equal R, all the reward that is still to come.",
        ),
        Formula(
            [gradient, "= (", to_come, "−", value, ") ×", _cue(run, steps)],
            "The gradient says which way to move the weight so that E gets smaller.",
        ),
        Formula(
            [
                to_come,
                "≈",
                Term("r", "reward", by_frame(steps.reward), palette.REWARD),
                "+",
                Term("γv", "next", by_frame(params.discount * steps.next_value), palette.VALUE),
                "=",
                Term("", "the guess", by_frame(guess)),
            ],
            "But R is not known yet, so the next prediction stands in for it. "
            "This is bootstrapping, and it turns R − v into δ.",
        ),
    ]


def _cue(run: ShownRun, steps: Steps) -> Term:
    return Term("u", "cue", by_frame(_at_the_cue(run, steps.features)), palette.STIMULUS)


def _at_the_cue(run: ShownRun, table: Floats) -> Floats:
    """On each step, the entry for the lag that the cue has reached, or else for the first lag."""
    rows = np.arange(len(table))
    lags = np.maximum(rows + run.params.active.start - run.params.cue_step, 0)
    entries: Floats = table[rows, lags]
    return entries


def _brackets(times: Floats) -> Moving:
    return by_frame([f"({number(time, 6)})" for time in times])
