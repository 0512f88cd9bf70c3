"""The shipped exercises, and each prediction's answer from theory beside a tempting mistake."""

import tomllib
from importlib.resources import files

from dopascope_app import lessons

SHIPPED = [
    slide
    for slug in lessons.SLUGS
    for slide in tomllib.loads(
        (files(f"dopascope_app.lessons.{slug}") / "exercises.toml").read_text("utf-8")
    )["preset"]
]

WORKED_OUT = {
    "Where the error ends up": (3, 0),
    "A broken promise": (0 - 2, 0),
    "Two trials by hand": (1 - 0.5**2, 1),
    "A latecomer": (0, 0.5),
    "Too much to expect": (1 / 2, 1),
    "More than promised": (2 - 1, 2),
    "A long shot": (1 - 0.25, 0.25),
    "Out of the blue": (1, 0),
    "A coin toss": (0 - 0.5, -1),
    "What the first cue predicts": (0.7, 1),
    "A pleasant surprise": (0 - 0.7, 0.7),
    "What a flower is worth": (6 / 2, 6),
    "Knowing is not choosing": (0.5, 2 / 3),
    "One turn from the food": (8 / 2, 8),
    "Two turns from the food": (0.5 * (3 + 1) / 2, 2),
    "An open field": (3 + 1, 3),
    "Led by the nose": (60, 8),
    "Nothing to explain": (0, 0.5),
}
