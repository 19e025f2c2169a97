"""Edits to the table of points."""

from dataclasses import dataclass
from typing import Any

from playground.data.drawing import Drawing
from playground.errors import InputError, brief
from playground.experiment.sample import Sample
from playground.text.numbers import number, typed_number

NO_EDITS: dict[str, Any] = {"edited_rows": {}, "added_rows": [], "deleted_rows": []}


@dataclass(frozen=True)
class OpenedTable:
    """The table reports all its edits since it was opened, so they apply to the points as then."""

    sample: Sample
    drawing: Drawing

    def row(self, index: int) -> dict[str, Any]:
        """Numbers as text, since a cell for numbers would drop the e of 1e-3."""
        point = self.sample.data.points[index].tolist()
        return {f"x{axis}": number(x, 8) for axis, x in enumerate(point)} | {
            "class": self.sample.class_names[self.sample.slots[index]],
            "test": bool(self.sample.is_test[index]),
        }

    def _exact(self, index: int) -> dict[str, Any]:
        point = self.sample.data.points[index].tolist()
        return self.row(index) | {f"x{axis}": repr(x) for axis, x in enumerate(point)}

    def edited(self, edits: dict[str, Any]) -> Drawing:
        sample, rows = self.sample, self.sample.shown
        changed = [
            (int(sample.ids[rows[int(at)]]), self._exact(rows[int(at)]) | cells)
            for at, cells in edits["edited_rows"].items()
        ]
        placed = []
        for id_, cells in [*changed, *enumerate(edits["added_rows"], start=self.drawing.next_id)]:
            point = [_read(cells.get(f"x{j}"), name) for j, name in enumerate(sample.input_names)]
            if None not in point and cells.get("class") in sample.class_names:  # else, unfinished
                placed.append((id_, *[*point, 0.0][:2], sample.class_names.index(cells["class"])))
        return self.drawing.edit(
            placed, [int(sample.ids[rows[at]]) for at in edits["deleted_rows"]]
        )


def _read(cell: str | None, name: str) -> float | None:
    value = typed_number(cell) if cell else None
    if cell and value is None:
        raise InputError.of("typed", name=brief(name), words=brief(cell))
    return value
