"""The textbook: features, losses, models and optimizers, in NumPy alone.

Notation: m examples, one to a row of X, whose first column is x₀ = 1. z = Xθ holds the
scores, h the hypothesis and y the targets, each with one column per output.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def with_intercept(columns: Array) -> Array:
    """Put x₀ = 1 in front. Columns stay contiguous, which sums over examples are fastest on."""
    *stack, m, n = columns.shape
    X = np.empty((*stack, n + 1, m)).mT
    X[..., 0] = 1
    X[..., 1:] = columns
    return X
