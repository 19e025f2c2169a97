"""Rows and names that several views' tables share."""

from collections.abc import Sequence

from playground.experiment.results import Results
from playground.learn.features import symbol
from playground.scene.names import term_names
from playground.text import text
from playground.text.numbers import percent
from playground.training.run import Run

MOST_ROWS = 30


def feature_names(results: Results, run: Run) -> list[str]:
    """Each weight's feature, with the input's own name where the feature is just that input."""
    named = {symbol("x", j): name for j, name in enumerate(results.sample.input_names, start=1)}
    terms = (f"{t}: {named[t]}" if named.get(t, t) != t else t for t in term_names(run))
    return [text("weights.intercept"), *terms]


def accuracy_rows(runs: Sequence[Run | None]) -> list[list[str]]:
    def row(key: str, test: bool) -> list[str]:
        return [text(key), *(percent(run.accuracy(test) if run else None) for run in runs)]

    has_test = any(run and run.is_test.any() for run in runs)
    return [row("table.accuracy", False), *[row("table.test_accuracy", True)] * has_test]
