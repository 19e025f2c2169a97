"""A table of counts on the plot: for each row a pie of its two classes, as large as its trials."""

import numpy as np

from playground import limits
from playground.data.dataset import Counts
from playground.experiment.sample import Sample
from playground.scene.parts import Json
from playground.scene.plane import Plane
from playground.text import text


def drawn_counts(sample: Sample) -> Counts | None:
    """With very many rows, a sample of the single cases is drawn instead."""
    counts = sample.data.counts
    return counts if counts and len(counts.trials) <= limits.SHOWN_COUNTS else None


def shares(counts: Counts, plane: Plane) -> Json:
    """With one axis of inputs, each stands at the height of its share of successes."""
    points, successes, trials = (each[plane.holds(counts.points)] for each in counts)
    name, share = plane.sample.name_of(1), successes / trials
    return {
        "kind": "shares",
        "x": points[:, plane.axes[0]],
        "y": share if plane.is_line else points[:, plane.axes[1]],
        "shares": share,
        "sizes": np.sqrt(trials / counts.trials.max()),  # so that areas are in proportion
        "words": [
            text("stage.count", name=name, successes=f"{k:,}", trials=f"{n:,}")
            for k, n in zip(successes, trials, strict=True)
        ],
    }
