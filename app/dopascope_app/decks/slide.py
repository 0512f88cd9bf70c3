"""One slide: its entry in the file, checked against its lesson."""

import difflib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from dopascope.parameters import ParameterError, ParameterSet, label, not_one_of
from dopascope_app import lessons, links, prose, query, words
from dopascope_app.exercises import Exercise
from dopascope_app.lesson import AnyLesson, View
from dopascope_app.prose import Prose

T = TypeVar("T")

# These two show before the answer, these two with it, and the notes only to the speaker.
WORDS = ("text", "question", "answer", "about", "notes")
# These say where a talk has got to.
_NOT_KEPT = ("stage", "slide")


class Entry(ParameterSet):
    """A `[[preset]]` of the file. Without a lesson it is text alone."""

    name: str
    lesson: str = ""
    text: str = ""
    question: str = ""
    answer: str = ""
    about: str = ""
    notes: str = ""
    panel: str = ""
    controls: list[str] | None = None
    free: list[str] | None = None
    values: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies it
    exercise: dict[str, Any] | None = None


@dataclass(frozen=True)
class Slide:
    """`values` has every parameter, and the view keys that the slide sets, as links spell them."""

    entry: Entry
    values: dict[str, str]

    @property
    def lesson(self) -> AnyLesson | None:
        return lessons.load(self.entry.lesson) if self.entry.lesson else None

    @cached_property
    def exercise(self) -> Exercise | None:
        return None if self.entry.exercise is None else Exercise(**self.entry.exercise)

    @cached_property
    def texts(self) -> dict[str, str]:
        """An exercise needs its own question: the experiment's asks for something else."""
        own = {key: text for key in WORDS if (text := getattr(self.entry, key))}
        return (self.exercise.usual_words if self.exercise else {}) | own

    @cached_property
    def prose(self) -> dict[str, Prose]:
        return {key: prose.read(text) for key, text in self.texts.items()}

    @property
    def _own_prose(self) -> dict[str, Prose]:
        return {key: each for key, each in self.prose.items() if getattr(self.entry, key)}

    @property
    def free(self) -> list[str]:
        """The parameters that the words stay true of. Quoted numbers follow the controls."""
        if not (lesson := self.lesson):
            return []
        quoted = [name for each in self._own_prose.values() for name in each.quoted]
        controls = self._usual(lesson) if self.entry.controls is None else self.entry.controls
        free = [*controls, *quoted] if quoted else []
        if self.entry.free is not None:
            free = self.entry.free
        if self.exercise and self.exercise.is_goal:
            free = [*free, *controls]
        return [key for key in lesson.parameters.model_fields if key in free]

    def _usual(self, lesson: AnyLesson) -> list[str]:
        """The controls in view unless the slide chooses, its experiment's first."""
        preset = lesson.preset(self.values.get("preset", ""))
        keys = [preset.control] if preset and preset.control else []
        return list(dict.fromkeys([*keys, *lesson.control_keys]))

    def choices(self) -> dict[str, object]:
        """What its author can pick from, the words that it has if left without, and its doubts."""
        if not (lesson := self.lesson):
            return {}
        run = lesson.simulate(query.read_parameters(lesson, self.values))
        inherited = words.of_preset(lesson.preset(self.values.get("preset", "")), run)
        controls = {
            key: label(field)
            for key, field in lesson.parameters.model_fields.items()
            if words.applies(field, run.params)
        }
        usual = [*self._usual(lesson), *([lesson.editor.name] if lesson.editor else [])]
        return {
            "numbers": words.numbers(run),
            "measures": list(run.measures()),
            "panels": {panel.name: panel.title for panel in lesson.panels if panel.applies(run)},
            "panel": self.values.get("focus") or lesson.panel_in_focus("", run).name,
            "controls": controls,
            "usual": [key for key in usual if key in controls],
            "question": inherited.question,
            "answer": inherited.answer,
            **(self.exercise.usual_words if self.exercise else {}),
            "doubts": list(map(str, self.doubts())),
        }

    def doubts(self) -> Iterator[ParameterError]:
        """What only a run can tell. The slide opens all the same, and says so too."""
        numbers = {}
        if lesson := self.lesson:
            run = lesson.simulate(query.read_parameters(lesson, self.values))
            numbers = words.numbers(run)
            available = [panel.name for panel in lesson.panels if panel.applies(run)]
            if (focus := self.values.get("focus")) and focus not in available:
                message = f"these settings have no {focus!r}; use {', '.join(available)}"
                yield ParameterError("panel", message)
            if exercise := self.exercise:
                try:
                    exercise.check_start(run, self.free)
                    exercise.check_solution(lesson, run.params, self.free)
                except ParameterError as error:
                    yield _of_exercise(error)
        for key, each in self._own_prose.items():
            for latex in each.unreadable:
                yield ParameterError(key, f"the formula ${latex[:60]}$ cannot be read")
            for name in dict.fromkeys(name for name in each.quoted if name not in numbers):
                close = difflib.get_close_matches(name, numbers, n=1, cutoff=0.4)
                hint = f"; did you mean {close[0]!r}?" if close else ""
                yield ParameterError(key, f"there is no number {name!r} to quote{hint}")


