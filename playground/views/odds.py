"""Weights as a statistician reads them: errors, intervals, p-values and odds ratios."""

import math
from collections.abc import Sequence

import numpy as np

from playground.elements.content import Element, IntervalTable, Tabs, Text, TextTable
from playground.elements.inputs import Dropdown
from playground.errors import brief
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.features import Product
from playground.scene.names import class_names
from playground.text import sentences, text
from playground.text.numbers import number, p_value, ratio, weight
from playground.training.inference import Estimates
from playground.training.run import Run
from playground.views.rows import feature_names

Pair = tuple[int, int | None]  # a class, and the one that it stands against, or the rest
STACKED = 3  # rows, up to which all the tables fit at once


def read_out(results: Results, run: Run, notes: Sequence[Element], every: Element) -> list[Element]:
    """For a run that has standard errors. `every` is the table of each class's own θ."""
    contrasts, names = run.inference.contrasts, feature_names(results, run)
    varying = np.flatnonzero(run.inference.varies)[1:].tolist()
    rows = dict(enumerate(((pair, j) for pair in contrasts for j in varying), start=1))
    chosen = results.settings.weight if results.settings.weight in rows else 1
    pair, j = rows.get(chosen, (next(iter(contrasts)), 0))
    shown: list[Element] = []
    if len(rows) > 1:
        options = {
            at: names[j] if run.is_binary else f"{_versus(run, pair)}: {names[j]}"
            for at, (pair, j) in rows.items()
        }
        label, changes = text("setting.weight"), lambda at, _: {"weight": at}
        shown.append(Dropdown("weight", label, chosen, changes, options, True, shows_label=False))
    tables = [_errors(run, each, found, names) for each, found in contrasts.items()]
    own = [] if run.is_binary else [every, *[Text(text("weights.own"))] * run.hypothesis.is_joint]
    pages = {text("view.weights"): tables + own}
    if rows and run.inference.has_odds:
        shown.append(Text(_sentence(results, run, pair, j, contrasts[pair]), "reading"))
        pages[text("weights.odds")] = [
            _odds_ratios(
                _versus(run, each), found, {k: names[k] for k in varying}, j * (each == pair)
            )
            for each, found in contrasts.items()
        ]
    if len(rows) > STACKED:
        return [*shown, *notes, Tabs(pages)]
    return [*shown, *(table for page in pages.values() for table in page), *notes]


def _versus(run: Run, pair: Pair) -> str:
    names, (k, other) = [brief(name, 22) for name in class_names(run)], pair
    if other is None:
        return text("weights.rest", name=names[k])
    return text("weights.versus", name=names[k], other=names[other])


def _ratios(theta: float, ends: Array, digits: int) -> dict[str, str]:
    """With more digits where the interval is too narrow for those."""
    digits += int(np.clip(-1 - np.floor(np.log10(max(ends[1] - ends[0], 1e-300))), 0, 12))
    named = {"ratio": theta, "low": ends[0], "high": ends[1]}
    return {name: ratio(logarithm, digits) for name, logarithm in named.items()}


def _errors(run: Run, pair: Pair, estimates: Estimates, names: list[str]) -> Element:
    columns = zip(names, *estimates, estimates.intervals, estimates.p_values, strict=True)
    rows = [
        [
            name,
            weight(theta),
            weight(error),
            text("weights.between", low=number(low), high=number(high)),
            p_value(p),
        ]
        if math.isfinite(error)
        else [name, weight(theta), "—", "—", "—"]
        for name, theta, error, (low, high), p in columns
    ]
    header = ["", "θ", text("weights.error"), text("weights.interval"), "p"]
    return TextTable(
        text("weights.estimates", pair=_versus(run, pair), points=int((~run.is_test).sum())),
        header,
        rows,
    )


def _odds_ratios(versus: str, estimates: Estimates, names: dict[int, str], chosen: int) -> Element:
    """Drawn on a logarithmic axis, on which halving the odds is as far from 1 as doubling them."""
    shown = [*names]
    theta, ends = estimates.theta[shown], estimates.intervals[shown]
    low, high = min(ends.min(), 0), max(ends.max(), 0)
    low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    places = (np.column_stack([ends[:, 0], theta, ends[:, 1]]) - low) / (high - low)
    written = {j: _ratios(estimates.theta[j], pair, 3) for j, pair in zip(shown, ends, strict=True)}
    rows = [
        [names[j], each["ratio"], text("weights.between", **each)] for j, each in written.items()
    ]
    header = ["", text("weights.ratio"), text("weights.interval")]
    mark = (-low / (high - low), "1")
    caption, row = text("weights.ratios", pair=versus), shown.index(chosen) if chosen else None
    return IntervalTable(caption, header, rows, places.tolist(), mark, row)


def _sentence(results: Results, run: Run, pair: Pair, j: int, estimates: Estimates) -> str:
    terms, inputs = run.features.terms, results.sample.input_names
    term, (k, other), classes = terms[j - 1], pair, [brief(name, 22) for name in class_names(run)]
    odds = text("odds.of", name=classes[k])
    if not run.is_binary and other is not None:
        odds = text("odds.against", name=classes[k], other=classes[other])
    is_input = isinstance(term, Product) and len(term.inputs) == 1
    group = run.data.groups[term.inputs[0]] if is_input else None
    if group is None:
        step = _step(estimates.theta[j], term(run.training_data[0]))
        subject = text("odds.each", step=number(step), name=brief(term.name(inputs)))
    else:
        step, category = 1, run.data.categories[group]
        first, level = (category.levels[at] for at in (0, term.inputs[0] - category.first + 1))
        subject = text(
            "odds.level", name=brief(category.name), level=brief(level), first=brief(first)
        )
    ends = step * estimates.intervals[j]
    values = _ratios(step * estimates.theta[j], ends, 2)
    is_tied = any(each is not term and {*each.inputs} & {*term.inputs} for each in terms)
    said = [
        text("odds.alone" if len(terms) == 1 else "odds.held", subject=subject, odds=odds, **values)
    ]
    said += [text("odds.tied")] * is_tied + [text("odds.includes_one")] * bool(
        ends[0] < 0 < ends[1]
    )
    return sentences([*said, text("odds.no_cause")])


def _step(theta: float, values: Array) -> float:
    """1, unless that is far too small or too large a change to speak of."""
    usual = 10.0 ** math.floor(math.log10(values.std()))
    return usual if (usual > 1 and abs(theta) < 0.02) or np.ptp(values) < 1 else 1
