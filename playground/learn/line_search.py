"""How far to go along a direction: a search for the strong Wolfe conditions."""

import math
from typing import NamedTuple, Protocol

from playground.learn import Array

ENOUGH_DECREASE = 1e-4
MAX_TRIALS = 60
PRECISION = 2e-16  # of a float, relative to its size


class Smooth(Protocol):
    def cost(self, theta: Array) -> float: ...
    def gradient(self, theta: Array) -> Array: ...


class Trial(NamedTuple):
    length: float
    cost: float
    slope: float
    theta: Array


def line_search(
    objective: Smooth, theta: Array, direction: Array, length: float = 1.0, flatness: float = 0.9
) -> Array | None:
    """Find a θ along the direction where J is clearly lower and its slope has flattened.

    Returns the best point tried if there is no such θ, and None if J cannot be lowered at all.
    """

    def trial(length: float, point: Array) -> Trial:
        return Trial(
            length, objective.cost(point), float(objective.gradient(point) @ direction), point
        )

    start = best = trial(0.0, theta)
    if not start.slope < 0:
        return None
    beyond: Trial | None = None  # once known, a minimum lies between `best` and `beyond`
    for _ in range(MAX_TRIALS):
        new = trial(length, theta + length * direction)
        promised = start.cost + ENOUGH_DECREASE * length * start.slope
        if not new.cost <= min(promised, best.cost):
            beyond = new
        elif abs(new.slope) <= -flatness * start.slope:
            return new.theta
        else:
            if new.slope * (new.length - best.length) > 0:
                beyond = best
            best = new
        if beyond is None:
            length *= 4
        elif abs((beyond.length - best.length) * start.slope) <= PRECISION * abs(start.cost):
            break
        else:
            length = _between(best, beyond)
    return best.theta if best.cost < start.cost else None


def _between(a: Trial, b: Trial) -> float:
    """The minimum of the cubic through two trials, kept away from both ends."""
    width = b.length - a.length
    mixed = a.slope + b.slope - 3 * (b.cost - a.cost) / width
    square = mixed * mixed - a.slope * b.slope
    share = 0.1  # J overflowed or is no cubic here: stay near the better end
    if 0 <= square < math.inf:
        root = math.copysign(math.sqrt(square), width)
        if divisor := b.slope - a.slope + 2 * root:
            share = 1 - (b.slope + root - mixed) / divisor
    return a.length + min(max(share, 0.02), 0.9) * width
