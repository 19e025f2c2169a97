"""J(θ): a model, a loss, the training data and λ, bound together."""

from collections.abc import Iterator

import numpy as np

from playground.learn import Array
from playground.learn.losses import Loss
from playground.learn.network import Network

BLOCK = 4096  # rows of X that stay in the processor's cache at once


class Objective:
    def __init__(self, model: Network, loss: Loss, X: Array, y: Array, l2: float = 0) -> None:
        self.model, self.loss, self.X, self.y, self.l2 = model, loss, X, y, l2
        self.m = len(X)
        self.is_convex = model.is_linear and loss.is_convex
        self.penalty = l2 / self.m * model.penalised  # λ/m for each weight, 0 for intercepts
        self.passes = 0.0  # over the data, made for gradients and Hessians
        self._theta: Array | None = None

    def _visit(self, theta: Array) -> None:
        """Cost, gradient and Hessian are asked for at the same θ, and share its forward pass."""
        if theta is not self._theta:
            self._theta = theta
            self._inputs, self._z = self.model.forward(theta, self.X)
            self._cost: float | None = None
            self._gradient: Array | None = None

    def cost(self, theta: Array) -> float:
        """J = the mean loss + λ/(2m) Σθⱼ²."""
        self._visit(theta)
        if self._cost is None:
            mean_loss = self.loss.cost(self._z, self.y).sum() / self.m
            self._cost = float(mean_loss + (self.penalty * theta) @ theta / 2)
        return self._cost

    def gradient(self, theta: Array) -> Array:
        self._visit(theta)
        if self._gradient is None:
            self._h = self.loss.hypothesis(self._z)
            self._gradient = self._gradient_from(theta, self._inputs, self._h, self.y)
        return self._gradient

    def batch_gradient(self, theta: Array, rows: Array) -> Array:
        """An estimate of the gradient from a few rows."""
        inputs, z = self.model.forward(theta, self.X[rows])
        return self._gradient_from(theta, inputs, self.loss.hypothesis(z), self.y[rows])

    def _gradient_from(self, theta: Array, inputs: list[Array], h: Array, y: Array) -> Array:
        self.passes += len(y) / self.m
        return self.model.backward(theta, inputs, self.loss.error(h, y)) + self.penalty * theta

    def hessian(self, theta: Array) -> Array:
        if not self.model.is_linear:
            return self._hessian_by_differences(theta)
        # H = Xᵀ diag(h(1 − h)) X / m + λ/m, with one such block for each pair of outputs
        self.gradient(theta)
        self.passes += 1
        outputs, n = self.y.shape[1], self.X.shape[1]
        H = np.zeros((outputs, n, outputs, n))
        for j, k, bend in self.loss.curvature(self._h, self.y):
            block = self._weighted_square(bend)
            H[j, :, j] += block
            if k is not None:
                H[k, :, k] += block
                H[j, :, k] = H[k, :, j] = -block
        return H.reshape(len(theta), len(theta)) / self.m + np.diag(self.penalty)

    def _weighted_square(self, weights: Array) -> Array:
        """Xᵀ diag(weights) X."""
        if not self.is_convex:  # the weights may be negative
            return (self.X.T * weights) @ self.X
        total, roots = 0, np.sqrt(weights)
        for start in range(0, self.m, BLOCK):
            A = self.X[start : start + BLOCK].T * roots[start : start + BLOCK]
            total += A @ A.T  # NumPy sees that this is symmetric, and does half the work
        return np.asarray(total)

    def _hessian_by_differences(self, theta: Array, nudge: float = 1e-6) -> Array:
        here = self.gradient(theta)
        H = np.array([self.gradient(theta + step) - here for step in nudge * np.eye(len(theta))])
        return (H + H.T) / (2 * nudge)

    def thinned(self, m: int) -> "Objective":
        """About the same J from m of the rows."""
        # Stepping by the golden ratio falls in with no regular order that the rows may have.
        rows = np.sort((np.arange(m) * 0.6180339887498949 % 1 * self.m).astype(int))
        X, y = self.X.T.take(rows, axis=1).T, self.y.T.take(rows, axis=1).T
        return Objective(self.model, self.loss, X, y, self.l2 * m / self.m)


def batches(m: int, size: int, random: np.random.RandomState) -> Iterator[Array]:
    """Row numbers, `size` at a time, shuffled anew for each pass."""
    while True:
        order = random.permutation(m)
        for start in range(0, m, size):
            yield order[start : start + size]
