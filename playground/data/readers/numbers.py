"""Numbers as people write them: 1,5 and 1,234.5 and 12%."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from playground import limits
from playground.learn import Array

MISSING = frozenset(
    ["", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "缺失"]
)
_OTHER = {",": ".", ".": ","}
_NARROW = str.maketrans("−－＋．，％＄￥￡０１２３４５６７８９", "--+.,%$¥£0123456789")
_LEDGER_NEGATIVE = re.compile(r"(?m)^(?:\(([$€£¥]?[\d.,]+)\)|([\d.,]+)-)$")
_MONEY = "$€£¥"
_UNIT = re.compile(
    rf"(?m)^-?([{_MONEY}]) ?[-\d.,]+$"
    rf"|^[-+]?[\d.,]*\d ?([%{_MONEY}]|[°℃]?[^\W\d_]{{1,8}}(?:/\w{{1,4}})?|[°℃])$"
)
_BARE = re.compile(r"(?m)^(?=.*[1-9])[-+]?[\d.,]+$")  # 0 is the same in any unit
_BLANK_GROUP = re.compile(r"(?<=\d)[ '’\u00a0\u202f\u2009](?=\d{3}(?!\d))")


def _grouped(mark: str) -> str:
    return rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+"


# With `mark` grouping thousands; with it either that or a decimal mark; and surely the latter.
_GROUPS = {m: re.compile(rf"(?m)^{_grouped(m)}(?:[{_OTHER[m]}]\d*)?$") for m in _OTHER}
_EITHER = {m: re.compile(rf"(?m)^[-+]?[1-9]\d{{0,2}}[{m}]\d{{3}}$") for m in _OTHER}
_DECIMAL = {
    m: re.compile(
        rf"(?m)^(?:(?!{_grouped(m)}$)[-+]?\d*[{m}]\d+(?:[eE][-+]?\d+)?"
        rf"|{_grouped(_OTHER[m])}(?:[{m}]\d+|[{_OTHER[m]}]\d{{3}}))$"
    )
    for m in _OTHER
}


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def given(cells: Collection[str]) -> list[str]:
    """The cells that hold a value. A lone minus does, in a column that has plus signs too."""
    missing = MISSING - {"-"} if "+" in cells else MISSING
    return [cell for cell in cells if cell.casefold() not in missing]


class Cells:
    """A column as one text, a cell to a line, which is far quicker to search than cell by cell.

    `unit` is the sign or word beside its numbers, or None to find it.
    """

    def __init__(self, cells: Sequence[str], unit: str | None = None) -> None:
        self.count = len(cells)
        lines = "\n".join(cells)
        if lines.count("\n") >= len(cells):
            lines = "\n".join(cell.replace("\n", " ") for cell in cells)
        lines = lines.replace("_", "#")  # Python would read 1_0 as ten
        if not lines.isascii():
            lines = lines.translate(_NARROW)
        if ")" in lines or "-\n" in lines + "\n":
            lines = _LEDGER_NEGATIVE.sub(r"-\1\2", lines)
        if any(blank in lines for blank in " '’\u00a0\u202f\u2009"):
            lines = _BLANK_GROUP.sub("", lines)
        self.unit = _shared_unit(lines) if unit is None else unit
        if self.unit:
            if self.unit not in _MONEY:  # 0.5 beside 50%, or 300 beside 5k, is anyone's guess
                lines = _BARE.sub("#", lines)
            sign = re.escape(self.unit)
            lines = re.sub(rf"(?mi)^(-?){sign} ?(?=[-\d.])|(?<=\d) ?{sign}$", r"\1", lines)
        self.lines = lines

    def decimal_marks(self) -> set[str]:
        """The marks that some cell can only be using as its decimal mark."""
        present = "," in self.lines or "." in self.lines
        return {mark for mark in _OTHER if present and _DECIMAL[mark].search(self.lines)}

    def doubtful(self, mark: str) -> tuple[int, str] | None:
        """The first cell like 1,234, which reads two ways, and its place."""
        found = _EITHER[mark].search(self.lines) if mark in self.lines else None
        return (self.lines.count("\n", 0, found.start()), found[0]) if found else None

    def numbers(self, decimal: str) -> Array:
        """NaN wherever a cell is not a usable number."""
        lines, group = self.lines, _OTHER[decimal]
        if group in lines:
            lines = _GROUPS[group].sub(lambda found: found[0].replace(group, ""), lines)
        cells = lines.replace(decimal, ".").split("\n")
        values = np.fromiter(map(_float, cells), float, self.count)
        values[~(np.abs(values) <= limits.LARGEST_NUMBER)] = np.nan
        return values


def _shared_unit(lines: str) -> str:
    """Money's sign if any has it, or the unit of nearly all. 1st, 2nd and 3rd are no numbers."""
    units = Counter(before or after for before, after in _UNIT.findall(lines))
    unit = units.most_common(1)[0][0] if units else ""
    count = sum(n for other, n in units.items() if other.lower() == unit.lower())
    others = units.total() - count
    bare = len(_BARE.findall(lines)) * (unit not in _MONEY)
    return unit if count > max(4 * others, bare) else ""


def _float(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def are_numbers(cells: Sequence[str]) -> Array:
    """Which cells read as a number with either decimal mark."""
    column = Cells(cells)
    return ~(np.isnan(column.numbers(".")) & np.isnan(column.numbers(",")))
