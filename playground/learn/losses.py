"""How wrong a score is. Each loss works on the raw score z, so nothing needs clipping."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from playground.learn import Array

# (j, k, c): each example's loss bends by c along zⱼ − zₖ, or along zⱼ alone if there is no k.
Curvature = Iterator[tuple[int, int | None, Array]]


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(np.minimum(-z, 700)))  # e⁷¹⁰ would overflow


def softmax(z: Array) -> Array:
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def log_sum_exp(z: Array) -> Array:
    top = z.max(axis=-1, keepdims=True)
    return top + np.log(np.exp(z - top).sum(axis=-1, keepdims=True))


class Loss:
    """What every loss offers. The methods written out here suit independent sigmoids."""

    name: str
    is_convex = True

    def hypothesis(self, z: Array) -> Array:
        return sigmoid(z)

    def cost(self, z: Array, y: Array) -> Array:
        """The loss of each example; its columns add up."""
        raise NotImplementedError

    def error(self, h: Array, y: Array) -> Array:
        """∂loss / ∂z."""
        return h - y

    def bend(self, h: Array, y: Array) -> Array:
        """∂²loss / ∂z²."""
        return h * (1 - h)

    def curvature(self, h: Array, y: Array) -> Curvature:
        for k, column in enumerate(self.bend(h, y).T):
            yield k, None, column

    def margins(self, z: Array, y: Array) -> Array:
        """How far each score lies on its right side; negative on the wrong side."""
        return (2 * y - 1) * z

    def confidence(self, z: Array) -> Array:
        """A score for each output that alone decides that output's h."""
        return z


class CrossEntropy(Loss):
    name = "cross_entropy"

    def cost(self, z: Array, y: Array) -> Array:
        # −y ln h − (1 − y) ln(1 − h), arranged so that eᶻ cannot overflow
        return np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))


class SquaredError(Loss):
    name = "squared_error"
    is_convex = False

    def cost(self, z: Array, y: Array) -> Array:
        return (sigmoid(z) - y) ** 2 / 2

    def error(self, h: Array, y: Array) -> Array:
        return (h - y) * h * (1 - h)  # h(1 − h) vanishes even when h is confidently wrong

    def bend(self, h: Array, y: Array) -> Array:
        return h * (1 - h) * (h * (1 - h) + (h - y) * (1 - 2 * h))


class LeastSquares(Loss):
    """Linear regression: the score itself is the hypothesis."""

    name = "least_squares"

    def hypothesis(self, z: Array) -> Array:
        return z

    def cost(self, z: Array, y: Array) -> Array:
        return (z - y) ** 2 / 2

    def bend(self, h: Array, y: Array) -> Array:
        return np.ones_like(h)


class SoftmaxCrossEntropy(Loss):
    """−ln h of the true class, where the K outputs share one unit of probability."""

    name = "cross_entropy"

    def hypothesis(self, z: Array) -> Array:
        return softmax(z)

    def cost(self, z: Array, y: Array) -> Array:
        return log_sum_exp(z) - (y * z).sum(axis=-1, keepdims=True)

    def curvature(self, h: Array, y: Array) -> Curvature:
        for j, k in combinations(range(h.shape[1]), 2):
            yield j, k, h[:, j] * h[:, k]

    def margins(self, z: Array, y: Array) -> Array:
        lead = (y * z).sum(axis=-1, keepdims=True) - z
        return lead[y == 0]

    def confidence(self, z: Array) -> Array:
        # The log-odds ln(h / (1 − h)). The winner's 1 − h would round to 0, so its rivals
        # are summed apart.
        winner = np.arange(z.shape[-1]) == z.argmax(axis=-1)[..., None]
        log_h = z - log_sum_exp(z)
        rivals = log_sum_exp(np.where(winner, -np.inf, z))
        return np.where(winner, z - rivals, log_h - np.log1p(-np.exp(np.minimum(log_h, -0.69))))
