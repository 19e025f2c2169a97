"""What each column is for: what the user has chosen, and proposals for the rest."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playground import limits
from playground.data.readers.header import GLIMPSE, LABEL_NAME
from playground.data.readers.table import Column, Table, counts_rows, folded
from playground.errors import InputError, brief
from playground.text import text

Which = str | int  # a column's name, or its position from 0

_ID_NAME = re.compile(
    r"(?i:#|no\.?|nr\.?|index|idx|row|rownames|unnamed.*|(.*[ _.-])?id|id[ _.-].*)"
    r"|.*[a-z](Id|ID)|.*(编号|序号|学号)"
)
_TRIALS_NAME = re.compile(r"(?i)n|(.*[ _.])?(total|trials|tested|exposed|attempts)|总数")


@dataclass(frozen=True)
class Choices:
    """The options of `read_dataset`. Whatever is None is proposed."""

    inputs: Sequence[Which] | None = None
    label: Which | None = None
    positive: Any = None
    classes: Sequence[Any] | None = None
    categorical: Sequence[Which] = ()
    numeric: Sequence[Which] = ()
    reference: Mapping[Any, Any] = field(default_factory=dict)
    trials: Which | None = None
    failures: Which | None = None
    sheet: str | int | None = None
    header: int | None = None
    decimal: str | None = None


class Roles:
    def __init__(self, table: Table, choices: Choices) -> None:
        self.table = table

        def columns(given: Any) -> list[Column]:
            several = isinstance(given, Iterable) and not isinstance(given, str)
            return [] if given is None else [*map(table.column, given if several else [given])]

        if not isinstance(choices.reference, Mapping):
            raise InputError.of("reference_form")
        self.reference = {table.column(which): level for which, level in choices.reference.items()}
        self._is_category = dict.fromkeys(columns(choices.numeric), False)
        self._is_category |= dict.fromkeys([*columns(choices.categorical), *self.reference], True)
        self.trials = next(iter(columns(choices.trials)), None)
        self.failures = next(iter(columns(choices.failures)), None)
        if self.trials and self.failures:
            raise InputError.of("trials_and_failures")
        counts, self.inputs = (
            columns(choices.trials) + columns(choices.failures),
            columns(choices.inputs),
        )
        (self.label,) = columns(choices.label)[:1] or [self._likely_label([*self.inputs, *counts])]
        self.unused: dict[Column, str] = {}  # why each was not proposed
        if choices.inputs is None:
            self._propose([c for c in table.columns if c not in (self.label, *counts)])
        given = [self.label, *counts, *self.inputs]
        if twice := next((column for column in given if given.count(column) > 1), None):
            raise InputError.of("two_roles", name=brief(twice.name))

    def is_category(self, column: Column) -> bool:
        is_declared = column.place in self.table.grid.levels
        return self._is_category.get(column, is_declared or not column.is_numeric)

    def objection(self, column: Column) -> str:
        """Why a person would not take it as an input, if there is a reason."""
        rows = len(self.table.rows)
        if column.distinct < 2:
            return text("unused.constant")
        if 2 * column.missing >= rows:
            return text("unused.empty", missing=f"{column.missing:,}", rows=f"{rows:,}")
        is_typed = column in self._is_category
        if not is_typed and self._names_rows(column):
            return text("unused.names")
        if self.is_category(column) and column.distinct > limits.LEVELS:
            return text("unused.levels", count=f"{column.distinct:,}", limit=limits.LEVELS)
        is_split = {*map(folded, self._glimpse(column))} <= {"train", "test"}
        return text("unused.split") if is_split and not is_typed else ""

    def _glimpse(self, column: Column) -> list[str]:
        return self.table.body[self.table.rows[:GLIMPSE], column.place].tolist()

    def _names_rows(self, column: Column) -> bool:
        table, cells = self.table, self._glimpse(column)
        if column.is_named and _ID_NAME.fullmatch(column.name):
            return True
        is_counted = bool(self.trials or self.failures)
        if self.is_category(column):  # but a table of counts has a row for each level
            return not is_counted and column.distinct > max(2, len(table.rows) / 2)
        is_unnamed = bool(table.header) and not column.is_named and len(set(cells)) == len(cells)
        is_first = column is table.columns[0]
        return is_first and (
            is_unnamed or (len(table.columns) > 2 + is_counted and counts_rows(cells))
        )

    def _propose(self, free: list[Column]) -> None:
        self.unused = {column: why for column in free if (why := self.objection(column))}
        usable = [column for column in free if column not in self.unused]
        widths = {c: c.distinct - 1 if self.is_category(c) else 1 for c in usable}
        for column in sorted(usable, key=widths.__getitem__, reverse=True):
            if widths[column] > 1 and sum(widths.values()) > limits.INPUTS:
                self.unused[column] = text("unused.room", limit=limits.INPUTS)
                del widths[column]
        self.inputs = [*widths]

    def _likely_label(self, taken: list[Column]) -> Column:
        table, rows = self.table, len(self.table.rows)
        free = [column for column in table.columns if column not in taken]
        others = [c for c in free if not self._names_rows(c)] or free
        names = [folded(column.name) for column in table.columns]

        def promise(column: Column) -> tuple[bool, ...]:
            is_count = bool(self.trials or self.failures)
            few = column.is_numeric if is_count else 2 <= column.distinct <= limits.CLASSES
            is_axis = folded(column.name) == "y" and "x" in names[: names.index("y")]
            named = bool(LABEL_NAME.fullmatch(column.name))
            last = column is others[-1] and (is_count or column.distinct <= rows / 2)
            return few, named and not is_axis, last, named, column.distinct == 2

        return max(reversed(others), key=promise) if others else table.columns[-1]

    def likely_trials(self) -> Column | None:
        """If the label looks like "6 died of 59", the column with the 59."""
        table, label = self.table, self.label
        if not label.is_numeric or label.distinct < 3:
            return None
        successes = table.numbers(label)[table.rows]
        successes, rows = successes[~np.isnan(successes)], table.rows[~np.isnan(successes)]
        rarely_repeat = label.distinct > max(3, len(rows) / 2)
        if (successes < 0).any() or (successes % 1).any():
            return None
        spreads = {}
        for column in table.columns:
            is_named = bool(_TRIALS_NAME.fullmatch(column.name))
            if column is not label and column.is_numeric and (is_named or rarely_repeat):
                trials = table.numbers(column)[rows]
                # Beside a few small class numbers, a large total is more likely a sum of marks.
                is_sum = not rarely_repeat and 20 * successes.sum() < trials.sum()
                if ((trials >= successes) & (trials % 1 == 0)).all() and not is_sum:
                    spreads[column] = not is_named, trials.std() / trials.mean()
        return min(spreads, key=spreads.__getitem__, default=None)
