"""What an open view, or a lesson, may add to the scene."""

from collections.abc import Callable
from typing import NamedTuple

from playground.scene.framing import FREE, Framing
from playground.scene.parts import Json
from playground.scene.playback import Playback
from playground.training.run import Run


class Extras(NamedTuple):
    threshold: float = 0.5
    reference: Run | None = None  # scikit-learn's answer, laid over the plot
    picked_row: int | None = None
    around: int | None = None  # a step near which every step is a frame
    panels: Callable[[Playback], list[Json]] | None = None  # in place of the diagram and the like
    keeps_cost: bool = True  # its chart
    h_scale: str = "probability"  # with one input
    band: bool = False  # of 95% intervals around the final fit
    fan: Run | None = None  # with a resample's fit at each step
    case: tuple[float, ...] = ()  # in place of the probe; a slice then passes through it
    framing: Framing = FREE


NO_EXTRAS = Extras()
