"""A straight boundary as something to take hold of: where it lies, and the weights for another."""

import numpy as np

from playground.learn import Array
from playground.learn.features import is_plain
from playground.scene.parts import Json
from playground.scene.playback import Playback
from playground.training.run import Run


def can_be_gripped(run: Run) -> bool:
    terms, inputs = run.features.terms, run.data.points.shape[1]
    is_straight = run.has_theta and run.outputs == 1 and is_plain(terms)
    return run.settings.is_trained and is_straight and len(terms) == inputs <= 2


def _slopes(theta: Array, extent: Array) -> Array:
    """How much the score rises across the plot, and up it."""
    return np.insert(theta, theta.shape[-1], 0, axis=-1)[..., 1:3] * np.ptp(extent, axis=1)


def grip(playback: Playback, extent: Array) -> Json:
    """For each frame, where the boundary meets the plot's edge, with higher scores to its left."""
    run, low, width = playback.run, extent[:, 0], np.ptp(extent, axis=1)
    thetas = run.theta_at(playback.steps)
    with np.errstate(all="ignore"):  # a boundary that is off the plot, or nowhere, has NaN ends
        slopes = _slopes(thetas, extent)
        short = run.level(playback.threshold) - thetas @ np.append(1, low)[: thetas.shape[1]]
        foot = slopes * (short / (slopes**2).sum(axis=1))[:, None]
        along = slopes[:, ::-1] * [1, -1]
        enters, leaves = np.sort([-foot / along, (1 - foot) / along], axis=0)
        first, last = enters.max(axis=1), leaves.min(axis=1)
        inside = np.where(first < last, [first, last], np.nan)[..., None]
        ends = np.hstack([*(low + width * (foot + inside * along))])
    looks = {"hasKnobs": run.settings.by_hand, "isUpright": run.data.points.shape[1] == 1}
    return {"kind": "grip", "ends": ends, **looks}


def weights_along(ends: Array, extent: Array, theta: Array, level: float) -> list[float]:
    """As steep as `theta`, with the score `level` on the line through these two ends."""
    width = np.ptp(extent, axis=1)
    across, up = np.round((ends[1] - ends[0]) / width, 9)  # so a level line has a weight of just 0
    slopes = np.array([-up, across]) * np.hypot(*_slopes(theta, extent)) / np.hypot(across, up)
    weights = [float(f"{weight:.4g}") for weight in (slopes / width)[: len(theta) - 1]]
    return [round(level - float(ends.mean(axis=0)[: len(weights)] @ weights), 3), *weights]
