"""A grid as named columns: find the header, and see what each column holds."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground import limits
from playground.data.readers.files import Grid
from playground.data.readers.numbers import Cells, are_numbers, given, is_missing
from playground.errors import InputError, brief
from playground.learn import Array
from playground.text import text

_ID_NAME = re.compile(
    r"(?i:#|no\.?|nr\.?|index|idx|row|rownames|unnamed.*|(.*[ _.-])?id|id[ _.-].*)"
    r"|.*[a-z](Id|ID)|.*(编号|序号|学号)"
)
_LABEL_NAME = re.compile(
    r"(?i)y|(.*[ _.])?(label|class|target|outcome|diagnosis|result|species|survived)"
    r"|.*(标签|类别|结果)"
)
_GLIMPSE = 400  # rows that are enough to tell what a column holds


def folded(words: object) -> str:
    """Spellings that differ only in case, spaces, width or a full stop are the same name."""
    return " ".join(unicodedata.normalize("NFKC", str(words)).casefold().split()).rstrip(".。")


@dataclass(frozen=True)
class Column:
    name: str
    place: int  # in the grid
    is_numeric: bool
    distinct: int  # among the rows glimpsed, not counting missing values
    is_id: bool


class Table:
    """`header` is a row number from 1, 0 for no header, or None to find it."""

    def __init__(self, grid: Grid, header: int | None = None, decimal: str | None = None) -> None:
        if decimal not in (None, ".", ","):
            raise InputError.of("decimal_mark")
        self.grid, self.decimal = grid, decimal
        if header is None:
            header_row, first = _find_header(grid)
        elif header == 0:
            header_row, first = None, 0
        elif isinstance(header, int) and header in grid.row_numbers:
            header_row = int(np.searchsorted(grid.row_numbers, header))
            first = header_row + 1
        else:
            raise InputError.of("header_row", row=brief(header))
        self.header = 0 if header_row is None else int(grid.row_numbers[header_row])
        self.title_rows = grid.row_numbers[: first if header_row is None else header_row]
        self.body, self.row_numbers = grid.cells[first:], grid.row_numbers[first:]
        if not len(self.body):
            raise InputError.of("no_rows")
        if len(self.body) > limits.ROWS:
            raise InputError.of("rows", limit=limits.ROWS)

        self.width = _commonest(grid.field_counts[first:])
        names = [] if header_row is None else grid.cells[header_row].tolist()
        filled = self.body != ""
        self.columns = self._describe(self._aligned(names, filled), filled.any(axis=0))
        if len(self.columns) < 2:
            raise InputError.of("one_column")
        if len(self.columns) > limits.COLUMNS:
            raise InputError.of("columns", limit=limits.COLUMNS)
        # In a row with a field too many or too few, values may stand under the wrong names.
        too_short = grid.field_counts[first:] <= self.columns[-1].place
        self.misshapen = too_short | filled[:, self.width :].any(axis=1)

    def _aligned(self, names: list[str], filled: Array) -> list[str]:
        """Pad the header to the rows' width; refuse one that is too short to say where it fits."""
        if names:
            written = self.grid.field_counts[np.searchsorted(self.grid.row_numbers, self.header)]
            used = int(np.flatnonzero(filled[:, : self.width].any(axis=0)).max(initial=0)) + 1
            if written == used - 1 and _counts_rows(self.body[:_GLIMPSE, 0].tolist()):
                names = ["", *names]  # R leaves its row names unnamed
            elif written < used:
                raise InputError.of("header_width", row=self.header, names=written, fields=used)
        return names + [""] * self.width

    def _describe(self, names: list[str], has_values: Array) -> list[Column]:
        columns: list[Column] = []
        taken: set[str] = set()
        glimpse = self.body[_spread(len(self.body))]
        for place in np.flatnonzero(has_values[: self.width]).tolist():
            name = heading = " ".join(names[place].split())
            name = name or text("file.column", number=len(columns) + 1)
            while folded(name) in taken:
                name = f"{name} ({len(columns) + 1})"
            taken.add(folded(name))
            cells = given(glimpse[:, place].tolist())
            is_numeric = bool(cells) and bool(are_numbers(cells).mean() > 0.5)
            counts = not columns and _counts_rows(self.body[:_GLIMPSE, place].tolist())
            is_id = bool(_ID_NAME.fullmatch(heading)) or (counts and has_values.sum() > 2)
            distinct = len({folded(cell) for cell in cells})
            columns.append(Column(name, place, is_numeric, distinct, bool(is_id)))
        return columns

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

    def numbers(self, column: Column) -> tuple[Array, str]:
        """The column's values, NaN where there is none, and the unit sign that they all had."""
        cells = Cells(self.cells(column))
        return cells.numbers(self.decimal or self._decimal_mark(column, cells)), cells.unit

    def _decimal_mark(self, column: Column, cells: Cells) -> str:
        comma = cells.doubtful(",")
        dot = None if self.grid.sheets else cells.doubtful(".")  # a workbook's numbers are exact
        if "," not in cells.lines and not (dot and "," in self._marks_in_file):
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

    def likely_label(self, inputs: list[Column] | None = None) -> Column:
        others = [c for c in self.columns if c not in (inputs or []) and not c.is_id]

        def promise(column: Column) -> tuple[bool, ...]:
            few = 2 <= column.distinct <= limits.CLASSES
            named = bool(_LABEL_NAME.fullmatch(column.name)) and column.distinct < len(self.body)
            last = column is others[-1] and column.distinct <= len(self.body) / 2
            return few, named and folded(column.name) != "y", last, named, column.distinct == 2

        return max(reversed(others), key=promise) if others else self.columns[-1]

    def possible_inputs(self, label: Column) -> list[Column]:
        return [c for c in self.columns if c is not label and (c.is_numeric or c.distinct == 2)]

    def likely_inputs(self, label: Column) -> list[Column]:
        usable = [column for column in self.possible_inputs(label) if not column.is_id]
        return [column for column in usable if column.is_numeric] or usable


