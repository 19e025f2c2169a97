"""Every optimizer from one start."""

import numpy as np

from playground.elements.charts import figure, line
from playground.elements.content import Chart, Element, Tabs, Text, TextTable
from playground.elements.inputs import Segments, for_setting, labelled
from playground.experiment.race import FINISH, STEPS, Racer, race
from playground.learn.optimizers import OPTIMIZERS
from playground.limits import CLASSES
from playground.scene.palette import color
from playground.text import text
from playground.text.numbers import number
from playground.views.view import TRAINING, Moment, View

FLOOR = 1e-12  # of J − J* on a log axis


class Race(View):
    needs = TRAINING
    topic = "learning"

    def show(self, moment: Moment) -> list[Element]:
        racers, settings = race(moment.results), moment.results.settings
        if not any(len(racer.excess) > 1 for racer in racers):
            return [Text(text("race.no_steps"))]
        chart = _chart(racers, settings.race_axis == "passes", moment.dark)
        options = labelled("race_axis", ("steps", "passes"))
        axis = Segments(*for_setting("race_axis", settings), options, True, shows_label=False)
        note = Text(text("race.note", steps=STEPS))
        return [
            Tabs({text("race.curves"): [axis, chart], text("race.results"): [_table(racers), note]})
        ]


def _chart(racers: list[Racer], by_passes: bool, dark: bool) -> Chart:
    traces = []
    for racer in racers:
        place = [*OPTIMIZERS].index(racer.optimizer) % CLASSES
        x = racer.passes if by_passes else np.arange(len(racer.excess))
        dash = "solid" if racer.learning_rate is None else "dot"
        name, shade = text(f"optimizer.{racer.optimizer}"), color(f"class{place}", dark)
        traces.append(line(x[1:], np.clip(racer.excess[1:], FLOOR, 1e6), name, shade, dash))
    longest = max(racer.passes[-1] if by_passes else len(racer.excess) for racer in racers)
    first = min(1, *(racer.passes[1:2].min(initial=1) for racer in racers)) if by_passes else 1
    finish = line(
        [first, longest], [FINISH] * 2, "", color("muted", dark), "dash", showlegend=False
    )
    drawn = figure(
        [*traces, finish],
        text("race.passes" if by_passes else "table.steps"),
        "J − J*",
        xaxis={"type": "log", "dtick": 1},
        yaxis={"type": "log", "exponentformat": "power"},
    )
    return Chart("race", text("view.race"), drawn)


def _table(racers: list[Racer]) -> TextTable:
    rows, by_name = [], {racer.optimizer: racer for racer in racers}
    for name in OPTIMIZERS:
        racer = by_name.get(name)
        if not racer:
            result = [text("race.too_costly"), ""]
        elif (finish := racer.finish) is not None:
            result = [f"{finish:,}", number(racer.passes[finish], 3)]
        else:
            result = [text(f"race.{racer.stop}", steps=f"{len(racer.excess) - 1:,}"), ""]
        rate = number(racer.learning_rate) if racer and racer.learning_rate else ""
        rows.append([text(f"optimizer.{name}"), rate, *result])
    header = ["", "α", text("table.steps"), text("table.passes")]
    return TextTable(text("race.caption"), header, rows)
