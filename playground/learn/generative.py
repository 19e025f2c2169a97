"""Model each class's points, then let Bayes' rule classify: score k is ln P(x | k) + ln P(k).

Everything is counted or averaged, so there is nothing to train. `features` is X without x₀.
"""

from dataclasses import dataclass

import numpy as np

from playground.learn import Array

# No class is narrower than this share of the data's variance, so one point still has a density.
MIN_VARIANCE = 1e-9
NEVER = 1e-150  # stands in for a frequency of 0, whose logarithm is not a number


def class_moments(features: Array, labels: Array, shape: str) -> tuple[Array, Array, Array]:
    """Priors, means and covariances, which are "shared", "full" or "diagonal" (naive Bayes)."""
    groups = [features[labels == k] for k in range(labels.max() + 1)]
    priors = np.array([len(group) for group in groups]) / len(features)
    means = np.array([group.mean(axis=0) for group in groups])
    centred = [group - mean for group, mean in zip(groups, means, strict=True)]
    covariances = np.array([group.T @ group / len(group) for group in centred])
    return priors, means, shaped(covariances, priors, shape)


def shaped(covariances: Array, priors: Array, shape: str) -> Array:
    if shape == "shared":
        return np.array([np.tensordot(priors, covariances, axes=1)] * len(priors))
    return covariances * np.eye(covariances.shape[1]) if shape == "diagonal" else covariances


def principal_axes(covariance: Array) -> Array:
    """Columns that reach one standard deviation along each axis of the Gaussian's ellipse."""
    variances, axes = np.linalg.eigh(covariance)
    return axes * np.sqrt(np.maximum(variances, 0))


@dataclass(frozen=True, eq=False)
class Gaussians:
    """One Gaussian per class. `roots[k]` is a matrix R with RRᵀ = Σₖ⁻¹."""

    means: Array
    roots: Array
    log_heights: Array  # ln P(k) − ½ ln |Σₖ|

    @classmethod
    def fit(cls, features: Array, labels: Array, shape: str) -> "Gaussians":
        """Expects standardised features."""
        return cls.of(*class_moments(features, labels, "full"), shape)

    @classmethod
    def of(cls, priors: Array, means: Array, covariances: Array, shape: str) -> "Gaussians":
        # Work only in the directions in which the data varies. A column that is a sum of
        # others then changes nothing, wherever it stands.
        total = np.tensordot(priors, covariances, axes=1) + (means.T * priors) @ means
        variances, axes = np.linalg.eigh(
            np.diag(total.diagonal()) if shape == "diagonal" else total
        )
        varies = variances > 1e-12
        whiten = axes[:, varies] / np.sqrt(variances[varies])
        widths, turns = np.linalg.eigh(whiten.T @ shaped(covariances, priors, shape) @ whiten)
        widths = np.maximum(widths, MIN_VARIANCE)
        roots = whiten @ turns / np.sqrt(widths)[:, None, :]
        return cls(means, roots, np.log(priors) - np.log(widths).sum(axis=1) / 2)

    def scores(self, features: Array) -> Array:
        distances = [
            (((features - mean) @ root) ** 2).sum(axis=1)
            for mean, root in zip(self.means, self.roots, strict=True)
        ]
        return self.log_heights - np.array(distances).T / 2

    def factors(self, x: Array) -> Array:
        """With a diagonal Σ, each class's density for each feature of x; NaN if it never varies."""
        precisions = (self.roots**2).sum(axis=2)  # 1 / σ²
        factors = np.full(precisions.shape, np.nan)
        for j in np.flatnonzero(precisions.all(axis=0)):
            roots = np.sqrt(precisions[:, j])
            heights = np.log(roots / np.sqrt(2 * np.pi))
            alone = Gaussians(self.means[:, [j]], roots[:, None, None], heights)
            factors[:, j] = np.exp(alone.scores(x[None, [j]]))
        return factors

    def linear_weights(self) -> Array:
        """With a shared Σ the squares cancel: wₖ = Σ⁻¹μₖ and bₖ = −½ μₖᵀwₖ + ln P(k)."""
        w = self.means @ self.roots[0] @ self.roots[0].T
        b = self.log_heights - (self.means * w).sum(axis=1) / 2
        return np.column_stack([b, w])


@dataclass(frozen=True, eq=False)
class Bernoulli:
    """Naive Bayes for features that are 0 or 1, each taken as independent within a class."""

    cuts: Array  # a feature counts as 1 above the middle of its range
    priors: Array
    probabilities: Array  # (classes, features): P(xⱼ = 1 | k)

    @classmethod
    def fit(cls, features: Array, labels: Array, smoothing: float) -> "Bernoulli":
        binary = np.isin(features, (0, 1)).all(axis=0)
        cuts = np.where(binary, 0.5, (features.min(axis=0) + features.max(axis=0)) / 2)
        counts = np.bincount(labels)
        ones = np.array([(features[labels == k] > cuts).sum(axis=0) for k in range(len(counts))])
        probabilities = (ones + smoothing) / (counts[:, None] + 2 * smoothing)
        return cls(cuts, counts / len(labels), probabilities)

    def scores(self, features: Array) -> Array:
        x = features > self.cuts
        if_one, if_zero = np.log(np.maximum([self.probabilities, 1 - self.probabilities], NEVER))
        return np.log(self.priors) + x @ if_one.T + ~x @ if_zero.T

    def factors(self, x: Array) -> Array:
        """Each class's probability for each feature of x."""
        return np.where(x > self.cuts, self.probabilities, 1 - self.probabilities)
