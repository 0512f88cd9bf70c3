"""A lesson is a record. The frame turns it into a page, links, an API, exports and a CLI."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, Protocol, Self, TypeVar

from pydantic.fields import FieldInfo

from dopascope.parameters import ParameterSet, parameter
from dopascope_app.figures.blocks import Block
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import Moving


class View(ParameterSet):
    """How a run is shown. These keys travel in the link and never change the numbers."""

    preset: str = parameter("", "Experiment", about="The preset whose question is shown.")
    focus: str = parameter("", "Panel", about="The one panel to show, enlarged.")
    trial: int | None = parameter(
        None, "Trial", about="The player's position; by default the end.", bounds=(0, 10**9)
    )
    plot: Literal["auto", "surface", "heatmap"] = parameter(
        "auto",
        "Plot",
        about="`auto` is a surface, or a heat map on phones and without WebGL.",
        options={"surface": "3D", "heatmap": "Map"},
    )
    measure: str = parameter("", "Measure", about="What the sweep panel plots.", options={})
    sweep: str = parameter("", "Vary", about="The parameter that is swept.", options={})
    sweep_by: str = parameter("", "Also vary", about="A second one, for a map.", options={})
    pin: str = parameter("", "Pinned run", about="The query of a run to compare with.")
    present: bool = parameter(False, "Present", about="One panel, readable from the back row.")
    stage: Literal["", "question", "play", "answer"] = parameter(
        "",
        "Stage",
        about="A slide opens on its `question`, shows the trials so far in `play`, and then all.",
    )
    slide: int | None = parameter(
        None, "Slide", about="The place in the deck that follows the link's `#`.", bounds=(1, 10**6)
    )
    theme: Literal["light", "dark"] = parameter(
        "light",
        "Theme",
        about="The colours of the page.",
        options={"light": "Light", "dark": "Dark"},
    )

    def fitted_to(self, params: ParameterSet) -> Self:
        """This view, with any key that points outside the run moved to the value in use."""
        return self

    @property
    def flat(self) -> bool:
        return self.plot == "heatmap"


# The view keys that say nothing of how one panel is drawn.
PAGE_KEYS = frozenset({"preset", "focus", "trial", "pin", "present", "stage", "slide", "theme"})


class Run(Protocol):
    @property
    def params(self) -> ParameterSet: ...
    def measures(self) -> dict[str, float]: ...
    def to_dict(self) -> dict[str, Any]: ...
    def to_table(self) -> dict[str, Any]: ...


T = TypeVar("T")
P = TypeVar("P", bound=ParameterSet)
R = TypeVar("R", bound=Run)
V = TypeVar("V", bound=View)


@dataclass(frozen=True)
class Drawing:
    """A panel's content. `caption` states its result in one sentence, computed from the run.

    Where the figure follows the player, so does the caption. A slide shows nothing before its run
    is played but what the figure marks as `Cell.given`, and until the answer only what moves.
    """

    figure: Figure | None
    caption: str | Moving
    blocks: Sequence[Block] = ()
    # What the whole run shows, to follow a caption that moves.
    conclusion: str = ""
    # What the reader can do here. Paper and saved files leave it out.
    hint: str = ""
    # Replaces the panel's own title.
    title: str = ""
    # Labels for a view key that picks one of the run's things by number, counting from 1.
    # Such a key is an `int` declared without a slider. A `str` key with `options={}` picks by name,
    # from a mapping of values to labels, and falls back on the first.
    choices: Mapping[str, Sequence[str] | Mapping[str, str]] = field(default_factory=dict)


def picked(choices: Sequence[T], number: int) -> T:
    """The one that a view key picks, counting from 1. A link may outlive the later choices."""
    return choices[min(number, len(choices)) - 1]


@dataclass(frozen=True)
class Details:
    """Text that unfolds on request: our own HTML, with LaTeX between `$` or `$$`."""

    title: str
    text: str


@dataclass(frozen=True)
class Panel(Generic[R, V]):
    name: str
    title: str
    draw: Callable[[R, V], Drawing]
    # Twelfths of the dashboard's width, and halves of its height (0 fits the content).
    width: int = 6
    height: float = 1.0
    # View keys whose controls stand in the panel's header.
    options: tuple[str, ...] = ()
    # For a 3D panel: its name while it shows as a heat map, which `View.flat` asks for.
    flat_name: str = ""
    applies: Callable[[R], bool] = lambda _: True
    # If false, the panel is reached by its tab alone.
    on_dashboard: bool = True
    # If true, it is always drawn aside, where it delays no other visitor.
    heavy: bool = False
    # For a heavy panel that no setting changes: its drawing, which a server then makes once.
    fixed: Callable[[], Drawing] | None = None
    details: Details | None = None
    # While it shows alone, the player runs along this in place of the lesson's own.
    timeline: Callable[[R, V], "Timeline | None"] | None = None
    # (params, view, x, y) of a click, to the parameters or view keys that it changes.
    click: Callable[[Any, V, float, float], Mapping[str, object]] | None = None


@dataclass(frozen=True)
class Preset(Generic[R]):
    """An experiment. Its question and answer are withdrawn if a parameter not in `free` changes."""

    name: str
    # A function may also withdraw the words, by returning nothing.
    question: str | Callable[[R], str]
    answer: Callable[[R], str]
    # Parameters and view keys that differ from the defaults.
    values: Mapping[str, object] = field(default_factory=dict)
    # What was done or recorded, with its source. It shows with the answer, at `values` alone.
    about: str = ""
    # The panel that presents it; by default the first that has a height.
    panel: str = ""
    # The parameter that the question is about. Its control stays in view, on a phone too.
    control: str = ""
    # The parameters at any value of which the question and the answer are still true.
    free: Collection[str] = ()
    # Listed in a second group, which the lecture passes by.
    extra: bool = False
    # Whether its words are Markdown, as a host's are, and not plain text.
    markdown: bool = False

    @cached_property
    def key(self) -> str:
        return key_of(self.name)


def key_of(name: str) -> str:
    """A preset's name in a link."""
    return re.sub(r"\W+", "-", name.lower()).strip("-")


