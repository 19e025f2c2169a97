"""From inputs to the design matrix X, and from its weights back to the data's own units."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from playground.learn import Array
from playground.learn.expressions import Node

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def symbol(letter: str, number: int) -> str:
    return letter + str(number).translate(SUBSCRIPTS)


LETTERS = tuple(symbol("x", j + 1) for j in range(100))


@dataclass(frozen=True)
class Product:
    inputs: tuple[int, ...]  # in rising order: (0, 0, 1) is x₁²x₂

    def name(self, names: Sequence[str] = LETTERS) -> str:
        powers = {index: self.inputs.count(index) for index in self.inputs}
        is_lettered = all(names[index] == LETTERS[index] for index in powers)
        return ("" if is_lettered else " × ").join(
            names[index] + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
            for index, power in powers.items()
        )

    def __call__(self, points: Array) -> Array:
        return points[:, self.inputs].prod(axis=1)


@dataclass(frozen=True)
class Sine:
    inputs: tuple[int]

    def name(self, names: Sequence[str] = LETTERS) -> str:
        return "sin " + names[self.inputs[0]]

    def __call__(self, points: Array) -> Array:
        return np.sin(points[:, self.inputs[0]])


@dataclass(frozen=True)
class Distance:
    number: int
    landmark: tuple[float, ...]
    inputs = (0, 1)

    def name(self, names: Sequence[str] = LETTERS) -> str:
        return symbol("d", self.number)

    def __call__(self, points: Array) -> Array:
        return np.linalg.norm(points - self.landmark[: points.shape[1]], axis=1)


@dataclass(frozen=True)
class Formula:
    tree: Node

    @property
    def inputs(self) -> tuple[int, ...]:
        return tuple(sorted(self.tree.inputs))

    def name(self, names: Sequence[str] = LETTERS) -> str:
        # Places for the names first, so that only the formula's own signs are made handsome.
        words = self.tree.written([f"{{{j}}}" for j in range(len(names))])
        words = re.sub(r"\^(\d+)(?![\d.e])", lambda power: power[1].translate(SUPERSCRIPTS), words)
        words = re.sub(r"(?<=[^(*/+\-])(?<!\de)([-+])", r" \1 ", words)
        return words.replace("-", "−").replace("*", "·").format(*names)

    def __call__(self, points: Array) -> Array:
        """NaN where it is undefined, or too large to work with."""
        with np.errstate(all="ignore"):
            values = self.tree(points)
        return np.where(np.abs(values) <= 1e100, values, np.nan)


Term = Product | Sine | Distance | Formula

TERMS: dict[str, Product | Sine] = {
    "x1": Product((0,)),
    "x2": Product((1,)),
    "x1x1": Product((0, 0)),
    "x2x2": Product((1, 1)),
    "x1x2": Product((0, 1)),
    "sin1": Sine((0,)),
    "sin2": Sine((1,)),
}


# For each input, the category of which it is a 0/1 input, or None.
Groups = tuple[int | None, ...]


def is_useful(factors: tuple[int, ...], groups: Groups) -> bool:
    """The square of a 0/1 input is itself, and two levels of a category are never both 1."""
    categories = [groups[j] for j in factors if groups[j] is not None]
    return len(set(categories)) == len(categories)


@lru_cache(maxsize=256)
def polynomial(groups: Groups, degree: int) -> tuple[Term, ...]:
    terms: list[Term] = []
    products: list[tuple[int, ...]] = [()]
    for _ in range(degree):
        longer = ((*p, j) for p in products for j in range(max(p, default=0), len(groups)))
        products = [factors for factors in longer if is_useful(factors, groups)]
        terms += map(Product, products)
    return tuple(terms)


def is_plain(terms: Sequence[Term]) -> bool:
    """Are the features just inputs, so that a linear model's boundary is straight?"""
    return all(isinstance(term, Product) and len(term.inputs) == 1 for term in terms)


def movable_inputs(terms: Sequence[Term], inputs: int) -> Array:
    """For each input: are the curves the same wherever its origin is? With x₁² alone, no."""
    products = {term.inputs for term in terms if isinstance(term, Product)} | {()}
    movable = np.ones(inputs, dtype=bool)
    movable[[j for term in terms if not isinstance(term, Product) for j in term.inputs]] = False
    for factors in products:
        for drop, j in enumerate(factors):
            if factors[:drop] + factors[drop + 1 :] not in products:
                movable[j] = False
    return movable


def origin_for(points: Array, terms: Sequence[Term]) -> Array:
    """Powers of a number far from 0, such as a year, are all but copies of each other.

    So they are taken about the mean instead, where that is the same model.
    """
    if not movable_inputs(terms, points.shape[1]).all():
        return np.zeros(points.shape[1])
    return points[0] + (points - points[0]).sum(axis=0) / len(points)  # exact for a constant


