"""Rows and names that several views' tables share."""

from collections.abc import Callable, Sequence

from playground.experiment.results import Results
from playground.learn.features import Formula, Term, is_plain
from playground.text import text
from playground.text.numbers import number, percent
from playground.training.run import Run

MOST_ROWS = 30


def feature_names(results: Results, run: Run) -> list[str]:
    """Each weight's feature, with the input's own name where the feature is just that input."""

    def name(term: Term) -> str:
        short, long = term.name(), term.name(results.sample.input_names)
        if isinstance(term, Formula):
            return long if results.sample.inputs > 2 else short
        return f"{short}: {long}" if is_plain([term]) and long != short else short

    return [text("weights.intercept"), *map(name, run.features.terms)]


def accuracy_rows(runs: Sequence[Run | None]) -> list[list[str]]:
    def row(key: str, read: Callable[[Run], float | None]) -> list[str]:
        return [text(key), *(percent(read(run) if run else None) for run in runs)]

    rows = [row("table.accuracy", Run.accuracy)]
    if any(run and run.is_test.any() for run in runs):
        rows.append(row("table.test_accuracy", lambda run: run.accuracy(test=True)))
    if any(run and run.accuracy_flatters for run in runs):
        rows.append(row("table.commonest", lambda run: run.class_shares.max()))
    return rows


def deviance_rows(runs: Sequence[Run | None]) -> list[list[str]]:
    """Only the rows in which some run has a value."""
    found = [run.inference if run and run.inference.has_deviance else None for run in runs]
    rows: dict[str, list[float | None]] = {
        "deviance": [each.deviance if each else None for each in found],
        "null_deviance": [each.null_deviance if each else None for each in found],
        "aic": [each.aic if each and each.has_aic else None for each in found],
    }
    return [
        [text(f"table.{name}"), *(number(value, 7) for value in values)]
        for name, values in rows.items()
        if any(value is not None for value in values)
    ]
