"""Scores as the classes' colours."""

import numpy as np

from playground.experiment.results import Results
from playground.learn import Array
from playground.scene import parts
from playground.scene.parts import Json
from playground.scene.playback import Playback
from playground.training.run import Run


def output_ramp(run: Run, threshold: float = 0.5) -> Json:
    """Shades one output's score by how far its h is from the threshold."""
    h = run.hypothesis.single
    reach, level = 8.0 if h.is_probability else 1.0, run.level(threshold)

    def tint(z: Array) -> Array:
        above = h(z) - threshold
        return np.clip(above / np.where(above > 0, 1 - threshold, threshold), -1, 1)

    # The level is one of the table's entries, so the colours meet exactly on the boundary.
    reach += abs(level - run.level())
    return parts.ramp(level - reach, level + reach, tint, h if h.is_probability else None)


def class_shading(
    results: Results, playback: Playback, scores: Json, focus: int | None = None
) -> Json:
    run, sample = playback.run, results.sample
    classes = [1] if run.is_binary else range(len(sample.present)) if focus is None else [focus]
    colors = [f"class{sample.present[k]}" for k in classes]
    if len(colors) == 1:
        colors.insert(0, f"class{sample.present[0]}" if run.is_binary else "muted")
    reads = [f"h({sample.name_of(k)})" for k in classes]
    return parts.shading(scores, output_ramp(run, playback.threshold), colors, reads)
