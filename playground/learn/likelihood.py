"""How probable a model finds the labels that it was given."""

import numpy as np

from playground.learn import Array


def own_class_probability(h: Array, y: Array) -> Array:
    """For each example, the h of its own class. With one output, class 0 has 1 − h."""
    return np.where(y == 1, h, 1 - h)[:, 0] if h.shape[1] == 1 else (h * y).sum(axis=1)


def likelihood(losses: Array) -> tuple[float, float]:
    """L = Π h = e^(−Σ loss), as a mantissa and a power of ten, since it may underflow."""
    power, fraction = divmod(-losses.sum() / np.log(10), 1)
    return 10**fraction, power
