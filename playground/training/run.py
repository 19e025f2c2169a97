"""A finished run: the frozen record from which every number and picture is derived."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Dataset, as_points
from playground.errors import InputError
from playground.learn import Array
from playground.learn.features import Features
from playground.learn.hypotheses import Hypothesis, against_first
from playground.learn.losses import Loss, targets
from playground.learn.network import Network
from playground.text import text
from playground.training import blocks, diagnosis
from playground.training.design import check_defined
from playground.training.inference import Inference
from playground.training.loop import History
from playground.training.optimum import Optimum, find_optimum
from playground.training.speedups import FastObjective

if TYPE_CHECKING:
    from playground.training.settings import Settings

Steps = int | Array  # one step, or several: results then gain a first axis


class Density(Protocol):
    def scores(self, features: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class BayesRule:
    """Scores that come from each class's density, where no weights could give them."""

    density: Density
    sizes: tuple[int, int]  # features, outputs
    size = 0

    def scores(self, theta: Array, X: Array) -> Array:
        z = against_first(self.density.scores(X[:, 1:]))
        return np.broadcast_to(z, theta.shape[:-1] + z.shape)


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    settings: "Settings"
    data: Dataset
    is_test: Array
    features: Features
    scorer: Network | BayesRule
    loss: Loss
    history: History
    out_of_work: bool = False  # it stopped short of the steps asked for, to stay interactive
    known_optimum: Optimum | None = None  # if training has had to find it already

    def __repr__(self) -> str:
        return f"<Run: {self.settings.model}, {self.outcome}, J = {self.costs[-1]:.6g}>"

    @property
    def costs(self) -> Array:
        """J at the start and after each step."""
        return self.history.costs

    @cached_property
    def optimum(self) -> Optimum:
        """For a model that is trained and has no hidden layers."""
        if self.known_optimum:
            return self.known_optimum
        best, points = self.history.thetas[self.costs.argmin()], self.training_data[0]
        return find_optimum(self.objective(), best, self.features, points)

    @cached_property
    def lowest(self) -> float:
        return diagnosis.lowest(self)

    @cached_property
    def outcome(self) -> diagnosis.Outcome:
        return diagnosis.outcome(self)

    @cached_property
    def constant_cost(self) -> float:
        return diagnosis.constant_cost(self)

    @cached_property
    def training_trouble(self) -> diagnosis.Trouble | None:
        return diagnosis.training_trouble(self)

    @cached_property
    def trouble(self) -> diagnosis.Trouble | None:
        return diagnosis.trouble(self)

    @cached_property
    def inference(self) -> Inference:
        return Inference(self)

    @property
    def feature_names(self) -> list[str]:
        """Of each weight in a row of `theta`, in the data's own words."""
        names = self.data.input_names
        return [text("weights.intercept"), *(term.name(names) for term in self.features.terms)]

    @property
    def steps(self) -> int:
        return len(self.costs) - 1

    @property
    def outputs(self) -> int:
        return self.scorer.sizes[-1]

    @property
    def is_binary(self) -> bool:
        return len(self.data.classes) == 2

    @property
    def is_regression(self) -> bool:
        return not self.loss.hypothesis.is_probability

    @property
    def has_weights(self) -> bool:
        return isinstance(self.scorer, Network)

    @property
    def has_hidden_layers(self) -> bool:
        return len(self.scorer.sizes) > 2

    @property
    def has_theta(self) -> bool:
        return self.has_weights and not self.has_hidden_layers

    @property
    def network(self) -> Network:
        if not isinstance(self.scorer, Network):
            raise InputError.of("no_weights")
        return self.scorer

    @property
    def density(self) -> Density | None:
        return self.scorer.density if isinstance(self.scorer, BayesRule) else None

    @property
    def theta(self) -> Array:
        """Intercept first, in the data's own units; one row per class if there are over two."""
        return self.theta_at(-1)

    def theta_at(self, steps: Steps) -> Array:
        if self.has_hidden_layers:
            raise InputError.of("no_theta")
        (rows,) = self.network.layers(self.weights_at(steps))
        return against_first(rows.mT)[..., 0] if self.is_binary else rows

    @property
    def weights(self) -> Array:
        """Every weight of every layer in one flat list, in the form that `start` takes."""
        return self.weights_at(-1)

    def weights_at(self, steps: Steps) -> Array:
        weights = self.in_own_units(self.history.thetas[steps])
        if self.settings.start and self.settings.is_trained:  # as typed, with no rounding added
            weights[np.asarray(steps) % len(self.costs) == 0] = self.settings.start
        return weights

    def in_own_units(self, thetas: Array) -> Array:
        first, *others = self.network.layers(thetas)
        layers = [self.features.to_own_units(first), *others]
        return np.concatenate([layer.reshape(*thetas.shape[:-1], -1) for layer in layers], axis=-1)

    def raw_scores(self, X: Array, steps: Steps = -1) -> Array:
        """z for rows of the design matrix, one column per output."""
        thetas = self.history.thetas[steps]
        if not isinstance(X, blocks.LazyDesign):
            return self.scorer.scores(thetas, X)
        parts = [self.scorer.scores(thetas, X[rows]).mT for rows in blocks.row_blocks(len(X))]
        return np.concatenate(parts, axis=-1).mT

    def checked(self, points: ArrayLike) -> Array:
        """Points at which the model can be asked."""
        if points is self.data.points:
            return self.data.points
        points = as_points(points, self.data.points.shape[1])
        check_defined(self.features.terms, points, self.data.input_names)
        return points

    def scores(self, points: ArrayLike, steps: Steps = -1) -> Array:
        """z for points in the data's units: one column for two classes, else one per class."""
        with np.errstate(all="ignore"):  # far from the data, high powers may overflow
            X = blocks.for_one_pass(self.features, self.checked(points))
            z = against_first(self.raw_scores(X, steps))
        return z if np.isfinite(z).all() else np.nan_to_num(z, posinf=1e300, neginf=-1e300)

    @property
    def hypothesis(self) -> Hypothesis:
        """h from `scores`. One-vs-all's need not sum to 1, nor a line's stay within [0, 1]."""
        return self.loss.hypothesis.single if self.is_binary else self.loss.hypothesis

    def predict_proba(self, points: ArrayLike) -> Array:
        """(m, classes), each row summing to 1."""
        h = np.clip(self.hypothesis(self.scores(points)), 0, 1)
        if self.is_binary:
            return np.hstack([1 - h, h])
        h += 1e-300
        return h / h.sum(axis=1, keepdims=True)

    def level(self, threshold: float = 0.5) -> float:
        """The score at which h reaches the threshold."""
        return self.hypothesis.inverse(threshold)

    def crossing(self, steps: Steps = -1, threshold: float = 0.5) -> Array:
        """With one feature, its value where h reaches the threshold; not finite if h is flat."""
        intercept, slope = self.theta_at(steps).T
        with np.errstate(all="ignore"):
            return (self.level(threshold) - intercept) / slope

    def decide(self, z: Array, threshold: float = 0.5) -> Array:
        """Each point's predicted place in `data.classes`."""
        return z[..., 0] >= self.level(threshold) if self.is_binary else z.argmax(axis=-1)

    def predict(self, points: ArrayLike) -> Array:
        return np.array(self.data.classes)[self.decide(self.scores(points)).astype(int)]

    @cached_property
    def wrong(self) -> Array:
        """Which of the data's points the final model gets wrong."""
        return self.decide(self.scores(self.data.points)) != self.data.y

    def wrong_at(self, threshold: float) -> Array:
        if threshold == 0.5:
            return self.wrong
        return self.decide(self.scores(self.data.points), threshold) != self.data.y

    @property
    def class_shares(self) -> Array:
        """Among the training points."""
        counts = np.bincount(self.data.y[~self.is_test])
        return counts / counts.sum()

    @property
    def accuracy_flatters(self) -> bool:
        """Does always answering the commonest class beat an even share by over ten points?"""
        return bool(self.class_shares.max() > 1 / len(self.data.classes) + 0.1001)

    @property
    def point_weights(self) -> Array:
        """How much each of the data's points counts when answers are judged."""
        if not self.settings.is_balanced:
            return np.ones(len(self.data))
        return 1 / (len(self.data.classes) * self.class_shares)[self.data.y]

    def accuracy(self, test: bool = False) -> float | None:
        """On the training points or the test points; None if there are none."""
        wrong = self.wrong[self.is_test == test]
        return 1 - float(wrong.mean()) if len(wrong) else None

    @property
    def training_data(self) -> tuple[Array, Array]:
        """Their points, and their places in `data.classes`."""
        return self.data.without(self.is_test)

    def design(self, test: bool = False) -> tuple[Array, Array]:
        """X and y of the training points or the test points. With many rows, X is lazy."""
        points, labels = self.data.without(self.is_test != test)
        return blocks.for_one_pass(self.features, points), targets(labels, self.outputs)

    def mean_loss(self, test: bool = False) -> float:
        """At the last step, with no penalty."""
        X, y = self.design(test)
        return float(self.loss.value(self.raw_scores(X), y).sum() / len(X))

    @cached_property
    def test_loss(self) -> float:
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(self.mean_loss(test=True), nan=1e300, posinf=1e300))

    def objective(self) -> FastObjective:
        """The J that was minimised."""
        X, y = self.design()
        penalties = self.settings.penalties(len(X))
        return FastObjective(self.network, self.loss, blocks.for_many_passes(X), y, penalties)
