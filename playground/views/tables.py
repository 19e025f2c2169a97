"""Runs as small tables of text."""

from typing import NamedTuple

import numpy as np

from playground.fitting import COVARIANCES
from playground.learn import Array
from playground.learn.features import symbol
from playground.learn.generative import Coins, class_moments
from playground.learn.losses import softmax
from playground.learn.metrics import Confusion
from playground.reference import Check
from playground.run import Run
from playground.study import Study
from playground.text import text
from playground.trials import Racer
from playground.views import words
from playground.views.cost_plot import cost_name
from playground.views.differences import differing
from playground.views.main_plot import probe_point
from playground.views.words import number, numbers, percent

MOST_ROWS = 30


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def _feature_names(study: Study, run: Run) -> list[str]:
    """Each weight's feature, with the input's own name where the feature is just that input."""
    named = {symbol("x", place + 1): name for place, name in enumerate(study.sample.input_names)}
    terms = words.term_names(run)
    return [
        text("weights.intercept"),
        *(f"{t}: {named[t]}" if named.get(t, t) != t else t for t in terms),
    ]


def _accuracy_rows(runs: list[Run | None]) -> list[list[str]]:
    rows = [[text("table.accuracy"), *(percent(run.accuracy() if run else None) for run in runs)]]
    if any(run and run.is_test.any() for run in runs):
        rows.append(
            [
                text("table.test_accuracy"),
                *(percent(run.accuracy(True) if run else None) for run in runs),
            ]
        )
    return rows


def reference(study: Study, ours: Run, check: Check) -> Table:
    runs = [ours, check.run] if check.run else [ours]
    rows = [
        [text("stage.cost"), *(number(run.costs[-1], 9) for run in runs)],
        *_accuracy_rows([*runs]),
    ]
    if ours.has_theta:
        thetas = [np.atleast_2d(run.theta) for run in runs]
        if ours.settings.model in ("logistic", "softmax", "gaussian") and not ours.is_binary:
            thetas = [theta - theta.mean(axis=0) for theta in thetas]  # only differences count
        features = _feature_names(study, ours)
        for k, j in list(np.ndindex(thetas[0].shape))[:MOST_ROWS]:
            owner = "" if ours.is_binary else study.sample.name_of(k) + " "
            rows.append(
                [
                    f"{owner}{symbol('θ', j)} ({features[j]})",
                    *(words.weight(theta.item(k, j)) for theta in thetas),
                ]
            )
    header = ["", text("reference.ours"), f"scikit-learn {check.estimator}"][: len(runs) + 1]
    return Table(text("reference.caption"), header, rows)


def differences(study: Study) -> Table:
    """The current run and each pin: what differs in their settings, then how each did."""
    settings = [study.settings, *(pin.settings for pin in study.pins)]
    runs = [study.run, *(pin.run for pin in study.pins)]
    rows = [[text(f"setting.{name}"), *cells] for name, cells in differing(settings).items()]
    rows.append(
        [text("table.outcome"), *(text(f"outcome.{run.outcome}") if run else "—" for run in runs)]
    )
    rows.append([text("table.steps"), *(f"{run.steps:,}" if run else "—" for run in runs)])
    for loss in dict.fromkeys(
        cost_name(run) for run in runs if run
    ):  # a row each: they do not compare
        costs = [number(run.costs[-1]) if run and cost_name(run) == loss else "—" for run in runs]
        rows.append([text("stage.cost_title", loss=loss), *costs])
    header = [
        "",
        text("compare.now"),
        *(text("compare.pin", number=pin.number) for pin in study.pins),
    ]
    return Table(text("compare.caption"), header, rows + _accuracy_rows(runs))


def race(racers: list[Racer]) -> Table:
    rows = []
    for racer in racers:
        finish = racer.finish
        result = ["—", "—"] if finish is None else [f"{finish:,}", number(racer.passes[finish], 3)]
        if racer.outcome == "diverged":
            result[0] = text("outcome.diverged")
        rows.append([text(f"optimizer.{racer.optimizer}"), number(racer.learning_rate), *result])
    return Table(text("race.caption"), ["", "α", text("table.steps"), text("race.passes")], rows)


def confusion(study: Study, counts: Confusion, caption: str) -> Table:
    no, yes = study.sample.name_of(0), study.sample.name_of(1)
    rows = [
        [
            text("threshold.really", name=yes),
            str(counts.true_positives),
            str(counts.false_negatives),
        ],
        [
            text("threshold.really", name=no),
            str(counts.false_positives),
            str(counts.true_negatives),
        ],
    ]
    return Table(caption, ["", *(text("threshold.called", name=name) for name in (yes, no))], rows)


