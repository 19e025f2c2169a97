"""A finished run: the frozen record from which every number and picture is derived."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Dataset, as_points
from playground.errors import InputError
from playground.learn import Array
from playground.learn.features import Features
from playground.learn.losses import LeastSquares, Loss
from playground.learn.network import Network
from playground.learn.objective import Objective
from playground.learn.training import History, Outcome
from playground.settings import GENERATIVE_MODELS, Settings

Steps = int | Array  # one step, or several: results then gain a first axis


class Density(Protocol):
    def scores(self, features: Array) -> Array: ...


def targets(labels: Array, outputs: int) -> Array:
    """y as the losses want it: one column of 0 and 1, or one such column per class."""
    classes = np.arange(outputs)[:, None] if outputs > 1 else np.array([[1]])
    return (labels == classes).astype(float).T


def against_first(scores: Array) -> Array:
    """Two classes need one score: how far the second leads."""
    return scores[..., 1:] - scores[..., :1] if scores.shape[-1] == 2 else scores


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    data: Dataset
    is_test: Array
    features: Features
    model: Network
    loss: Loss
    history: History
    density: Density | None = None  # gives the scores where no θ can
    out_of_work: bool = False  # it stopped short of the steps asked for, to stay interactive

    @property
    def costs(self) -> Array:
        """J at the start and after each step."""
        return self.history.costs

    @property
    def outcome(self) -> Outcome:
        return self.history.outcome

    @property
    def steps(self) -> int:
        return len(self.costs) - 1

    @property
    def is_binary(self) -> bool:
        return len(self.data.classes) == 2

    @property
    def is_regression(self) -> bool:
        return isinstance(self.loss, LeastSquares)

    @property
    def has_theta(self) -> bool:
        return self.model.is_linear and self.density is None

    @property
    def theta(self) -> Array:
        """Intercept first, in the data's own units; one row per class if there are over two."""
        return self.theta_at(-1)

    def theta_at(self, steps: Steps) -> Array:
        if not self.has_theta:
            raise InputError.of("no_theta")
        (rows,) = self.model.layers(self.weights_at(steps))
        return against_first(rows.mT)[..., 0] if self.is_binary else rows

    @property
    def weights(self) -> Array:
        """Every weight of every layer in one flat list, in the form that `start` takes."""
        return self.weights_at(-1)

    def weights_at(self, steps: Steps) -> Array:
        return self.in_own_units(self.history.thetas[steps])

    def in_own_units(self, thetas: Array) -> Array:
        first, *others = self.model.layers(thetas)
        layers = [self.features.to_own_units(first), *others]
        return np.concatenate([layer.reshape(*thetas.shape[:-1], -1) for layer in layers], axis=-1)

    def raw_scores(self, X: Array, steps: Steps = -1) -> Array:
        """z for rows of the design matrix, one column per output."""
        if self.density is None:
            return self.model.scores(self.history.thetas[steps], X)
        z = against_first(self.density.scores(X[:, 1:]))
        return np.broadcast_to(z, np.shape(steps) + z.shape)

    def scores(self, points: ArrayLike, steps: Steps = -1) -> Array:
        """z for points in the data's units: one column for two classes, else one per class."""
        with np.errstate(all="ignore"):  # far from the data, high powers may overflow
            X = self.features(as_points(points, self.data.points.shape[1]))
            z = against_first(self.raw_scores(X, steps))
        return z if np.isfinite(z).all() else np.nan_to_num(z, posinf=1e300, neginf=-1e300)

    def hypothesis(self, z: Array) -> Array:
        """h for the result of `scores`. One-vs-all's need not sum to 1, nor a line's fit [0, 1]."""
        return (self.loss if z.shape[-1] == self.model.sizes[-1] else Loss()).hypothesis(z)

    def predict_proba(self, points: ArrayLike) -> Array:
        """(m, classes), each row summing to 1."""
        h = np.clip(self.hypothesis(self.scores(points)), 0, 1)
        if self.is_binary:
            return np.hstack([1 - h, h])
        h += 1e-300
        return h / h.sum(axis=1, keepdims=True)

    def level(self, threshold: float = 0.5) -> float:
        """The score at which h reaches the threshold."""
        return threshold if self.is_regression else float(np.log(threshold / (1 - threshold)))

    def decide(self, z: Array, threshold: float = 0.5) -> Array:
        """Each point's predicted place in `data.classes`."""
        return z[..., 0] >= self.level(threshold) if self.is_binary else z.argmax(axis=-1)

    def predict(self, points: ArrayLike) -> Array:
        return np.array(self.data.classes)[self.decide(self.scores(points)).astype(int)]

    @cached_property
    def wrong(self) -> Array:
        """Which of the data's points the final model gets wrong."""
        return self.decide(self.scores(self.data.points)) != self.data.y

    def accuracy(self, test: bool = False) -> float | None:
        """On the training points or the test points; None if there are none."""
        wrong = self.wrong[self.is_test == test]
        return 1 - float(wrong.mean()) if len(wrong) else None

    def objective(self, test: bool = False) -> Objective:
        """The J that was minimised, or the same loss on the test points with no penalty."""
        rows = self.is_test == test
        X, y = (
            self.features(self.data.points[rows]),
            targets(self.data.y[rows], self.model.sizes[-1]),
        )
        penalised = not test and self.settings.model not in GENERATIVE_MODELS
        return Objective(self.model, self.loss, X, y, self.settings.l2 if penalised else 0)
