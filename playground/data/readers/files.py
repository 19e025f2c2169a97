"""Which format a file is in, by its first bytes, and its cells."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from playground import limits
from playground.data.dataset import Dataset
from playground.data.readers import workbooks
from playground.data.readers.delimited import SEPARATORS, read_text
from playground.data.readers.grid import Grid, damaged_as
from playground.errors import InputError

PANDAS_MEGABYTES = 90
_WORKBOOKS = (workbooks.ZIP, workbooks.OLD_EXCEL)
# Each has its reader in frames.py.
_FRAMES = {
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SPSS": rb"\$FL[23]",
    "MATLAB": rb"MATLAB 5",
    "ARFF": rb"(?i)(\xef\xbb\xbf)?(\s|%[^\n]*\n)*+@relation\s",
}
_OTHERS = {
    "PDF": rb"%PDF",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "Parquet": rb"PAR1",
    "Feather": rb"ARROW1",
    "NumPy": rb"\x93NUMPY",
    "MATLAB 7.3": rb"MATLAB 7",
    "HDF5": rb"\x89HDF",
    "Octave text": rb"# Created by Octave",
    "SQLite": rb"SQLite format",
    "SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*",
    "gzip (.gz, .rds, .RData)": rb"\x1f\x8b",
    "RTF": rb"\{\\rtf",
    "JSON": rb'\s*(\[\s*[{\[]|\{\s*")',
    "HTML / XML": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)",
    "OpenDocument": rb"(?s)PK.{28}mimetypeapplication/vnd\.oasis",
}
# By a file in the archive, whose list stands at the end.
_ARCHIVES = {b"xl/workbook.bin": "Excel .xlsb", b"word/": "Word", b"Index/Document": "Numbers"}


def content_of(source: Any) -> Any:
    """A DataFrame as it is, or a path's bytes."""
    if (pandas := sys.modules.get("pandas")) and isinstance(source, pandas.DataFrame):
        return source
    try:
        with Path(os.fspath(source)).open("rb") as file:
            return file.read(limits.FILE_MEGABYTES * 2**20 + 1)
    except (OSError, TypeError, ValueError) as fault:
        raise InputError.about_file("unreadable", source, fault) from None


def megabytes_to_read(content: bytes | Dataset) -> float:
    """At the peak. A compressed format can need any amount, so its figure is only the usual one."""
    if isinstance(content, Dataset):
        return PANDAS_MEGABYTES + 30e-6 * content.points.size
    size, kind = len(content), _format(content)
    if kind != "text":
        return min(40e-6 * size + PANDAS_MEGABYTES * (kind in _FRAMES), 330)
    rows = min(max(content.count(b"\n"), content.count(b"\r")), limits.ROWS)
    cells = min(rows + max(content.count(each.encode()) for each in SEPARATORS), limits.CELLS)
    return 1e-6 * (3 * size + 24 * cells + 250 * rows)


def sheet_names(content: Any) -> list[str]:
    is_workbook = isinstance(content, bytes) and _format(content) == "Excel"
    return workbooks.sheet_names(content) if is_workbook else []


def read_grid(content: Any, sheet: str | int | None = None) -> Grid:
    kind = _format(content) if isinstance(content, bytes) else "DataFrame"
    if kind == "Excel":
        grid = workbooks.read_workbook(content, sheet)
    elif kind == "text":
        grid = read_text(content)
    else:
        from playground.data.readers import frames  # pandas is slow to load

        with damaged_as("damaged", format=kind):
            frame = getattr(frames, f"read_{kind.lower()}")(content) if kind in _FRAMES else content
            grid = frames.grid_of(frame)
    if not grid.cells.size:
        raise InputError.of("empty_file")
    return grid


def _format(content: bytes) -> str:
    if len(content) > limits.FILE_MEGABYTES * 2**20:
        raise InputError.of("file_size", limit=limits.FILE_MEGABYTES)
    head = content[:200_000]
    kind = next((name for name, mark in (_FRAMES | _OTHERS).items() if re.match(mark, head)), "")
    if not kind and content.startswith(workbooks.ZIP) and b"xl/workbook.xml" not in content:
        kind = next((name for part, name in _ARCHIVES.items() if part in content), "ZIP")
    if kind and kind not in _FRAMES:
        raise InputError.of("format", name=kind)
    return kind or ("Excel" if content.startswith(_WORKBOOKS) else "text")
