"""A table with a role for each column: the recipe's, the format's, or one that is proposed."""

import re
from collections.abc import Iterable

import numpy as np

from dopascope.files import headings
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.recipe import LISTS, ROLES
from dopascope.files.table import Column, Table
from dopascope.files.text import find, quoted, several
from dopascope.parameters import ParameterError


class Sheet:
    def __init__(self, table: Table, offered: Iterable[str], reading: Reading) -> None:
        self.reading = reading
        self.whole = self.table = table
        self.offered = list(offered)
        """The roles that suit this table."""
        self.roles: dict[str, str] = {}
        reading.sheets.append(self)
        for role in self.offered:
            self.follow(role)
        for column in table.columns:
            if column.role and self.is_open(column.role):
                self.roles.setdefault(column.name, column.role)
        self._keep_rows()

    def follow(self, role: str) -> None:
        """Give the role to the columns that the recipe names for it."""
        option, names = getattr(self.reading.recipe, role), self.table.names
        wanted = (
            several(option, names) if role in LISTS else [find(option, names)] if option else []
        )
        for name in wanted:
            if name and name in names:
                self.roles.setdefault(name, role)

    def is_open(self, role: str) -> bool:
        return role in ("ignore", "extra") or not getattr(self.reading.recipe, role)

    @property
    def has_row_per_event(self) -> bool:
        return len(self.having("event_time_column")) == 1

    def having(self, role: str) -> list[Column]:
        return [column for column in self.table.columns if self.roles.get(column.name) == role]

    def one(self, role: str) -> Column | None:
        return next(iter(self.having(role)), None)

    def free(self, pattern: str = "") -> list[Column]:
        """The columns without a role; with a pattern, those whose heading matches it."""
        free = (column for column in self.table.columns if column.name not in self.roles)
        return [column for column in free if not pattern or column.means(pattern)]

    def give(self, role: str, columns: Iterable[Column]) -> None:
        self.roles |= {column.name: role for column in columns}

    def propose(self, role: str, candidates: list[Column]) -> Column | None:
        """The role's column. If the recipe leaves it open, that is the only candidate."""
        if self.is_open(role) and not self.having(role) and candidates:
            if len(candidates) > 1:
                question = f"Which column holds the {ROLES[role].lower()}?"
                names = [column.name for column in candidates]
                raise AmbiguityError(
                    role, question, names if role == "signal" else [*names, "none"]
                )
            self.give(role, candidates)
            self.reading.proposed[role] = candidates[0].name
        return self.one(role)

    def ignore_indices(self) -> None:
        unnamed = f"{headings.INDEX}|column \\d+"
        self.give("ignore", [column for column in self.free(unnamed) if column.is_counter])
        # pandas writes its index under no heading, in whatever order the rows are.
        for first in self.free()[:1] if self.table.above and not self.table.above[-1][0] else []:
            counts = (
                (first.known % 1 == 0) & (first.known >= 0) & (first.known < 5 * first.known.size)
            )
            if first.place == 1 and first.is_numeric and counts.all() and not first.is_categorical:
                self.give("ignore", [first])

    def _keep_rows(self) -> None:
        """`a=1,a=2,b!=0` keeps rows where a is 1 or 2, and b is not 0."""
        keep = np.ones(self.table.rows.size, bool)
        for column in self.table.columns if self.reading.recipe.keep else []:
            rules = [
                r for r in keep_rules(self.reading) if find(r[0], self.table.names) == column.name
            ]
            for equal in {equal for _, equal, _ in rules}:
                values = [value.casefold() for _, is_equal, value in rules if is_equal == equal]
                matches = np.isin([label.casefold() for label in column.labels], values)
                numbers = [float(v) for v in values if re.fullmatch(r"-?\d+(\.\d*)?", v)]
                keep &= (matches | np.isin(column.numbers, numbers)) == equal
                self.roles.setdefault(column.name, "keep")
                if not keep.any():
                    found = {f"{column.name}={value}": value for value in column.labels[:1000]}
                    question = f"No row is left. Which value of {quoted(column.name)} is wanted?"
                    raise AmbiguityError("keep", question, found)
        if not keep.all():
            self.table = self.table.take(keep)
            self.reading.note(
                f"Kept {keep.sum():,} of {keep.size:,} rows of {self.table.file.name}."
            )


def keep_rules(reading: Reading) -> list[tuple[str, bool, str]]:
    """Each rule's column, whether it must equal the value, and the value."""
    rules = []
    for rule in filter(None, re.split(",(?=[^,]*=)", reading.recipe.keep)):
        name, equals, value = rule.partition("=")
        if not equals:
            raise ParameterError("keep", f"should be like column=value, got {quoted(rule)}")
        rules.append((name.removesuffix("!").strip(), not name.endswith("!"), value.strip()))
    return rules
