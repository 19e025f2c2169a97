"""Controls for what the model sees: features and hidden layers."""

import math
from typing import Any

import numpy as np

from playground import limits
from playground.controls import formulas, thumbnails
from playground.controls.control import control, uses
from playground.elements.content import Columns, Element, Popover, Row
from playground.elements.inputs import (
    Dropdown,
    NumberBox,
    Pills,
    Segments,
    Slider,
    for_setting,
    labelled,
    sets_item,
    slider,
)
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.features import TERMS, symbol
from playground.learn.network import ACTIVATIONS
from playground.rules import whole
from playground.text import text
from playground.text.numbers import decimals
from playground.training.design import feature_count, usable_terms
from playground.training.settings import FIELDS, Settings, bounds

FIRST_UNITS = 4


def _place(ranges: Array, across: float, up: float) -> list[float]:
    return [
        round(low + share * (high - low), decimals(high - low))
        for (low, high), share in zip(ranges.tolist(), (across, up), strict=True)
    ]


@control(lambda results: usable_terms(results.sample.data.groups) or formulas.has_formulas(results))
def terms(results: Results) -> list[Element]:
    named = [_named_terms(results)] if usable_terms(results.sample.data.groups) else []
    return named + formulas.picker(results)


def _named_terms(results: Results) -> Element:
    """Greyed under a polynomial, since hiding them would move its slider."""
    names, ranges = usable_terms(results.sample.data.groups), results.sample.ranges
    is_used = results.settings.uses("terms")

    def changes(chosen: frozenset[str], now: Settings) -> dict[str, Any]:
        unseen = [name for name in now.terms if name not in names]
        picked: dict[str, Any] = {"terms": [name for name in names if name in chosen] + unseen}
        low, high = ranges.T
        is_untouched = now.landmarks == FIELDS["landmarks"].default
        if "distance" in chosen and is_untouched and not ((low < 0) & (high > 1)).all():
            picked["landmarks"] = [_place(ranges, 0.3, 0.3), _place(ranges, 0.7, 0.7)]
        return picked

    return Pills(
        "terms",
        text("setting.terms"),
        frozenset(names).intersection(results.settings.terms if is_used else ()),
        changes,
        {name: TERMS[name].name() if name in TERMS else text("setting.distance") for name in names},
        "many",
        [thumbnails.of_term(name) for name in names],
        is_used,
        shows_label=False,
    )


def _degrees(results: Results) -> set[int]:
    powers = range(1, int(bounds("degree").high) + 1)
    fitting = {d for d in powers if feature_count(results.sample.data.groups, d) <= limits.FEATURES}
    return fitting | {results.settings.degree}


@control(lambda results: len(_degrees(results)) > 1)
def degree(results: Results) -> Element:
    return slider("degree", results.settings, _degrees(results), help=text("help.degree"))


@control(lambda results: results.sample.inputs == 2 and results.settings.uses("landmarks"))
def landmarks(results: Results) -> Element:
    marks, ranges = results.settings.landmarks, results.sample.ranges

    def resized(count: int, now: Settings) -> dict[str, Any]:
        turns = np.arange(len(now.landmarks), count) * 2.4  # spread around the middle
        more = [_place(ranges, 0.5 + 0.3 * math.cos(t), 0.5 + 0.3 * math.sin(t)) for t in turns]
        return {"landmarks": [*now.landmarks[:count], *more]}

    def coordinate(index: int, axis: int) -> NumberBox:
        def moved(value: float, now: Settings) -> dict[str, Any]:
            places = np.array(now.landmarks)
            places[index : index + 1, axis] = value  # a slice, since it may be gone by now
            return {"landmarks": places.tolist()}

        name, label = f"landmark{index}{axis}", f"{symbol('d', index + 1)}: {symbol('x', axis + 1)}"
        return NumberBox(name, label, marks[index][axis], moved, step=0.1, format="%g")

    label = text("setting.landmark_count")
    count = NumberBox("landmarks", label, len(marks), resized, 1, limits.LANDMARKS)
    rows = [Columns([1, 1], [[coordinate(i, 0)], [coordinate(i, 1)]]) for i in range(len(marks))]
    return Popover(text("setting.landmarks"), [count, *rows])


@control(uses("hidden"))
def hidden(results: Results) -> list[Element]:
    layers = results.settings.hidden

    def resized(count: int, now: Settings) -> dict[str, Any]:
        return {"hidden": (now.hidden + (now.hidden[-1:] or (FIRST_UNITS,)) * count)[:count]}

    def width(depth: int) -> Dropdown:
        label, changes = text("setting.units", layer=depth + 1), sets_item("hidden", depth, layers)
        options = {units: str(units) for units in range(1, limits.UNITS + 1)}
        return Dropdown(f"units{depth}", label, layers[depth], changes, options, width=86)

    depths, rule = range(limits.HIDDEN_LAYERS + 1), whole(0, limits.HIDDEN_LAYERS)
    count = Slider("hidden", text("setting.hidden"), len(layers), resized, depths, rule=rule)
    widths = [width(depth) for depth in range(len(layers))]
    return [count, Row(widths, "units", "xsmall")] if layers else [count]


@control(uses("activation"))
def activation(results: Results) -> Element:
    options = labelled("activation", ACTIVATIONS)
    return Segments(*for_setting("activation", results.settings), options, True, shows_label=False)
