"""The points as the last layer sees them: in feature space, or laid out by score."""

import numpy as np

from playground.experiment.results import Results
from playground.experiment.sample import padded
from playground.learn import Array
from playground.learn.features import is_plain
from playground.learn.hypotheses import against_first
from playground.scene import parts
from playground.scene.main_plot import FEW_POINTS
from playground.scene.names import term_names, unit_name
from playground.scene.parts import Json, stroke
from playground.scene.plane import Plane, as_sheets, lattice
from playground.scene.playback import Playback, scores_at
from playground.scene.shading import class_shading
from playground.scene.strokes import BOUNDARY, GUIDE
from playground.text import text

MOVING_POINTS = 600  # each has a place in every frame
GRID_LINES, LINE_POINTS = 9, 25


def feature_space(results: Results, plane: Plane, playback: Playback) -> Json | None:
    """Only where there are exactly two things to plot, and they are not just the inputs."""
    run = playback.run
    if run.scorer.sizes[-2] != 2 or (not run.has_hidden_layers and is_plain(run.features.terms)):
        return None
    rows = results.sample.shown
    if run.has_hidden_layers:
        rows = rows[:: len(rows) // MOVING_POINTS + 1]
    thetas = run.history.thetas[playback.steps]

    def seen(points: Array) -> Array:
        if not run.has_hidden_layers:
            return run.features.plain(points)[:, 1:]
        return run.network.forward(thetas, run.features(points))[0][-1][..., 1:]

    places = seen(run.data.points[rows])
    warped = seen(plane.embed(_grid_lines(plane).reshape(-1, 2)))
    framed = np.concatenate([places, warped], axis=-2) if len(rows) <= FEW_POINTS else places
    framed = framed.reshape(-1, 2)
    extent = padded(framed[np.isfinite(framed).all(axis=1)])
    size = 2 if run.is_binary and run.has_weights else 40
    if not run.has_hidden_layers:
        names = term_names(run)
        z = scores_at(run, run.features.rescale(lattice(extent, size)), playback.steps)
    else:
        names = [unit_name(run, len(run.network.sizes) - 2, unit) for unit in (0, 1)]
        last = run.network.layers(thetas)[-1]
        z = run.network.layer_scores(run.network.with_intercept(lattice(extent, size)), last)
    scores = parts.field(as_sheets(run, against_first(z), (size, size)), extent)

    warped[..., LINE_POINTS :: LINE_POINTS + 1, :] = np.nan  # lift the pen between lines
    sample = results.sample
    marks = [parts.mark(playback.wrong(rows), "circle", "wrong")]
    layers = [
        class_shading(results, playback, scores),
        parts.curve(warped[..., 0], warped[..., 1], stroke("muted", 1, opacity=0.45)),
        parts.contour(scores, [run.level(playback.threshold)], BOUNDARY),
        parts.points(
            places[..., 0], places[..., 1], sample.slots[rows], sample.is_test[rows], marks
        ),
    ]
    x, y = (parts.axis(name, ends) for name, ends in zip(names, extent, strict=True))
    title = text(
        "stage.feature_space" if len(rows) == len(run.data) else "stage.feature_space_sample",
        count=len(rows),
    )
    return parts.panel("feature-space", "middle", x, y, layers, title=title)


def _grid_lines(plane: Plane) -> Array:
    """Straight lines across the main plot, each with one spare point at its end."""
    along = np.append(np.linspace(0, 1, LINE_POINTS), 1)
    across = np.linspace(0, 1, 1 if plane.is_line else GRID_LINES)
    flat = np.stack(np.meshgrid(along, across), axis=-1)
    unit = flat if plane.is_line else np.concatenate([flat, flat[..., ::-1]])
    return plane.extent[:, 0] + unit * np.ptp(plane.extent, axis=1)


def by_score(results: Results, playback: Playback) -> Json | None:
    """With more than two inputs, the score is the one axis on which every input counts."""
    run, sample = playback.run, results.sample
    if sample.inputs <= 2 or not run.is_binary:
        return None
    rows = sample.shown
    z = playback.scores(run.data.points[rows])[..., 0]
    low, high = padded(
        np.append(z[-1], run.level() + np.array([-1, 1]))[:, None].clip(-1e25, 1e25)
    )[0]
    xs = np.linspace(low, high, 200)
    marks = [parts.mark(playback.wrong(rows), "circle", "wrong")]
    layers = [
        parts.curve([run.level(playback.threshold)] * 2, [-1, 2], GUIDE),
        parts.points(z, run.data.y[rows], sample.slots[rows], sample.is_test[rows], marks),
        parts.curve(xs, run.hypothesis(xs[:, None])[:, 0], BOUNDARY),
    ]
    x = parts.axis(text("stage.score_axis"), (low, high))
    y = parts.axis(text("stage.h_axis"), (-0.15, 1.15), ticks=[0, 0.5, 1])
    return parts.panel("by-score", "middle", x, y, layers, title=text("stage.by_score"))
