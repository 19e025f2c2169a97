"""What the stage reports, applied to the visit. A browser can send anything, so all is checked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from playground.drawing import COORDINATE, Drawing
from playground.errors import InputError
from playground.rules import RefusedError, many
from playground.ui import address
from playground.ui.visit import Visit, current
from playground.views.landscape import Landscape

Event = dict[str, Any]


def receive(batch: Any) -> None:
    visit = current()
    try:
        if batch["client"] != visit.client:
            visit.client, visit.done, visit.stroke = str(batch["client"]), 0, None
        fresh = [event for event in batch["events"] if event["number"] > visit.done]
        if visit.recalling:  # edits made while the server was away apply to the recalled draft
            fresh.sort(key=lambda event: event["type"] != "recall")
            fresh = fresh if fresh and fresh[0]["type"] == "recall" else []
        for event in fresh:
            visit.done = max(visit.done, int(event["number"]))
            with visit.reporting():
                _HANDLERS[event["type"]](visit, event)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RefusedError):
        return  # not from our stage
    if fresh and visit.held is None:
        st.rerun()  # the whole page; during a stroke only the stage needs to follow


def _edit(visit: Visit, event: Event) -> None:
    settings, points = visit.settings, event["points"].items()
    changes: dict[str, Any] = {
        "drawing": settings.drawing.edit(
            [(int(id_), *point) for id_, point in points if point],
            [int(id_) for id_, point in points if not point],
        )
    }
    for name, index, *place in event["handles"].values():
        marks = list(settings.landmarks)
        marks[index] = tuple(place)
        changes |= {"probe": place} if name == "probe" else {"landmarks": marks}
    visit.held = None
    edit_points(visit, changes, undoable=event["stroke"] != visit.stroke)
    visit.stroke = event["stroke"]
    ranges = np.array(many(many(COORDINATE, 2, 2), 2, 2)(event["ranges"]))
    if event["live"] and (ranges[:, 0] < ranges[:, 1]).all():
        visit.held = ranges


def edit_points(visit: Visit, changes: dict[str, Any], undoable: bool = True) -> None:
    experiment = visit.experiment
    edited = replace(experiment, settings=visit.settings.updated(changes))
    if visit.settings.start:  # weights are set for so many classes
        study = visit.study()
        before, after = (
            len(study.sample_of(each.settings).present) for each in (experiment, edited)
        )
        if max(before, 2) != max(after, 2):
            edited = edited.changed(start=(), by_hand=False)
    visit.commit(edited, replay=False, undoable=undoable)


def _clear(visit: Visit, _: Event) -> None:
    edit_points(visit, {"drawing": Drawing(cleared=True), "outlier": 0})


def _start(visit: Visit, event: Event) -> None:
    if run := visit.study().run:
        theta = Landscape(run).theta_at(np.array([event["at"]], dtype=float))[0]
        visit.change(start=[float(f"{weight:.6g}") for weight in run.in_own_units(theta)])


def _rest(visit: Visit, event: Event) -> None:
    if event["take"] == visit.cue.take:
        visit.cue.rest = max(0, int(event["step"]))


def _recall(visit: Visit, event: Event) -> None:
    visit.recalling = None
    if event["query"] is None:
        raise InputError.of("draft_gone")
    is_arriving = not visit.past
    address.open_link(visit, address.parse(event["query"]))
    if is_arriving:
        visit.past.clear()


_HANDLERS: dict[str, Callable[[Visit, Event], None]] = {
    "edit": _edit,
    "clear": _clear,
    "undo": lambda visit, _: visit.undo(),
    "redo": lambda visit, _: visit.redo(),
    "start": _start,
    "rest": _rest,
    "recall": _recall,
    "navigate": lambda visit, event: address.open_link(visit, address.parse(event["query"])),
}
