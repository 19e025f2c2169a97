"""Which features the settings ask for, and their design matrix."""

import math
from collections import Counter

import numpy as np

from playground import limits
from playground.errors import InputError
from playground.learn import Array
from playground.learn.features import (
    TERMS,
    Distance,
    Features,
    Groups,
    Product,
    Sine,
    Term,
    is_useful,
    polynomial,
)
from playground.training.speedups import FastFeatures


def usable_terms(groups: Groups) -> list[str]:
    """The names of the terms that can be switched on and off with these inputs."""

    def is_usable(term: Product | Sine) -> bool:
        if isinstance(term, Sine):
            return term.input < len(groups) and groups[term.input] is None
        return max(term.inputs) < len(groups) and is_useful(term.inputs, groups)

    names = [name for name, term in TERMS.items() if is_usable(term)]
    return {1: names, 2: [*names, "distance"]}.get(len(groups), [])


def feature_count(groups: Groups, degree: int) -> int:
    ways = [1]  # to take one level from each of so many categories
    for levels in Counter(group for group in groups if group is not None).values():
        ways = [a + levels * b for a, b in zip([*ways, 0], [0, *ways], strict=True)]
    numbers = groups.count(None)
    powers = (math.comb(numbers + degree - taken, numbers) for taken in range(degree + 1))
    return sum(a * b for a, b in zip(ways, powers, strict=False)) - 1


def chosen_terms(
    groups: Groups, degree: int, wanted: tuple[str, ...], landmarks: tuple[tuple[float, float], ...]
) -> tuple[Term, ...]:
    if degree > 1 or len(groups) > 2:
        if (count := feature_count(groups, degree)) > limits.FEATURES:
            raise InputError.of("features", count=count, limit=limits.FEATURES)
        return polynomial(groups, degree)
    names = [name for name in usable_terms(groups) if name in wanted]
    terms: list[Term] = [TERMS[name] for name in names if name in TERMS]
    if "distance" in names:
        terms += [Distance(number, at) for number, at in enumerate(landmarks, start=1)]
    if not terms:
        raise InputError.of("no_features")
    return tuple(terms)


def design_matrix(
    points: Array, terms: tuple[Term, ...], scale: bool, recentre: bool
) -> tuple[Features, Array]:
    power = max((len(term.inputs) for term in terms if isinstance(term, Product)), default=1)
    if max(points.max(), -points.min()) > 1e140 ** (1 / power):  # squared, it must still fit
        raise InputError.of("overflow")
    return FastFeatures.fit(np.asfortranarray(points), terms, scale, recentre)
