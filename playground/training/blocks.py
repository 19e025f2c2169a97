"""Sums over the rows of X, a block at a time, and an X that is too large to hold at all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from playground.learn import Array
from playground.learn.features import Features

BLOCK = 4096  # rows of X that stay in the processor's cache at once
MANY_ROWS = 50_000
HELD_CELLS = 11_000_000  # in the largest X that is held: all the rows, with all the inputs


def row_blocks(m: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, m, size))


class LazyDesign:
    """Stands for X, and makes only the rows that are asked for."""

    def __init__(self, features: Features, points: Array) -> None:
        self.features, self.points = features, points
        self.shape = len(points), len(features.terms) + 1
        self.size = self.shape[0] * self.shape[1]

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: slice | Array) -> Array:
        return self.features(self.points[rows])

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        X = np.empty(self.shape, order="F")
        for rows in row_blocks(len(self)):
            X[rows] = self[rows]
        return X


def for_one_pass(features: Features, points: Array) -> Any:
    return LazyDesign(features, points) if len(points) > MANY_ROWS else features(points)


def for_many_passes(X: Any) -> Any:
    return X if X.size > HELD_CELLS else np.asarray(X)


def square(X: Array, c: Array) -> Array:
    """Xᵀ diag(c) X, for a c that is nowhere negative."""
    total, roots = np.zeros((X.shape[1],) * 2), np.sqrt(c)
    for rows in row_blocks(len(X)):
        A = X[rows].T * roots[rows]
        total += A @ A.T  # NumPy sees that this is symmetric, and does half the work
    return total


def root(X: Array, c: Array) -> Array:
    """R with RᵀR = Xᵀ diag(c) X."""
    roots = [np.linalg.qr(X[b] * np.sqrt(c[b])[:, None], mode="r") for b in row_blocks(len(X))]
    return np.vstack(roots) if len(roots) == 1 else np.asarray(np.linalg.qr(np.vstack(roots), "r"))


def class_moments(X: Array, labels: Array) -> tuple[Array, Array, Array]:
    """As learn/generative.py has them, with full covariances, of X without x₀."""
    counts = np.bincount(labels)
    blocks = [*row_blocks(len(X))]
    sums = sum(np.eye(len(counts))[labels[rows]].T @ X[rows][:, 1:] for rows in blocks)
    means = sums / counts[:, None]
    covariances = np.zeros((*means.shape, means.shape[1]))
    for rows in blocks:
        centred = X[rows][:, 1:] - means[labels[rows]]
        for k, count in enumerate(counts):
            group = centred[labels[rows] == k]
            covariances[k] += group.T @ group / count
    return counts / len(X), means, covariances
