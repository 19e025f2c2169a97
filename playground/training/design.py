"""Which features the settings ask for, and their design matrix."""

import math

import numpy as np

from playground import limits
from playground.errors import InputError
from playground.learn import Array
from playground.learn.features import TERMS, Distance, Features, Product, Term, polynomial
from playground.training.speedups import FastFeatures


def usable_terms(inputs: int) -> list[str]:
    """The names of the terms that can be switched on and off with this many inputs."""
    return {1: ["x1", "x1x1", "sin1"], 2: [*TERMS, "distance"]}.get(inputs, [])


def feature_count(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, inputs) - 1


def chosen_terms(
    inputs: int, degree: int, wanted: tuple[str, ...], landmarks: tuple[tuple[float, float], ...]
) -> tuple[Term, ...]:
    if degree > 1 or inputs > 2:
        if (count := feature_count(inputs, degree)) > limits.FEATURES:
            raise InputError.of("features", count=count, limit=limits.FEATURES)
        return polynomial(inputs, degree)
    names = [name for name in usable_terms(inputs) if name in wanted]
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
