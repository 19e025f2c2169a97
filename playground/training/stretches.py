"""Many small steps at a time. With few points, NumPy's cost for each call is most of the work."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from playground.learn import Array
from playground.learn.objective import Objective
from playground.learn.optimizers import Gradient
from playground.training.loop import FLAT, Stretch
from playground.training.speedups import FastObjective

STEPS = 40
MOST_CELLS = 4_000  # of rows × units, beyond which a stretch's scores leave the processor's cache


def pays(objective: FastObjective) -> bool:
    is_small = objective.m * sum(objective.network.sizes[1:]) <= MOST_CELLS
    return is_small and not objective.has_corners


def in_stretches(
    objective: FastObjective,
    path_along: Callable[[Gradient], Iterator[Array]],
    batches: Iterator[Array] | None,
    steps: int,
) -> Iterator[Stretch]:
    """The optimizer takes its steps as ever. Their costs and slopes are then found together."""
    network, deltas, passes = objective.network, list[Array](), 0.0
    whole = Objective(network, objective.loss, objective.X, objective.y, objective.penalties)

    def gradient(theta: Array) -> Array:
        nonlocal passes
        part = whole if batches is None else whole.on_batch(next(batches))
        passes += part.m / whole.m
        deltas.append(delta := part.gradient(theta))
        return delta

    path = islice(path_along(gradient), steps)
    while taken := [(theta.copy(), passes) for theta in islice(path, STEPS)]:
        thetas, counts = zip(*taken, strict=True)
        stretch = [*zip(thetas, objective.costs(np.array(thetas)).tolist(), counts, strict=True)]
        slopes = np.abs(np.array(deltas) / objective.weight_sizes).max(axis=-1, initial=0)
        deltas.clear()
        if batches is None and (slopes < FLAT).any():
            yield from ([each] for each in stretch)
        else:
            yield stretch
