"""The points as the last layer sees them: in feature space, or laid out by score."""

import numpy as np

from playground.data.sample import padded
from playground.fitting import is_plain
from playground.learn import Array, with_intercept
from playground.learn.network import layer_scores
from playground.run import against_first
from playground.study import Study
from playground.text import text
from playground.views import scene, words
from playground.views.main_plot import BOUNDARY, FEW_POINTS, GUIDE, class_shading
from playground.views.plane import Plane, as_sheets, lattice
from playground.views.playback import Playback, scores_at
from playground.views.scene import Json, stroke

MOVING_POINTS = 600  # each has a place in every frame
GRID_LINES, LINE_POINTS = 9, 25


def feature_space(study: Study, plane: Plane, playback: Playback) -> Json | None:
    """Only where there are exactly two things to plot, and they are not just the inputs."""
    run = playback.run
    if run.model.sizes[-2] != 2 or (run.model.is_linear and is_plain(run.features.terms)):
        return None
    rows = study.sample.shown
    if not run.model.is_linear:
        rows = rows[:: len(rows) // MOVING_POINTS + 1]
    thetas = run.history.thetas[playback.steps]

    def seen(points: Array) -> Array:
        if run.model.is_linear:
            return run.features.plain(points)[:, 1:]
        return run.model.forward(thetas, run.features(points))[0][-1][..., 1:]

    places = seen(run.data.points[rows])
    warped = seen(plane.embed(_grid_lines(plane).reshape(-1, 2)))
    framed = np.concatenate([places, warped], axis=-2) if len(rows) <= FEW_POINTS else places
    extent = padded(framed.reshape(-1, 2))
    size = 2 if run.is_binary and run.density is None else 40
    if run.model.is_linear:
        names = words.term_names(run)
        z = scores_at(run, run.features.rescale(lattice(extent, size)), playback.steps)
    else:
        names = [words.unit_name(run, len(run.model.sizes) - 2, unit) for unit in (0, 1)]
        z = layer_scores(with_intercept(lattice(extent, size)), run.model.layers(thetas)[-1])
    scores = scene.field(as_sheets(run, against_first(z), (size, size)), extent)

    warped[..., LINE_POINTS :: LINE_POINTS + 1, :] = np.nan  # lift the pen between lines
    sample = study.sample
    marks = [scene.mark(playback.wrong(rows), "circle", "wrong")]
    layers = [
        class_shading(study, run, scores),
        scene.curve(warped[..., 0], warped[..., 1], stroke("muted", 1, opacity=0.45)),
        scene.contour(scores, [run.level(playback.threshold)], BOUNDARY),
        scene.points(
            places[..., 0], places[..., 1], sample.slots[rows], sample.is_test[rows], marks
        ),
    ]
    x, y = (scene.axis(name, ends) for name, ends in zip(names, extent, strict=True))
    title = text(
        "stage.feature_space" if len(rows) == len(run.data) else "stage.feature_space_sample",
        count=len(rows),
    )
    return scene.panel("feature-space", "middle", x, y, layers, title=title)


def _grid_lines(plane: Plane) -> Array:
    """Straight lines across the main plot, each with one spare point at its end."""
    along = np.append(np.linspace(0, 1, LINE_POINTS), 1)
    across = np.linspace(0, 1, 1 if plane.is_line else GRID_LINES)
    flat = np.stack(np.meshgrid(along, across), axis=-1)
    unit = flat if plane.is_line else np.concatenate([flat, flat[..., ::-1]])
    return plane.extent[:, 0] + unit * np.ptp(plane.extent, axis=1)


def by_score(study: Study, playback: Playback) -> Json | None:
    """With more than two inputs, the score is the one axis on which every input counts."""
    run, sample = playback.run, study.sample
    if sample.inputs <= 2 or not run.is_binary:
        return None
    rows = sample.shown
    z = playback.scores(run.data.points[rows])[..., 0]
    low, high = padded(
        np.append(z[-1], run.level() + np.array([-1, 1]))[:, None].clip(-1e25, 1e25)
    )[0]
    xs = np.linspace(low, high, 200)
    marks = [scene.mark(playback.wrong(rows), "circle", "wrong")]
    layers = [
        scene.curve([run.level(playback.threshold)] * 2, [-1, 2], GUIDE),
        scene.points(z, run.data.y[rows], sample.slots[rows], sample.is_test[rows], marks),
        scene.curve(xs, run.hypothesis(xs[:, None])[:, 0], BOUNDARY),
    ]
    x = scene.axis(text("stage.score_axis"), (low, high))
    y = scene.axis(text("stage.h_axis"), (-0.15, 1.15), ticks=[0, 0.5, 1])
    return scene.panel("by-score", "middle", x, y, layers, title=text("stage.by_score"))
