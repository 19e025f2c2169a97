"""The same objective fitted by scikit-learn."""

from collections.abc import Callable

import numpy as np

from playground.elements.content import Element, Text, TextTable
from playground.experiment.results import CHECKER, Results
from playground.learn.features import symbol
from playground.scene.extras import Extras
from playground.text import text
from playground.text.numbers import number, weight
from playground.training.run import Run
from playground.views.rows import MOST_ROWS, accuracy_rows, feature_names
from playground.views.view import Moment, View


class ReferenceCheck(View):
    def slow_work(self, results: Results, run: Run) -> tuple[str, Callable[[], object]] | None:
        if results.finished_check:
            return None
        return text("reference.working"), lambda: results.check(run)

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        check = results.finished_check
        return Extras(reference=check.as_run(run) if check else None)

    def show(self, moment: Moment) -> list[Element]:
        results, run = moment.results, moment.run
        check = results.check(run)
        is_by_hand = run.settings.by_hand and check.verdict in ("not_there_yet", "theirs_lower")
        key = f"reference.{'by_hand' if is_by_hand else check.verdict}"
        words = text(key, gap=number(check.gap, 2), seconds=CHECKER.seconds)
        shown: list[Element] = [Text(words, "success" if check.verdict == "agrees" else "verdict")]
        if theirs := check.as_run(run):
            shown += [Text(text("reference.network"))] * run.has_hidden_layers
            shown += [Text(text("reference.shifted"))] * (run.has_theta and run.hypothesis.is_joint)
            shown.append(_table(results, run, theirs, check.estimator))
        return shown


def _table(results: Results, ours: Run, theirs: Run, estimator: str) -> TextTable:
    runs = [ours, theirs]
    rows = [[text("stage.cost"), *(number(run.costs[-1], 9) for run in runs)], *accuracy_rows(runs)]
    if ours.has_theta:
        thetas = [np.atleast_2d(run.theta) for run in runs]
        if ours.hypothesis.is_joint:
            thetas[1] = thetas[1] + (thetas[0] - thetas[1]).mean(axis=0)
        features = feature_names(results, ours)
        for k, j in list(np.ndindex(thetas[0].shape))[:MOST_ROWS]:
            owner = "" if ours.is_binary else results.sample.name_of(k) + " "
            name = f"{owner}{symbol('θ', j)} ({features[j]})"
            rows.append([name, *(weight(theta.item(k, j)) for theta in thetas)])
    header = ["", text("reference.ours"), f"scikit-learn {estimator}"]
    return TextTable(text("reference.caption"), header, rows)