def _spread(rows: int) -> Array:
    return np.unique(np.linspace(0, rows - 1, _GLIMPSE).astype(int))


def _commonest(counts: Array) -> int:
    return max(Counter(counts.tolist()).items(), key=lambda pair: pair[::-1])[0]


def _counts_rows(cells: list[str]) -> bool:
    starts = (0, 1) if len(cells) > 2 else ()
    return any(cells == [str(start + row) for row in range(len(cells))] for start in starts)


def _find_header(grid: Grid) -> tuple[int | None, int]:
    """The header's place in the grid, if there is one, and the first data row's."""
    top = grid.cells[:_GLIMPSE]
    filled = (top != "").sum(axis=1)
    wide = filled >= max(2, 0.6 * _commonest(filled[len(top) // 2 :]))
    columns = [column.tolist() for column in top.T]
    numbers = np.array([are_numbers(column) for column in columns]).T
    words = ~numbers & ~np.array([[is_missing(cell) for cell in column] for column in columns]).T
    lower = wide & (np.arange(len(top)) >= len(top) // 3)
    numeric = numbers[lower].sum(axis=0) > words[lower].sum(axis=0)
    if not numeric.any():  # only words: the first full row names them
        header = int((filled == _commonest(filled)).argmax())
        return header, header + 1
    like_data = wide & (numbers[:, numeric].sum(axis=1) > words[:, numeric].sum(axis=1))
    first = int(like_data.argmax())
    if _names_by_number(top, first, words, numeric):
        return first, first + 1
    above = [row for row in range(first) if wide[row] and not numbers[row, numeric].all()]
    above = [row for row in above if filled[row] >= _commonest(filled[first:]) - 1]
    if not above:
        return None, first
    # The fullest and wordiest row wins, and of equals the nearest, unless it only gives units.
    units = [all(re.fullmatch(r"[(\[].*[)\]]|", cell) for cell in row) for row in top[:first]]
    # A first data row with a slip in it is wordy too, but its label comes again below.
    recurs = [(words[row] & (top[first:] == top[row]).any(axis=0)).any() for row in range(first)]
    header = max(above, key=lambda row: (not units[row], words[row].sum(), not recurs[row], row))
    return header, header + 1


def _names_by_number(top: Array, row: int, words: Array, numeric: Array) -> bool:
    """Is this row a header such as 0, 1, 2 or 2019, 2020, result, though it looks like data?"""
    cells = [cell for cell in top[row].tolist() if cell]
    if len(cells) > 2 and cells == [str(place) for place in range(len(cells))]:
        return True
    return any(
        _LABEL_NAME.fullmatch(top[row, place])
        and len(top[row, place]) > 1
        and top[row, place] not in top[row + 1 :, place].tolist()
        for place in np.flatnonzero(words[row] | ~numeric)
    )