def read(table: Mapping[str, Any], version: int) -> tuple[Slide | None, list[ParameterError]]:
    """The slide, unless it has mistakes; and all of those."""
    mistakes = [] if "name" in table else [ParameterError("name", "is required")]
    given = _without_mistakes(table, lambda kept: Entry(**{"name": "", **kept}), mistakes)
    entry = Entry(**{"name": "", **given})
    entry, values = entry.replace(lesson=entry.lesson.lower()), {}
    if entry.exercise is not None:
        errors = [] if "measure" in entry.exercise else [ParameterError("measure", "is required")]
        _without_mistakes(entry.exercise, lambda kept: Exercise(**{"measure": "", **kept}), errors)
        mistakes += map(_of_exercise, errors)
    if entry.lesson in lessons.SLUGS:
        lesson = lessons.load(entry.lesson)
        values = _values(lesson, entry, version, mistakes)
        if entry.exercise and not mistakes:
            try:
                Exercise(**entry.exercise).solved(lesson, query.read_parameters(lesson, values))
            except ParameterError as error:
                mistakes.append(ParameterError("exercise.solution", str(error)))
    elif entry.lesson:
        mistakes.append(not_one_of("lesson", lessons.SLUGS, table["lesson"]))
    elif "text" not in table or table.keys() & {"values", "panel", "controls", "exercise"}:
        mistakes.append(ParameterError("lesson", "is required, unless the slide is text alone"))
    return None if mistakes else Slide(entry, values), mistakes


def _values(
    lesson: AnyLesson, entry: Entry, version: int, mistakes: list[ParameterError]
) -> dict[str, str]:
    panels = [panel.name for panel in lesson.panels]
    if entry.panel and not lesson.panel(entry.panel):
        mistakes.append(not_one_of("panel", panels, entry.panel))
    settings = [key for key in lesson.fields if key not in View.model_fields]
    for name, keys in (("controls", entry.controls), ("free", entry.free)):
        mistakes += [not_one_of(name, settings, key) for key in keys or () if key not in settings]
    ignored = _NOT_KEPT if version > 1 else (*_NOT_KEPT, "preset")
    given = {k: v for k, v in query.as_texts(entry.values).items() if k not in ignored}
    given = _without_mistakes(given, lambda kept: query.read(lesson, kept), mistakes, lesson)
    preset = lesson.preset(given.get("preset", ""))
    if preset and links.KEY not in given:
        given = query.preset_values(lesson, preset) | given
    focus = entry.panel if lesson.panel(entry.panel) else given.get("focus")
    request = query.read(lesson, given | {"focus": focus or (preset.panel if preset else "")})
    defaults = query.as_texts(lesson.view())
    return {key: value for key, value in request.values().items() if value != defaults.get(key)}


def _without_mistakes(
    given: Mapping[str, T],
    check: Callable[[dict[str, T]], object],
    mistakes: list[ParameterError],
    lesson: AnyLesson | None = None,
) -> dict[str, T]:
    """Validation stops at its first mistake, so leave that key out and ask again."""
    kept = dict(given)
    if len(kept) > 2 * len(lesson.fields if lesson else Entry.model_fields):
        mistakes.append(ParameterError("keys", f"there are {len(kept):,}, far too many"))
        return {}
    while True:
        try:
            check(kept)
        except ParameterError as error:
            mistakes.append(error)
            named = (key for key in kept if key[:60] == error.key)
            del kept[query.culprit(lesson, error, query.as_texts(kept)) if lesson else next(named)]
        else:
            return kept


def _of_exercise(error: ParameterError) -> ParameterError:
    return ParameterError(f"exercise.{error.key}", error.message)
