"""Where the outlier goes: beyond the data, labelled like the points that it lies behind."""

from typing import NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.learn import Array
from playground.text.numbers import decimals


class OutlierPath(NamedTuple):
    """A ray from the middle of the data, on which distances count in widths of the data."""

    middle: Array
    width: Array
    direction: Array
    edge: float  # how far along it the data reaches
    slot: int

    @classmethod
    def of(cls, data: Dataset) -> "OutlierPath":
        low, high = data.points.min(axis=0), data.points.max(axis=0)
        middle, width = (low + high) / 2, np.where(high > low, high - low, 1)
        unit = (data.points - middle) / width
        direction = unit[data.y == data.y.max()].mean(axis=0) - unit.mean(axis=0)
        if np.linalg.norm(direction) < 0.05:  # the classes share a centre, as rings do
            direction = np.ones_like(direction)
        direction /= np.linalg.norm(direction)
        along = unit @ direction
        behind = np.argsort(along)[-max(1, min(5, len(data) // 8)) :]
        return cls(middle, width, direction, along.max(), int(np.bincount(data.y[behind]).argmax()))

    def point(self, distance: float) -> tuple[float, float, int]:
        at = self.middle + self.direction * (self.edge + distance) * self.width
        places = zip(at.tolist(), self.width, strict=True)
        x1, x2, *_ = (*(round(x, decimals(width)) for x, width in places), 0.0)
        return x1, x2, self.slot

    def distance(self, point: Array) -> float:
        return float((point - self.middle) / self.width @ self.direction - self.edge)
