"""A file's bytes as a grid of text cells. Nothing here knows what the cells mean."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import chardet
import numpy as np
from python_calamine import CalamineWorkbook

from playground import limits
from playground.errors import InputError, brief
from playground.learn import Array

TEXT = np.dtypes.StringDType()
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
SEPARATORS = ("\t", ";", ",", "|", " ")  # in order of preference; a space is any run of blanks
SPARE_ROWS = 100  # above the limit on data rows, for titles and the header
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LOOKS_NUMERIC = re.compile(r"\s*[-+]?[.,]?\d+([.,]\d+)*([eE][-+]?\d+)?\s*")
_UNSPLIT = re.compile(r"\d[\t;,| ]|[\t;,|]-?\d")


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Array  # (rows, columns) of stripped text, without the blank rows
    row_numbers: Array  # as a spreadsheet shows them, from 1
    field_counts: Array  # how many fields each row was written with
    sheets: tuple[str, ...] = ()
    sheet: str = ""


def read_grid(content: bytes, sheet: str | int | None = None) -> Grid:
    if len(content) > limits.FILE_MEGABYTES * 2**20:
        raise InputError.of("file_size", limit=limits.FILE_MEGABYTES)
    grid = _workbook(content, sheet) if content.startswith((_ZIP, _OLD_EXCEL)) else _text(content)
    if not len(grid.cells):
        raise InputError.of("empty_file")
    return grid


def _text(content: bytes) -> Grid:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    try:
        file = io.TextIOWrapper(io.BytesIO(content), found["encoding"] or "none")
        head = file.read(100_000).splitlines(keepends=True)[:300]
        separator = max(SEPARATORS, key=lambda candidate: _tidiness(head, candidate))
        file.seek(0)
        reader = _split(file, separator, strict=True)
        if "\0" not in "".join(head):
            return Grid(*_collect(reader))
    except (LookupError, UnicodeError):
        pass
    except csv.Error:
        raise InputError.of("quotes", line=reader.line_num) from None
    raise InputError.of("not_a_table")


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _tidiness(lines: list[str], separator: str) -> float:
    """The right separator makes rows of one width, and leaves no cell still to be split."""
    rows = [row for row in _split(lines, separator) if any(map(str.strip, row))]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return -1
    width, count = widths.most_common(1)[0]
    unsplit = sum(
        any(_UNSPLIT.search(cell.strip()) and not _LOOKS_NUMERIC.fullmatch(cell) for cell in row)
        for row in rows
        if len(row) == width
    )
    return (count - unsplit / 2) / len(rows) - 0.03 * SEPARATORS.index(separator)


def _collect(rows: Iterator[list[str]]) -> tuple[Array, Array, Array]:
    """Gather rows a few at a time, so that few cells are ever Python objects at once."""
    pieces, numbers, counts = [], [], []
    filled = ((number, row) for number, row in enumerate(rows, start=1) if "".join(row).strip())
    width = 0
    while chunk := list(islice(filled, 500)):
        numbers += [number for number, _ in chunk]
        counts += [len(row) for _, row in chunk]
        width = max(width, *counts[-len(chunk) :])
        _check_size(len(numbers), width)
        cells = np.array(list(chain.from_iterable(row for _, row in chunk)), dtype=TEXT)
        pieces.append(np.strings.strip(cells))
    grid = np.empty((len(counts), width), dtype=TEXT)
    written = np.arange(width) < np.array(counts, dtype=int)[:, None]
    for start, piece in zip(range(0, len(counts), 500), pieces, strict=True):
        if written[start : start + 500].all():
            grid[start : start + 500] = piece.reshape(-1, width)
        else:
            grid[start : start + 500][written[start : start + 500]] = piece
    return grid, np.array(numbers), np.array(counts)


def _check_size(rows: int, columns: int) -> None:
    if rows > limits.ROWS + SPARE_ROWS:
        raise InputError.of("rows", limit=limits.ROWS)
    if columns > limits.COLUMNS + 1:  # a trailing separator adds an empty one
        raise InputError.of("columns", limit=limits.COLUMNS)
    if rows * columns > limits.CELLS:
        raise InputError.of("cells", limit=limits.CELLS)


@contextmanager
def _as_damaged_workbook() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # calamine reports some damage as a Rust panic, which is no Exception
        raise InputError.of("workbook") from None


def _workbook(content: bytes, wanted: str | int | None) -> Grid:
    with _as_damaged_workbook():
        if content.startswith(_ZIP):
            _check_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        if isinstance(wanted, int) and 0 <= wanted < len(names):
            wanted = names[wanted]
        if wanted is not None and wanted not in names:
            raise InputError.of("sheet", name=brief(wanted), names=brief(", ".join(names), 200))
        # Unless told, skip cover sheets: take the first with rows and columns enough for data.
        for name in [*names, names[0]] if wanted is None else [str(wanted)]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height > 2 and sheet.width > 1:
                break
        rows = ([_cell_text(cell) for cell in row] for row in sheet.iter_rows() if sheet.height)
        return Grid(*_collect(rows if sheet.height else iter(())), sheets=names, sheet=name)


def _check_archive(content: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far-off cell could fill the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_MEGABYTES * 2**20:
            raise InputError.of("unpacked_size", limit=limits.UNPACKED_MEGABYTES)
        if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
            raise InputError.of("workbook")
        for part in archive.infolist():
            rows = columns = 0
            with archive.open(part) as xml:
                while block := xml.read(2**22):
                    block += xml.readline(200)
                    cells = re.findall(rb' r="([A-Z]{1,3})(\d{1,8})"[^>/]*>', block)
                    for letters in {letters for letters, _ in cells}:
                        place = sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                        columns = max(columns, place)
                    rows = max(rows, 0, *(int(number) for _, number in cells))
                    _check_size(rows, columns)


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
