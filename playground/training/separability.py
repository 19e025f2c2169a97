"""Certificates that a classifier's training points can be separated."""

import numpy as np

from playground.learn import Array
from playground.learn.objective import Objective
from playground.learn.separation import separating_direction
from playground.training import budget
from playground.training.blocks import row_blocks
from playground.training.conditioning import DEPENDENT

TIE = 1e-11  # a margin this small, for a row and a direction of length 1, is on the boundary


def splits(objective: Objective, theta: Array) -> bool:
    """Is every example on its right side, by more than rounding? Then 2θ does better still."""
    inputs, z = objective.forward(theta)
    margins = objective.loss.margins(z, objective.y).reshape(objective.m, -1)
    if margins.min() <= 0:
        return False
    largest = np.abs(objective.network.layers(theta)[-1]).max(axis=0)
    sizes = np.concatenate([np.abs(inputs[-1][rows]) @ largest for rows in row_blocks(objective.m)])
    return bool((margins.min(axis=1) > DEPENDENT * sizes).all())


def is_separable(objective: Objective, columns: Array) -> bool | None:
    """Wholly or in part. None if the problem is too large, or too close to call."""
    if (A := margin_matrix(objective, columns)) is None:
        return None
    rows, n = A.shape
    each_round = 40 + 0.001 * rows * n + 0.0002 * n**3
    direction = separating_direction(A, TIE, min(int(budget.DIAGNOSIS_BUDGET / each_round), 20 * n))
    return None if direction is None else bool(direction.any())


def margin_matrix(objective: Objective, columns: Array) -> Array | None:
    """A of learn/separation.py, with orthonormal columns. None if it would be too large."""
    y, (m, n) = objective.y, columns.shape
    rivals = max(y.shape[1] - 1, 1)  # the last class's score can stay at 0
    if m * n * rivals**2 > budget.DIAGNOSIS_CELLS:
        return None
    # Stretching a row changes no margin's sign, and keeps a far point from drowning the others.
    rows = columns / np.abs(columns).max(axis=1, keepdims=True)
    units = np.eye(y.shape[1])[:rivals]
    signs = np.reshape(
        [objective.loss.margins(np.tile(z, (m, 1)), y) for z in units], (rivals, m, -1)
    )
    A = np.einsum("kir,ij->irkj", signs, rows).reshape(m * rivals, rivals * n)
    _, values, vectors = np.linalg.svd(np.linalg.qr(A, mode="r"), full_matrices=False)
    kept = values > DEPENDENT * values[0]
    return A @ (vectors[kept].T / values[kept])
