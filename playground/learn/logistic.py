"""Logistic regression as it stands on the board. The other files here generalise it.

X is (m, n + 1), with x₀ = 1 in its first column; y holds m labels, each 0 or 1; θ is (n + 1,).
"""

import numpy as np

from playground.learn import Array


def hypothesis(theta: Array, X: Array) -> Array:
    """h = σ(z) = P(y = 1 | x), where z = θᵀx."""
    z = X @ theta
    return 1 / (1 + np.exp(-z))


def cost(theta: Array, X: Array, y: Array) -> float:
    """J = the mean of −y ln h − (1 − y) ln(1 − h)."""
    h = hypothesis(theta, X)
    return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))


def gradient(theta: Array, X: Array, y: Array) -> Array:
    """δ = Xᵀ(h − y) / m."""
    m = len(y)
    return X.T @ (hypothesis(theta, X) - y) / m


def gradient_descent(X: Array, y: Array, alpha: float, steps: int) -> Array:
    """From θ = 0, repeat θ := θ − αδ, for all the weights at once."""
    theta = np.zeros(X.shape[1])
    for _ in range(steps):
        theta = theta - alpha * gradient(theta, X, y)
    return theta
