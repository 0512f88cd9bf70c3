"""Squares are named as in chess: a1 is bottom left, and c2-d5 is the block between two corners."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase

LARGEST_GRID = 20

# Column and row, from 0.
Square = tuple[int, int]


@lru_cache(LARGEST_GRID**2)
def read_square(text: str) -> Square:
    """
    >>> read_square("c2")
    (2, 1)
    """
    match = re.fullmatch(r"([a-z])([1-9][0-9]?)", text.strip().lower())
    if match:
        square = ascii_lowercase.index(match[1]), int(match[2]) - 1
        if max(square) < LARGEST_GRID:
            return square
    last = name_square((LARGEST_GRID - 1, LARGEST_GRID - 1))
    raise ValueError(f"should name a square from a1 to {last}, as in c2, got {text[:20]!r}")


def name_square(square: Square) -> str:
    return f"{ascii_lowercase[square[0]]}{square[1] + 1}"


def read_squares(text: str) -> set[Square]:
    """
    >>> sorted(read_squares("a1, c2-c3"))
    [(0, 0), (2, 1), (2, 2)]
    """
    squares: set[Square] = set()
    for block in dict.fromkeys(text.replace(",", " ").split()):
        corners = [read_square(corner) for corner in block.split("-", 1)]
        sides = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
        squares.update(product(next(sides), next(sides)))
    return squares


def name_squares(squares: Iterable[Square]) -> str:
    """One short spelling for each set of squares.

    >>> name_squares(read_squares("c3 c2 d2 d3 a1"))
    'a1,c2-d3'
    """
    left, blocks = set(squares), []
    while left:
        column, row = first = min(left)
        rows = range(row, next(y for y in count(row) if (column, y) not in left))
        end = next(x for x in count(column) if any((x, y) not in left for y in rows))
        left -= set(product(range(column, end), rows))
        last = end - 1, rows[-1]
        blocks.append(name_square(first) + (f"-{name_square(last)}" if last != first else ""))
    return ",".join(blocks)
