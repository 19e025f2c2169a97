"""The textbook: features, losses, models and optimizers, in NumPy alone. Begin with logistic.py.

Notation: m examples, one to a row of X, whose first column is x₀ = 1. z = Xθ holds the
scores, h the hypothesis and y the targets, each with one column per output.
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