@dataclass(frozen=True)
class Limit(Generic[P]):
    """The most work that the web allows. `keys` are the parameters that add to it."""

    name: str
    most: int
    measure: Callable[[P], float]
    keys: tuple[str, ...]
    # Above this share of `most` a run takes over about 30 ms, and must not delay other visitors.
    light_share: float = 0.2


@dataclass(frozen=True)
class Timeline:
    """The player's frames, numbered from `first`. It opens on the last, or on `start`."""

    frames: int
    unit: str = "Trial"
    first: int = 1
    start: int | None = None
    # Frames per second; by default the whole timeline takes about eight seconds.
    speed: float | None = None


@dataclass(frozen=True)
class Window:
    """Two parameters on one range slider."""

    label: str
    start: str
    end: str


@dataclass(frozen=True)
class Editor:
    """A text parameter typed above the panels, with (mark, meaning) rows as its key.

    A panel of the same name is its preview.
    """

    name: str
    key: Sequence[tuple[str, str]]
    # From the text to what it means, as (heading, plain words) for each part.
    read_back: Callable[[str], Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class Lesson(Generic[P, R, V]):
    slug: str
    title: str
    question: str
    parameters: type[P]
    view: type[V]
    simulate: Callable[[P], R]
    # The few controls in view. All other parameters are folded away.
    controls: tuple[str | Window, ...]
    panels: tuple[Panel[R, V], ...]
    presets: tuple[Preset[R], ...]
    limits: tuple[Limit[P], ...]
    timeline: Callable[[R], Timeline | None] = lambda _: None
    # Why a run's figures look wrong, as when it diverges.
    warning: Callable[[R], str | None] = lambda _: None
    # From the model package's own run to what `simulate` gives, if the panels need more.
    for_panels: Callable[[Any], R] = lambda run: run
    editor: Editor | None = None
    footnote: str = ""

    @property
    def fields(self) -> dict[str, FieldInfo]:
        return {**self.parameters.model_fields, **self.view.model_fields}

    @property
    def control_keys(self) -> list[str]:
        """The parameters that `controls` hold, in order."""
        held = ((c.start, c.end) if isinstance(c, Window) else (c,) for c in self.controls)
        return [key for keys in held for key in keys]

    @property
    def main_panel(self) -> Panel[R, V]:
        return next(panel for panel in self.panels if panel.height)

    def panel(self, name: str) -> Panel[R, V] | None:
        return next((p for p in self.panels if name and name in (p.name, p.flat_name)), None)

    def panel_in_focus(self, name: str, run: R) -> Panel[R, V]:
        """The one of that name if the run has it, or else its first that has a height."""
        named = self.panel(name)
        if named and named.applies(run):
            return named
        return next(panel for panel in self.panels if panel.height and panel.applies(run))

    def timeline_of(self, shown: Sequence[Panel[R, V]], run: R, view: V) -> Timeline | None:
        own = shown[0].timeline if len(shown) == 1 else None
        return own(run, view) if own else self.timeline(run)

    def with_presets(self, *added: Preset[R]) -> Self:
        return replace(self, presets=(*self.presets, *added)) if added else self

    def with_drawings(self, ready: Mapping[str, Drawing]) -> Self:
        """With the panels of these names drawn already."""

        def drawn(panel: Panel[R, V]) -> Panel[R, V]:
            return replace(panel, draw=lambda _run, _view: ready[panel.name], heavy=False)

        panels = tuple(drawn(each) if each.name in ready else each for each in self.panels)
        return replace(self, panels=panels) if ready else self

    def preset(self, key: str) -> Preset[R] | None:
        return next((preset for preset in self.presets if preset.key == key), None)


AnyLesson = Lesson[Any, Any, Any]
