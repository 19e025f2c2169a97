"""The reference check: our run against its twin in scikit-learn."""

import warnings
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from playground.learn import Array
from playground.training import loop
from playground.training.diagnosis import runs_away
from playground.training.loop import History
from playground.training.run import BayesRule, Density, Run

Verdict = Literal["agrees", "not_there_yet", "no_optimum", "disagrees", "no_model", "declined"]
SAME_PROBABILITY = 1e-4
SAME_COST = 1e-7


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    estimator: str = ""
    run: Run | None = None  # scikit-learn's answer, as a one-frame run
    gap: float = 0.0  # the largest difference in a training point's probability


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
    theirs = _as_run(run, answer)
    if not np.isfinite(theirs.costs[-1]):
        return Check("declined")
    points = run.data.points[~run.is_test]
    ours_h, their_h = (each.hypothesis(each.scores(points)) for each in (run, theirs))
    gap = float(np.abs(ours_h - their_h).max())
    return Check(_verdict(run, theirs, gap), type(estimator).__name__, theirs, gap)


def _verdict(run: Run, theirs: Run, gap: float) -> Verdict:
    unfinished = run.outcome in ("step_limit", "diverged", "stalled")
    if run.outcome == "separable" or (unfinished and _has_no_minimum(run)):
        return "no_optimum"
    excess = run.costs[-1] - theirs.costs[-1]
    if gap <= SAME_PROBABILITY or (run.settings.is_trained and abs(excess) <= SAME_COST):
        return "agrees"
    can_go_on = unfinished or run.has_hidden_layers
    return "not_there_yet" if can_go_on and excess > 0 else "disagrees"


def _has_no_minimum(run: Run) -> bool:
    objective = run.objective()
    is_unbounded = objective.is_convex and run.loss.is_asymptotic and not objective.penalties
    return is_unbounded and runs_away(objective, loop.solve(objective))


def _as_run(run: Run, answer: Array | Density) -> Run:
    if isinstance(answer, np.ndarray):
        return replace(run, history=History.of_one(answer, run.objective().cost(answer)))
    theirs = replace(run, scorer=BayesRule(answer, (run.scorer.sizes[0], run.outputs)))
    return replace(theirs, history=History.of_one(np.empty(0), theirs.mean_loss()))
