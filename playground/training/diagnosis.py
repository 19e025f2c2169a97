"""Tell apart what the loop cannot: no minimum at all, and a bad place to have stopped."""

import numpy as np

from playground.learn import Array
from playground.learn.losses import CrossEntropy
from playground.learn.optimizers import OPTIMIZERS
from playground.training import budget, loop
from playground.training.loop import History, Outcome
from playground.training.run import Run
from playground.training.speedups import FastObjective

POOR_FIT = 0.1  # share of training points wrong at which a levelled-off run counts as stuck


def diagnose(run: Run, objective: FastObjective) -> Outcome:
    if run.outcome == "diverged":
        return run.outcome
    if run.loss.is_asymptotic and not objective.penalties and _is_separable(run, objective):
        return "separable"
    if objective.is_convex or not (run.outcome == "converged" or has_levelled_off(run.costs)):
        return run.outcome
    if run.has_hidden_layers:
        stuck = bool(run.wrong[~run.is_test].mean() > POOR_FIT)
    else:  # a plateau, if a convex loss finds a far better θ
        better = loop.solve(objective.with_loss(CrossEntropy()), steps=8).thetas[-1]
        stuck = objective.cost(better) < 0.8 * run.costs[-1]
    return "stalled" if stuck else run.outcome


def _is_separable(run: Run, objective: FastObjective) -> bool:
    is_solved = run.settings.chosen_optimizer.matrix == "hessian" and run.outcome == "converged"
    if objective.is_convex and is_solved and not run.settings.start:
        return runs_away(objective, run.history)  # its own steps are the evidence
    if separates(objective, run.history.thetas[-1]):
        return True
    work = 20 * budget.step_work(OPTIMIZERS["newton"], run.network, objective.m)
    affordable = objective.is_convex and work < budget.PAGE_BUDGET
    return affordable and runs_away(objective, loop.solve(objective))


def separates(objective: FastObjective, theta: Array) -> bool:
    """Is every point on its right side? Then any multiple of θ does better still."""
    z = objective.network.scores(theta, objective.X)
    return bool(objective.loss.margins(z, objective.y).min() > 0)


def runs_away(objective: FastObjective, newton_history: History) -> bool:
    """Has cross-entropy no minimum, even if some points lie on the boundary itself?

    Near a minimum, each Newton step gains next to nothing compared with the one before.
    Without one, each keeps gaining a steady share of the one before, about 1/e.
    """
    if separates(objective, newton_history.thetas[-1]):
        return True
    gains = -np.diff(newton_history.costs[-4:])
    return len(gains) == 3 and bool(
        1e-13 < gains[-1] < 1e-6 and (gains[1:] > gains[:-1] / 20).all()
    )


def has_levelled_off(costs: Array) -> bool:
    """Did the last fifth of a run gain under 1% on the fifth before it?"""
    fifth = len(costs) // 5
    return fifth >= 20 and bool(costs[-fifth:].min() > 0.99 * costs[-2 * fifth : -fifth].min())
