"""Each training point's own share of the cost."""

from typing import NamedTuple

from playground.learn import Array
from playground.learn.likelihood import own_class_probability
from playground.training.run import Run


class PointLosses(NamedTuple):
    z: Array
    own: Array  # the h of each point's own class
    losses: Array
    is_likelihood: bool  # each loss is −ln of `own`

    @classmethod
    def at(cls, run: Run, step: int = -1) -> "PointLosses":
        (X, y), loss = run.design(), run.loss
        z = run.raw_scores(X, step)
        own = own_class_probability(loss.hypothesis(z), y)
        is_one_choice = run.outputs == 1 or loss.hypothesis.is_joint
        return cls(z, own, loss.value(z, y).sum(axis=1), loss.is_likelihood and is_one_choice)

    def picked(self, point: int) -> int:
        """The place of the training point with this number, from 1."""
        return min(point, len(self.losses)) - 1
