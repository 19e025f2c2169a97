"""Controls for the weights themselves: by hand, or a new random start."""

import math
from collections.abc import Sequence

import numpy as np

from playground import limits
from playground.controls.control import control
from playground.controls.data import next_seed
from playground.data.drawing import COORDINATE
from playground.elements.content import Element
from playground.elements.inputs import Slider, action, sets_item
from playground.experiment.results import Results
from playground.scene.names import term_names, weight_names
from playground.text import text
from playground.text.numbers import even_stops
from playground.training.run import Run


def _can_be_set(results: Results) -> bool:
    run, settings = results.run, results.settings
    return bool(run and settings.is_trained) and (
        settings.by_hand or (run is not None and run.network.size <= limits.HAND_WEIGHTS)
    )


@control(_can_be_set)
def by_hand(results: Results) -> Sequence[Element]:
    """Sliders once training is off; until then, a button that begins from the step on show."""
    assert results.run
    if results.settings.by_hand:
        return _sliders(results.run)
    weights = [float(f"{weight:.4g}") for weight in results.run.weights_at(results.step)]
    return [action("by_hand", lambda _: {"by_hand": True, "start": weights})]


@control(lambda results: results.settings.is_trained)
def back_to_training(results: Results) -> Sequence[Element]:
    if results.settings.by_hand:
        return [action("train_from_here", lambda _: {"by_hand": False})]
    return [action("forget_start", lambda _: {"start": ()})] if results.settings.start else []


def _sliders(run: Run) -> list[Element]:
    weights, names = run.settings.start or tuple(run.weights.tolist()), weight_names(run)
    if run.has_theta and run.outputs == 1:
        names[1:] = [
            text("setting.weight_of", name=name, term=term)
            for name, term in zip(names[1:], term_names(run), strict=True)
        ]

    return [
        Slider(
            f"theta{index}",
            names[index],
            weights[index],
            sets_item("start", index, weights),
            even_stops(-reach, reach),
            rule=COORDINATE,
        )
        for index, reach in enumerate(_reaches(run)[: limits.HAND_WEIGHTS])
    ]


def _reaches(run: Run) -> list[float]:
    """For each weight, a power of ten that suits its feature's size and holds its value."""
    useful = np.full(run.network.size, 5.0)
    raw = np.abs(run.features.plain(run.data.points[:2000])).mean(axis=0)
    run.network.layers(useful)[0][:] = 4 / np.where(raw > 1e-100, raw, 1)
    needed = np.maximum(useful, np.abs(run.settings.start or run.weights))
    return [10.0 ** math.ceil(math.log10(reach)) for reach in needed]


@control(lambda results: results.run and results.settings.uses("weights_seed"))
def new_weights(results: Results) -> Element:
    name = "new_weights" if results.settings.layers else "new_batches"
    return action(name, lambda now: {"weights_seed": next_seed(now.weights_seed)})
