"""What large weights add to J. `w` is θ with its intercepts set to 0: they are never penalised."""

from abc import ABC, abstractmethod

import numpy as np

from playground.learn import Array


class Penalty(ABC):
    gradient_formula: str
    has_corner = False  # at w = 0, where its slope jumps from −λ/m to λ/m

    def __init__(self, strength: float, m: int) -> None:
        self.per_example = strength / m  # λ/m, since J is a mean over m examples

    @abstractmethod
    def value(self, w: Array) -> Array:
        """One number, or one for each row of a stack of weights."""

    @abstractmethod
    def gradient(self, w: Array) -> Array: ...

    @abstractmethod
    def second_derivative(self, w: Array) -> Array:
        """The diagonal of its Hessian."""


class L2(Penalty):
    """λ/(2m) Σθⱼ²."""

    gradient_formula = "λθ/m"

    def value(self, w: Array) -> Array:
        return np.vecdot(self.per_example * w, w) / 2

    def gradient(self, w: Array) -> Array:
        return self.per_example * w

    def second_derivative(self, w: Array) -> Array:
        return np.full_like(w, self.per_example)


class L1(Penalty):
    """λ/m Σ|θⱼ|. It pulls as hard on a small weight as on a large one, so some end at exactly 0."""

    gradient_formula = "λ₁ sign(θ)/m"
    has_corner = True

    def value(self, w: Array) -> Array:
        return self.per_example * np.abs(w).sum(axis=-1)

    def gradient(self, w: Array) -> Array:
        return self.per_example * np.sign(w)

    def second_derivative(self, w: Array) -> Array:
        return np.zeros_like(w)
