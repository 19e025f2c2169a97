"""From scores z to the hypothesis h. The last axis of each runs over the outputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from playground.learn import Array


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(np.minimum(-z, 700)))  # e⁷¹⁰ would overflow


def softmax(z: Array) -> Array:
    powers = np.exp(z - z.max(axis=-1, keepdims=True))  # the same shares, and no overflow
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def identity(z: Array) -> Array:
    """Linear regression: the score itself is the hypothesis."""
    return z


def log_sum_exp(z: Array) -> Array:
    top = z.max(axis=-1, keepdims=True)
    return top + np.log(np.exp(z - top).sum(axis=-1, keepdims=True))


def against_first(z: Array) -> Array:
    """Two classes need one score: how far the second leads."""
    return z[..., 1:] - z[..., :1] if z.shape[-1] == 2 else z


class Hypothesis(ABC):
    function: Callable[[Array], Array]
    formula: str  # with {} for the score
    is_probability = True
    is_joint = False  # the outputs share one unit of probability

    def __call__(self, z: Array) -> Array:
        return self.function(z)

    @abstractmethod
    def inverse(self, h: float) -> float:
        """The single score that gives this h."""

    def single_scores(self, z: Array) -> Array:
        """For each output, one score that decides its h without the others."""
        return z

    @property
    def single(self) -> "Hypothesis":
        """What turns such a score into h."""
        return self


class Sigmoid(Hypothesis):
    function = staticmethod(sigmoid)
    formula = "σ({})"

    def inverse(self, h: float) -> float:
        return float(np.log(h / (1 - h)))  # the log-odds


class Softmax(Hypothesis):
    """Taken alone, each class's h is the sigmoid of its log-odds against all the others."""

    function = staticmethod(softmax)
    formula = "softmax({})"
    is_joint = True

    def inverse(self, h: float) -> float:
        return self.single.inverse(h)

    def single_scores(self, z: Array) -> Array:
        # ln(h / (1 − h)). The winner's 1 − h would round to 0, so its rivals are summed apart.
        winner = np.arange(z.shape[-1]) == z.argmax(axis=-1)[..., None]
        log_h = z - log_sum_exp(z)
        rivals = log_sum_exp(np.where(winner, -np.inf, z))
        return np.where(winner, z - rivals, log_h - np.log1p(-np.exp(np.minimum(log_h, -0.69))))

    @property
    def single(self) -> Hypothesis:
        return Sigmoid()


class Identity(Hypothesis):
    function = staticmethod(identity)
    formula = "{}"
    is_probability = False

    def inverse(self, h: float) -> float:
        return h
