"""Text with a row to a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import chardet

from playground.data.readers.grid import Grid, collect
from playground.errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
SEPARATORS = ("\t", ";", ",", "|", " ")  # in order of preference; a space is any run of blanks
# With or without a unit.
_LOOKS_NUMERIC = re.compile(r"\s*[-+]?[$€£¥]?[.,]?\d+([.,]\d+)*([eE][-+]?\d+)?\s*[^\s;,|\d]*\s*")
_UNSPLIT = re.compile(r"\d[\t;,| ]|[\t;,|][-\w]")


def read_text(content: bytes) -> Grid:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    try:
        file = io.TextIOWrapper(io.BytesIO(content), found["encoding"] or "none")
        head = file.read(100_000).splitlines(keepends=True)[:300]
        separator = max(SEPARATORS, key=lambda candidate: _tidiness(head, candidate))
        file.seek(0)
        reader = _split(file, separator, strict=True)
        if "\0" not in "".join(head):
            return Grid(*collect(reader), separator)
    except (LookupError, UnicodeError):
        pass
    except csv.Error:
        raise InputError.of("quotes", line=reader.line_num) from None
    raise InputError.of("not_a_table")


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif separator != ";":  # a spreadsheet set for semicolons pads every line with them
        lines = (line.rstrip(";\r\n") + "\n" if ";" in line[-3:] else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _tidiness(lines: list[str], separator: str) -> float:
    """The right separator makes rows of one width, and leaves no cell still to be split."""
    rows = [row for row in _split(lines, separator) if any(map(str.strip, row))]
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    if not widths:
        return -1
    width, count = widths.most_common(1)[0]
    unsplit = sum(
        any(_UNSPLIT.search(cell.strip()) and not _LOOKS_NUMERIC.fullmatch(cell) for cell in row)
        for row in rows
        if len(row) == width
    )
    has_header = len(rows[0]) == width
    return (count - unsplit / 2) / len(rows) + 0.1 * has_header - 0.03 * SEPARATORS.index(separator)
