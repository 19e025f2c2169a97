"""Softmax on three scores that are moved by hand."""

import numpy as np

from playground.elements.content import Columns, Element, TextTable
from playground.elements.inputs import Slider, sets_item
from playground.learn.features import symbol
from playground.learn.hypotheses import softmax
from playground.text import text
from playground.text.numbers import number
from playground.views.view import Moment, View


class ThreeScores(View):
    comes_with_its_model = True

    def show(self, moment: Moment) -> list[Element]:
        scores = moment.results.settings.scores
        sliders = [
            Slider(
                f"score{k}",
                symbol("z", k + 1),
                z,
                sets_item("scores", k, scores),
                -10.0,
                10.0,
                0.5,
                "%g",
            )
            for k, z in enumerate(scores)
        ]
        z = np.array(scores)
        rows = [
            [text("softmax.score"), *map(number, z), ""],
            ["eᶻ", *map(number, np.exp(z)), number(np.exp(z).sum())],
            ["h = eᶻ / Σeᶻ", *(f"{h:.6f}" for h in softmax(z)), number(softmax(z).sum())],
        ]
        table = TextTable(text("softmax.caption"), ["", "1", "2", "3", "Σ"], rows)
        return [Columns([1, 1], [sliders, [table]], "large")]
