"""One case to predict, and how far it lies from anything that the model has seen."""

import numpy as np

from playground.learn import Array
from playground.training.blocks import row_blocks
from playground.training.run import Run


def case_of(run: Run, typed: tuple[float, ...]) -> tuple[float, ...]:
    """Until one is typed: each number's median, and each category's commonest level."""
    points, _ = run.training_data
    if len(typed) >= points.shape[1]:
        return typed[: points.shape[1]]
    case = np.array([np.quantile(column, 0.5, method="lower") for column in points.T])
    for category in run.data.categories:
        case[category.places] = category.inputs_for(np.bincount(category.codes(points)).argmax())
    return tuple(case.tolist())


def beyond_the_data(run: Run, case: Array) -> list[tuple[int, float, float]]:
    """The inputs that are outside the training points' range, with that range."""
    points, _ = run.training_data
    low, high = points.min(axis=0), points.max(axis=0)
    return [(j, low[j], high[j]) for j in np.flatnonzero((case < low) | (case > high)).tolist()]


def is_unusual(run: Run, case: Array) -> bool:
    """Is it further out than any training point, by Mahalanobis's distance?"""
    points, _ = run.training_data
    mean = points.mean(axis=0)
    blocks = [*row_blocks(len(points))]
    covariance = sum((points[b] - mean).T @ (points[b] - mean) for b in blocks) / len(points)
    spread = np.where(np.ptp(points, axis=0), np.sqrt(np.diagonal(covariance)), 1)
    # With next to no room in a direction where the points have none, such as off a total.
    inverse = np.linalg.inv(covariance / spread / spread[:, None] + 1e-9 * np.eye(len(case)))

    def furthest(some: Array) -> float:
        scaled = (some - mean) / spread
        return float(np.vecdot(scaled @ inverse, scaled).max())

    return furthest(case) > max(furthest(points[b]) for b in blocks) * (1 + 1e-6)
