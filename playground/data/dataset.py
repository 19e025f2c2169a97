"""Labelled points, checked once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from playground import limits, rules
from playground.data.randomness import stream
from playground.errors import InputError, brief
from playground.learn import Array
from playground.learn.features import Groups, symbol


def as_points(points: ArrayLike, inputs: int | None = None) -> Array:
    """A new (m, n) array of finite numbers. A flat list is m points with one input each."""
    try:
        if np.iscomplexobj(points):
            raise TypeError
        array = np.array(points, dtype=float, order="F")
    except (TypeError, ValueError, OverflowError):
        raise InputError.of("points_shape") from None
    if array.ndim == 1:
        array = array[None] if inputs and len(array) == inputs else array[:, None]
    if array.ndim != 2 or not array.shape[1]:
        raise InputError.of("points_shape")
    if inputs and array.shape[1] != inputs:
        raise InputError.of("points_width", given=array.shape[1], inputs=inputs)
    if array.size and not max(array.max(), -array.min()) <= limits.LARGEST_NUMBER:
        row, column = np.argwhere(~(np.abs(array) <= limits.LARGEST_NUMBER))[0]
        raise InputError.of("points_finite", row=row, column=column)
    return array


class Category(NamedTuple):
    """A column of levels, held as a 0/1 input for each but the first, which is the reference."""

    name: str
    levels: tuple[str, ...]
    first: int  # the place of its first input

    @property
    def places(self) -> range:
        return range(self.first, self.first + len(self.levels) - 1)

    def inputs_for(self, level: int | np.integer) -> Array:
        return np.arange(1, len(self.levels)) == level

    def codes(self, points: Array) -> Array:
        """Each point's place in `levels`."""
        is_on = points[:, self.places] > 0.5
        return (is_on.argmax(axis=1) + 1) * is_on.any(axis=1)


class Counts(NamedTuple):
    """So many successes in so many trials, at each point."""

    points: Array
    successes: Array
    trials: Array


_CATEGORIES = rules.many(
    rules.record(
        rules.words, rules.many(rules.words, limits.LEVELS, 2), rules.whole(0, limits.INPUTS)
    ),
    limits.INPUTS,
)


class Dataset:
    """m points and their labels. Classes are in sorted order unless `classes` gives another.

    With two classes the second is y = 1. `notes` says what reading a file left out.
    """

    def __init__(
        self,
        points: ArrayLike,
        labels: ArrayLike,
        *,
        classes: Sequence[Any] | None = None,
        input_names: Sequence[str] | None = None,
        categories: Sequence[Any] = (),
        notes: Sequence[str] = (),
    ) -> None:
        self.points = as_points(points)
        m, n = self.points.shape
        if m > limits.ROWS:
            raise InputError.of("rows", limit=limits.ROWS)
        if n > limits.INPUTS:
            raise InputError.of("inputs", count=n, limit=limits.INPUTS)
        self.labels, found = _checked_labels(labels, m)
        self.classes = tuple(found if classes is None else (c for c in classes if c in found))
        if len(self.classes) != len(found):
            raise InputError.of("labels_unlisted")
        self.y = np.zeros(m, dtype=np.int8)  # each point's place in `classes`
        for place, name in enumerate(self.classes[1:], start=1):
            self.y += np.int8(place) * (self.labels == name)
        self.input_names = tuple(input_names or (symbol("x", j + 1) for j in range(n)))
        if len(self.input_names) != n:
            raise InputError.of("points_width", given=len(self.input_names), inputs=n)
        self.categories = tuple(
            Category(*each) for each in rules.checked("categories", _CATEGORIES, categories)
        )
        owners = [(j, k) for k, category in enumerate(self.categories) for j in category.places]
        if len(dict(owners)) < len(owners) or any(j >= n for j, _ in owners):
            raise InputError.of("categories")
        self.groups: Groups = tuple(map(dict(owners).get, range(n)))
        self.counts: Counts | None = None  # the table that its rows spell out, if there is one
        self.notes = tuple(notes)
        for array in (self.points, self.labels, self.y):
            array.flags.writeable = False

    @classmethod
    def from_counts(cls, counts: Counts, classes: Sequence[Any], **about: Any) -> "Dataset":
        """A row for each trial, so that every model, split and check sees single cases."""
        points, successes, trials = counts
        if (total := trials.sum(dtype=float)) > limits.ROWS:
            raise InputError.of("cases", count=f"{total:,.0f}", limit=limits.ROWS)
        counts = Counts(as_points(points), successes.astype(int), trials.astype(int))
        each = np.column_stack([counts.trials - counts.successes, counts.successes]).ravel()
        labels = np.repeat(np.tile(np.array(classes, dtype=object), len(points)), each)
        data = cls(
            np.repeat(counts.points, counts.trials, axis=0), labels, classes=classes, **about
        )
        if len(data.classes) < 2:
            raise InputError.of("one_class", name=brief(data.classes[0]))
        data.counts = counts
        return data

    def without(self, rows: Array) -> tuple[Array, Array]:
        """The other rows of `points` and of `y`. Most often that is all, which needs no copy."""
        return (self.points[~rows], self.y[~rows]) if rows.any() else (self.points, self.y)

    def __len__(self) -> int:
        return len(self.points)


def _checked_labels(labels: ArrayLike, m: int) -> tuple[Array, list[Any]]:
    try:
        array = np.array(labels)
        array = array[:, 0] if array.shape == (m, 1) else array
        if array.shape != (m,):
            raise ValueError
    except ValueError:
        raise InputError.of("labels_count", count=m) from None
    try:
        found = sorted(set(array) if array.dtype == object else np.unique(array).tolist())
    except TypeError:
        raise InputError.of("labels_missing") from None
    if any(name is None or name != name for name in found):  # NaN alone differs from itself
        raise InputError.of("labels_missing")
    if len(found) > limits.CLASSES:
        raise InputError.of("classes", count=len(found), limit=limits.CLASSES)
    return array, found


def stratified(y: Array, share: float, seed: int, purpose: str = "split") -> Array:
    """Mark about `share` of each class, but never a class's last point."""
    marked = np.zeros(len(y), dtype=bool)
    if share:
        order = stream(purpose, seed).permutation(len(y))
        for k in np.unique(y):
            rows = order[y[order] == k]
            marked[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return marked
