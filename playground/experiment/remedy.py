"""Advice that has been tried: the change that mends a run which went badly."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from playground.errors import InputError
from playground.experiment.changes import change
from playground.experiment.ideas import IDEAS, Idea
from playground.learn.losses import targets
from playground.training import budget
from playground.training.diagnosis import Fit
from playground.training.fitting import fit
from playground.training.loop import Progress
from playground.training.run import Run

FEW_POINTS = 20  # too few to tell a pattern from noise: a puzzle, such as XOR's corners
OVERSHOOTING = ("diverged", "rose", "bounced")


class Remedy(NamedTuple):
    idea: Idea
    run: Run  # the trial, which is the very run that the change leads to
    options: dict[str, Any]  # for `train`: the idea, and the settings that follow from it


def may_have_remedy(run: Run) -> bool:
    return not (run.settings.by_hand and run.settings.is_trained) and run.trouble in IDEAS


def find_remedy(
    run: Run, among: Collection[str] | None = None, progress: Progress | None = None
) -> Remedy | None:
    """The first idea that cures the run or else the one that helps most, changing only `among`."""
    if not (run.trouble and may_have_remedy(run)):
        return None
    left, tried = float(budget.DIAGNOSIS_BUDGET), {run.settings}
    best: Remedy | None = None
    for idea in IDEAS[run.trouble](run):
        if left <= 0:
            break
        try:
            settings = change(run.settings, idea.changes)
            if settings in tried or not (among is None or idea.changes.keys() <= set(among)):
                continue
            tried.add(settings)
            trial = fit(settings, run.data, run.is_test, left, progress, whole_or_nothing=True)
        except InputError:  # such as too many features, or too much work
            continue
        left -= _work(trial)
        if trial.out_of_work or not (_helps(run, trial) and _earns_its_weights(run, trial)):
            continue
        before, after = (each.settings.group("model", "training") for each in (run, trial))
        remedy = Remedy(
            idea, trial, {name: new for name, new in after.items() if new != before[name]}
        )
        if _is_cured(run, trial):
            return remedy
        # A later idea is a larger change, so it has to do clearly better.
        on_test = "overfit" in (run.trouble, trial.trouble)
        if not best or _error(trial, on_test) < 0.9 * _error(best.run, on_test):
            best = remedy
    return best


def _work(run: Run) -> float:
    rows, features = len(run.data), len(run.features.terms)
    work = 1000 + 0.02 * rows * features + 0.001 * rows * features**2
    if run.settings.is_trained:
        work += run.steps * budget.step_work(
            run.settings.chosen_optimizer, run.network, rows, run.settings.has_corners
        )
    return work


def _error(run: Run, test: bool = False) -> float:
    """The Brier score. Unlike J it means the same for every model, loss and λ."""
    rows = run.is_test == test
    y = targets(run.data.y[rows], len(run.data.classes))
    squares = (run.predict_proba(run.data.points[rows]) - y) ** 2
    return float(np.average(squares.mean(axis=1), weights=run.point_weights[rows]))


def _helps(old: Run, new: Run) -> bool:
    """Is the new run plainly better in the way in which the old one was bad?"""
    before, after = Fit.of(old), Fit.of(new)
    if new.trouble in OVERSHOOTING and not (
        new.trouble == "bounced" and old.trouble in OVERSHOOTING
    ):
        return False
    if old.trouble == "separable":
        more_wrong = after.wrong + after.test_wrong - before.wrong - before.test_wrong
        return not new.trouble and after.is_good and more_wrong <= max(2, 0.02 * len(old.data))
    is_no_worse_on_test = after.test_wrong <= before.test_wrong
    if old.trouble == "overfit":
        is_nearer = (
            _error(new, test=True) < _error(old, test=True) and new.test_loss < old.test_loss
        )
        shows = after.test_wrong < before.test_wrong or (is_no_worse_on_test and not new.trouble)
        return is_nearer and shows and not after.is_poor
    if old.trouble == "poor":
        return after.wrong <= 0.7 * before.wrong and is_no_worse_on_test
    has_finished = not new.training_trouble and new.costs[-1] < old.costs[-1]
    if has_finished and old.trouble in OVERSHOOTING and new.trouble != "overfit":
        return True  # where the old run landed was luck, so its mistakes say nothing
    allowed = 0 if new.trouble == "overfit" else 0.1 * after.test_points
    if after.test_wrong > before.test_wrong + allowed:
        return False
    return _error(new) < (1 if has_finished else 0.8) * _error(old)


def _earns_its_weights(old: Run, new: Run) -> bool:
    """More weights fit even pure noise better, so they must gain more than noise would give."""
    added = (new.scorer.size or len(new.features.terms)) - (
        old.scorer.size or len(old.features.terms)
    )
    before, after = Fit.of(old), Fit.of(new)
    if added <= 0 or (after.points <= FEW_POINTS and not after.wrong):
        return True
    if before.test_wrong - after.test_wrong > 2.5 * np.sqrt(before.test_wrong + after.test_wrong):
        return True
    # The Bayesian information criterion, with the mistakes as the data.
    gain = after.points * (
        _entropy(before.wrong / before.points) - _entropy(after.wrong / after.points)
    )
    return gain > added * np.log(after.points) / 2


def _entropy(share: float) -> float:
    return -sum(p * np.log(p) for p in (share, 1 - share) if p) if share < 0.5 else np.log(2)


def _is_cured(old: Run, new: Run) -> bool:
    """Troubles are mended one at a time: what a cure uncovers is the next remedy's matter."""
    if old.trouble in ("separable", "overfit", "unsure"):
        return not new.trouble
    if old.trouble == "poor":
        return new.trouble in (None, "separable", "crawled") and Fit.of(new).is_good
    if old.has_hidden_layers:
        return new.trouble in (None, "separable") and Fit.of(new).is_good
    return not new.training_trouble
