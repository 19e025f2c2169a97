"""Controls for what is shown of a run."""

from typing import Any

import streamlit as st

from playground.data.sample import decimals
from playground.learn.features import symbol
from playground.settings import VIEWS
from playground.study import Study
from playground.text import text
from playground.ui import widgets
from playground.ui.controls.data import is_generated
from playground.views.plane import Plane


def show_points(study: Study) -> None:
    widgets.setting(st.toggle, "show_points")


def probe_switch(study: Study) -> None:
    if study.sample.inputs <= 2:
        middle = [
            round((low + high) / 2, decimals(high - low))
            for low, high in study.sample.ranges.tolist()
        ]
        is_on = bool(study.settings.probe)
        widgets.tie(
            st.toggle,
            "probe_on",
            text("setting.probe"),
            is_on,
            lambda on: {"probe": middle if on else ()},
        )


def probe(study: Study) -> None:
    at, ranges = study.settings.probe, study.sample.ranges.tolist()
    if len(at) < len(ranges):
        return
    for axis, (low, high) in enumerate(ranges):

        def changes(value: float, axis: int = axis) -> dict[str, Any]:
            return {"probe": (*at[:axis], value, *at[axis + 1 :])}

        places = decimals(high - low)
        widgets.tie(
            st.slider,
            f"probe{axis}",
            text("setting.probe_at", name=symbol("x", axis + 1)),
            at[axis],
            changes,
            min_value=min(round(low, places), at[axis]),
            max_value=max(round(high, places), at[axis]),
            step=10.0**-places,
            format=f"%.{max(places, 0)}f",
        )


def focus(study: Study) -> None:
    count = len(study.sample.present)
    if study.run and count > 2:
        labels = [text("setting.all_classes"), *(study.sample.name_of(k) for k in range(count))]
        chosen = study.settings.focus if study.settings.focus <= count else 0
        widgets.tie(
            st.selectbox,
            "focus",
            text("setting.focus"),
            chosen,
            lambda k: {"focus": k},
            options=list(range(count + 1)),
            format_func=lambda k: (
                f"{k}: {labels[k]}" if k and labels[k] == labels[0] else labels[k]
            ),
            filter_mode=None,
        )


def slice_axes(study: Study) -> None:
    names = study.sample.input_names
    if len(names) <= 2:
        return
    axes = Plane.of(study.sample, study.settings.slice).axes
    labels = [f"{symbol('x', place + 1)}: {name}" for place, name in enumerate(names)]
    for side, label in enumerate(("setting.across", "setting.up")):

        def changes(place: int, side: int = side) -> dict[str, Any]:
            other = axes[side] if place == axes[1 - side] else axes[1 - side]
            return {"slice": (other, place) if side else (place, other)}

        widgets.tie(
            st.selectbox,
            f"slice{side}",
            text(label),
            axes[side],
            changes,
            options=list(range(len(names))),
            format_func=labels.__getitem__,
        )


def offered_views(study: Study) -> list[str]:
    run, settings = study.run, study.settings
    trains = bool(run) and settings.is_trained
    offered = {
        "race": trains,
        "landscape": trains,
        "step": trains and not settings.by_hand,
        "loss": bool(run) and not (run and run.is_regression),
        "threshold": bool(run and run.is_binary),
        "points": not study.is_empty and study.sample.inputs <= 2,
        "duel": is_generated(study) and settings.model == "gaussian",
        "softmax": settings.model == "softmax",
    }
    return [name for name in VIEWS if offered.get(name, bool(run)) or name == settings.view]


def view(study: Study) -> None:
    labels = {name: text(f"view.{name}") for name in offered_views(study)}
    if labels:
        widgets.tie(
            st.pills,
            "view",
            text("setting.view"),
            study.settings.view or None,
            lambda name: {"view": name or ""},
            options=list(labels),
            format_func=labels.get,
            label_visibility="collapsed",
            size="small",
        )
