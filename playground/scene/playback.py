"""Which steps become frames, and how a run does at each of them."""

from functools import cached_property

import numpy as np

from playground.learn import Array
from playground.learn.hypotheses import against_first
from playground.learn.losses import targets
from playground.training.run import Run

FRAMES = 60
EVERY_STEP_UNTIL = 12
CHUNK = 400_000  # numbers in the widest layer at one time


def key_steps(last: int, count: int = FRAMES, also: tuple[int, ...] = ()) -> Array:
    """Every step at first, while the most happens, and then ever wider apart."""
    if last < count:
        return np.arange(last + 1)
    dense = min(EVERY_STEP_UNTIL, count // 3)
    later = dense + np.geomspace(dense, last, count - dense) - dense
    return np.unique(
        np.r_[np.arange(dense), np.rint(later), [s for s in also if s < last]].astype(int)
    )


def scores_at(run: Run, X: Array, steps: Array) -> Array:
    """Raw scores, (frames, rows, outputs), worked out a few frames at a time."""
    at_once = max(1, CHUNK // (max(len(X), 1) * max(run.scorer.sizes[1:])))
    with np.errstate(all="ignore"):
        parts = [run.raw_scores(X, steps[i : i + at_once]) for i in range(0, len(steps), at_once)]
    z = parts[0] if len(parts) == 1 else np.concatenate([part.mT for part in parts]).mT
    return z if np.isfinite(z).all() else np.nan_to_num(z, posinf=1e300, neginf=-1e300)


class Playback:
    """A run on a playhead. One that ends early waits at its last step."""

    def __init__(self, run: Run, steps: Array, threshold: float = 0.5) -> None:
        self.run, self.threshold = run, threshold
        self.steps = np.minimum(steps, run.steps)

    @property
    def end(self) -> "Playback":
        """One whose last frame is the run's last step, which a still's need not be."""
        if self.steps[-1] == self.run.steps:
            return self
        return Playback(self.run, np.array([self.run.steps]), self.threshold)

    def scores(self, points: Array, last_only: bool = False) -> Array:
        """NaN at a place where a formula is undefined."""
        with np.errstate(all="ignore"):
            X = self.run.features(points)
        z = against_first(scores_at(self.run, X, self.steps[-1:] if last_only else self.steps))
        is_undefined = self.run.features.are_undefined(points)
        return np.where(is_undefined[:, None], np.nan, z) if is_undefined.any() else z

    def wrong(self, rows: Array, only: int | None = None) -> Array:
        """(frames, rows). With `only`, on whether each point is of that class."""
        run, z = self.run, self.scores(self.run.data.points[rows])
        if only is None:
            return run.decide(z, self.threshold) != run.data.y[rows]
        says_yes = run.hypothesis.single_scores(z)[..., only] >= run.level()
        return says_yes != (run.data.y[rows] == only)

    @cached_property
    def training_errors(self) -> Array:
        return self._errors_and_costs(test=False)[0]

    @cached_property
    def test(self) -> tuple[Array, Array] | None:
        """Errors and cost on the test points, if there are any."""
        return self._errors_and_costs(test=True) if self.run.is_test.any() else None

    @property
    def errors(self) -> Array:
        """Among all the points: as many as the plot marks."""
        return self.training_errors + (self.test[0] if self.test else 0)

    def _errors_and_costs(self, test: bool) -> tuple[Array, Array]:
        run = self.run
        rows = np.flatnonzero(run.is_test == test)
        errors, costs = np.zeros(len(self.steps), dtype=int), np.zeros(len(self.steps))
        for block in np.array_split(rows, len(rows) // 5000 + 1):
            labels = run.data.y[block]
            with np.errstate(all="ignore"):
                z = scores_at(run, run.features(run.data.points[block]), self.steps)
                errors += (run.decide(against_first(z), self.threshold) != labels).sum(axis=1)
                if test:
                    costs += run.loss.value(z, targets(labels, z.shape[-1])).sum(axis=(1, 2))
        return errors, np.minimum(np.nan_to_num(costs, nan=1e300), 1e300) / len(rows)
