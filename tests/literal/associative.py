"""Five rules of conditioning as they are written, one animal and one number at a time.

Each takes trials as (cues, reward, learns), with a rate or salience for each cue. It gives every
trial's response, and the response to each cue alone at the start and after each trial.
"""


def follow(trials, names, respond, learn):
    responses, alone = [], [{cue: respond([cue]) for cue in names}]
    for cues, reward, learns in trials:
        responses.append(respond(cues))
        if learns:
            learn(cues, reward, responses[-1])
        alone.append({cue: respond([cue]) for cue in names})
    return responses, alone


def pearce_hall(trials, rates, first=0.9, gamma=0.2):
    w, alpha = dict.fromkeys(rates, 0.0), dict.fromkeys(rates, first)

    def learn(cues, r, v):
        delta = r - v
        for i in cues:
            w[i] += rates[i] * alpha[i] * (r if delta > 0 else delta)
            alpha[i] = min(1, (1 - gamma) * alpha[i] + gamma * abs(delta))

    return follow(trials, rates, lambda cues: sum(w[i] for i in cues), learn)


def mackintosh(trials, rates, first=0.4, theta=0.2):
    w, alpha = dict.fromkeys(rates, 0.0), dict.fromkeys(rates, first)

    def learn(cues, r, v):
        for i in cues:
            advantage = abs(r - (v - w[i])) - abs(r - w[i])
            w[i] += rates[i] * alpha[i] * (r - w[i])
            alpha[i] = min(max(alpha[i] + theta * advantage, 0.1), 1)

    return follow(trials, rates, lambda cues: sum(w[i] for i in cues), learn)


def configural(trials, salience, rate):
    strength = {}

    def mass(cues):
        return sum(salience[i] for i in cues)

    def similarity(p, q):
        return mass(p & q) ** 2 / (mass(p) * mass(q)) if mass(p & q) else 0

    def respond(cues):
        return sum(similarity(frozenset(cues), q) * e for q, e in strength.items())

    def learn(cues, r, v):
        strength[frozenset(cues)] = strength.get(frozenset(cues), 0) + rate * (r - v)

    return follow(trials, salience, respond, learn)


def latent_cause(trials, names, concentration=1.0):
    def fresh():
        return dict.fromkeys([*names, "reward", "trials"], 0)

    causes = [fresh()]

    def likelihood(cause, feature, present):
        p = (cause[feature] + 1) / (cause["trials"] + 2)
        return p if present else 1 - p

    def support(cause, cues):
        g = cause["trials"] or concentration
        for cue in names:
            g *= likelihood(cause, cue, cue in cues)
        return g

    def respond(cues):
        g = [support(cause, cues) for cause in causes]
        paid = [likelihood(cause, "reward", True) for cause in causes]
        return sum(a * b for a, b in zip(g, paid, strict=True)) / sum(g)

    def learn(cues, r, v):
        scores = [support(cause, cues) * likelihood(cause, "reward", r) for cause in causes]
        best = next(k for k, score in enumerate(scores) if score >= max(scores) * (1 - 1e-12))
        for feature in [*cues, "trials", *["reward"] * int(r)]:
            causes[best][feature] += 1
        if causes[-1]["trials"] and len(causes) < 10:
            causes.append(fresh())

    return follow(trials, names, respond, learn)


def chain(trials, rates, kappa=0.5):
    w = dict.fromkeys(rates, 0.0)
    link = {(i, j): 0.0 for i in rates for j in rates}

    def expected(cues, j):
        return sum(link[i, j] for i in cues)

    def respond(cues):
        absent = sum(expected(cues, j) * w[j] for j in rates if j not in cues)
        return sum(w[i] for i in cues) + kappa * absent

    def learn(cues, r, v):
        direct = sum(w[i] for i in cues)
        e = {j: expected(cues, j) for j in rates}
        for i in cues:
            w[i] += rates[i] * (r - direct)
            for j in rates:
                if j != i:
                    link[i, j] += rates[i] * ((j in cues) - e[j])

    return follow(trials, rates, respond, learn)
