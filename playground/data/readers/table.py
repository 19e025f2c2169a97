"""A grid as named columns: what each holds, and which rows are no examples."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground import limits
from playground.data.readers.grid import Grid
from playground.data.readers.header import GLIMPSE, commonest, find_header
from playground.data.readers.numbers import Cells, are_numbers, given
from playground.errors import InputError, brief
from playground.learn import Array
from playground.text import text

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?|合计|总计|平均值?")


def folded(words: object) -> str:
    """Spellings that differ only in case, spaces, width or a full stop are the same name."""
    return " ".join(unicodedata.normalize("NFKC", str(words)).casefold().split()).rstrip(".。")


@dataclass(frozen=True)
class Column:
    name: str
    place: int  # in the grid
    is_named: bool
    is_numeric: bool  # are most of its values numbers?
    unit: str
    distinct: int  # values; for numbers, among the rows glimpsed unless those are all alike
    missing: int


class Table:
    """`header` is a row number from 1, 0 for no header, or None to find it."""

    def __init__(self, grid: Grid, header: int | None = None, decimal: str | None = None) -> None:
        if decimal not in (None, ".", ","):
            raise InputError.of("decimal_mark")
        self.grid, self.decimal = grid, decimal
        self.empty: list[str] = []  # names with nothing beneath them
        header_row, first = (None, 0) if grid.names else _header_and_first(grid, header)
        self.header = 0 if header_row is None else int(grid.row_numbers[header_row])
        self.title_rows = grid.row_numbers[: first if header_row is None else header_row]
        self.body, self.row_numbers = grid.cells[first:], grid.row_numbers[first:]
        counts, filled = grid.field_counts[first:], self.body != ""
        if not len(self.body):
            raise InputError.of("no_rows")
        if len(self.body) > limits.ROWS:
            raise InputError.of("rows", limit=limits.ROWS)

        # Rows that are no examples are set aside first, so that they make no column look otherwise.
        held = filled.sum(axis=1)
        self.lone = (held < 2) & ((held > 2).any() or (held > 1).sum() > (held < 2).sum())
        self.totals = self._totals() & ~self.lone
        self.rows = np.flatnonzero(~self.lone & ~self.totals)
        self.width = commonest(counts[self.rows])
        names = [*grid.names] if header_row is None else grid.cells[header_row].tolist()
        has_values = filled[self.rows, : self.width].any(axis=0)
        self.columns = self._describe(self._aligned(names, has_values), has_values)
        if len(self.columns) < 2:
            raise InputError.of("one_column")
        if len(self.columns) > limits.COLUMNS:
            raise InputError.of("columns", limit=limits.COLUMNS)
        # In a row with a field too many or too few, values may stand under the wrong names.
        self.misshapen = (counts <= self.columns[-1].place) | filled[:, self.width :].any(axis=1)

    def _totals(self) -> Array:
        """Rows at the end with a word such as Total, which stands nowhere above."""
        totals = np.zeros(len(self.body), dtype=bool)
        for row in range(max(2, len(self.body) - 3), len(self.body)):
            totals[row] = any(
                _TOTAL.fullmatch(folded(cell)) and (self.body[:, place] == cell).sum() == 1
                for place, cell in enumerate(self.body[row].tolist())
            )
        return totals

    def _aligned(self, names: list[str], has_values: Array) -> list[str]:
        """Pad the header to the rows' width; refuse one that is too short to say where it fits."""
        if self.header:
            written = self.grid.field_counts[np.searchsorted(self.grid.row_numbers, self.header)]
            used = int(np.flatnonzero(has_values).max(initial=0)) + 1
            if written == used - 1 and self._has_row_names():
                names = ["", *names]  # R leaves those unnamed
            elif written < used:
                raise InputError.of("header_width", row=self.header, names=written, fields=used)
        return names + [""] * self.width

    def _has_row_names(self) -> bool:
        """As R writes them, between blanks. Else only a count will do, since a decimal comma too
        makes one field more."""
        cells = self.body[self.rows[:GLIMPSE], 0].tolist()
        if self.grid.separator not in (" ", "\t") or len(set(cells)) < len(cells):
            return counts_rows(cells)
        return all(map(str.isdecimal, cells)) or not are_numbers(cells).any()

    def _describe(self, names: list[str], has_values: Array) -> list[Column]:
        columns: list[Column] = []
        taken: set[str] = set()
        for place in range(self.width):
            heading = " ".join(names[place].split())
            if not (has_values[place] or heading):
                continue
            name = heading or text("file.column", number=len(columns) + 1)
            while folded(name) in taken:
                name = f"{name} ({len(columns) + 1})"
            if not has_values[place]:
                self.empty.append(name)
                continue
            taken.add(folded(name))
            columns.append(self._column(name, place, bool(heading)))
        return columns

    def _column(self, name: str, place: int, is_named: bool) -> Column:
        cells = self.body[:, place].tolist()
        cells = given(cells if len(self.rows) == len(cells) else [cells[i] for i in self.rows])
        glimpse = [cells[i] for i in _spread(len(cells))]
        is_numeric = bool(cells) and bool(are_numbers(glimpse).mean() > 0.5)
        values = set(glimpse) if is_numeric and len(set(glimpse)) > 2 else set(cells)
        distinct = len({*map(folded, values)} if len(values) <= GLIMPSE else values)
        unit = Cells(glimpse).unit if is_numeric else ""
        return Column(
            name, place, is_named, is_numeric, unit, distinct, len(self.rows) - len(cells)
        )

    def column(self, which: str | int) -> Column:
        """By name, whatever its case, or by position from 0."""
        if isinstance(which, int | np.integer):
            if -len(self.columns) <= which < len(self.columns):
                return self.columns[which]
        else:
            for column in self.columns:
                if folded(column.name) == folded(which):
                    return column
        names = ", ".join(column.name for column in self.columns)
        raise InputError.of("column", name=brief(which), names=brief(names, 300))

    def cells(self, column: Column) -> list[str]:
        return self.body[:, column.place].tolist()

    def numbers(self, column: Column) -> Array:
        """The column's values, NaN where there is none."""
        cells = Cells(self.cells(column), column.unit)
        return cells.numbers(self.decimal or self._decimal_mark(column, cells))

    def _decimal_mark(self, column: Column, cells: Cells) -> str:
        comma, separator = cells.doubtful(","), self.grid.separator
        dot = cells.doubtful(".") if separator else None
        # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
        if "," not in cells.lines and not (
            dot and (separator == ";" or "," in self._marks_in_file)
        ):
            return "."
        marks = cells.decimal_marks() or self._marks_in_file
        if len(marks) == 1:
            return next(iter(marks))
        if doubt := comma or dot:
            row, value = self.row_numbers[doubt[0]], doubt[1]
            raise InputError.of("ambiguous_number", row=row, name=brief(column.name), value=value)
        return "," if "," in marks else "."

    @cached_property
    def _marks_in_file(self) -> set[str]:
        glimpse = self.body[_spread(len(self.body))]
        numeric = [Cells(glimpse[:, c.place].tolist()) for c in self.columns if c.is_numeric]
        return {mark for cells in numeric for mark in cells.decimal_marks()}


def _header_and_first(grid: Grid, header: int | None) -> tuple[int | None, int]:
    if header is None:
        return find_header(grid)
    if header == 0:
        return None, 0
    if not (isinstance(header, int) and header in grid.row_numbers):
        raise InputError.of("header_row", row=brief(header))
    row = int(np.searchsorted(grid.row_numbers, header))
    return row, row + 1


def _spread(rows: int) -> Array:
    return np.unique(np.linspace(0, rows - 1, min(rows, GLIMPSE)).astype(int))


def counts_rows(cells: list[str]) -> bool:
    starts = (0, 1) if len(cells) > 2 else ()
    return any(cells == [str(start + row) for row in range(len(cells))] for start in starts)
