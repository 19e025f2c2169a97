"""How a run ended and what is wrong with it. Each finding is measured, not guessed."""

import math
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from playground.learn.losses import CrossEntropy
from playground.training import loop
from playground.training.optimum import SAME_COST
from playground.training.separability import splits

if TYPE_CHECKING:
    from playground.training.run import Run

Outcome = Literal["converged", "step_limit", "separable", "diverged", "stalled"]
# In the order in which they are best mended. The first five are faults of the training itself.
Trouble = Literal[
    "diverged",
    "rose",
    "bounced",
    "crawled",
    "stalled",
    "poor",
    "rare",
    "unsure",
    "overfit",
    "separable",
]

STUCK = 0.1  # share of training points wrong at which a levelled-off network has stalled
UNFINISHED = 0.2  # share of the possible fall in J that a healthy run may leave
RISE = 0.05  # share of a constant guess's J by which a healthy run's may go back up
# Of the mistakes that always answering the commonest class makes, the share that is left.
GOOD, GOOD_ON_TEST, POOR = 1 / 3, 0.4, 0.7
RARE, INFORMED = 0.2, 0.95  # share of the points; of a constant guess's loss
UNSURE = 0.75  # share of a constant guess's loss that is left, though most answers are right


def outcome(run: "Run") -> Outcome:
    stop, cost = run.history.stop, run.costs[-1]
    if stop == "diverged":
        return "diverged"
    if not run.settings.chosen_model.minimises_a_cost:
        return "converged"
    if run.has_hidden_layers:
        return _of_network(run)
    if (optimum := run.optimum).separable:
        return "separable"
    is_lowest = optimum.is_reached(cost) and run.lowest >= cost - SAME_COST
    if is_lowest and (optimum.is_exact or (stop == "flat" and not optimum.is_checked)):
        return "converged"
    is_plateau = not run.loss.is_convex and run.lowest < 0.8 * cost and _has_levelled_off(run)
    return "step_limit" if stop == "limit" and not is_plateau else "stalled"


def _of_network(run: "Run") -> Outcome:
    objective, theta = run.objective(), run.history.thetas[-1]
    if objective.may_lack_a_minimum and splits(objective, theta):
        return "separable"
    has_ended = run.history.stop != "limit"
    if (has_ended or _has_levelled_off(run)) and run.wrong[~run.is_test].mean() > STUCK:
        return "stalled"
    return "converged" if has_ended else "step_limit"


def _has_levelled_off(run: "Run") -> bool:
    """The last fifth gained under 1% on the fifth before, for want of slope and not of α."""
    costs, fifth = run.costs, len(run.costs) // 5
    if fifth < 20 or costs[-fifth:].min() <= 0.99 * costs[-2 * fifth : -fifth].min():
        return False
    return run.objective().slope(run.history.thetas[costs.argmin()]) < 0.01


def lowest(run: "Run") -> float:
    """The lowest J that any weights are known to reach."""
    known = float(run.costs.min())
    if not run.has_theta or not run.settings.chosen_model.minimises_a_cost:
        return known
    if not run.loss.is_convex:  # a convex loss may lead to a better valley
        objective = run.objective()
        known = min(known, objective.cost(loop.solve(objective.with_loss(CrossEntropy()), 8)))
    return min(known, run.optimum.lowest)


def constant_cost(run: "Run") -> float:
    """J for a model that knows only how common each class is."""
    h, shares = run.loss.hypothesis, run.class_shares
    y = np.eye(len(shares))[:, -run.outputs :]
    best = np.full_like(shares, 1 / 2) if run.settings.is_balanced else shares
    z = np.log(best) if h.is_joint else np.array([h.inverse(p) for p in best[-run.outputs :]])
    return float(shares @ run.loss.value(np.tile(z, (len(y), 1)), y).sum(axis=1))


class Fit(NamedTuple):
    """How the last step's answers compare with always giving the commonest class.

    With class weights, each point counts for its weight.
    """

    points: float
    wrong: float
    commonest: int  # its place among the classes
    commonest_wrong: float
    test_points: float
    test_wrong: float
    noise: float  # 1/m for the training points plus that for the test points, more if they differ

    @classmethod
    def of(cls, run: "Run", threshold: float = 0.5) -> "Fit":
        wrong, w, test = run.wrong_at(threshold), run.point_weights, run.is_test
        commonest = int(run.class_shares.argmax())
        points, mistakes, others, tests, test_mistakes = (
            float(w @ rows)
            for rows in (
                ~test,
                ~test & wrong,
                ~test & (run.data.y != commonest),
                test,
                test & wrong,
            )
        )
        noise = w**2 @ ~test / points**2 + (w**2 @ test / tests**2 if tests else 0)
        return cls(points, mistakes, commonest, others, tests, test_mistakes, noise)

    @property
    def is_good(self) -> bool:
        return self.wrong <= GOOD * self.commonest_wrong

    @property
    def is_good_on_test(self) -> bool:
        return (
            self.test_wrong * self.points <= GOOD_ON_TEST * self.commonest_wrong * self.test_points
        )

    @property
    def is_poor(self) -> bool:
        return self.wrong > POOR * self.commonest_wrong

    @property
    def is_worse_on_test(self) -> bool:
        """By ten points in a hundred, and by more than chance would explain."""
        if not self.test_points:
            return False
        gap = self.test_wrong / self.test_points - self.wrong / self.points
        share = (self.wrong + self.test_wrong) / (self.points + self.test_points)
        chance = math.sqrt(share * (1 - share) * self.noise)
        return gap >= max(0.1, 2.5 * chance)


def training_trouble(run: "Run") -> Trouble | None:
    """Whether the optimizer did its job."""
    settings, costs = run.settings, run.costs
    if settings.by_hand and settings.is_trained:
        return None
    if run.outcome in ("diverged", "converged"):
        return "diverged" if run.outcome == "diverged" else None
    if run.outcome == "stalled":  # noisy classes leave even the best network some mistakes
        return None if run.has_hidden_layers and Fit.of(run).is_good else "stalled"
    constant, end = run.constant_cost, costs[-1]
    rise, recent = RISE * constant, costs[-max(len(costs) // 10, 3) :]
    if end > costs[0] + rise:
        return "rose"
    if (recent - np.minimum.accumulate(recent)).max() > rise and recent.mean() > run.lowest + rise:
        return "bounced"
    if run.has_hidden_layers:  # its minimum is unknown, so go by how much of the fall is left
        return "crawled" if end > constant / 2 and not _has_levelled_off(run) else None
    slack = max(UNFINISHED * (constant - run.lowest), rise)
    return "crawled" if end > run.lowest + slack else None


def fit_trouble(run: "Run", fit: Fit) -> Trouble | None:
    """Whether the model does its job."""
    if fit.is_poor:
        # Even the true probabilities may nowhere make a rare class the likelier.
        is_rare = run.is_binary and fit.commonest_wrong < RARE * fit.points
        return "rare" if is_rare and run.mean_loss() < INFORMED * run.constant_cost else "poor"
    is_penalised = run.settings.is_penalised
    if is_penalised and fit.is_good and run.mean_loss() > UNSURE * run.constant_cost:
        return "unsure"
    # Too sure of its mistakes: on test points it costs more than knowing nothing would.
    is_too_sure = fit.test_points and run.test_loss > max(run.constant_cost, 2 * run.costs[-1])
    return "overfit" if fit.is_worse_on_test or is_too_sure else None


def trouble(run: "Run") -> Trouble | None:
    found = run.training_trouble or fit_trouble(run, Fit.of(run))
    return found or ("separable" if run.outcome == "separable" else None)
