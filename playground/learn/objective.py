"""J(θ), with its gradient and its Hessian."""

from collections.abc import Iterator, Sequence

import numpy as np

from playground.learn import Array
from playground.learn.losses import Loss
from playground.learn.network import Network
from playground.learn.penalties import Penalty


class Objective:
    """A network, a loss, the training data and any penalties, bound together.

    For logistic regression with the L2 penalty:

        J = mean of −y ln h − (1 − y) ln(1 − h)  +  λ/(2m) Σθⱼ²
        δ = Xᵀ(h − y) / m                        +  λθ/m
        H = Xᵀ diag(h(1 − h)) X / m              +  λ/m

    X is (m, n + 1) and y is (m, outputs). θ and δ are (weights,), and H is (weights, weights).
    """

    def __init__(
        self, network: Network, loss: Loss, X: Array, y: Array, penalties: Sequence[Penalty] = ()
    ) -> None:
        self.network, self.loss, self.X, self.y, self.penalties = network, loss, X, y, penalties
        self.m = len(X)
        self.is_convex = network.is_linear and loss.is_convex
        self.may_lack_a_minimum = loss.is_asymptotic and not penalties
        corner = sum(penalty.per_example for penalty in penalties if penalty.has_corner)
        self.has_corners, self.corners = corner > 0, corner * network.penalised  # see sparsity.py

    def forward(self, theta: Array) -> tuple[list[Array], Array]:
        return self.network.forward(theta, self.X)

    def hypothesis(self, z: Array) -> Array:
        return self.loss.hypothesis(z)

    def cost(self, theta: Array) -> float:
        _, z = self.forward(theta)
        J = self.loss.value(z, self.y).sum() / self.m
        for penalty in self.penalties:
            J += penalty.value(self.network.penalised * theta)
        return float(J)

    def gradient(self, theta: Array) -> Array:
        inputs, z = self.forward(theta)
        dz = self.loss.derivative(z, self.hypothesis(z), self.y)
        delta = self.network.backward(theta, inputs, dz)
        for penalty in self.penalties:
            delta += penalty.gradient(self.network.penalised * theta)
        return delta

    def smooth_gradient(self, theta: Array) -> Array:
        """Of J without the penalties that have a corner."""
        return self.gradient(theta) - self.corners * np.sign(theta)

    def hessian(self, theta: Array) -> Array:
        if not self.network.is_linear:
            return self._hessian_by_differences(theta)
        _, z = self.forward(theta)
        outputs, n = self.y.shape[1], self.X.shape[1]
        blocks = np.zeros((outputs, n, outputs, n))  # one for each pair of outputs
        for j, k, c in self.loss.hessian_terms(z, self.hypothesis(z), self.y):
            block = self.weighted_square(c)
            blocks[j, :, j] += block
            if k is not None:
                blocks[k, :, k] += block
                blocks[j, :, k] = blocks[k, :, j] = -block
        H = blocks.reshape(len(theta), len(theta)) / self.m
        for penalty in self.penalties:
            H += np.diag(self.network.penalised * penalty.second_derivative(theta))
        return H

    def weighted_square(self, c: Array) -> Array:
        """Xᵀ diag(c) X."""
        return (self.X.T * c) @ self.X

    def hessian_root(self, theta: Array) -> Array:
        """A matrix R with RᵀR = H, found without H, whose condition number is the square of R's.

        Negative curvature counts as positive, so that R always leads downhill.
        """
        _, z = self.forward(theta)
        outputs, rows = self.y.shape[1], []
        for j, k, c in self.loss.hessian_terms(z, self.hypothesis(z), self.y):
            along = np.eye(outputs)[j] - (0 if k is None else np.eye(outputs)[k])
            rows.append(np.kron(along, self.weighted_root(np.abs(c) / self.m)))
        for penalty in self.penalties:
            rows.append(np.diag(np.sqrt(self.network.penalised * penalty.second_derivative(theta))))
        return np.vstack(rows)

    def weighted_root(self, c: Array) -> Array:
        """R with RᵀR = Xᵀ diag(c) X."""
        return np.asarray(np.linalg.qr(self.X * np.sqrt(c)[:, None], mode="r"))

    def _hessian_by_differences(self, theta: Array, nudge: float = 1e-6) -> Array:
        here, steps = self.smooth_gradient(theta), nudge * np.eye(len(theta))
        H = np.array([self.smooth_gradient(theta + step) - here for step in steps])
        return (H + H.T) / (2 * nudge)

    def on_batch(self, rows: Array) -> "Objective":
        """An estimate of J from a few rows."""
        return Objective(self.network, self.loss, self.X[rows], self.y[rows], self.penalties)


def batches(m: int, size: int, random: np.random.RandomState) -> Iterator[Array]:
    """Row numbers, `size` at a time, shuffled anew for each pass."""
    while True:
        order = random.permutation(m)
        for start in range(0, m, size):
            yield order[start : start + size]
