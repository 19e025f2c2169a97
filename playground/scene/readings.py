"""The numbers beside the plot, with a value for each frame."""

from playground.errors import brief
from playground.experiment.results import Results
from playground.learn import Array
from playground.scene.extras import Extras
from playground.scene.parts import Json
from playground.scene.playback import Playback
from playground.text import text
from playground.text.numbers import chance_in_percent, number, percent, ratio


def readouts(results: Results, playback: Playback, steps: Array) -> list[Json]:
    run = playback.run

    def readout(key: str, values: list[str], **words: str) -> Json:
        return {"name": key, "label": text(f"stage.{key}", **words), "values": values, "test": ""}

    def accuracies(errors: Array, test: bool) -> list[str]:
        return [percent(share) for share in 1 - errors / (run.is_test == test).sum()]

    cost = readout("cost", [number(cost) for cost in run.costs[playback.steps]])
    accuracy = readout("accuracy", accuracies(playback.training_errors, False))
    if playback.test:
        errors, costs = playback.test
        cost["test"], accuracy["test"] = [*map(number, costs)], accuracies(errors, True)
    shares = [accuracy]
    if run.accuracy_flatters:
        name = brief(results.sample.name_of(int(run.class_shares.argmax())), 10)
        shares.append(readout("commonest", [percent(run.class_shares.max())], name=name))
    if (lowest := results.lowest_cost) is not None:
        return [cost, readout("lowest", [number(lowest)]), *shares]
    has_steps = (run.settings.is_trained and not run.settings.by_hand) or steps[-1]
    step = readout("step", [f"{step:,}" for step in steps])
    return [step, cost, *shares] if has_steps else [cost, *shares]


def probe_readings(
    results: Results, playback: Playback, at: Array | None, extras: Extras
) -> list[str]:
    """One value to a line."""
    if at is None:
        return []
    run, sample = playback.run, results.sample
    names = [brief(sample.name_of(k), 16) for k in range(len(sample.present))]
    place = ", ".join(number(x) for x in at[0])
    head = text("stage.this_case") if extras.case else text("stage.probe_at", place=place)
    if run.features.are_undefined(at)[0]:
        return [f"{head}\n{text('control.undefined')}"]

    def lines(z: Array, h: Array) -> list[str]:
        if run.is_regression:
            own = [f"h({name})" for name in names] if len(h) > 1 else ["h"]
            return [f"{name} = {number(value, 3)}" for name, value in zip(own, h, strict=True)]
        if run.is_binary:
            chances = ["" if run.settings.is_balanced else f"P({name}) = " for name in names]
            return [
                *[f"z = {number(z[0], 3)}"] * run.has_weights,
                *[text("stage.odds", value=ratio(z[0]))] * (extras.h_scale == "odds"),
                _equation(f"{chances[1]}h", h[0]),
                _equation(f"{chances[0]}1 − h", 1 - h[0]),
            ]
        each = [_equation(f"h({name})", share) for name, share in zip(names, h, strict=True)]
        return [*each, f"Σh = {h.sum():.0%}"]

    scores = playback.scores(at)[:, 0]
    return [
        "\n".join([head, *lines(*pair)])
        for pair in zip(scores, run.hypothesis(scores), strict=True)
    ]


def _equation(name: str, share: float) -> str:
    words = chance_in_percent(share)
    return f"{name} {words}" if words[0] in "<>" else f"{name} = {words}"
