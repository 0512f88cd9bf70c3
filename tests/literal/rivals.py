"""The theories of dopamine in continuous time exactly as they are defined, a step at a time."""

import math
from collections import Counter

import numpy as np


def anccr(events, memory, rate, baseline_rate, size_rate, w, threshold, meaning, min_rate, dt):
    """Dopamine at each of `events`, which are (seconds, name, size, laser level or None)."""
    names = [*sorted({name for _, name, *_ in events} - {"reward", "omission"})]
    names += ["reward", "omission"]
    n, reward = len(names), len(names) - 2
    E, D, N, S, B = np.zeros((5, n))
    M, R, A = np.zeros((3, n, n))
    beta = meaning * np.eye(n)[reward]
    target, expected, waiting, last, dopamine = beta > threshold, False, [], 0.0, []
    for i, (time, name, size, laser) in enumerate(events):
        j = names.index(name)
        if name == "omission" and not expected:
            A[:], last = 0, time
            dopamine.append(laser or 0.0)
        else:
            N[j] += 1
            E *= math.exp(-(time - last) / memory)
            D *= math.exp(-(time - last) / memory)
            E[j], D[j], last = E[j] + 1, 1, time
            if target[j]:
                M[:, j] += rate * (E - M[:, j])
            C = np.zeros((n, n))
            for a in range(n):
                for b in range(n):
                    P = M[a, b] - B[a]
                    F = P * B[b] / B[a] if B[a] / memory >= min_rate else 0.0
                    if N[a] and N[b]:
                        C[a, b] = w * F + (1 - w) * P
                    else:
                        R[a, b] = 0
            causes = [[c for c in range(n) if c != a and C[c, a] > threshold] for a in range(n)]
            expected = expected or (j == reward and bool(causes[j]))
            R[j, j], A[j] = size, 0
            for a in range(n):
                for b in range(n):
                    A[a, b] = C[a, b] * R[a, b] - sum(D[c] * A[c, b] for c in causes[a])
            released = A[j, target].sum() if laser is None else laser
            dopamine.append(released)
            if name == "omission":
                R[j, reward], target[j] = R[reward, reward], True
            target[j] |= released + beta[j] > threshold
            if released >= 0:
                R[:, j] += size_rate * (size - R[:, j])
            else:
                total = sum(D[c] / N[c] for c in causes[j])
                for c in causes[j]:
                    R[c, j] *= 1 - size_rate * D[c] / N[c] / total
            waiting.append((time, j))
        if i + 1 < len(events):
            samples = range(math.ceil(time / dt - 1e-6), math.ceil(events[i + 1][0] / dt - 1e-6))
            S *= math.exp(-dt / memory)
            if samples:
                for at, kind in waiting:
                    S[kind] += math.exp(-(samples[0] * dt - at) / memory)
                waiting = []
            for repeat in range(max(len(samples), 1)):
                if repeat:
                    S *= math.exp(-dt / memory)
                B += baseline_rate * (S - B)
    return np.array(dopamine)


def td(features, rewards, rate, discount, trace_decay, added=None, clamped=None):
    """δ on each step. `features` yields x; the lasers are {step: level}."""
    weights = trace = before = None
    deltas = []
    for t, (x, reward) in enumerate(zip(features, rewards, strict=True)):
        if weights is None:
            weights, trace, before = np.zeros((3, len(x)))
        delta = reward + discount * weights @ x - weights @ before
        delta = (clamped or {}).get(t, delta + (added or {}).get(t, 0))
        trace = discount * trace_decay * trace + before
        weights = weights + rate * delta * trace
        deltas.append(delta)
        before = x
    return np.array(deltas)


def compound(seen, names, taps, held=True):
    """`seen` is each step's set of events. Each of `names` has a line, and any event ends them."""
    active, lag = set(), 0
    for events in seen:
        active, lag = (events, 0) if events else (active, lag + 1)
        x = np.zeros((len(names), taps))
        for name in active & set(names):
            if lag < taps or held:
                x[names.index(name), min(lag, taps - 1)] = 1
        yield x.ravel()


def context(seen, names, taps):
    cues = [name for name in names if name != "reward"]
    for x in compound(seen, cues, taps, held=False):
        yield np.append(x, 1)


def microstimuli(seen, names, count, width, decay):
    memory, centres = np.zeros((len(names), 1)), np.arange(1, count + 1) / count
    for events in seen:
        memory *= decay
        for name in events:
            memory[names.index(name)] = 1
        x = memory * np.exp(-((memory - centres) ** 2) / (2 * width**2)) / math.sqrt(2 * math.pi)
        yield x.ravel()


def beliefs(seen, is_open, phases):
    """P(a trial is open) after each step, from each phase's own counts."""
    counts, totals, states = Counter(), Counter(), []
    last, lag = frozenset(), 0
    for t, events in enumerate(seen):
        states.append((last, lag))
        state = (last, lag) if t and is_open[t - 1] else "waiting"
        counts[phases[t], state, frozenset(events), is_open[t]] += 1
        totals[phases[t], state] += 1
        last, lag = (frozenset(events), 0) if events else (last, lag + 1)

    def chance(t, state, z):
        return counts[phases[t], state, frozenset(seen[t]), z] / (totals[phases[t], state] or 1)

    q, found = 0.0, []
    for t, state in enumerate(states):
        for prior in (q, 0.0):
            u = [
                prior * chance(t, state, z) + (1 - prior) * chance(t, "waiting", z) for z in (0, 1)
            ]
            if sum(u):
                break
        q = u[1] / sum(u) if sum(u) else 0.0
        found.append(q)
    return found


def belief_features(seen, names, taps, belief):
    for x, q in zip(compound(seen, names, taps), belief, strict=True):
        yield np.append(q * x, 1 - q)
