"""Other columns for the same functions as the features, in which rounding hides less."""

import numpy as np

from playground.learn import Array
from playground.learn.features import Features, Term, movable_inputs
from playground.learn.losses import Loss, SoftmaxCrossEntropy
from playground.training.speedups import FastFeatures, FastNetwork, FastObjective

DEPENDENT = 1e-13  # what is this small beside the numbers that it came from is only rounding


def robust_features(points: Array, terms: tuple[Term, ...]) -> tuple[Features, Array]:
    """As `Features.fit`, but by medians and usual sizes, which one far point does not move."""
    origin = np.median(points, axis=0) * movable_inputs(terms, points.shape[1])
    B = FastFeatures.expand(points - origin, terms)
    middle = np.append(0, np.median(B[:, 1:], axis=0))
    B -= middle
    sizes = (np.abs(column[column != 0]) for column in B.T)
    usual = np.array([np.quantile(each, 0.7, method="lower") if len(each) else 1 for each in sizes])
    return FastFeatures(terms, origin, middle, usual), B / usual


def eliminated(B: Array) -> Array:
    """Independent columns with B's span, by Gaussian elimination on the largest entry left.

    A far point then stands in one column, where it stood in all of its powers.
    """
    left, sizes, columns = B.T.copy(), np.abs(B.T), []
    while len(left) and left.any():
        pivot, row = np.unravel_index(np.abs(left).argmax(), left.shape)
        columns.append(left[pivot] / left[pivot, row])
        size, others = sizes[pivot] / abs(left[pivot, row]), np.arange(len(left)) != pivot
        left, sizes = left[others], sizes[others]
        sizes = np.maximum(sizes, np.outer(np.abs(left[:, row]), size))
        sizes = np.maximum(sizes, np.outer(sizes[:, row], np.abs(columns[-1])))
        left -= np.outer(left[:, row], columns[-1])
        left[np.abs(left) <= DEPENDENT / 10 * sizes] = 0
    return np.array(columns).T


class _UnroundedSoftmax(SoftmaxCrossEntropy):
    def derivative(self, z: Array, h: Array, y: Array) -> Array:
        """Near h = 1, h − 1 rounds to 0 while the rivals still pull, so take it from theirs."""
        rivals = h * (1 - y)
        return rivals - y * rivals.sum(axis=1, keepdims=True)


def unrounded(loss: Loss) -> Loss:
    return loss.with_same_weights(_UnroundedSoftmax()) if loss.hypothesis.is_joint else loss


class Rebased(FastObjective):
    """The same J on eliminated columns. Any penalty is more rows: ½|Pθ|² for each output."""

    def __init__(self, objective: FastObjective, columns: Array, P: Array) -> None:
        m = len(columns)
        X, self.P = np.split(eliminated(np.vstack([columns, P])), [m])
        network = FastNetwork((X.shape[1] - 1, objective.y.shape[1]))
        super().__init__(network, unrounded(objective.loss), np.asfortranarray(X), objective.y)
        self._root = np.kron(np.eye(objective.y.shape[1]), self.P)

    @classmethod
    def of(
        cls, objective: FastObjective, features: Features, robust: Features, B: Array
    ) -> "Rebased":
        """`features` gave the objective its X, on whose weights a penalty acts; `robust` gave B."""
        n = B.shape[1]
        P = np.empty((0, n))
        if objective.penalties:
            curvature = sum(each.second_derivative(np.zeros(n)) for each in objective.penalties)
            P = (features.from_own_units(robust.to_own_units(np.eye(n))) * np.sqrt(curvature)).T[1:]
        return cls(objective, B, P)

    def penalised(self, theta: Array) -> Array:
        """Pθ, with a column for each output."""
        return self.P @ self.network.layers(theta)[0].T

    def weights_for(self, z: Array, penalised: Array | None = None) -> Array:
        if penalised is None:
            return np.linalg.lstsq(self.X, z)[0].T.ravel()
        return np.linalg.lstsq(np.vstack([self.X, self.P]), np.vstack([z, penalised]))[0].T.ravel()

    def without(self, rows: Array) -> "Rebased":
        """A row of zeros has no pull, and keeps J a mean over as many rows."""
        return Rebased(self, self.X * ~rows[:, None], self.P)

    def cost(self, theta: Array) -> float:
        return super().cost(theta) + float(np.square(self._root @ theta).sum()) / 2

    def gradient(self, theta: Array) -> Array:
        return super().gradient(theta) + self._root @ theta @ self._root

    def hessian(self, theta: Array) -> Array:
        return super().hessian(theta) + self._root.T @ self._root

    def hessian_root(self, theta: Array) -> Array:
        return np.vstack([super().hessian_root(theta), self._root])
