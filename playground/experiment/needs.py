"""How many megabytes some work takes at its peak, from its sizes. The tests measure each."""

from contextlib import suppress
from itertools import pairwise

from playground.data.dataset import Dataset
from playground.errors import InputError
from playground.training import blocks, budget
from playground.training.design import chosen_terms
from playground.training.settings import Settings
from playground.training.speedups import SINGLE_CELLS

NUMBER = 8e-6


def _sizes(settings: Settings, data: Dataset) -> tuple[int, int, int]:
    """Rows, columns of X, and outputs."""
    columns = 1
    with suppress(InputError):  # then nothing is fitted
        columns += len(
            chosen_terms(data.groups, settings.degree, settings.terms, settings.landmarks)
        )
    return len(data), columns, len(data.classes) if len(data.classes) > 2 else 1


def to_fit(settings: Settings, data: Dataset) -> float:
    """With its diagnosis, and its picture or any one view."""
    m, n, k = _sizes(settings, data)
    points, held = data.points.size, m * n * (m * n <= blocks.HELD_CELLS)
    numbers: float = max(held + points * (held + points <= blocks.HELD_CELLS), points)
    numbers += points * bool(settings.test_fraction) + m * (10 + 12 * k)
    weights = sum((a + 1) * b for a, b in pairwise((n - 1, *settings.layers, k)))
    numbers += 2 * min(weights * settings.total_steps, budget.STORED_WEIGHTS) * settings.has_rate
    if layers := settings.layers:
        numbers += 3 * m * (sum(layers) if m <= blocks.MANY_ROWS else layers[-1] + 1)
    elif not settings.chosen_model.minimises_a_cost:
        numbers += 3 * k * n**2 + m * n * (m * n <= budget.DIAGNOSIS_CELLS)
    else:
        numbers += 12 * (n * k) ** 2 + m * n / 2 * (m * n <= SINGLE_CELLS)
        numbers += 8 * m * n * (m * n <= budget.DIAGNOSIS_CELLS)  # to show that it is separable
    return numbers * NUMBER


def to_check(settings: Settings, data: Dataset) -> float:
    """scikit-learn holds all of X, a copy, and every row's hidden units with their gradients."""
    m, n, k = _sizes(settings, data)
    numbers = 2 * data.points.size + m * (12 + 3 * n + 8 * k + 3 * sum(settings.layers))
    return (numbers + 12 * (n * k) ** 2) * NUMBER


def to_mend(settings: Settings, data: Dataset) -> float:
    """A remedy may add features, up to the size at which it is no longer tried."""
    m, n, _ = _sizes(settings, data)
    return to_fit(settings, data) + 4 * min(m * max(3 * n, 30), budget.DIAGNOSIS_CELLS) * NUMBER
