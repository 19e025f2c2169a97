"""Where a grid's header is, and where its data begins."""

import re
from collections import Counter

import numpy as np

from playground.data.readers.grid import Grid
from playground.data.readers.numbers import are_numbers, is_missing
from playground.learn import Array

LABEL_NAME = re.compile(
    r"(?i)y|(.*[ _.])?(label|class|target|outcome|diagnosis|result|species|survived|died|deaths"
    r"|passed|admit|admitted|success|successes|churn)|.*(标签|类别|结果)"
)
GLIMPSE = 400  # rows that are enough to tell what a column holds


def commonest(counts: Array) -> int:
    return max(Counter(counts.tolist()).items(), key=lambda pair: pair[::-1], default=(0,))[0]


def find_header(grid: Grid) -> tuple[int | None, int]:
    """The header's place in the grid, if there is one, and the first data row's."""
    top = grid.cells[:GLIMPSE]
    filled = (top != "").sum(axis=1)
    rows = np.flatnonzero(filled > 1)  # a lone cell is a title, a remark or a row yet to be filled
    wide = filled >= max(2, 0.6 * commonest(filled[rows[len(rows) // 2 :]]))
    columns = [column.tolist() for column in top.T]
    numbers = np.array([are_numbers(column) for column in columns]).T
    words = ~numbers & ~np.array([[is_missing(cell) for cell in column] for column in columns]).T
    lower = wide & (np.cumsum(wide) > wide.sum() // 3)
    numeric = numbers[lower].sum(axis=0) > words[lower].sum(axis=0)
    if not numeric.any():  # only words: the first full row names them
        header = int((filled == commonest(filled)).argmax())
        return header, header + 1
    like_data = wide & (numbers[:, numeric].sum(axis=1) > words[:, numeric].sum(axis=1))
    first = int(like_data.argmax())
    if _names_by_number(top, first, words, numeric):
        return first, first + 1
    usual, used = commonest(filled[first:][wide[first:]]), (top[first:] != "").any(axis=0).sum()
    above = [row for row in range(first) if filled[row] > 1 and not numbers[row, numeric].all()]
    # Too few names just above the rows may be a title, or a sign that the rows are wrongly split.
    full = [row for row in above if filled[row] >= usual - 1]
    is_split = grid.field_counts[first - 1] < grid.field_counts[first]
    if not (above := full or [row for row in above if row == first - 1 and is_split]):
        return None, first

    def promise(row: int) -> tuple[object, ...]:
        names = top[row][top[row] != ""].tolist()
        are_units = len(set(names)) < len(names) or all(name[0] in "([" for name in names)
        # A first data row with a slip in it is wordy too, but its label comes again below.
        recurs = (words[row] & (top[first:] == top[row]).any(axis=0)).any()
        touches = grid.row_numbers[first] - grid.row_numbers[row] == first - row
        fits = filled[row] <= used, not recurs, touches, min(words[row].sum(), used), not are_units
        # Of equals that touch, names come before units. With spaces, any title could be an equal.
        return *fits, -row if touches and grid.separator != " " else row

    header = max(above, key=promise)
    return header, header + 1


def _names_by_number(top: Array, row: int, words: Array, numeric: Array) -> bool:
    """Is this row a header such as 0, 1, 2 or 2019, 2020, result, though it looks like data?"""
    cells = [cell for cell in top[row].tolist() if cell]
    if len(cells) > 2 and cells == [str(place) for place in range(len(cells))]:
        return True
    return any(
        LABEL_NAME.fullmatch(top[row, place])
        and len(top[row, place]) > 1
        and top[row, place] not in top[row + 1 :, place].tolist()
        for place in np.flatnonzero(words[row] | ~numeric)
    )
