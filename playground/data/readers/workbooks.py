"""Excel workbooks, one sheet at a time."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import xlrd
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from playground import limits
from playground.data.readers.grid import Grid, check_size, collect, damaged_as
from playground.errors import InputError, brief
from playground.text import text

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LIST_BYTES = 2**21  # for the parts that list a workbook's sheets


class _Xlsx:
    def __init__(self, content: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(content))
        if (
            sum(part.file_size for part in self.archive.infolist())
            > limits.UNPACKED_MEGABYTES * 2**20
        ):
            raise InputError.of("unpacked_size", limit=limits.UNPACKED_MEGABYTES)
        self.parts = self._parts()
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.is_visible = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self.book.sheets_metadata
        }

    def _parts(self) -> dict[str, str]:
        """Each sheet's file in the archive."""

        def listed(part: str, tag: str) -> list[dict[str, str]]:
            with self.archive.open(part) as xml:
                items = ElementTree.fromstring(xml.read(LIST_BYTES)).iterfind(f".//{{*}}{tag}")
            return [{key.rpartition("}")[2]: v for key, v in item.items()} for item in items]

        links = listed("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {link["Id"]: link["Target"].lstrip("/").removeprefix("xl/") for link in links}
        return {
            each["name"]: f"xl/{targets[each['id']]}" for each in listed("xl/workbook.xml", "sheet")
        }

    def rows(self, name: str) -> Iterator[list[str]]:
        self._check_extent(name)
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
        return ([*map(_cell_text, row)] for row in (sheet.iter_rows() if sheet.height else ()))

    def _check_extent(self, name: str) -> None:
        """Calamine allocates a sheet's whole rectangle, so one far cell could fill the memory."""
        rows = columns = 0
        with self.archive.open(self.parts[name]) as xml:
            while block := xml.read(2**22):
                block += xml.readline(200)
                cells = re.findall(rb' r="([A-Z]{1,3})(\d{1,8})"[^>/]*>', block)
                for letters in {letters for letters, _ in cells}:
                    place = sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                    columns = max(columns, place)
                rows = max(rows, 0, *(int(number) for _, number in cells))
                check_size(rows, columns)


class _Xls:
    """By xlrd, which unlike calamine can leave out the empty cells before a far-off one."""

    def __init__(self, content: bytes) -> None:
        self.book = xlrd.open_workbook(
            file_contents=content, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        visibilities = zip(self.book.sheet_names(), self.book._sheet_visibility, strict=True)
        self.is_visible = {name: not is_hidden for name, is_hidden in visibilities}

    def rows(self, name: str) -> Iterator[list[str]]:
        sheet = self.book.sheet_by_name(name)
        self.book.unload_sheet(name)
        return ([*map(self._text, row)] for row in sheet.get_rows())

    def _text(self, cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, self.book.datemode))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else _cell_text(cell.value)


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _open(content: bytes) -> _Xlsx | _Xls:
    return _Xlsx(content) if content.startswith(ZIP) else _Xls(content)


def sheet_names(content: bytes) -> list[str]:
    with damaged_as("workbook"):
        return [*_open(content).is_visible]


def read_workbook(content: bytes, wanted: str | int | None) -> Grid:
    with damaged_as("workbook"):
        book = _open(content)
        names = [*book.is_visible]
        if wanted is None:
            return _likeliest(book)
        if isinstance(wanted, int) and 0 <= wanted < len(names):
            wanted = names[wanted]
        if wanted not in names:
            raise InputError.of("sheet", name=brief(wanted), names=brief(", ".join(names), 200))
        return _sheet(book, str(wanted))


def _sheet(book: _Xlsx | _Xls, name: str) -> Grid:
    cells, row_numbers, _ = collect(book.rows(name))
    return Grid(cells, row_numbers, np.full(len(cells), cells.shape[1]), sheet=name)


def _likeliest(book: _Xlsx | _Xls) -> Grid:
    """The first visible sheet, unless a later one is over twice as long, as after a cover."""

    def length(grid: Grid) -> int:
        return int(((grid.cells != "").sum(axis=1) > 1).sum())

    best, faults = None, {}
    for name in [name for name, shows in book.is_visible.items() if shows] or book.is_visible:
        try:
            grid = _sheet(book, name)
        except InputError as fault:
            faults[name] = fault
            continue
        best = grid if best is None or length(grid) > 2 * length(best) else best
        if 2 * length(best) > limits.ROWS:
            break
    if best is None or (faults and length(best) < 3):
        raise next(iter(faults.values()))
    notes = [text("file.sheet_refused", name=brief(n), fault=f) for n, f in faults.items()]
    if others := [name for name in book.is_visible if name != best.sheet]:
        notes.insert(
            0, text("file.sheet", name=brief(best.sheet), others=brief(", ".join(others), 200))
        )
    return replace(best, notes=tuple(notes))
