"""What a generative model has fitted to each class."""

import numpy as np

from playground.learn.features import is_plain
from playground.learn.generative import Bernoulli, class_moments, principal_axes
from playground.scene import parts
from playground.scene.overlays import NOTHING, Canvas, Overlay
from playground.scene.parts import stroke
from playground.text import text
from playground.text.numbers import percent
from playground.training.models.generative import Generative


def gaussians(canvas: Canvas) -> Overlay:
    """Each class's mean, and its Gaussian at one and two standard deviations."""
    run, plane, sample = canvas.playback.run, canvas.plane, canvas.results.sample
    model, terms = run.settings.chosen_model, run.features.terms
    if (
        not isinstance(model, Generative)
        or isinstance(run.density, Bernoulli)
        or not is_plain(terms)
        or len(terms) != sample.inputs
    ):
        return NOTHING
    points, labels = run.training_data
    moments = class_moments(points[:, plane.axes], labels, model.covariance)
    turn, layers, legend = np.linspace(0, 2 * np.pi, 61), [], []
    for slot, prior, mean, covariance in zip(sample.present, *moments, strict=True):
        color, reach = f"class{slot}", principal_axes(covariance)
        height = 1.15 - 0.06 * slot if plane.is_line else mean[1]
        if plane.is_line:
            xs = mean + np.array([-2, 2]) * reach[0, 0]
            layers.append(parts.curve(xs, [height] * 2, stroke(color, 2)))
        else:
            for radius in (1, 2):
                x, y = mean[:, None] + radius * reach @ [np.cos(turn), np.sin(turn)]
                layers.append(parts.curve(x, y, stroke(color, 3 - radius)))
        layers.append(parts.marker(mean[0], height, color, "cross"))
        name = sample.class_names[slot]
        legend.append((stroke(color), text("legend.prior", name=name, value=percent(prior))))
    return Overlay(layers, legend)
