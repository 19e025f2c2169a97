"""What an open view may add to the scene."""

from collections.abc import Callable
from typing import NamedTuple

from playground.scene.parts import Json
from playground.scene.playback import Playback
from playground.training.run import Run


class Extras(NamedTuple):
    threshold: float = 0.5
    reference: Run | None = None  # scikit-learn's answer, laid over the plot
    picked_row: int | None = None
    around: int | None = None  # a step near which every step is a frame
    panel: Callable[[Playback], Json] | None = None  # in place of the diagram and feature space


NO_EXTRAS = Extras()
