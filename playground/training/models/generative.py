"""Models that count and average each class, and leave the rest to Bayes' rule."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from playground.learn import Array
from playground.learn.features import Features
from playground.learn.generative import Bernoulli, Gaussians
from playground.learn.hypotheses import against_first
from playground.learn.losses import CrossEntropy, targets
from playground.training import blocks
from playground.training.design import a_few_at_a_time, design_matrix
from playground.training.loop import History
from playground.training.models.model import Model, Problem
from playground.training.run import BayesRule, Run
from playground.training.speedups import FastNetwork

if TYPE_CHECKING:
    from playground.training.settings import Settings

Fitted = tuple[Features, Array, Gaussians | Bernoulli]  # with X between them


@dataclass(frozen=True)
class Generative(Model):
    covariance: str  # as `class_moments` takes it

    @property
    def minimises_a_cost(self) -> bool:
        return False

    def uses(self, settings: "Settings") -> set[str]:
        return set()

    @abstractmethod
    def fit_density(self, problem: Problem) -> Fitted: ...

    def fit(self, problem: Problem) -> Run:
        """A run of one frame, whose J is the cross-entropy that results."""
        features, X, density = self.fit_density(problem)
        rows = blocks.row_blocks(len(X))
        z = against_first(np.concatenate([density.scores(X[some][:, 1:]) for some in rows]))
        sizes = (len(problem.terms), z.shape[1])
        loss = CrossEntropy() if z.shape[1] == 1 else CrossEntropy().multiclass
        cost = float(loss.value(z, targets(problem.labels, z.shape[1])).mean())
        scorer: FastNetwork | BayesRule
        if isinstance(density, Gaussians) and self.covariance == "shared":
            scorer, theta = FastNetwork(sizes), against_first(density.linear_weights().T).T.ravel()
        else:
            scorer, theta = BayesRule(density, sizes), np.empty(0)
        history = History.of_one(theta, cost)
        return Run(problem.settings, problem.data, problem.is_test, features, scorer, loss, history)


@dataclass(frozen=True)
class Gaussian(Generative):
    def fit_density(self, problem: Problem) -> Fitted:
        # Which features count as independent depends on the origin, so a diagonal Σ keeps it.
        recentre = self.covariance != "diagonal"
        features, X = design_matrix(problem.points, problem.terms, True, recentre)
        if len(X) <= blocks.BLOCK:
            return features, X, Gaussians.fit(X[:, 1:], problem.labels, self.covariance)
        return features, X, Gaussians.of(*blocks.class_moments(X, problem.labels), self.covariance)


@dataclass(frozen=True)
class NaiveBayes(Gaussian):
    covariance: str = "diagonal"

    def uses(self, settings: "Settings") -> set[str]:
        return {"bayes"} if settings.bayes == "gaussian" else {"bayes", "smoothing"}

    def fit_density(self, problem: Problem) -> Fitted:
        settings = problem.settings
        if settings.bayes == "gaussian" or (
            settings.bayes == "auto" and not np.isin(problem.points, (0, 1)).all()
        ):
            return super().fit_density(problem)
        features, X = design_matrix(problem.points, problem.terms, scale=False, recentre=False)
        columns = (features.expand(problem.points, few) for few in a_few_at_a_time(problem.terms))
        parts = [Bernoulli.fit(each[:, 1:], problem.labels, settings.smoothing) for each in columns]
        cuts, probabilities = zip(*((part.cuts, part.probabilities) for part in parts), strict=True)
        return features, X, Bernoulli(np.hstack(cuts), parts[0].priors, np.hstack(probabilities))
