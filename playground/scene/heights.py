"""The upright axis of a plot with one input: h as a probability, as odds or as log-odds."""

from typing import NamedTuple

import numpy as np

from playground.experiment.sample import Sample
from playground.learn import Array
from playground.learn.hypotheses import Sigmoid
from playground.scene import parts
from playground.scene.plane import LINE_SAMPLES, Plane
from playground.scene.playback import Playback
from playground.text import text
from playground.text.numbers import even_stops, number
from playground.training.run import Run

# Labels of 0 and 1 have no log-odds, so their points stand in rows outside the numbered stretch.
ROWS, NUMBERED = (-0.2, 1.17), (-0.05, 1.02)
MOST_ODDS = 10  # beyond this they would flatten the rest of the curve


def can_be_rescaled(run: Run, plane: Plane) -> bool:
    return plane.is_line and run.is_binary and isinstance(run.hypothesis, Sigmoid)


class Heights(NamedTuple):
    scale: str = "probability"
    ends: tuple[float, float] = (0, 1)  # the values that the numbered stretch runs between

    @classmethod
    def of(cls, scale: str, run: Run | None, plane: Plane) -> "Heights":
        if scale == "probability" or not (run and can_be_rescaled(run, plane)):
            return cls()
        z = np.nan_to_num(Playback(run, np.array([run.steps])).scores(plane.grid(LINE_SAMPLES)[0]))
        low, high = np.clip([z.min(), z.max()], [-1e20, 1], [-1, 1e20]).tolist()
        return cls(
            scale, (0, np.exp(min(high, np.log(MOST_ODDS)))) if scale == "odds" else (low, high)
        )

    @property
    def is_probability(self) -> bool:
        return self.scale == "probability"

    def of_classes(self, sample: Sample) -> list[float]:
        """Where each class's points sit."""
        present, slots = sample.present, range(len(sample.class_names))
        if len(present) > 2:  # y is no longer 0 or 1, so they line up below the curves
            return [-0.05 - 0.22 * slot / present[-1] for slot in slots]
        low, high = (0.0, 1.0) if self.is_probability else ROWS
        heights = [high if slot else low for slot in slots]
        if len(present) == 2:
            heights[present[0]], heights[present[1]] = low, high
        return heights

    def of_scores(self, run: Run, z: Array) -> Array:
        """NaN where there is none, as for a straight line's h above 1."""
        if self.is_probability:
            return run.hypothesis(z)
        if not isinstance(run.hypothesis, Sigmoid):
            h = run.hypothesis(z)
            h = np.where((h > 0) & (h < 1), h, np.nan)
            z = np.log(h / (1 - h))
        return self._of_values(np.exp(np.minimum(z, 20)) if self.scale == "odds" else z)

    def _of_values(self, values: Array) -> Array:
        (low, high), (bottom, top) = self.ends, NUMBERED
        return np.clip(bottom + (values - low) / (high - low) * (top - bottom), -100, 100)

    def axis(self, extent: Array) -> parts.Json:
        if self.is_probability:
            return parts.axis(text("stage.h_axis"), extent, ticks=[0, 0.5, 1])
        values = even_stops(*self.ends, 10)
        ticks = [*self._of_values(np.array(values)).tolist(), *ROWS]
        words = [*map(number, values), "y = 0", "y = 1"]
        return parts.axis(text(f"stage.{self.scale}_axis"), extent, ticks=ticks, words=words)
