"""Judging a yes/no classifier. `truth` and `predicted` are booleans, one per point."""

from typing import NamedTuple

import numpy as np

from playground.learn import Array
from playground.learn.inference import Z95


class Confusion(NamedTuple):
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, truth: Array, predicted: Array) -> "Confusion":
        return cls(*(int(n) for n in np.bincount(2 * ~predicted + ~truth, minlength=4)))

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float | None:
        return _share(self.true_positives, self.false_negatives)

    @property
    def specificity(self) -> float | None:
        return _share(self.true_negatives, self.false_positives)

    @property
    def false_alarm_rate(self) -> float | None:
        return _share(self.false_positives, self.true_negatives)


def _share(these: int, others: int) -> float | None:
    return these / (these + others) if these + others else None


def _as_the_threshold_falls(truth: Array, scores: Array) -> tuple[Array, Array]:
    """The false positives and the true positives so far, at each distinct score."""
    order = np.argsort(-scores)
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    return np.cumsum(~truth[order])[last_of_tie], np.cumsum(truth[order])[last_of_tie]


def roc(truth: Array, scores: Array) -> tuple[Array, Array]:
    """False-alarm rate and recall as the threshold falls. Needs both kinds of point."""
    alarms, hits = _as_the_threshold_falls(truth, scores)
    return np.append(0, alarms / alarms[-1]), np.append(0, hits / hits[-1])


def area_under(false_alarm_rates: Array, recalls: Array) -> float:
    """The chance that a positive point outscores a negative one, with a tie counting half."""
    return float(np.trapezoid(recalls, false_alarm_rates))


def precision_recall(truth: Array, scores: Array) -> tuple[Array, Array]:
    """Recall and precision as the threshold falls. Unlike the ROC, it feels how rare a class is."""
    alarms, hits = _as_the_threshold_falls(truth, scores)
    return hits / hits[-1], hits / (hits + alarms)


def average_precision(recalls: Array, precisions: Array) -> float:
    """The mean precision at the moments when each positive point is found."""
    return float(np.diff(recalls, prepend=0) @ precisions)


def calibration(truth: Array, h: Array, groups: int) -> tuple[Array, Array, Array]:
    """For groups of about equal size with similar h: mean h, the share that is positive, and size.

    If h can be taken at its word, the first two agree. Equal values of h stay in one group.
    """
    group = np.searchsorted(np.quantile(h, np.arange(1, groups) / groups), h)
    sizes, said, found = (np.bincount(group, each) for each in (None, h, truth))
    is_used = sizes > 0
    return said[is_used] / sizes[is_used], found[is_used] / sizes[is_used], sizes[is_used]


def share_interval(shares: Array, sizes: Array) -> tuple[Array, Array]:
    """Wilson's 95% interval, which has a width even for a share of 0 or 1."""
    pull = Z95**2 / sizes
    middle, reach = shares + pull / 2, np.sqrt(pull * shares * (1 - shares) + pull**2 / 4)
    return (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)


def mistakes(truth: Array, scores: Array, levels: Array) -> Array:
    """Rows of false positives and false negatives, if scores from each level up are called 1."""
    negatives, positives = np.sort(scores[~truth]), np.sort(scores[truth])
    alarms = len(negatives) - np.searchsorted(negatives, levels)
    return np.array([alarms, np.searchsorted(positives, levels)])


def break_even(false_alarm_price: float, miss_price: float) -> float:
    """Saying 1 risks (1 − h) × one price and saying 0 risks h × the other. Here they are equal."""
    total = false_alarm_price + miss_price
    return false_alarm_price / total if total else 0.5
