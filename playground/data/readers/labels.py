"""A column of class names: merge its spellings, and put the positive class last."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.data.readers.numbers import given, is_missing
from playground.data.readers.table import Column, Table, folded
from playground.learn import Array

_POSITIVE = re.compile(
    r"1|\+|y|yes|t|true|m|malignant|pos|positive|pass|passed|admitted|success|spam|sick|present"
    r"|ja|oui|sí|si|是|有|真|恶性|阳性|通过|好"
)
_NEGATIVE = re.compile(
    r"n|no|false|benign|negative|normal|healthy|(not?|non)[ _-].*|否|[不未无非].*"
)
NO_VALUE, NOT_A_NUMBER = -1, -2


@dataclass(frozen=True, eq=False)
class Categories:
    names: list[Any]  # numbers or text; of two, the one that means "yes" is second
    codes: Array  # each row's place in `names`, or NO_VALUE or NOT_A_NUMBER
    merged: list[list[str]]  # spellings that were taken as one

    @classmethod
    def read(cls, table: Table, column: Column) -> "Categories":
        cells = table.cells(column)
        counts = Counter(cells)
        spellings: dict[Any, list[str]] = {}
        values = (
            dict(zip(cells, table.numbers(column)[0].tolist(), strict=True))
            if column.is_numeric
            else {}
        )
        for cell in given(dict(counts.most_common())):
            key = values.get(cell, folded(cell))
            if key == key:  # NaN, the mark of a remark among numbers, differs from itself
                spellings.setdefault(key, []).append(cell)
        keys = sorted(spellings)
        if len(keys) == 2 and _yesness(keys[0]) > _yesness(keys[1]):
            keys.reverse()
        code = {cell: NO_VALUE if is_missing(cell) else NOT_A_NUMBER for cell in counts}
        code |= {cell: place for place, key in enumerate(keys) for cell in spellings[key]}
        codes = np.fromiter(map(code.__getitem__, cells), int, len(cells))
        if column.is_numeric:
            return cls([_tidy(key) for key in keys], codes, [])
        merged = [spellings[key] for key in keys if len(spellings[key]) > 1]
        return cls([" ".join(spellings[key][0].split()) for key in keys], codes, merged)

    @property
    def counts(self) -> Array:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))

    def place_of(self, name: object) -> int | None:
        wanted = {folded(name), folded(name).removesuffix(".0")}
        return next((i for i, known in enumerate(self.names) if folded(known) in wanted), None)

    def without_strays(self) -> list[int]:
        """Leave out a text that stands once among real classes: it is a remark or a slip."""
        counts = self.counts
        real = np.flatnonzero(counts > 1).tolist()
        are_words = all(isinstance(name, str) for name in self.names)
        if are_words and len(real) > 1 and len(counts) - len(real) <= counts.sum() / 8:
            return real
        return list(range(len(counts)))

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
