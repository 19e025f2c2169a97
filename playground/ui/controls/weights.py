"""Controls for the weights themselves: by hand, or a new random start."""

import math
from typing import Any

import numpy as np
import streamlit as st

from playground import limits
from playground.run import Run
from playground.settings import bounds
from playground.study import Study
from playground.ui import widgets
from playground.views import words


def can_set(study: Study) -> bool:
    run = study.run
    return bool(run and study.settings.is_trained and run.model.size <= limits.HAND_WEIGHTS)


def take_over(study: Study) -> None:
    """Begin from where training ended."""
    if study.run and can_set(study) and not study.settings.by_hand:
        weights = [float(f"{weight:.4g}") for weight in study.run.weights]
        widgets.action("by_hand", lambda: {"by_hand": True, "start": weights}, size="small")


def hand_over(study: Study) -> None:
    if study.settings.by_hand and study.settings.is_trained:
        widgets.action("train_from_here", lambda: {"by_hand": False}, size="small")
    elif study.settings.start and study.settings.is_trained:
        widgets.action("forget_start", lambda: {"start": ()}, size="small")


def by_hand(study: Study) -> None:
    run = study.run
    if not (run and study.settings.is_trained and study.settings.by_hand):
        take_over(study)
        return
    weights = study.settings.start or tuple(run.weights.tolist())
    names = words.weight_names(run)
    if run.model.is_linear and run.model.sizes[-1] == 1:
        names[1:] = [
            f"{name} · {term}" for name, term in zip(names[1:], words.term_names(run), strict=True)
        ]
    for index, reach in enumerate(_reaches(run)[: limits.HAND_WEIGHTS]):

        def changes(value: float, index: int = index) -> dict[str, Any]:
            return {"start": (*weights[:index], value, *weights[index + 1 :])}

        name, value = names[index], weights[index]
        common: dict[str, Any] = {"step": reach / 100, "format": "%g"}
        with st.container(
            horizontal=True, wrap=False, vertical_alignment="bottom", key=f"weight-{index}"
        ):
            widgets.tie(
                st.slider,
                f"theta{index}",
                name,
                value,
                changes,
                min_value=-reach,
                max_value=reach,
                **common,
            )
            widgets.tie(
                st.number_input,
                f"exact{index}",
                name,
                value,
                changes,
                width=84,
                label_visibility="collapsed",
                required=True,
                **common,
            )


def _reaches(run: Run) -> list[float]:
    """For each weight, a power of ten that suits its feature's size and holds its value."""
    useful = np.full(run.model.size, 5.0)
    raw = np.abs(run.features.plain(run.data.points[:2000])).mean(axis=0)
    run.model.layers(useful)[0][:] = 2 / np.where(raw > 1e-100, raw, 1)
    needed = np.maximum(useful, np.abs(run.settings.start or run.weights))
    return [10.0 ** math.ceil(math.log10(reach)) for reach in needed]


def new_weights(study: Study) -> None:
    settings = study.settings
    if study.run and settings.uses("weights_seed"):
        seed = (settings.weights_seed + 1) % (int(bounds("weights_seed").high) + 1)
        name = "new_weights" if settings.layers else "new_batches"
        widgets.action(name, lambda: {"weights_seed": seed}, size="small")
