"""The names of features, weights, units, models and datasets."""

import numpy as np

from playground.data.dataset import Category
from playground.data.gallery import BUILT_IN
from playground.errors import brief
from playground.learn.features import SUBSCRIPTS, symbol
from playground.text import text, text_or
from playground.training.run import Run
from playground.training.settings import Settings


def class_names(run: Run) -> list[str]:
    is_ours = run.settings.dataset in BUILT_IN
    return [
        text_or(f"name.{name}", str(name)) if is_ours else str(name) for name in run.data.classes
    ]


def term_names(run: Run) -> list[str]:
    return [term.name() for term in run.features.terms]


def weight_names(run: Run) -> list[str]:
    """In the order of `run.weights`: θⱼ alone, or with its layer and unit."""
    layers = run.network.layers(np.zeros(run.network.size))
    if len(layers) == 1 and len(layers[0]) == 1:
        return [symbol("θ", j) for j in range(run.network.size)]
    return [
        f"{unit_name(run, depth, unit)} {symbol('θ', j)}"
        for depth, layer in enumerate(layers, start=1)
        for unit, j in np.ndindex(layer.shape)
    ]


def unit_name(run: Run, depth: int, unit: int) -> str:
    if depth == len(run.scorer.sizes) - 1:
        return "z" if run.outputs == 1 else f"z({brief(class_names(run)[unit], 22)})"
    place = f"{depth}.{unit + 1}" if len(run.network.sizes) > 3 else str(unit + 1)
    return "a" + place.translate(SUBSCRIPTS)


def model_name(settings: Settings) -> str:
    return text("model.network" if settings.layers else f"model.{settings.model}")


def level_name(level: tuple[Category, int]) -> str:
    category, k = level
    return f"{brief(category.name, 22)} = {brief(category.levels[k], 22)}"


def dataset_name(name: str) -> str:
    return text_or(f"dataset.{name}", name.rpartition(".")[0].replace("_", " "))
