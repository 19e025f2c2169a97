"""Which rows are still in, and a note for everything that was left out or read another way."""

from collections.abc import Sequence

import numpy as np

from playground.data.readers.table import Column, Table
from playground.errors import brief
from playground.learn import Array
from playground.text import text

LISTED = 20


class Account:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.kept = np.ones(len(table.body), dtype=bool)
        self.notes = [*table.grid.notes]
        if len(table.title_rows):
            self.note("titles", rows=listed(table.title_rows.tolist()))
        self.leave_out(table.totals, "total")
        self.leave_out(table.lone, "lone")
        self.leave_out(table.misshapen, "misshapen", fields=table.columns[-1].place + 1)

    def note(self, key: str, /, **values: object) -> None:
        self.notes.append(text(f"file.{key}", **values))

    def leave_out(
        self, rows: Array, reason: str, column: Column | None = None, **values: object
    ) -> None:
        """A reason about a column may quote its name, and the first cell at fault."""
        if not (rows := rows & self.kept).any():
            return
        if column:
            cell = self.table.body[rows.argmax(), column.place]
            values |= {"name": brief(column.name), "value": brief(cell)}
        numbers = self.table.row_numbers[rows].tolist()
        why = text(f"file.{reason}", **values)
        self.note("left_out", count=len(numbers), rows=listed(numbers), why=why)
        self.kept &= ~rows


def listed(items: Sequence[object]) -> str:
    return ", ".join(brief(item) for item in items[:LISTED]) + (
        ", …" if len(items) > LISTED else ""
    )
