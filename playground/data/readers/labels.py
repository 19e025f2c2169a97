"""A column of classes or levels: merge its spellings, and put the positive one last."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.data.readers.numbers import are_numbers, given, is_missing
from playground.data.readers.table import Column, Table, folded
from playground.learn import Array

_POSITIVE = re.compile(
    r"1|\+|y|yes|t|true|m|malignant|pos|positive|pass|passed|admitted|success|spam|sick|present"
    r"|ja|oui|sí|si|是|有|真|恶性|阳性|通过|好"
)
_NEGATIVE = re.compile(
    r"n|no|false|benign|negative|normal|healthy|(not?|non)[ _-].*|否|[不未无非].*"
)
_ABBREVIATIONS = {"y": "yes", "n": "no", "t": "true", "f": "false"}
NO_VALUE, NOT_A_NUMBER = -1, -2


@dataclass(frozen=True, eq=False)
class Categories:
    names: list[Any]  # numbers or text; of two, the one that means "yes" is second
    codes: Array  # each row's place in `names`, or NO_VALUE or NOT_A_NUMBER
    merged: list[list[str]]  # spellings that were taken as one
    blanks: dict[str, int]  # words such as NA, which were taken as no value, with their counts

    @classmethod
    def read(
        cls, table: Table, column: Column, kept: Collection[Any] = (), are_levels: bool = False
    ) -> "Categories":
        """A word that usually means no value is a class if it is among `kept`.

        Text among numbers is a remark in a label, but a level such as "3+" in a category.
        """
        cells = table.cells(column)
        for row in np.flatnonzero(table.lone | table.totals):
            cells[row] = ""
        counts, wanted = Counter(cells), {*map(folded, kept)}
        usual = set(given(counts))
        present = [
            cell
            for cell, _ in counts.most_common()
            if cell in usual or (cell and folded(cell) in wanted)
        ]
        key_of: dict[str, Any] = {cell: folded(cell) for cell in present}
        is_numeric = column.is_numeric and len(present) == len(usual)
        if is_numeric and are_levels:
            is_numeric = bool(are_numbers(present).all())
        if is_numeric:
            key_of = dict(zip(cells, table.numbers(column).tolist(), strict=True))
        else:
            words = set(key_of.values())
            whole = {short: word for short, word in _ABBREVIATIONS.items() if word in words}
            key_of = {cell: whole.get(key, key) for cell, key in key_of.items()}
        spellings: dict[Any, list[str]] = {}
        for cell in present:
            # NaN, from a remark among numbers, differs from itself.
            if key_of[cell] == key_of[cell]:
                spellings.setdefault(key_of[cell], []).append(cell)
        declared = {cell: at for at, cell in enumerate(table.grid.levels.get(column.place, ()))}
        keys = sorted(spellings, key=lambda key: (declared.get(spellings[key][0], 0), key))
        if len(keys) == 2 and _yesness(keys[0]) > _yesness(keys[1]):
            keys.reverse()
        code = {cell: NO_VALUE if is_missing(cell) else NOT_A_NUMBER for cell in counts}
        code |= {cell: place for place, key in enumerate(keys) for cell in spellings[key]}
        codes = np.fromiter(map(code.__getitem__, cells), int, len(cells))
        blanks = {cell: n for cell, n in counts.items() if cell and code[cell] == NO_VALUE}
        if is_numeric:
            return cls([_tidy(key) for key in keys], codes, [], blanks)
        merged = [spellings[key] for key in keys if len(spellings[key]) > 1]
        # The commonest spelling, unless that is an abbreviation.
        names = [next(cell for cell in spellings[key] if folded(cell) == key) for key in keys]
        return cls([" ".join(name.split()) for name in names], codes, merged, blanks)

    @property
    def counts(self) -> Array:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))

    def place_of(self, name: object) -> int | None:
        wanted = {folded(name), folded(name).removesuffix(".0")}
        return next((i for i, known in enumerate(self.names) if folded(known) in wanted), None)

    def without_strays(self, most: int = 2) -> list[int]:
        """A value on up to `most` rows, among far larger ones, is a remark or a slip."""
        counts = self.counts
        second = np.sort(counts)[-2] if len(counts) > 2 else 0
        is_stray = (counts <= most) & (3 * counts <= second)
        are_few = counts[is_stray].sum() <= counts.sum() / 7
        return np.flatnonzero(~(is_stray & are_few)).tolist()

    def in_order(self, places: list[int]) -> list[int]:
        """Sorted, but for two classes with the likelier positive one last."""
        if len(places) == 2:
            return sorted(places, key=lambda place: (_yesness(self.names[place]), place))
        return sorted(places)


def _tidy(key: Any) -> Any:
    return int(key) if isinstance(key, float) and key.is_integer() and abs(key) < 2**53 else key


def _yesness(name: Any) -> int:
    words = folded(_tidy(name))
    return bool(_POSITIVE.fullmatch(words)) - bool(_NEGATIVE.fullmatch(words))
