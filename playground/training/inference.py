"""A run's errors, intervals and deviance, or the reason why it has none."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from playground.errors import InputError, brief
from playground.learn import Array, inference
from playground.learn.features import Features
from playground.learn.hypotheses import Sigmoid, against_first, softmax
from playground.learn.losses import CrossEntropy, targets
from playground.text import sentences, text
from playground.training import blocks
from playground.training.design import design_matrix
from playground.training.speedups import FastObjective

if TYPE_CHECKING:
    from playground.training.run import Run

Obstacle = Literal[
    "generative", "network", "loss", "by_hand", "penalty", "class_weight", "separable",
    "unfinished", "unproven", "dependent",
]  # fmt: skip
NAMED = 8  # features in one message


class Estimates(NamedTuple):
    """Weights, each with an infinite error if its feature never varies."""

    theta: Array
    errors: Array

    @property
    def intervals(self) -> Array:
        return inference.interval(self.theta, self.errors)

    @property
    def p_values(self) -> Array:
        return inference.p_value(self.theta, self.errors)


class _Design(NamedTuple):
    features: Features
    dependencies: list[Array]
    root: Array  # of the covariance: (rows, outputs, weights), where there are standard errors


@dataclass(frozen=True, eq=False)
class Inference:
    """All of it is about the last step and the training points."""

    run: "Run"

    @cached_property
    def _likelihood_obstacle(self) -> Obstacle | None:
        """Why these are not the weights that make the labels likeliest."""
        run, settings = self.run, self.run.settings
        by_settings: dict[Obstacle, bool] = {
            "generative": not settings.chosen_model.minimises_a_cost,
            "network": run.has_hidden_layers,
            "loss": not run.loss.unweighted.is_likelihood,
            "by_hand": settings.by_hand,
            "penalty": settings.is_penalised,
            "class_weight": settings.is_balanced,
        }
        if found := next((name for name, holds in by_settings.items() if holds), None):
            return found
        if run.outcome == "converged":
            return None if run.optimum.is_exact else "unproven"
        if run.optimum.separable:
            return "separable"
        return "unfinished" if run.optimum.is_exact or run.outcome != "stalled" else "unproven"

    @property
    def obstacle(self) -> Obstacle | None:
        """Why there are no standard errors."""
        return self._likelihood_obstacle or ("dependent" if self._design.dependencies else None)

    @property
    def reason(self) -> str:
        """The obstacle in words."""
        said = self.notes if self.obstacle == "dependent" else []
        return sentences([*said, text(f"no_errors.{self.obstacle}")])

    @cached_property
    def _design(self) -> _Design:
        """On scaled features, whatever the run used, so that no digits are lost to their units."""
        run = self.run
        points, labels = run.training_data
        features, X = design_matrix(points, run.features.terms, scale=True, recentre=True)
        varies = features.spread > 0
        # Columns that are clearly independent show it in XᵀX, which is far quicker than X's QR.
        values = np.linalg.eigvalsh(blocks.square(X, np.ones(len(X)))[varies][:, varies])
        dependencies = []
        if values[0] <= 1e-10 * values[-1]:
            found = inference.dependencies(blocks.root(X, np.ones(len(X))))
            dependencies = [v for v in found if not v[~varies].any()]
        if dependencies or self._likelihood_obstacle:
            return _Design(features, dependencies, np.empty(0))
        (rows,) = run.network.layers(run.history.thetas[-1])
        if not run.settings.scale:
            rows = features.from_own_units(run.features.to_own_units(rows))
        objective = FastObjective(run.network, run.loss, X, targets(labels, run.outputs))
        free = np.tile(varies, (run.outputs, 1))
        # Only differences between softmax's classes count, so the first one's weights are held.
        free[0] &= not run.loss.hypothesis.is_joint
        root = np.zeros((free.sum(), *free.shape))
        hessian_root = objective.quick_root(rows.ravel())[:, free.ravel()]
        root[:, free] = inference.covariance_root(hessian_root, len(X))
        return _Design(features, [], root)

    @property
    def varies(self) -> Array:
        """For the intercept and each feature."""
        return self._design.features.spread > 0

    @property
    def notes(self) -> list[str]:
        """About features that add nothing to the others."""
        names = [brief(name, 24) for name in self.run.feature_names]
        said = [self._in_words(v, names) for v in self._design.dependencies[:2]]
        if more := len(self._design.dependencies[2:]):
            said.append(text("dependent.more", count=more))
        if constants := [names[j] for j in np.flatnonzero(~self.varies)]:
            said.append(text("dependent.constant", names=_listed(constants)))
        return said

    def _in_words(self, scaled: Array, names: list[str]) -> str:
        features = self._design.features
        own = features.to_own_units(scaled * (np.abs(scaled) > 1e-7 * np.abs(scaled).max()))
        size = np.abs(own) * np.append(1, features.spread[1:])
        places = [j for j in np.flatnonzero(size > 1e-7 * size[1:].max()).tolist() if j]
        for j in places[::-1]:
            others = [k for k in places if k != j]
            if size[0] < 1e-7 * size.max() and np.allclose(own[others], -own[j], 1e-7, 0):
                key = "dependent.sum" if len(others) > 1 else "dependent.copy"
                return text(key, name=names[j], others=_listed([names[k] for k in others]))
        *others, j = places
        return text("dependent.follows", name=names[j], others=_listed([names[k] for k in others]))

    @property
    def _root(self) -> Array:
        if self.obstacle:
            raise InputError(self.reason)
        return self._design.root

    def _estimates(self, theta: Array, root: Array) -> Estimates:
        errors = inference.standard_error(self._design.features.to_own_units(root))
        return Estimates(theta, np.where(self.varies, errors, np.inf))

    @property
    def estimates(self) -> Estimates:
        """Laid out as `run.theta`. For softmax, the errors of each class against their mean."""
        root, run = self._root, self.run
        if run.is_binary:
            return self._estimates(run.theta, against_first(root.mT)[..., 0])
        shared = root.mean(axis=1, keepdims=True) * run.loss.hypothesis.is_joint
        return self._estimates(run.theta, root - shared)

    @property
    def contrasts(self) -> dict[tuple[int, int | None], Estimates]:
        """The weights that give the log-odds of a class against another, or against the rest."""
        root, run = self._root, self.run
        if run.is_binary:
            return {(1, 0): self.estimates}
        if not run.loss.hypothesis.is_joint:
            return {
                (k, None): self._estimates(run.theta[k], root[:, k]) for k in range(run.outputs)
            }
        leads = run.theta - run.theta[0]
        return {(k, 0): self._estimates(leads[k], root[:, k]) for k in range(1, run.outputs)}

    @cached_property
    def is_rough(self) -> bool:
        """The normal approximation wants about ten points in doubt for each weight."""
        h = self.run.predict_proba(self.run.training_data[0])
        doubt = 4 * (h * (1 - h)).sum(axis=0)  # a point with h = ½ counts as one
        return bool(doubt.min() < 10 * self.varies.sum())

    @property
    def has_odds(self) -> bool:
        """Are scores log-odds?"""
        return isinstance(self.run.hypothesis.single, Sigmoid)

    def score_errors(self, points: Array) -> Array:
        """Of the score that gives each h by itself: (points, outputs), or one output for two."""
        run, root = self.run, self._root
        with np.errstate(all="ignore"):  # far from the data, high powers may overflow
            changes = against_first(self._design.features(points) @ root.mT)
            if run.hypothesis.is_joint:  # ln(h / (1 − h)) moves by its own score less its rivals'
                is_own = np.eye(run.outputs, dtype=bool)
                rivals = softmax(np.where(is_own, -np.inf, run.scores(points)[:, None]))
                changes = changes - np.einsum("wpj,pkj->wpk", changes, rivals)
            return np.nan_to_num(inference.standard_error(changes), nan=1e300, posinf=1e300)

    def h_intervals(self, points: Array) -> Array:
        """(points, outputs, 2). Made for the score and then turned into h, so within 0 and 1."""
        run, errors = self.run, self.score_errors(points)
        z = run.hypothesis.single_scores(run.scores(points))
        return run.hypothesis.single(inference.interval(z, errors))

    @property
    def has_deviance(self) -> bool:
        """Does each point get one probability for its own class?"""
        run = self.run
        return not run.is_regression and (run.is_binary or run.hypothesis.is_joint)

    @cached_property
    def deviance(self) -> float:
        run = self.run
        if not self.has_deviance:
            raise InputError.of("no_deviance")
        loss = run.loss.unweighted if run.loss.unweighted.is_likelihood else CrossEntropy()
        X, y = run.design()
        with np.errstate(all="ignore"):
            return inference.deviance(loss.value(run.raw_scores(X), y))

    @property
    def null_deviance(self) -> float:
        return inference.null_deviance(np.bincount(self.run.data.y[~self.run.is_test]))

    @property
    def has_aic(self) -> bool:
        return self.has_deviance and not self._likelihood_obstacle

    @property
    def aic(self) -> float:
        if self.has_deviance and not self.has_aic:
            raise InputError.of("no_aic", reason=self.reason)
        rank = int(self.varies.sum()) - len(self._design.dependencies)
        return inference.aic(self.deviance, rank * (len(self.run.data.classes) - 1))


def _listed(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:NAMED]) + ", …" * (len(names) > NAMED)
