"""Numbers and names as users read them."""

from typing import Any

import numpy as np

from playground.learn.features import SUBSCRIPTS, symbol
from playground.run import Run
from playground.settings import Settings
from playground.text import text, text_or


def number(value: float | None, digits: int = 4) -> str:
    if value is None or not np.isfinite(value):
        return "—"
    words = f"{value + 0.0:.{digits}g}"
    if "e+" in words and abs(value) < 1e9:
        words = f"{value:.0f}"
    return words.replace("-", "−").replace("e−0", "e−").replace("e+0", "e").replace("e+", "e")


def weight(value: float, digits: int = 7) -> str:
    """As `number`, but a weight from 0.1 to 1 stops at six decimals, as its neighbours do."""
    return number(round(value, 6) if 0.1 <= abs(value) < 1 else value, digits)


def chance(value: float) -> str:
    """Rounded to 1, a probability would claim a certainty that the model does not have."""
    value = 0 if abs(value) < 1e-100 else value  # the stand-in for a count of 0
    return number(value, min(8, 1 - int(np.log10(1 - value))) + 1 if 0.99 < value < 1 else 3)


def numbers(values: Any, digits: int = 4) -> str:
    return "(" + ", ".join(number(value, digits) for value in values) + ")"


def percent(share: float | None) -> str:
    if share is None:
        return "—"
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def term_names(run: Run) -> list[str]:
    return [term.name for term in run.features.terms]


def weight_names(run: Run) -> list[str]:
    """In the order of `run.weights`: θⱼ alone, or with its layer and unit."""
    layers = run.model.layers(np.zeros(run.model.size))
    if len(layers) == 1 and len(layers[0]) == 1:
        return [symbol("θ", j) for j in range(run.model.size)]
    return [
        f"{unit_name(run, depth, unit)} {symbol('θ', j)}"
        for depth, layer in enumerate(layers, start=1)
        for unit, j in np.ndindex(layer.shape)
    ]


def unit_name(run: Run, depth: int, unit: int) -> str:
    if depth == len(run.model.sizes) - 1:
        return "z" if run.model.sizes[-1] == 1 else symbol("z", unit + 1)
    place = f"{depth}.{unit + 1}" if len(run.model.sizes) > 3 else str(unit + 1)
    return "a" + place.translate(SUBSCRIPTS)


def model_name(settings: Settings) -> str:
    return text("model.network" if settings.layers else f"model.{settings.model}")


def dataset_name(name: str) -> str:
    return text_or(f"dataset.{name}", name.rpartition(".")[0].replace("_", " "))
