"""Layers of logistic units. With no hidden layer this is logistic regression."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.learn import Array
from playground.learn.hypotheses import sigmoid


class Activation(NamedTuple):
    value: Callable[[Array], Array]
    derivative: Callable[[Array], Array]  # written in terms of the value a, which is at hand
    gain: float  # how wide the starting weights must be for a signal to survive many layers


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a), 2.0),
    "tanh": Activation(np.tanh, lambda a: 1 - a * a, 1.0),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: a > 0, 2**0.5),
}


def layer_gradient(X: Array, dz: Array) -> Array:
    """δ = Xᵀ(h − y) / m, where h − y is dz, the loss's derivative by the score."""
    m = len(X)
    return X.T @ dz / m


class Network:
    """Maps one flat θ to scores. θ lists layer after layer, unit after unit, intercept first."""

    def __init__(self, sizes: tuple[int, ...], activation: str = "sigmoid") -> None:
        self.sizes = sizes  # features, hidden units..., outputs
        self.activation = ACTIVATIONS[activation]
        self.is_linear = len(sizes) == 2
        self.size = 0
        self._blocks = []
        for inputs, units in pairwise(sizes):
            start, self.size = self.size, self.size + units * (inputs + 1)
            self._blocks.append((slice(start, self.size), (units, inputs + 1)))
        self.penalised = np.ones(self.size)
        for weights in self.layers(self.penalised):
            weights[:, 0] = 0  # never an intercept

    def layers(self, theta: Array) -> list[Array]:
        """θ as one matrix per layer, with a row per unit. A stack of θs gives stacks of these."""
        stack = theta.shape[:-1]
        return [theta[..., block].reshape(stack + shape) for block, shape in self._blocks]

    @staticmethod
    def layer_scores(X: Array, weights: Array) -> Array:
        """z = θᵀx for every example and every unit. `.mT` transposes each matrix of a stack."""
        return X @ weights.mT

    @staticmethod
    def with_intercept(a: Array) -> Array:
        """Put x₀ = 1 in front of each example."""
        return np.insert(a, 0, 1.0, axis=-1)

    def forward(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        """What each layer receives, and the last layer's scores."""
        *hidden, last = self.layers(theta)
        inputs = [X]
        for weights in hidden:
            a = self.activation.value(self.layer_scores(inputs[-1], weights))
            inputs.append(self.with_intercept(a))
        return inputs, self.layer_scores(inputs[-1], last)

    def scores(self, theta: Array, X: Array) -> Array:
        return self.forward(theta, X)[1]

    def backward(self, theta: Array, inputs: list[Array], dz: Array) -> Array:
        """Back-propagation: every layer takes the same gradient, from the dz passed down."""
        layers = self.layers(theta)
        gradients = []
        for depth in reversed(range(len(layers))):
            X = inputs[depth]
            gradients.append(layer_gradient(X, dz).T)
            if depth:
                da = self.layer_scores(dz, layers[depth][:, 1:].T)
                dz = da * self.activation.derivative(X[:, 1:])
        return np.concatenate(gradients[::-1], axis=None)

    def random_start(self, random: np.random.RandomState) -> Array:
        """Hidden units that start equal stay equal, so they start at random."""
        theta = random.standard_normal(self.size)
        for weights in self.layers(theta):
            weights *= self.activation.gain / np.sqrt(weights.shape[1])
        return theta
