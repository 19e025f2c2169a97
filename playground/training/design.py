"""Which features the settings ask for, and their design matrix."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from playground import limits
from playground.errors import InputError, brief
from playground.learn import Array
from playground.learn.features import (
    LETTERS,
    TERMS,
    Distance,
    Features,
    Formula,
    Groups,
    Product,
    Sine,
    Term,
    is_useful,
    origin_for,
    polynomial,
)
from playground.text.numbers import number
from playground.training import blocks
from playground.training.speedups import FastFeatures
from playground.training.terms import NAMED, has_typed, term_of


def usable_terms(groups: Groups) -> list[str]:
    """The names of the terms that can be switched on and off with these inputs."""

    def is_usable(term: Product | Sine) -> bool:
        if isinstance(term, Sine):
            return term.inputs[0] < len(groups) and groups[term.inputs[0]] is None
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
    """More than two inputs are all used, unless the list has something typed in it."""
    is_wide = len(groups) > 2
    if degree > 1 or (is_wide and not has_typed(wanted)):
        if (count := feature_count(groups, degree)) > limits.FEATURES:
            raise InputError.of("features", count=count, limit=limits.FEATURES)
        return polynomial(groups, degree)
    usable = NAMED[:-1] if is_wide else usable_terms(groups)
    names = [name for name in dict.fromkeys(wanted) if name in usable or name not in NAMED]
    # Named features come in one order however they were picked. Typed ones keep their places.
    in_order = (name for name in usable if name in names)
    terms: list[Term] = []
    for name in (next(in_order) if name in NAMED else name for name in names):
        marks = (Distance(place, at) for place, at in enumerate(landmarks, start=1))
        terms += marks if name == "distance" else [term_of(name)]
    for term in terms:
        if max(term.inputs) >= len(groups):
            missing = LETTERS[max(term.inputs)]
            raise InputError.of("no_such_input", name=term.name(), input=missing, count=len(groups))
    return tuple(terms)


def check_defined(terms: Sequence[Term], points: Array, names: Sequence[str]) -> None:
    """Refuses the first point at which a formula has no value."""
    for term in terms:
        if isinstance(term, Formula) and (rows := np.flatnonzero(np.isnan(term(points)))).size:
            names = [brief(name, 22) for name in names]
            place = ", ".join(f"{names[j]} = {number(points[rows[0], j], 7)}" for j in term.inputs)
            key = (
                "undefined_at_all"
                if len(points) == 1
                else "undefined"
                if rows[1:].size
                else "undefined_once"
            )
            raise InputError.of(
                key, name=term.name(names), row=rows[0] + 1, place=place, count=len(rows) - 1
            )


def design_matrix(
    points: Array,
    terms: tuple[Term, ...],
    scale: bool,
    recentre: bool,
    adjust: Callable[[Features, Array], Features] = lambda features, _: features,
) -> tuple[Features, Array]:
    """`adjust` may change the features, in view of their own columns of X."""
    power = max((len(term.inputs) for term in terms if isinstance(term, Product)), default=1)
    if max(points.max(), -points.min()) > 1e140 ** (1 / power):  # squared, it must still fit
        raise InputError.of("overflow")
    points = np.asfortranarray(points)
    if points.size + len(points) * len(terms) <= blocks.HELD_CELLS:
        features, X = FastFeatures.fit(points, terms, scale, recentre)
        return adjust(features, X), X
    origin = origin_for(points, terms) if scale and recentre else np.zeros(points.shape[1])
    shifted = points - origin if origin.any() else points
    parts = [adjust(*FastFeatures.fit(shifted, few, scale)) for few in a_few_at_a_time(terms)]
    del shifted
    mean = np.concatenate([[0], *(part.mean[1:] for part in parts)])
    spread = np.concatenate([[1], *(part.spread[1:] for part in parts)])
    features = FastFeatures(terms, origin, mean, spread)
    return features, blocks.for_many_passes(blocks.LazyDesign(features, points))


def a_few_at_a_time(terms: tuple[Term, ...], count: int = 10) -> list[tuple[Term, ...]]:
    return [terms[at : at + count] for at in range(0, len(terms), count)]
