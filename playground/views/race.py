"""Every optimizer from one start."""

import numpy as np

from playground.elements.charts import figure, line
from playground.elements.content import Chart, Columns, Element, Text, TextTable
from playground.elements.inputs import Segments, for_setting, labelled
from playground.experiment.race import FINISH, STEPS, Racer, race
from playground.scene.palette import color
from playground.text import text
from playground.text.numbers import number
from playground.views.view import TRAINING, Moment, View

FLOOR = 1e-12  # of J − J* on a log axis


class Race(View):
    needs = TRAINING

    def show(self, moment: Moment) -> list[Element]:
        racers, settings = race(moment.results), moment.results.settings
        chart = _chart(racers, settings.race_axis == "passes", moment.dark)
        options = labelled("race_axis", ("steps", "passes"))
        axis = Segments(*for_setting("race_axis", settings), options, True, shows_label=False)
        note = Text(text("race.note", steps=STEPS))
        return [Columns([3, 2], [[chart, note], [axis, _table(racers)]])]


def _chart(racers: list[Racer], by_passes: bool, dark: bool) -> Chart:
    traces = []
    for place, racer in enumerate(racers):
        x = racer.passes if by_passes else np.arange(len(racer.excess))
        dash = "solid" if racer.learning_rate is None else "dot"
        name, shade = text(f"optimizer.{racer.optimizer}"), color(f"class{place}", dark)
        traces.append(line(x[1:], np.clip(racer.excess[1:], FLOOR, 1e6), name, shade, dash))
    longest = max(racer.passes[-1] if by_passes else len(racer.excess) for racer in racers)
    finish = line([1, longest], [FINISH] * 2, "", color("muted", dark), "dash", showlegend=False)
    drawn = figure(
        [*traces, finish],
        text("race.passes" if by_passes else "table.steps"),
        "J − J*",
        xaxis={"type": "log", "dtick": 1},
        yaxis={"type": "log", "exponentformat": "power"},
    )
    return Chart("race", text("view.race"), drawn)


def _table(racers: list[Racer]) -> TextTable:
    rows = []
    for racer in racers:
        finish = racer.finish
        result = ["—", "—"] if finish is None else [f"{finish:,}", number(racer.passes[finish], 3)]
        if racer.outcome == "diverged":
            result[0] = text("outcome.diverged")
        rows.append([text(f"optimizer.{racer.optimizer}"), number(racer.learning_rate), *result])
    header = ["", "α", text("table.steps"), text("race.passes")]
    return TextTable(text("race.caption"), header, rows)
