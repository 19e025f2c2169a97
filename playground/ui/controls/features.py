"""Controls for what the model sees: features and hidden layers."""

import math
from typing import Any

import numpy as np
import streamlit as st

from playground import limits
from playground.data.sample import decimals
from playground.fitting import usable_terms
from playground.learn.features import TERMS, symbol
from playground.learn.network import ACTIVATIONS
from playground.settings import FIELDS, bounds
from playground.study import Study
from playground.text import text
from playground.ui import widgets
from playground.views import thumbnails

FIRST_UNITS = 4


def terms(study: Study) -> None:
    settings, names = study.settings, usable_terms(study.sample.inputs)
    if not names or not settings.uses("terms"):
        return

    def changes(chosen: list[str]) -> dict[str, Any]:
        unseen = [name for name in settings.terms if name not in names]
        picked: dict[str, Any] = {"terms": [name for name in names if name in chosen] + unseen}
        low, high = study.sample.ranges.T
        is_untouched = settings.landmarks == FIELDS["landmarks"].default
        if "distance" in chosen and is_untouched and not ((low < 0) & (high > 1)).all():
            picked["landmarks"] = [_place(study, 0.3, 0.3), _place(study, 0.7, 0.7)]
        return picked

    labels = {
        name: TERMS[name].name if name in TERMS else text("setting.distance") for name in names
    }
    st.html(thumbnails.style("terms", [thumbnails.of_term(name) for name in names]))
    widgets.tie(
        st.pills,
        "terms",
        text("setting.terms"),
        [name for name in names if name in settings.terms],
        changes,
        options=names,
        format_func=labels.get,
        selection_mode="multi",
        width="stretch",
        label_visibility="collapsed",
    )


def _place(study: Study, across: float, up: float) -> list[float]:
    ranges = zip(study.sample.ranges.tolist(), (across, up), strict=True)
    return [
        round(low + share * (high - low), decimals(high - low)) for (low, high), share in ranges
    ]


def degree(study: Study) -> None:
    inputs, rule = study.sample.inputs, bounds("degree")
    powers = range(1, int(rule.high) + 1)
    fitting = [power for power in powers if math.comb(inputs + power, power) - 1 <= limits.FEATURES]
    if len({*fitting, study.settings.degree}) > 1:
        widgets.ladder("degree", fitting, str, help=text("help.degree"))


def landmarks(study: Study) -> None:
    marks = study.settings.landmarks
    if study.sample.inputs != 2 or not study.settings.uses("landmarks"):
        return

    def resized(count: int) -> dict[str, Any]:
        turns = np.arange(len(marks), count) * 2.4  # spread around the middle
        more = [
            _place(study, 0.5 + 0.3 * math.cos(turn), 0.5 + 0.3 * math.sin(turn)) for turn in turns
        ]
        return {"landmarks": [*marks[:count], *more]}

    with st.popover(text("setting.landmarks"), width="stretch", size="small"):
        widgets.tie(
            st.number_input,
            "landmarks",
            text("setting.landmark_count"),
            len(marks),
            resized,
            min_value=1,
            max_value=limits.LANDMARKS,
            required=True,
        )
        for index, mark in enumerate(marks):
            for axis, column in enumerate(st.columns(2)):

                def moved(value: float, index: int = index, axis: int = axis) -> dict[str, Any]:
                    places = np.array(marks)
                    places[index, axis] = value
                    return {"landmarks": places.tolist()}

                with column:
                    label = f"{symbol('d', index + 1)}: {symbol('x', axis + 1)}"
                    widgets.tie(
                        st.number_input,
                        f"landmark{index}{axis}",
                        label,
                        mark[axis],
                        moved,
                        step=0.1,
                        format="%g",
                        required=True,
                    )


def hidden(study: Study) -> None:
    layers = study.settings.hidden
    if not study.settings.uses("hidden"):
        return

    def resized(count: int) -> dict[str, Any]:
        return {"hidden": (layers + (layers[-1:] or (FIRST_UNITS,)) * count)[:count]}

    widgets.tie(
        st.slider,
        "hidden",
        text("setting.hidden"),
        len(layers),
        resized,
        min_value=0,
        max_value=limits.HIDDEN_LAYERS,
    )
    if not layers:
        return
    with st.container(horizontal=True, gap="xsmall", key="units"):
        for depth, units in enumerate(layers):

            def widened(count: int, depth: int = depth) -> dict[str, Any]:
                return {"hidden": (*layers[:depth], count, *layers[depth + 1 :])}

            label = text("setting.units", layer=depth + 1)
            widgets.tie(
                st.selectbox,
                f"units{depth}",
                label,
                units,
                widened,
                options=list(range(1, limits.UNITS + 1)),
                filter_mode=None,
                width=86,
            )


def activation(study: Study) -> None:
    if study.settings.uses("activation"):
        widgets.choice(
            "activation",
            list(ACTIVATIONS),
            st.segmented_control,
            size="small",
            label_visibility="collapsed",
        )
