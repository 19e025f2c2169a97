"""Softmax on the three scores that are set by hand, as bars."""

import numpy as np

from playground.learn.features import symbol
from playground.learn.hypotheses import softmax
from playground.scene import parts
from playground.scene.parts import Json, stroke
from playground.text import text
from playground.text.numbers import chance_in_percent, number


def bars(scores: tuple[float, ...], is_hidden: bool) -> Json:
    layers = []
    for k, h in enumerate(() if is_hidden else softmax(np.array(scores))):
        sides = np.array([k - 0.32, k + 0.32])
        layers.append(parts.band(sides, np.zeros(2), np.full(2, h), stroke(f"class{k}")))
        layers.append(parts.label(k, h, chance_in_percent(h), "ink", "above"))
    names = [f"{symbol('z', k + 1)} = {number(z)}" for k, z in enumerate(scores)]
    x = parts.axis(text("softmax.score"), (-0.6, 2.6), ticks=[0, 1, 2], words=names)
    y = parts.axis(text("softmax.share"), (0, 1.08), ticks=[0, 0.5, 1], words=["0", "50%", "100%"])
    columns = {"at": [0, 1, 2], "lines": [[name] for name in names]}
    return parts.panel("plot", "main", x, y, layers, title=text("softmax.caption"), columns=columns)
