"""Can the classes be separated? If so, cross-entropy has no minimum.

Give each example a row a of A, so that a·θ is its margin: positive on its right side. Exactly one
of these holds (Stiemke's lemma), and each can be checked once it is found:

- some direction d lowers no margin and raises at least one, so J falls for ever along it;
- some positive weights λ balance the rows, Aᵀλ = 0, so every direction hurts some example.
"""

import numpy as np

from playground.learn import Array


def separating_direction(A: Array, tie: float, most_rounds: int) -> Array | None:
    """Such a d, or zeros if the rows balance, or None if that stays open. A is orthonormal.

    It makes d = Aᵀλ as short as it can with every λ ≥ 1, by Lawson and Hanson's method for
    non-negative least squares. A margin within `tie` of 0, for a row of length 1, is a tie.
    """
    total, lengths = A.sum(axis=0), np.linalg.norm(A, axis=1)
    d, raised, extra = total, np.empty(0, dtype=int), np.empty(0)  # λ = 1 + extra on raised rows
    for _ in range(most_rounds):
        # For a unit u that separates, d·u = λ·Au ≥ |Au| = 1. So a shorter d rules out every u.
        if (length := np.linalg.norm(d)) < 0.5:
            return np.zeros_like(d)
        margins = A @ d / (lengths * length)
        if margins.min() >= -tie:
            return d
        raised, extra = np.append(raised, margins.argmin()), np.append(extra, 0)
        while True:
            Q, R = np.linalg.qr(A[raised].T)
            if len(raised) > len(d) or not R.diagonal().all():
                return None
            best = np.linalg.solve(R, -Q.T @ total)
            if (best > 0).all():
                break
            # Go towards the best weights only until one of them is back at 1, and release it.
            shares, low = np.full(len(best), np.inf), best <= 0
            shares[low] = extra[low] / np.maximum(extra[low] - best[low], 1e-300)
            kept = np.arange(len(raised)) != shares.argmin()
            raised, extra = raised[kept], (extra + shares.min() * (best - extra))[kept]
        d, extra = total - Q @ (Q.T @ total), best
    return None
