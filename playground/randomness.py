"""Separate seeded streams, so that changing the batches never changes the data."""

import numpy as np

_STREAMS = ("data", "split", "weights", "batches", "shown")


def stream(name: str, seed: int) -> np.random.RandomState:
    # NumPy promises never to change RandomState's numbers, and links rely on that.
    return np.random.RandomState([seed, _STREAMS.index(name)])
