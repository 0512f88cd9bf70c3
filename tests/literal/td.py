"""TD(λ) exactly as the equations read, one step at a time."""

import numpy as np


def learn_step_by_step(trials, learning_rate, discount, trace_decay):
    """`trials` holds (features [step, weight], reward [step], learns). Returns δ, v and w."""
    weights = np.zeros(trials[0][0].shape[1])
    deltas, values = [], []
    for features, reward, learns in trials:
        values.append(features @ weights)
        trace = np.zeros_like(weights)
        delta = np.zeros(len(reward))
        for t in range(len(reward)):
            following = weights @ features[t + 1] if t + 1 < len(reward) else 0.0
            delta[t] = reward[t] + discount * following - weights @ features[t]
            trace = discount * trace_decay * trace + features[t]
            if learns:
                weights = weights + learning_rate * delta[t] * trace
        deltas.append(delta)
    return np.array(deltas), np.array(values), weights


def delay_line(stimulus):
    """x_τ(t) = u(t − τ)."""
    features = np.zeros((len(stimulus), len(stimulus)))
    for t in range(len(stimulus)):
        features[t, : t + 1] = stimulus[t::-1]
    return features


def double_loop(reward, cue, trials, learning_rate, discount):
    """δ for one cue without traces: a loop over trials and steps, on NumPy arrays."""
    reward = np.asarray(reward)
    steps = len(reward)
    weights = np.zeros(steps)
    delta = np.zeros((trials, steps))
    for trial in range(trials):
        for t in range(steps):
            now = weights[t - cue] if t >= cue else 0.0
            following = weights[t + 1 - cue] if cue <= t + 1 < steps else 0.0
            delta[trial, t] = reward[t] + discount * following - now
            if t >= cue:
                weights[t - cue] += learning_rate * delta[trial, t]
    return delta


def every_step(params, rewarded):
    """For each trial, everything that the rule reads and writes, as tables with a row per step."""
    features = np.vstack([delay_line(params.stimulus()), np.zeros(params.steps)])
    weights, trials = np.zeros(params.steps), []
    for paid in rewarded:
        trace, rows = np.zeros(params.steps), []
        for t, reward in enumerate(params.reward() * paid):
            value, following = weights @ features[t], weights @ features[t + 1]
            delta = reward + params.discount * following - value
            trace = params.discount * params.trace_decay * trace + features[t]
            change = params.learning_rate * delta * trace
            rows.append((features[t], trace, weights, change, reward, value, following, delta))
            weights = weights + change
        names = ["features", "trace", "weights", "change", "reward", "value", "next_value", "delta"]
        trials.append(dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True)))
    return trials
