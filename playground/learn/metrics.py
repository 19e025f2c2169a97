"""Judging a yes/no classifier. `truth` and `predicted` are booleans, one per point."""

from typing import NamedTuple

import numpy as np

from playground.learn import Array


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
    def false_alarm_rate(self) -> float | None:
        return _share(self.false_positives, self.true_negatives)


def _share(these: int, others: int) -> float | None:
    return these / (these + others) if these + others else None


def roc(truth: Array, scores: Array) -> tuple[Array, Array]:
    """False-alarm rate and recall as the threshold falls. Needs both kinds of point."""
    order = np.argsort(-scores)
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    hits = np.append(0, np.cumsum(truth[order])[last_of_tie])
    alarms = np.append(0, np.cumsum(~truth[order])[last_of_tie])
    return alarms / alarms[-1], hits / hits[-1]


def area_under(false_alarm_rates: Array, recalls: Array) -> float:
    """The chance that a positive point outscores a negative one, with a tie counting half."""
    return float(np.trapezoid(recalls, false_alarm_rates))
