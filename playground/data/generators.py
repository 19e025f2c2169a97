"""Synthetic data. Each generator takes a count, a noise level and a random stream.

Links name a generator and a seed, so changing what one draws breaks every link to it.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from playground.learn import Array

Points = tuple[Array, Array]  # inputs, and classes: numbers from 0, or names
Generator = Callable[[int, float, RandomState], Points]


def _jitter(points: Array, noise: float, random: RandomState) -> Array:
    return points + noise * random.standard_normal(points.shape)


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def clusters(centres: list[tuple[float, float]], classes: list[int] | None = None) -> Generator:
    def generate(m: int, noise: float, random: RandomState) -> Points:
        cluster = np.arange(m) % len(centres)
        labels = np.array(classes)[cluster] if classes else cluster
        return _jitter(np.array(centres, dtype=float)[cluster], noise, random), labels

    return generate


def rings(*radii: float) -> Generator:
    def generate(m: int, noise: float, random: RandomState) -> Points:
        labels = np.arange(m) % len(radii)
        points = _polar(np.array(radii)[labels], random.uniform(0, 2 * np.pi, m))
        return _jitter(points, noise, random), labels

    return generate


def moons(m: int, noise: float, random: RandomState) -> Points:
    labels = np.arange(m) % 2
    arc = _polar(np.full(m, 2.0), random.uniform(0, np.pi, m)) - (1, 0.5)
    return _jitter(arc * (1 - 2 * labels)[:, None], noise, random), labels


def spiral(m: int, noise: float, random: RandomState) -> Points:
    labels = np.arange(m) % 2
    along = np.sqrt(np.linspace(0.01, 1, m))  # evenly spaced along each arm
    return _jitter(_polar(5 * along, 4 * np.pi * along + np.pi * labels), noise, random), labels


def tumors_and_age(m: int, noise: float, random: RandomState) -> Points:
    size, age = random.uniform(0.5, 5, m), random.uniform(25, 85, m)
    risk = (size - 2.75) / 1.3 + (age - 55) / 28
    return np.column_stack([size, age]), (_jitter(risk, noise, random) > 0).astype(int)


def study(m: int, noise: float, random: RandomState) -> Points:
    """Logistic regression is exactly right here, with z = (hours − 3) / noise."""
    hours, luck = random.uniform(0, 6, m), random.logistic(size=m)
    return hours[:, None], np.where(hours - 3 + noise * luck > 0, "passed", "failed")


def badly_scaled(m: int, noise: float, random: RandomState) -> Points:
    points, labels = clusters([(-0.6, -0.6), (0.6, 0.6)])(m, noise, random)
    return points * (1, 12), labels