def weights(study: Study, run: Run, step: int) -> list[Table]:
    if run.density is not None:
        return []
    caption = (
        text("weights.caption", step=f"{step:,}")
        if run.settings.is_trained
        else text("weights.derived")
    )
    if run.has_theta:
        theta = np.atleast_2d(run.theta_at(step))
        header = ["θ"] if run.is_binary else [study.sample.name_of(k) for k in range(len(theta))]
        rows = zip(_feature_names(study, run), theta.T, strict=True)
        return [
            Table(caption, ["", *header], [[name, *map(words.weight, row)] for name, row in rows])
        ]
    tables, sources = [], _feature_names(study, run)
    for depth, layer in enumerate(run.model.layers(run.weights_at(step)), start=1):
        units = [words.unit_name(run, depth, unit) for unit in range(len(layer))]
        cells = [
            [name, *(number(value, 3) for value in row)]
            for name, row in zip(sources, layer.T, strict=True)
        ]
        tables.append(
            Table(
                caption if depth == 1 else text("weights.layer", layer=depth), ["", *units], cells
            )
        )
        sources = [sources[0], *units]
    return tables


def generative(study: Study, run: Run) -> list[Table]:
    """What was counted for each class and, at the probe, how Bayes' rule combines it."""
    if run.settings.model not in COVARIANCES:
        return []
    training, terms = ~run.is_test, words.term_names(run)
    header = ["", *(study.sample.name_of(k) for k in range(len(run.data.classes)))]
    shape = COVARIANCES[run.settings.model]
    features = run.features.plain(run.data.points[training])[:, 1:]
    priors, means, covariances = moments = class_moments(features, run.data.y[training], shape)
    rows = [[text("bayes_table.prior"), *map(number, priors)]]
    for j, term in enumerate(terms[:MOST_ROWS]):
        if isinstance(run.density, Coins):
            cut = run.density.cuts[j]
            event = (
                f"{term} = 1"
                if np.isin(features[:, j], (0, 1)).all()
                else f"{term} > {number(cut)}"
            )
            rows.append(
                [text("bayes_table.given", event=event), *map(number, run.density.chances[:, j])]
            )
            continue
        rows.append([text("bayes_table.mean", name=term), *map(number, means[:, j])])
        if shape == "diagonal" or len(terms) > 4:
            rows.append(
                [text("bayes_table.variance", name=term), *map(number, covariances[:, j, j])]
            )
    if shape != "diagonal" and len(terms) <= 4:
        rows += [
            [text("bayes_table.covariance", name=term), *map(numbers, covariances[:, j])]
            for j, term in enumerate(terms)
        ]
    tables = [Table(text("bayes_table.caption"), header, rows)]
    if shape == "diagonal":
        at = probe_point(study)
        tables.append(
            _naive_working(run, header, moments, run.data.points[:1] if at is None else at)
        )
    return tables


def _naive_working(
    run: Run, header: list[str], moments: tuple[Array, Array, Array], at: Array
) -> Table:
    priors, means, covariances = moments
    with np.errstate(all="ignore"):  # a probe far away may overflow; the table then shows a dash
        values = run.features.plain(at)[0, 1:]
    if isinstance(run.density, Coins):
        factors = np.where(values > run.density.cuts, run.density.chances, 1 - run.density.chances)
    else:
        variances = covariances.diagonal(axis1=1, axis2=2)
        with np.errstate(all="ignore"):  # a feature that never varies has no density to show
            factors = np.exp(-((values - means) ** 2) / variances / 2) / np.sqrt(
                2 * np.pi * variances
            )
    rows = [[text("bayes_table.prior"), *map(number, priors)]]
    for term, value, factor in list(zip(words.term_names(run), values, factors.T, strict=True))[
        :MOST_ROWS
    ]:
        rows.append(
            [
                "× " + text("bayes_table.given", event=f"{term} = {number(value)}"),
                *map(number, factor),
            ]
        )
    with np.errstate(all="ignore"):
        rows.append([text("bayes_table.product"), *map(number, priors * factors.prod(axis=1))])
    rows.append([text("bayes_table.posterior"), *map(words.chance, run.predict_proba(at)[0])])
    return Table(text("bayes_table.working", place=numbers(at[0][:6])), header, rows)


def softmax_working(scores: tuple[float, ...]) -> Table:
    z = np.array(scores)
    rows = [
        [text("softmax.score"), *map(number, z), ""],
        ["eᶻ", *map(number, np.exp(z)), number(np.exp(z).sum())],
        ["h = eᶻ / Σeᶻ", *(f"{h:.6f}" for h in softmax(z)), number(softmax(z).sum())],
    ]
    return Table(text("softmax.caption"), ["", "1", "2", "3", "Σ"], rows)
