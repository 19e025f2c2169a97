"""How far maximum-likelihood weights may lie from the truth.

Over repeated samples, θ is roughly normal about the true weights, with covariance Σ = (mH)⁻¹,
where H is J's Hessian at its minimum. The more sharply J curves, the less θ can wander.
"""

import math
from collections.abc import Iterator

import numpy as np

from playground.learn import Array

Z95 = 1.959963984540054  # a standard normal variable lies within ± this, 95 times in 100


def covariance_root(root: Array, m: int) -> Array:
    """A with AᵀA = Σ, from R with RᵀR = H. Each row is an independent way for θ to be off."""
    return np.linalg.inv(np.linalg.qr(root, mode="r")).T / math.sqrt(m)


def standard_error(changes: Array) -> Array:
    """Of anything linear in θ, from what each row of A (first axis) changes it by."""
    return np.sqrt(np.square(changes).sum(axis=0))


def interval(estimate: Array, error: Array) -> Array:
    """Wald's 95% interval, with its two ends on a new last axis."""
    return np.stack([estimate - Z95 * error, estimate + Z95 * error], axis=-1)


def p_value(estimate: Array, error: Array) -> Array:
    """The chance of an estimate at least this far from 0, if the true weight were 0."""
    return np.vectorize(math.erfc, otypes=[float])(np.abs(estimate / error) / math.sqrt(2))


def deviance(losses: Array) -> float:
    """−2 ln L, since each loss is −ln of the probability given to an example's own class."""
    return 2 * float(losses.sum())


def null_deviance(counts: Array) -> float:
    """Of the model that knows only how many examples each class has."""
    return deviance(-counts * np.log(counts / counts.sum()))


def aic(deviance: float, weights: int) -> float:
    """Even a useless weight lowers the deviance by about 1, so each is charged 2."""
    return deviance + 2 * weights


def dependencies(X: Array, rounding: float = 1e-10) -> Iterator[Array]:
    """For each column that the earlier ones determine, a v with Xv = 0.

    Adding such a v to θ changes no score, so the data cannot say which of these θ is right.
    """
    n = X.shape[1]
    basis, recipes = np.empty((0, len(X))), np.empty((0, n))  # basis = recipes × Xᵀ
    for column, v in zip(X.T, np.eye(n), strict=True):
        rest = column
        for _ in range(2):  # Gram–Schmidt; the second round takes back the first one's rounding
            shares = basis @ rest
            rest, v = rest - shares @ basis, v - shares @ recipes
        if (length := np.linalg.norm(rest)) <= rounding * np.linalg.norm(column):
            yield v
        else:
            basis, recipes = np.vstack([basis, rest / length]), np.vstack([recipes, v / length])