@dataclass(frozen=True, eq=False)
class Features:
    """X = (terms(points − origin) − mean) / spread, with all three taken from training points."""

    terms: tuple[Term, ...]
    origin: Array
    mean: Array
    spread: Array  # 0 for a feature that never varies, which is then left at 0

    @staticmethod
    def expand(points: Array, terms: Sequence[Term]) -> Array:
        """One row per point: 1, then each term."""
        return np.column_stack([np.ones(len(points)), *(term(points) for term in terms)])

    @classmethod
    def fit(
        cls, points: Array, terms: tuple[Term, ...], scale: bool, recentre: bool = False
    ) -> tuple["Features", Array]:
        """The transform, and the X that it gives for these points."""
        m, inputs = points.shape
        origin = origin_for(points, terms) if scale and recentre else np.zeros(inputs)
        X = cls.expand(points - origin if origin.any() else points, terms)
        mean, spread = np.zeros(X.shape[1]), np.ones(X.shape[1])
        if scale:
            columns = X[:, 1:]
            mean[1:] = columns.sum(axis=0) / m
            columns -= mean[1:]
            spread[1:] = np.sqrt(np.einsum("ij,ij->j", columns, columns) / m)
            spread[spread <= 1e-13 * np.abs(mean)] = 0  # all that is left is rounding
        features = cls(terms, origin, mean, spread)
        if scale:
            X *= features._inverse_spread
        return features, X

    def without_constants(self, X: Array, keep_weights: bool) -> "Features":
        """Set to 0 in X the features that never vary, which would take a share of the intercept.

        With `keep_weights`, a weight given to one still counts away from the training points.
        """
        is_constant = (X[0] == X).all(axis=0) & (np.arange(X.shape[1]) > 0)
        if not is_constant.any():
            return self
        mean = self.mean + is_constant * X[0] * self.spread
        X[:, is_constant] = 0
        return replace(self, mean=mean, spread=np.where(is_constant, keep_weights, self.spread))

    @cached_property
    def _inverse_spread(self) -> Array:
        return np.divide(1, self.spread, out=np.zeros_like(self.spread), where=self.spread > 0)

    def __call__(self, points: Array) -> Array:
        X = self.expand(points - self.origin, self.terms)
        X -= self.mean
        X *= self._inverse_spread
        return X

    def plain(self, points: Array) -> Array:
        """1 and the terms, unscaled."""
        return self.expand(points, self.terms)

    @property
    def unscaled(self) -> "Features":
        return type(self)(self.terms, 0 * self.origin, 0 * self.mean, np.ones_like(self.spread))

    def are_undefined(self, points: Array) -> Array:
        """For each point: does a formula have no value there?"""
        formulas = [term for term in self.terms if isinstance(term, Formula)]
        return np.isnan(self.expand(points, formulas).sum(axis=1))

    def rescale(self, values: Array) -> Array:
        """X from the terms' plain values, for a picture that has the terms as its axes."""
        return np.insert(values, 0, 1.0, axis=1) @ self.to_own_units(np.eye(len(self.mean))).T

    def to_own_units(self, weights: Array) -> Array:
        """Weights on X (last axis) as weights on the plain terms, giving the same scores."""
        weights = weights * self._inverse_spread
        weights[..., 0] -= weights @ self.mean
        return self._shifted(weights, -self.origin)

    def from_own_units(self, weights: Array) -> Array:
        weights = self._shifted(weights, self.origin)
        scaled = weights * self.spread
        scaled[..., 0] += weights @ self.mean
        return scaled

    def _shifted(self, weights: Array, by: Array) -> Array:
        """Multiply out every (x + by)ᵖ by the binomial theorem, and collect the terms."""
        if not by.any():
            return weights
        products = {
            0: (),
            **{j: t.inputs for j, t in enumerate(self.terms, 1) if isinstance(t, Product)},
        }
        place = {factors: index for index, factors in products.items()}
        expansion = np.eye(len(self.terms) + 1)
        for row, factors in products.items():
            powers = {index: factors.count(index) for index in factors}
            lower = (range(0 if by[index] else power, power + 1) for index, power in powers.items())
            for kept in product(*lower):
                parts = list(zip(powers, kept, strict=True))
                column = place[tuple(index for index, k in parts for _ in range(k))]
                expansion[row, column] = math.prod(
                    math.comb(powers[index], k) * by[index] ** (powers[index] - k)
                    for index, k in parts
                )
        return weights @ expansion
