"""Making a rare class count: each example's loss is multiplied by its class's weight w."""

from playground.learn import Array
from playground.learn.losses import HessianTerms, Loss


class Weighted(Loss):
    """`ones` and `zeros` hold, for each output, the w of an example whose y there is 1 or 0."""

    def __init__(self, loss: Loss, ones: Array, zeros: Array) -> None:
        self._loss, self._ones, self._zeros = loss, ones, zeros
        self.name, self.hypothesis = loss.name, loss.hypothesis
        self.is_convex, self.is_asymptotic = loss.is_convex, loss.is_asymptotic
        self.formulas = (f"w × {loss.formulas[0]}", f"w × {loss.formulas[1]}")
        self.derivative_formula = f"w × ({loss.derivative_formula})"

    @classmethod
    def balanced(cls, loss: Loss, y: Array) -> "Weighted":
        """w = m / (classes × the size of its class): all classes weigh alike, and w averages 1."""
        shares = y.mean(axis=0)
        if loss.hypothesis.is_joint:
            return cls(loss, 1 / (len(shares) * shares), 0 * shares)
        return cls(loss, 1 / (2 * shares), 1 / (2 * (1 - shares)))  # each output has two classes

    def weights(self, y: Array) -> Array:
        w = y * self._ones + (1 - y) * self._zeros
        return w.sum(axis=-1, keepdims=True) if self.hypothesis.is_joint else w

    def value(self, z: Array, y: Array) -> Array:
        return self.weights(y) * self._loss.value(z, y)

    def derivative(self, z: Array, h: Array, y: Array) -> Array:
        return self.weights(y) * self._loss.derivative(z, h, y)

    def second_derivative(self, z: Array, h: Array, y: Array) -> Array:
        return self.weights(y) * self._loss.second_derivative(z, h, y)

    def hessian_terms(self, z: Array, h: Array, y: Array) -> HessianTerms:
        w = self.weights(y)
        for j, k, c in self._loss.hessian_terms(z, h, y):
            yield j, k, w[:, 0 if self.hypothesis.is_joint else j] * c

    def margins(self, z: Array, y: Array) -> Array:
        return self._loss.margins(z, y)

    @property
    def unweighted(self) -> Loss:
        return self._loss

    def with_same_weights(self, other: Loss) -> Loss:
        return Weighted(other, self._ones, self._zeros)

    def of_output(self, k: int) -> Loss:
        return Weighted(self._loss, self._ones[[k]], self._zeros[[k]])
