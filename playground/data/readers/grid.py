"""Cells of text, as every format is read. Nothing here knows what the cells mean."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from playground import limits
from playground.errors import InputError
from playground.learn import Array

TEXT = np.dtypes.StringDType()
SPARE_ROWS = 100  # above the limit on data rows, for titles and the header


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Array  # (rows, columns) of stripped text, without the blank rows
    row_numbers: Array  # as a spreadsheet shows them, from 1
    field_counts: Array  # how many fields each row was written with
    separator: str = ""  # of a text file; in any other, numbers are exact
    sheet: str = ""
    names: tuple[str, ...] = ()  # of the columns, where the format keeps them apart from the rows
    levels: Mapping[int, list[str]] = field(
        default_factory=dict
    )  # of declared categories, by place
    notes: tuple[str, ...] = ()


def collect(rows: Iterable[list[str]]) -> tuple[Array, Array, Array]:
    """Gather rows a few at a time into a grid that grows in place, so no cell is held twice."""
    grid, numbers, counts, width = np.empty((0, 0), dtype=TEXT), [], [], 0
    filled = ((number, row) for number, row in enumerate(rows, start=1) if "".join(row).strip())
    while chunk := list(islice(filled, 500)):
        lengths = np.array([len(row) for _, row in chunk])
        numbers += [number for number, _ in chunk]
        counts += lengths.tolist()
        width = max(width, int(lengths.max()))
        check_size(len(numbers), width)
        if width > grid.shape[1]:  # with room to spare, or ever longer rows would each copy it all
            narrow, grid = grid, np.empty((len(grid), max(width, grid.shape[1] * 5 // 4)), TEXT)
            grid[:, : narrow.shape[1]] = narrow
            del narrow
        grid.resize((len(numbers), grid.shape[1]), refcheck=False)
        cells = np.array(list(chain.from_iterable(row for _, row in chunk)), dtype=TEXT)
        written = np.arange(grid.shape[1]) < lengths[:, None]
        if written.all():
            grid[-len(chunk) :] = np.strings.strip(cells).reshape(written.shape)
        else:
            grid[-len(chunk) :][written] = np.strings.strip(cells)
    return grid[:, :width], np.array(numbers), np.array(counts)


def check_size(rows: int, columns: int) -> None:
    if rows > limits.ROWS + SPARE_ROWS:
        raise InputError.of("rows", limit=limits.ROWS)
    if columns > limits.COLUMNS + 1:  # a trailing separator adds an empty one
        raise InputError.of("columns", limit=limits.COLUMNS)
    if rows * columns > limits.CELLS:
        raise InputError.of("cells", limit=limits.CELLS)


@contextmanager
def damaged_as(key: str, **values: object) -> Iterator[None]:
    """Libraries fail on a damaged file in any way, even by a Rust panic, which is no Exception."""
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:
        raise InputError.of(key, **values) from None
