"""Softmax on three scores that are moved by hand."""

import numpy as np

from playground.elements.content import Element, TextTable
from playground.elements.inputs import Slider, sets_item
from playground.learn.features import symbol
from playground.learn.hypotheses import softmax
from playground.text import text
from playground.text.numbers import chance_in_percent, even_stops, number
from playground.views.view import Moment, View


def score_sliders(scores: tuple[float, ...]) -> list[Slider]:
    stops = even_stops(-10, 10, 40)
    return [
        Slider(f"score{k}", symbol("z", k + 1), z, sets_item("scores", k, scores), stops)
        for k, z in enumerate(scores)
    ]


class ThreeScores(View):
    comes_with_its_model = follows_sliders = True

    def show(self, moment: Moment) -> list[Element]:
        scores = moment.results.settings.scores
        z = np.array(scores)
        rows = [
            [text("softmax.score"), *map(number, z), ""],
            ["eᶻ", *map(number, np.exp(z)), number(np.exp(z).sum())],
            ["h = eᶻ / Σeᶻ", *map(chance_in_percent, softmax(z)), f"{softmax(z).sum():.0%}"],
        ]
        table = TextTable(text("softmax.caption"), ["", "1", "2", "3", "Σ"], rows)
        return [*score_sliders(scores), table]
