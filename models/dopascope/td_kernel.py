"""The one compiled loop of TD(λ). `td_step` is the rule, and three short cuts give its results.

The parts are nested, since Numba then inlines them and passes no arrays around.
"""

import numpy as np

from dopascope.arrays import Bools, Floats, Ints
from dopascope.compiled import compiled

# ε after good news, ε after bad news, γ and γλ
Rule = tuple[float, float, float, float]

# A fainter trace is 0, which keeps it clear of slow, subnormal numbers.
_FAINTEST = 1e-150


@compiled
def step_through(
    features: tuple[Ints, Ints, Floats, Ints, Floats],
    stretches: tuple[Ints, Ints, Ints],
    reward: Floats,
    learns: Bools,
    clamp: Floats,
    order: Ints,
    rules: Floats,
    salience: Floats,
    watch: Ints,
    layout: tuple[bool, bool],
    results: tuple[Floats, Floats, Floats, Floats],
) -> None:
    bounds, first, amplitude, row, basis = features
    span, moves, step_of = stretches
    recur, isolated = layout
    delta, value, weights, watched = results
    learners, count, steps = delta.shape
    width = np.uint64(basis.shape[1])  # Unsigned indices spare a test for negative ones.
    w, e = np.zeros(len(salience)), np.zeros(len(salience))
    x_w, credit = np.zeros(len(span) + 1), np.zeros(len(span))

    def dot_x(w: Floats, t: int, lag: int) -> float:
        """w·x, `lag` steps into stretch t"""
        total = 0.0
        for k in range(np.uint64(bounds[t]), np.uint64(bounds[t + 1])):
            at, moved = np.uint64(first[k]), np.uint64(min(lag, moves[k]) if lag else 0)
            if width == 1:
                total += amplitude[k] * w[at + moved]
            else:
                dot, shown = 0.0, np.uint64(row[k]) + moved
                for i in range(width):
                    dot += w[at + i] * basis[shown, i]
                total += amplitude[k] * dot
        return total

    def add_x(to: Floats, t: int, lag: int, times: float) -> None:
        """to ← to + times × salience × x"""
        for k in range(np.uint64(bounds[t]), np.uint64(bounds[t + 1])):
            at, moved = np.uint64(first[k]), np.uint64(min(lag, moves[k]) if lag else 0)
            if width == 1:
                to[at + moved] += times * (amplitude[k] * salience[at + moved])
            else:
                scale, shown = times * amplitude[k] * salience[at], np.uint64(row[k]) + moved
                for i in range(width):
                    to[at + i] += scale * basis[shown, i]

    def td_step(
        rule: Rule, t: int, lag: int, r: float, v_next: float, clamp: float, teaches: bool
    ) -> tuple[float, float]:
        """δ = r + γ v(t+1) − v(t);  e ← γλ e + x;  w ← w + ε δ e. Gives δ and v."""
        good, bad, discount, decay = rule
        v = dot_x(w, t, lag)
        error = r + discount * v_next - v if np.isnan(clamp) else clamp
        change = (good if error > 0 else bad) * error * teaches
        if decay == 0:
            add_x(w, t, lag, change)
        else:
            add_x(e, t, lag, 1.0)
            for i in range(len(w)):
                w[i] += change * e[i]
                e[i] = decay * e[i] if abs(e[i]) > _FAINTEST else 0.0
        return error, v

    def steps_moving(t: int) -> int:
        """After so many steps of stretch t, x no longer changes."""
        most = 0
        for k in range(bounds[t], bounds[t + 1]):
            most = max(most, moves[k])
        return most

    def walk(k: int, lags: int, rate: float, discount: float, error: Floats, value: Floats) -> None:
        """Entry k alone moves along its delay line, and meets no weight that it has changed."""
        x, line, shares = amplitude[k], w[first[k] :], salience[first[k] :]
        for lag in range(lags):
            value[lag] = x * line[lag]
            error[lag] = discount * x * line[lag + 1] - value[lag]
        for lag in range(lags):
            line[lag] += rate * error[lag] * x * shares[lag]

    def wait(t: int, lag: int, rate: float, discount: float, error: Floats, value: Floats) -> None:
        """While x stays as it is, δ = (γ − 1) v, so each step leaves the same share of v."""
        add_x(e, t, lag, 1.0)  # Without traces, e is free to hold x.
        now, total = dot_x(w, t, lag), 0.0
        kept = 1 + rate * (discount - 1) * dot_x(e, t, lag)
        add_x(e, t, lag, -1.0)
        for step in range(lag, len(error)):
            error[step], value[step] = (discount - 1) * now, now
            now, total = kept * now, total + error[step]
        add_x(w, t, lag, rate * total)

    def between_events(rule: Rule, t: int, errors: Floats, values: Floats) -> None:
        good, bad, discount, decay = rule
        teaches, moving, walked = learns[max(t - 1, 0)], len(errors), 0
        if decay == 0 and good == bad:
            moving = min(steps_moving(t), moving)
            if width == 1 and bounds[t + 1] == bounds[t] + 1:
                walk(bounds[t], moving, good * teaches, discount, errors, values)
                walked = moving
        for lag in range(walked, moving):
            v_next = dot_x(w, t, lag + 1)
            errors[lag], values[lag] = td_step(rule, t, lag, 0.0, v_next, np.nan, teaches)
        if moving < len(errors):
            wait(t, moving, good * teaches, discount, errors, values)

    def episode(rule: Rule, zero: int, errors: Floats, values: Floats) -> None:
        """Stretch by stretch, from number `zero`. Events fall on a stretch's last step."""
        e[:] = 0
        for step in range(steps if isolated else 0):
            values[step] = dot_x(w, zero + step, 0)
        step = 0
        for t in range(zero, zero + len(span)):
            last = span[t - zero] - 1
            if last:
                between_events(rule, t, errors[step : step + last], values[step : step + last])
                step += last
            v_next = dot_x(w, t + 1, 0) if t + 1 < zero + len(span) else 0.0
            errors[step], v = td_step(rule, t, last, reward[t], v_next, clamp[t], learns[t])
            if not isolated:
                values[step] = v
            step += 1

    def credit_afterwards(rule: Rule, zero: int, errors: Floats, values: Floats) -> None:
        """An episode in which no weight is read after it changes.

        Each step takes its credit c(t) = ε δ(t) + γλ c(t+1), which spares a pass over all traces.
        """
        good, bad, discount, decay = rule
        taps = range(np.uint64(bounds[zero]), np.uint64(bounds[zero + steps]))
        x_w[:] = 0
        for k in taps:
            x_w[np.uint64(step_of[k] - zero)] += amplitude[k] * w[np.uint64(first[k])]
        for step in range(steps):
            at = np.uint64(zero + step)
            error = reward[at] + discount * x_w[step + 1] - x_w[step]
            error = error if np.isnan(clamp[at]) else clamp[at]
            credit[step] = (good if error > 0 else bad) * error if learns[at] else 0.0
            errors[step], values[step] = error, x_w[step]
        for step in range(steps - 1 if decay else 0, 0, -1):
            credit[step - 1] += decay * credit[step]
        for k in taps:
            at = np.uint64(first[k])
            w[at] += credit[np.uint64(step_of[k] - zero)] * amplitude[k] * salience[at]

    for learner in range(learners):
        rule = rules[learner, 0], rules[learner, 1], rules[learner, 2], rules[learner, 3]
        w[:] = weights[learner]
        for n in range(count + 1):
            for place in range(len(watch)):
                watched[learner, n, place] = w[watch[place]]
            if n == count:
                break
            zero = order[learner, n] * len(span)
            if recur:
                episode(rule, zero, delta[learner, n], value[learner, n])
            else:
                credit_afterwards(rule, zero, delta[learner, n], value[learner, n])
        weights[learner] = w
