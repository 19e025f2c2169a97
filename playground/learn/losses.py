"""How wrong a score is. Each loss works on the raw score z, so nothing needs clipping."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from playground.learn import Array
from playground.learn.hypotheses import Hypothesis, Identity, Sigmoid, Softmax, log_sum_exp, sigmoid

# (j, k, c): each example's loss has second derivative c along zⱼ − zₖ, or along zⱼ if k is None.
HessianTerms = Iterator[tuple[int, int | None, Array]]


def targets(labels: Array, outputs: int) -> Array:
    """y for labels from 0: one column of 0 and 1, or one such column per class."""
    classes = np.arange(outputs)[:, None] if outputs > 1 else np.array([[1]])
    return (labels == classes).astype(float).T


class Loss(ABC):
    """z, h = hypothesis(z) and y are each (m, outputs). An example's columns add up."""

    name: str  # costs are comparable only under the same name
    other_name = ""
    hypothesis: Hypothesis = Sigmoid()
    formulas: tuple[str, str]  # of the value, for y = 0 and for y = 1
    derivative_formula: str
    is_convex = True
    is_likelihood = False  # the value is −ln of the probability given to y
    is_asymptotic = True  # it nears 0 as a right score grows, and never gets there

    @abstractmethod
    def value(self, z: Array, y: Array) -> Array:
        """The loss of each example."""

    @abstractmethod
    def derivative(self, z: Array, h: Array, y: Array) -> Array:
        """∂loss / ∂z."""

    @abstractmethod
    def second_derivative(self, z: Array, h: Array, y: Array) -> Array:
        """∂²loss / ∂z²."""

    def hessian_terms(self, z: Array, h: Array, y: Array) -> HessianTerms:
        for k, column in enumerate(self.second_derivative(z, h, y).T):
            yield k, None, column

    def margins(self, z: Array, y: Array) -> Array:
        """How far each score lies on its right side; negative on the wrong side."""
        return (2 * y - 1) * z

    @property
    def multiclass(self) -> "Loss":
        """Its form for classes that exclude each other, where it has a special one."""
        return self

    # These three change nothing unless the classes have weights, as in class_weights.py.

    @property
    def unweighted(self) -> "Loss":
        return self

    def with_same_weights(self, other: "Loss") -> "Loss":
        return other

    def of_output(self, k: int) -> "Loss":
        return self


class CrossEntropy(Loss):
    name = "cross_entropy"
    formulas = ("−ln(1 − h)", "−ln h")
    derivative_formula = "h − y"
    is_likelihood = True

    def value(self, z: Array, y: Array) -> Array:
        # −y ln h − (1 − y) ln(1 − h), arranged so that eᶻ cannot overflow
        return np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))

    def derivative(self, z: Array, h: Array, y: Array) -> Array:
        return h - y

    def second_derivative(self, z: Array, h: Array, y: Array) -> Array:
        return h * (1 - h)

    @property
    def multiclass(self) -> Loss:
        return SoftmaxCrossEntropy()


class SoftmaxCrossEntropy(CrossEntropy):
    """−ln h of the true class. Its derivative is still h − y."""

    hypothesis = Softmax()

    def value(self, z: Array, y: Array) -> Array:
        return log_sum_exp(z) - (y * z).sum(axis=-1, keepdims=True)

    def hessian_terms(self, z: Array, h: Array, y: Array) -> HessianTerms:
        # Only differences between scores count, so there is one term for each pair of classes.
        for j, k in combinations(range(h.shape[1]), 2):
            yield j, k, h[:, j] * h[:, k]

    def margins(self, z: Array, y: Array) -> Array:
        lead = (y * z).sum(axis=-1, keepdims=True) - z
        return lead[y == 0]


class SquaredError(Loss):
    name = "squared_error"
    formulas = ("½h²", "½(1 − h)²")
    derivative_formula = "(h − y)h(1 − h)"
    is_convex = False

    def value(self, z: Array, y: Array) -> Array:
        return (sigmoid(z) - y) ** 2 / 2

    def derivative(self, z: Array, h: Array, y: Array) -> Array:
        return (h - y) * h * (1 - h)  # h(1 − h) vanishes even when h is confidently wrong

    def second_derivative(self, z: Array, h: Array, y: Array) -> Array:
        return h * (1 - h) * (h * (1 - h) + (h - y) * (1 - 2 * h))


class LeastSquares(Loss):
    """Linear regression: squared error with no sigmoid."""

    name = "least_squares"
    other_name = SquaredError.name
    hypothesis = Identity()
    formulas = SquaredError.formulas
    derivative_formula = "h − y"
    is_asymptotic = False

    def value(self, z: Array, y: Array) -> Array:
        return (z - y) ** 2 / 2

    def derivative(self, z: Array, h: Array, y: Array) -> Array:
        return h - y

    def second_derivative(self, z: Array, h: Array, y: Array) -> Array:
        return np.ones_like(z)
