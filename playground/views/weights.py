"""Every weight; for a generative model, what was measured and how Bayes' rule combines it."""

import numpy as np

from playground.elements.content import Element, Row, Text, TextTable
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.generative import Bernoulli, Gaussians, shaped
from playground.scene.extras import Extras
from playground.scene.names import class_names, term_names, unit_name
from playground.text import text
from playground.text.numbers import chance_in_percent, number, numbers, weight
from playground.training import blocks
from playground.training.models.generative import Generative
from playground.training.run import Run
from playground.views.errors import scale_switch, why_no_errors
from playground.views.odds import read_out
from playground.views.rows import MOST_ROWS, deviance_rows, feature_names
from playground.views.view import Moment, View


class Weights(View):
    follows_sliders = True

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        return Extras(h_scale=results.settings.h_scale)

    def show(self, moment: Moment) -> list[Element]:
        results, run, step, _ = moment
        model, tables = run.settings.chosen_model, []
        if isinstance(model, Generative):
            tables += _generative(results, run, model.covariance)
        if run.has_weights:
            tables += _weights(results, run, step)
        plain, switch = Row(tables, "tables"), scale_switch(results, run)
        if step < run.steps:
            return [*switch, plain, Text(text("weights.not_last"))]
        notes = [Text(" · ".join(fit))] if (fit := _deviances(run)) else []
        if run.has_theta and run.inference.obstacle != "dependent":
            notes += map(Text, run.inference.notes)
        if not run.inference.obstacle:
            notes += [Text(text("weights.rough"))] * run.inference.is_rough
            return [*switch, *read_out(results, run, notes, plain)]
        reason = why_no_errors(run) if run.has_weights else []
        return [*switch, *reason, plain, *notes]


def _deviances(run: Run) -> list[str]:
    return [f"{name} {cell}" for name, cell in deviance_rows([run]) if cell != "—"]


def _weights(results: Results, run: Run, step: int) -> list[TextTable]:
    key = "weights.caption" if run.settings.is_trained else "weights.derived"
    caption, sources = text(key, step=f"{step:,}"), feature_names(results, run)
    if run.has_theta:
        header = ["θ"] if run.is_binary else class_names(run)
        columns = zip(sources, np.atleast_2d(run.theta_at(step)).T, strict=True)
        rows = [[name, *map(weight, row)] for name, row in columns]
        return [TextTable(caption, ["", *header], rows)]
    tables = []
    for depth, layer in enumerate(run.network.layers(run.weights_at(step)), start=1):
        units = [unit_name(run, depth, unit) for unit in range(len(layer))]
        columns = zip(sources, layer.T, strict=True)
        rows = [[name, *(number(value, 3) for value in row)] for name, row in columns]
        title = caption if depth == 1 else text("weights.layer", layer=depth)
        tables.append(TextTable(title, ["", *units], rows))
        sources = [sources[0], *units]
    return tables


def _generative(results: Results, run: Run, shape: str) -> list[TextTable]:
    terms, density = term_names(run), run.density
    header = ["", *class_names(run)]
    points, labels = run.training_data
    priors, means, covariances = blocks.class_moments(
        blocks.for_one_pass(run.features.unscaled, points), labels
    )
    covariances = shaped(covariances, priors, shape)
    has_matrix = shape != "diagonal" and len(terms) <= 4
    rows = [[text("bayes_table.prior"), *map(number, priors)]]
    for j, term in enumerate(terms[:MOST_ROWS]):
        if isinstance(density, Bernoulli):
            name = text("bayes_table.given", event=_event(run, j, density.cuts[j], True))
            rows.append([name, *map(number, density.probabilities[:, j])])
            continue
        rows.append([text("bayes_table.mean", name=term), *map(number, means[:, j])])
        if not has_matrix:
            name = text("bayes_table.variance", name=term)
            rows.append([name, *map(number, covariances[:, j, j])])
    for j, term in enumerate(terms if has_matrix else ()):
        rows.append([text("bayes_table.covariance", name=term), *map(numbers, covariances[:, j])])
    tables = [TextTable(text("bayes_table.caption"), header, rows)]
    if shape == "diagonal" and isinstance(density, Bernoulli | Gaussians):
        at = run.data.points[:1] if results.probe is None else results.probe
        tables.append(_bayes_rule(run, density, header, priors, at))
    return tables


def _event(run: Run, j: int, cut: float, is_above: bool) -> str:
    """What Bernoulli naive Bayes sees of a feature."""
    term, values = term_names(run)[j], run.features.terms[j](run.data.points)[~run.is_test]
    if np.isin(values, (0, 1)).all():
        return f"{term} = {int(is_above)}"
    return f"{term} {'>' if is_above else '≤'} {number(cut)}"


def _bayes_rule(
    run: Run,
    density: Bernoulli | Gaussians,
    header: list[str],
    priors: Array,
    at: Array,
) -> TextTable:
    with np.errstate(all="ignore"):  # a probe far away may overflow; the table then shows a dash
        values = run.features.plain(at)[0, 1:]
        # A density is per unit, so it shrinks by as much as scaling shrank the feature.
        factors = density.factors(run.features(at)[0, 1:]) / run.features.spread[1:]
        product = priors * np.nanprod(factors, axis=1)
    rows = [[text("bayes_table.prior"), *map(number, priors)]]
    for j, (term, factor) in enumerate(zip(term_names(run)[:MOST_ROWS], factors.T, strict=False)):
        if isinstance(density, Bernoulli):
            event = _event(run, j, density.cuts[j], values[j] > density.cuts[j])
            name = text("bayes_table.given", event=event)
        else:
            name = text("bayes_table.density", event=f"{term} = {number(values[j])}")
        rows.append([f"× {name}", *map(number, factor)])
    rows.append([text("bayes_table.product"), *map(number, product)])
    rows.append([text("bayes_table.posterior"), *map(chance_in_percent, run.predict_proba(at)[0])])
    return TextTable(text("bayes_table.working", place=numbers(at[0][:6])), header, rows)
