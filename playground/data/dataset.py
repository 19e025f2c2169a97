"""Labelled points, checked once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground import limits
from playground.data.randomness import stream
from playground.errors import InputError
from playground.learn import Array
from playground.learn.features import symbol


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
        self.notes = tuple(notes)
        for array in (self.points, self.labels, self.y):
            array.flags.writeable = False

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
