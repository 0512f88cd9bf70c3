"""One bee at a time, exactly as the equations read."""

import numpy as np


def softmax(action_value, inverse_temperature):
    odds = np.exp(inverse_temperature * (action_value - action_value.max()))
    return odds / odds.sum()


def forage(params, numbers):
    """`numbers` is [visit, (choice, flower)]. Returns colour, δ, P(yellow) and m for each visit."""
    nectar = [params.blue_nectar, params.yellow_nectar]
    chance = [params.blue_probability, params.yellow_probability]
    m = np.zeros(2)
    colours, deltas, p_yellow, values = [], [], [], []
    for visit, (for_choice, for_flower) in enumerate(numbers):
        if visit == params.swap_after != 0:
            nectar, chance = nectar[::-1], chance[::-1]
        p = softmax(m, params.inverse_temperature)
        colour = 0 if for_choice < p[0] else 1
        r = nectar[colour] if for_flower < chance[colour] else 0.0
        if params.utility == "concave":
            r = np.tanh(r / params.satiety)
        if params.actor == "indirect":
            delta = r - m[colour]
            m[colour] += params.learning_rate * delta
        else:
            delta = r - params.reward_baseline
            for other in range(2):
                m[other] += params.learning_rate * delta * ((other == colour) - p[other])
        colours.append(colour)
        deltas.append(delta)
        p_yellow.append(p[1])
        values.append(m.copy())
    return np.array(colours), np.array(deltas), np.array(p_yellow), np.array(values)
