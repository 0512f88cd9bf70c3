"""Parameters that choose among the theories, and take on the fields of all that are on offer."""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import model_validator
from pydantic.fields import FieldInfo

from dopascope.parameters import MAY_BE_BLANK, ParameterError, ParameterSet, declaration, parameter
from dopascope.theories import own
from dopascope.theories.registry import on_change, register, registered
from dopascope.theories.theory import Theory, plain_slider

_OFFERED: dict[type, dict[str, type[Theory]]] = {}


class TheoryChoice(ParameterSet):
    """Each key of `choosers` names a theory, or one of the options that it is declared with.

    A name that several theories use is one parameter. It shows only while one of them is chosen.
    """

    choosers: ClassVar[tuple[str, ...]] = ()

    if TYPE_CHECKING:

        def __init__(self, /, **values: Any) -> None: ...

    @classmethod
    def offers(cls, theory: type[Theory]) -> bool:
        return True

    @classmethod
    def offered(cls) -> dict[str, type[Theory]]:
        return dict(_OFFERED[cls])

    @classmethod
    def key_for(cls, theory: type[Theory], name: str) -> str:
        """The lesson's parameter for a theory's own. Theories share those that get one key."""
        return name

    def chosen(self) -> dict[str, Any]:
        """The chosen theories by key, each once, with the values that are set here."""
        keys = (getattr(self, chooser) for chooser in self.choosers)
        offered = self.offered()
        return {key: self._build(offered[key]) for key in keys if key in offered}

    def _build(self, theory: type[Theory]) -> Theory:
        values = {name: getattr(self, self.key_for(theory, name)) for name in theory.model_fields}
        try:
            return theory(**{name: value for name, value in values.items() if value is not None})
        except ParameterError as error:
            key = self.key_for(theory, error.key)
            raise ParameterError(key, error.message, error.nearest) from None

    @model_validator(mode="before")
    @classmethod
    def _take_theories(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A chooser takes a theory, its class or its title. A user's theory keeps its defaults."""
        for chooser in cls.choosers:
            given = values.get(chooser)
            if isinstance(given, str):
                given = _called(given, _OFFERED[cls])
            if isinstance(given, type) and issubclass(given, Theory):
                given = given() if given.is_own() else given.key
                values = {**values, chooser: given}
            if isinstance(given, Theory):
                values = {**cls._values_of(given), **values, chooser: given.key}
        return values

    @classmethod
    def _values_of(cls, theory: Theory) -> dict[str, Any]:
        return {cls.key_for(type(theory), name): value for name, value in theory}

    def replace(self, **changes: Any) -> Self:
        """A theory given as an object brings its own values, as it does to new parameters."""
        for given in map(changes.get, self.choosers):
            if isinstance(given, Theory):
                changes = self._values_of(given) | changes
        return super().replace(**changes)

    def __getattr__(self, name: str) -> Any:
        """Parameters that were made before a theory was defined have its defaults."""
        if name in type(self).model_fields:
            return type(self).model_fields[name].default
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __hash__(self) -> int:
        """Pydantic's own knows only the fields that the class was declared with."""
        return hash(tuple(map(vars(self).get, type(self).model_fields)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process may not know the user's theories, so they travel along."""
        defined = [each for each in self.offered().values() if each.is_own()]
        return _restore, (own.SOURCES, defined, type(self), dict(self))

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        declared = dict(cls.model_fields)
        on_change(lambda: cls._take_fields(declared))

    @classmethod
    def _take_fields(cls, declared: Mapping[str, FieldInfo]) -> None:
        _OFFERED[cls] = {key: theory for key, theory in registered().items() if cls.offers(theory)}
        offered = cls.offered()
        users = defaultdict[tuple[str, str], list[type[Theory]]](list)
        for theory in offered.values():
            for name in theory.model_fields:
                key = cls.key_for(theory, name)
                if key not in declared and hasattr(cls, key):
                    raise ValueError(f"{theory.__name__} cannot have a parameter named {name}")
                users[key, name].append(theory)
        fields = dict(declared)
        fields |= {name: _chooser(declared[name], offered) for name in cls.choosers}
        added = {
            key: _shared(name, theories, "|".join(cls.choosers))
            for (key, name), theories in users.items()
            if key not in declared
        }
        for (key, name), (theory, *_) in users.items():
            if key != name and key in added:
                title = str(added[key].title)
                added[key].title = f"{theory.title}: {title[0].lower()}{title[1:]}"
        names = list(fields)
        after = names.index(cls.choosers[-1]) + 1
        cls.__pydantic_fields__ = {name: fields[name] for name in names[:after]} | added | fields
        cls.model_rebuild(force=True)


def own_key(theory: type[Theory], name: str) -> str:
    """A key that no other theory shares, as `anccr_threshold`. All share the lesson's clock."""
    return name if name == "time_step" else f"{theory.key.replace('-', '_')}_{name}"


def _called(name: str, offered: Mapping[str, type[Theory]]) -> type[Theory] | None:
    titled = (theory for theory in offered.values() if theory.title.lower() == name.lower())
    return offered.get(name) or next(titled, None)


def _restore(
    _: None, theories: list[type[Theory]], kind: type[TheoryChoice], values: dict[str, Any]
) -> TheoryChoice:
    for theory in theories:
        if registered().get(theory.key) is not theory:
            register(theory)
    return kind(**values)


def _chooser(declared: FieldInfo, offered: Mapping[str, type[Theory]]) -> FieldInfo:
    field = copy(declared)
    options = {**(declaration(field)["options"] or {}), **{k: t.title for k, t in offered.items()}}
    field.annotation = Literal[tuple(options)]  # type: ignore[assignment]
    field.json_schema_extra = {**declaration(field), "options": options}
    return field


def _shared(name: str, theories: list[type[Theory]], choosers: str) -> FieldInfo:
    """One field for all the theories that have this name. It is blank if their defaults differ."""
    field = copy(theories[0].model_fields[name])
    if field.json_schema_extra is None:
        field = _declare(name, field)
    control = {**declaration(field)}
    control["applies_when"] = {
        **(control["applies_when"] or {}),
        choosers: tuple(theory.key for theory in theories),
    }
    defaults = {t.title: t.model_fields[name].default for t in theories if not t.is_own()}
    if len(set(defaults.values())) > 1:
        usual = ", ".join(f"{title} {default}" for title, default in defaults.items())
        field.description = f"{field.description} If blank, each theory has its own: {usual}."
        number: Any = field.annotation
        field.default, field.annotation = None, number | None
        field.metadata = [*field.metadata, MAY_BE_BLANK]
        control["if_blank"] = {t.key: t.model_fields[name].default for t in theories}
    field.json_schema_extra = control
    return field


def _declare(name: str, plain: FieldInfo) -> FieldInfo:
    """A control for a field that has only a type and a default, as in `decay: float = 0.1`."""
    title = plain.title or name.replace("_", " ").capitalize()
    slider = plain_slider(plain)
    values = getattr(plain.annotation, "__args__", ())
    options = {v: v for v in values} if values and all(isinstance(v, str) for v in values) else None
    about = plain.description or f"{title}."
    field: FieldInfo = parameter(plain.default, title, about=about, slider=slider, options=options)
    field.annotation, field.metadata = plain.annotation, plain.metadata
    return field
