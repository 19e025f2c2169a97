"""Separate seeded streams, so that changing the batches never changes the data."""

import numpy as np

from playground.learn import Array

_STREAMS = ("data", "split", "weights", "batches", "shown", "resamples", "own")


def stream(name: str, seed: int) -> np.random.RandomState:
    # NumPy promises never to change RandomState's numbers, and links rely on that.
    return np.random.RandomState([seed, _STREAMS.index(name)])


def evenly_spread(numbers: Array) -> Array:
    """Shares in [0, 1). Stepping by the golden ratio falls in with no regular order of rows."""
    return numbers * 0.6180339887498949 % 1
