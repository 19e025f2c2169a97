"""The reference check: our run against its twin in scikit-learn.

It reads our weights and how the loop stopped, but never our diagnosis, which it is there to check.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from playground.learn import Array
from playground.training.conditioning import robust_features
from playground.training.loop import History
from playground.training.optimum import SAME_COST
from playground.training.run import BayesRule, Density, Run
from playground.training.separability import margin_matrix

Verdict = Literal[
    "agrees",
    "diverged",
    "no_optimum",
    "ours_lower",
    "not_there_yet",
    "theirs_lower",
    "differs",
    "no_model",
    "declined",
    "too_slow",
    "crashed",
]
SAME_PROBABILITY = 1e-4
PROGRAMME_CELLS = 300_000  # beyond this, the linear programme would take seconds


@dataclass(frozen=True)
class Check:
    """Without the data, so that a worker can send it back."""

    verdict: Verdict
    estimator: str = ""
    answer: Array | Density | None = None
    cost: float = 0.0
    gap: float = 0.0  # the largest difference in a training point's probability

    def as_run(self, ours: Run) -> Run | None:
        """scikit-learn's answer, as a one-frame run."""
        return None if self.answer is None else _as_run(ours, self.answer, self.cost)


def check(run: Run) -> Check:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # the verdict says what its warnings would
        try:
            twin = run.settings.chosen_model.twin(run)
        except (ValueError, np.linalg.LinAlgError):
            return Check("declined")
        if twin is None:
            return Check("no_model")
        estimator, answer = twin
        if isinstance(answer, np.ndarray):
            cost = run.objective().cost(answer)
        else:
            cost = _as_run(run, answer, 0).mean_loss()
    if not np.isfinite(cost):
        return Check("declined")
    theirs = _as_run(run, answer, cost)
    ours_h, their_h = (each.hypothesis(each.scores(run.data.points)) for each in (run, theirs))
    gap = float(np.abs(ours_h - their_h)[~run.is_test].max())
    return Check(_verdict(run, theirs, gap), type(estimator).__name__, answer, cost, gap)


def _verdict(run: Run, theirs: Run, gap: float) -> Verdict:
    if not run.settings.chosen_model.minimises_a_cost:
        return "agrees" if gap <= SAME_PROBABILITY else "differs"
    if run.history.stop == "diverged":
        return "diverged"
    if _has_no_minimum(theirs):
        return "no_optimum"
    excess = run.costs[-1] - theirs.costs[-1]
    if gap <= SAME_PROBABILITY or abs(excess) <= SAME_COST:
        return "agrees"
    if excess < 0:
        return "ours_lower"
    return "not_there_yet" if run.history.stop == "limit" else "theirs_lower"


def _has_no_minimum(theirs: Run) -> bool:
    """By scikit-learn's own weights, or else by SciPy's linear programming."""
    from scipy.optimize import linprog

    objective = theirs.objective()
    if not objective.may_lack_a_minimum:
        return False
    z = objective.forward(theirs.history.thetas[0])[1]
    if theirs.loss.margins(z, objective.y).min() > 0:
        return True
    if theirs.has_hidden_layers or objective.m * theirs.network.size > PROGRAMME_CELLS:
        return False
    _, columns = robust_features(theirs.data.points[~theirs.is_test], theirs.features.terms)
    for classifier in objective.classifiers():
        if (A := margin_matrix(classifier, columns)) is None:
            continue
        A /= np.linalg.norm(A, axis=1, keepdims=True)
        found = linprog(-A.sum(axis=0), -A, np.zeros(len(A)), bounds=(-1, 1))
        if found.success and -found.fun > 0.5 and (A @ found.x).min() > -1e-9:
            return True
    return False


def _as_run(run: Run, answer: Array | Density, cost: float) -> Run:
    # The start is ours, and so would be wrongly shown as its first step.
    run = replace(run, settings=run.settings.updated({"start": ()}), known_optimum=None)
    if isinstance(answer, np.ndarray):
        return replace(run, history=History.of_one(answer, cost))
    scorer = BayesRule(answer, (run.scorer.sizes[0], run.outputs))
    return replace(run, scorer=scorer, history=History.of_one(np.empty(0), cost))
