"""The water maze and its place cells, after Foster, Morris & Dayan (2000).

Positions and headings are complex numbers, x + iy, in metres from the centre of the pool.
"""

import math

import numpy as np
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.compiled import compilable

Points = NDArray[np.complex128]

RADIUS = 1.0
PLATFORM_RADIUS = 0.05
SPEED = 0.3
PLACE_CELLS = 493
DIRECTIONS = np.exp(2j * np.pi * np.arange(8) / 8)
# Trials start from the west, north, east and south in turn, just clear of the wall.
STARTS = 0.95 * RADIUS * np.array([-1, 1j, 1, -1j])
# Momentum and discount are stated per tick of this many seconds, whatever the time step.
TICK = 0.1
MOMENTUM = 0.75

# Place fields lie on the crossings of these lines that are nearest to the centre. A Gaussian is
# then the product of one along x and one along y, and few exponentials serve all the cells.
_LINES = np.linspace(-0.955, 0.955, 25) * RADIUS
_crossings = (_LINES + 1j * _LINES[:, None]).ravel()
_nearest = np.sort(np.argsort(abs(_crossings).round(9), kind="stable")[:PLACE_CELLS])
_ROW, _COLUMN = np.divmod(_nearest, len(_LINES))
CENTRES: Points = _crossings[_nearest]


def as_pairs(points: Points) -> Floats:
    """[point, (x, y)], without a copy."""
    return points.view(np.float64).reshape(-1, 2)


def shortest(start: complex, platform: complex, time_step: float) -> int:
    """Steps in a straight line to the platform's edge."""
    distance = abs(platform - start) - PLATFORM_RADIUS
    return max(1, math.ceil(distance / (SPEED * time_step) - 1e-9))


@compilable
def swim(
    position: complex, heading: complex, action: int, time_step: float
) -> tuple[complex, complex]:
    """The position and heading after a step. At the wall a rat spends it turning round."""
    momentum = MOMENTUM ** (time_step / TICK)
    heading = momentum * heading + (1 - momentum) * DIRECTIONS[action]
    # A turn straight back can cancel the momentum exactly.
    heading = heading / abs(heading) if heading != 0 else DIRECTIONS[action]
    ahead = position + SPEED * time_step * heading
    return (position, -heading) if abs(ahead) > RADIUS else (ahead, heading)


@compilable
def touches(before: complex, after: complex, platform: complex) -> bool:
    """Whether the step crosses the platform, so that a long stride cannot skip it."""
    step, aim = after - before, platform - before
    along = min(max((aim / step).real, 0.0), 1.0) if step != 0 else 0.0
    return abs(aim - along * step) <= PLATFORM_RADIUS


@compilable
def place_fields(position: complex, width: float) -> Floats:
    """exp(−|p − c_i|² / 2σ²) for each cell i."""
    along, up = np.empty(len(_LINES)), np.empty(len(_LINES))
    for index, line in enumerate(_LINES):
        along[index] = math.exp(-((position.real - line) ** 2) / (2 * width**2))
        up[index] = math.exp(-((position.imag - line) ** 2) / (2 * width**2))
    activity = np.empty(PLACE_CELLS)
    for cell in range(PLACE_CELLS):
        activity[cell] = along[_COLUMN[cell]] * up[_ROW[cell]]
    return activity
