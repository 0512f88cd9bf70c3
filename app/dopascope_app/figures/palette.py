"""One colour per quantity, everywhere. Each reads as text on the page in both themes."""

from typing import Any

DARK: dict[str, str] = {}


def _colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER = _colour("#ffffff", "#171c24")
INK = _colour("#1c2430", "#e8ecf2")
MUTED = _colour("#5b6676", "#a3aebe")
AXIS = _colour("#aab2be", "#566172")
FAINT = _colour("#e4e8ee", "#2b3340")

STIMULUS = _colour("#946200", "#e8b750")
REWARD = _colour("#137a4b", "#56cf95")
VALUE = _colour("#1c5fc0", "#79b0ff")
CHANGE = _colour("#7a47b8", "#c19cf5")
DELTA = _colour("#c43d12", "#ff9166")
YELLOW = _colour("#a67400", "#f2cb4e")
PETAL = _colour("#f5c531", "#e0b52c")

# For things that are merely different: cues, groups, learners.
SERIES = (
    VALUE,
    DELTA,
    REWARD,
    CHANGE,
    STIMULUS,
    _colour("#0b7686", "#55cbdc"),
    _colour("#b0327c", "#f58cc6"),
    MUTED,
)

_ZERO = _colour("#eef0f3", "#252c38")
_WARM = (
    _colour("#fbd3a8", "#6e4127"),
    _colour("#f29553", "#b9602c"),
    _colour("#cf4617", "#f5904f"),
    _colour("#7d1408", "#ffdcb4"),
)
_COOL = (
    _colour("#bfdaf0", "#24486e"),
    _colour("#6fa9dc", "#2f6fb3"),
    _colour("#2668b8", "#62a5ee"),
    _colour("#0c2c66", "#c9e3ff"),
)
# Stops crowd towards zero, so that a low ridge still shows beside a tall burst.
_STOPS = (0.04, 0.16, 0.45, 1.0)


def _signed(below: tuple[str, ...], above: tuple[str, ...]) -> list[tuple[float, str]]:
    low = [(0.5 - stop / 2, colour) for stop, colour in zip(_STOPS, below, strict=True)]
    high = [(0.5 + stop / 2, colour) for stop, colour in zip(_STOPS, above, strict=True)]
    return [*reversed(low), (0.5, _ZERO), *high]


DELTA_SCALE = _signed(_COOL, _WARM)
VALUE_SCALE = _signed(_WARM, _COOL)
# For a map of something that keeps one sign.
AMOUNT_SCALE = [(index / 4, colour) for index, colour in enumerate((_ZERO, *_COOL))]
# For a map of value that arrows and paths are drawn over.
VALUE_WASH = [(0.0, PAPER), (0.5, _COOL[0]), (1.0, _COOL[1])]
COLOUR_BAR = {
    "thickness": 10,
    "outlinewidth": 0,
    "xpad": 6,
    "ypad": 0,
    "nticks": 6,
    "tickfont": {"color": MUTED, "size": 12},
}


def translucent(colour: str, opacity: float) -> str:
    return f"{colour}{round(opacity * 255):02x}"


FONT = 'Inter, -apple-system, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif'

_AXIS = {
    "showgrid": False,
    "showline": True,
    "linecolor": AXIS,
    "zeroline": False,
    "zerolinecolor": FAINT,
    "gridcolor": FAINT,
    "ticks": "outside",
    "ticklen": 3,
    "tickcolor": AXIS,
    "tickangle": 0,
    "tickfont": {"color": MUTED, "size": 12},
    "title": {"standoff": 4, "font": {"size": 13}},
    "exponentformat": "power",
}
_SCENE_AXIS = {
    "showbackground": False,
    "showspikes": False,
    "zeroline": False,
    "showline": True,
    "linecolor": AXIS,
    "gridcolor": FAINT,
    "tickangle": 0,
    "tickfont": {"color": MUTED, "size": 11.5},
    "title": {"font": {"size": 13}},
}

# Sent once with the page, not with every figure.
TEMPLATE: dict[str, Any] = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": AXIS, "font": {"color": INK, "size": 12}},
        "barmode": "overlay",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "scene": {"xaxis": _SCENE_AXIS, "yaxis": _SCENE_AXIS, "zaxis": _SCENE_AXIS},
        "annotationdefaults": {"showarrow": False},
    }
}


# What the scripts need to style a figure.
LOOK = {"template": TEMPLATE, "dark": DARK}
