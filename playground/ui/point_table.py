"""The points as an editable table: drawing from the keyboard."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from playground.data.sample import Sample
from playground.drawing import Drawing
from playground.learn.features import symbol
from playground.study import Study
from playground.text import text
from playground.ui import markup
from playground.ui.events import edit_points
from playground.ui.visit import current


@dataclass
class Sheet:
    """The table reports all its edits since it was opened, so they apply to the points as then."""

    number: int
    sample: Sample
    drawing: Drawing
    leads_to: Any  # while the data's settings are these, nothing else has changed the points

    def edited(self, edits: dict[str, Any]) -> Drawing:
        rows, inputs = self.sample.shown, self.sample.inputs
        place = []
        changed = [
            (int(self.sample.ids[rows[int(at)]]), self.row(rows[int(at)]) | cells)
            for at, cells in edits["edited_rows"].items()
        ]
        for id_, cells in changed + list(
            enumerate(edits["added_rows"], start=self.drawing.next_id)
        ):
            point = [cells.get(f"x{axis}") for axis in range(inputs)]
            if (
                None not in point and cells.get("class") in self.sample.class_names
            ):  # else, not yet complete
                place.append(
                    (id_, *[*point, 0.0][:2], self.sample.class_names.index(cells["class"]))
                )
        return self.drawing.edit(
            place, [int(self.sample.ids[rows[at]]) for at in edits["deleted_rows"]]
        )

    def row(self, index: int) -> dict[str, Any]:
        point = self.sample.data.points[index].tolist()
        return {f"x{axis}": x for axis, x in enumerate(point)} | {
            "class": self.sample.class_names[self.sample.slots[index]],
            "test": bool(self.sample.is_test[index]),
        }


def show(study: Study) -> None:
    import pandas as pd  # slow to load, and needed only here

    state = (study.key(study.settings, "data"), current().language)
    sheet: Sheet | None = st.session_state.get("sheet")
    if sheet is None or sheet.leads_to != state or f"points-{sheet.number}" not in st.session_state:
        number = sheet.number + 1 if sheet else 0
        sheet = st.session_state["sheet"] = Sheet(
            number, study.sample, study.settings.drawing, state
        )
    sample, key = sheet.sample, f"points-{sheet.number}"

    def apply(sheet: Sheet = sheet) -> None:
        visit = current()
        with visit.reporting():
            edit_points(visit, {"drawing": sheet.edited(st.session_state[key])})
            sheet.leads_to = (visit.study().key(visit.settings, "data"), visit.language)

    axes = {f"x{axis}": symbol("x", axis + 1) for axis in range(sample.inputs)}
    kinds = dict.fromkeys(axes, "float") | {"class": "str", "test": "bool"}
    frame = pd.DataFrame([sheet.row(index) for index in sample.shown], columns=list(kinds)).astype(
        kinds
    )
    names = sample.class_names[: sample.drawable_classes]
    columns = {
        name: st.column_config.NumberColumn(label, required=True) for name, label in axes.items()
    }
    columns["class"] = st.column_config.SelectboxColumn(
        text("table.class"), options=names, default=names[1], required=True
    )
    columns["test"] = st.column_config.CheckboxColumn(
        text("legend.test_point"), disabled=True, default=False
    )
    markup.say(text("table.hint"))
    st.data_editor(
        frame,
        key=key,
        on_change=apply,
        num_rows="dynamic",
        column_config=columns,
        hide_index=True,
        height=280,
        alt=text("view.points"),
    )
