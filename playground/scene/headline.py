"""The baseline's lesson, said only while the numbers bear it out."""

import numpy as np

from playground.data.drawing import OUTLIER_ID
from playground.experiment.results import Results
from playground.learn.features import is_plain
from playground.scene.names import class_names, model_name
from playground.scene.playback import Playback
from playground.text import sentences, text
from playground.text.numbers import number


def headline(results: Results, end: Playback, editable: bool) -> str:
    line, undisturbed, sample = results.baseline, results.baseline_before, results.sample
    if not (line and undisturbed and results.has_outlier):
        return ""
    now, before, ours = int(line.wrong.sum()), int(undisturbed.wrong.sum()), int(end.errors[-1])
    values = {"now": now, "before": before, "ours": ours, "model": model_name(results.settings)}
    is_outlier = sample.ids == OUTLIER_ID
    point, others = sample.data.points[is_outlier], sample.data.points[~is_outlier]
    label = sample.class_names[sample.slots[is_outlier][0]]
    is_far = ((point < others.min(axis=0)) | (point > others.max(axis=0))).any()
    expected = class_names(undisturbed)[int(undisturbed.decide(undisturbed.scores(point))[0])]
    if now > max(before, ours) and expected != label:
        return text("stage.dragged_wrong_side", **values)
    if now > max(before, ours) and is_far:
        return text("stage.dragged", **values)
    if now == before and is_far and sample.inputs == 1 and is_plain(line.features.terms):
        cuts = np.array([undisturbed.crossing(), line.crossing()])
        first, last = (number(cut, 3) for cut in cuts)
        if first != last and ((others.min() < cuts) & (cuts < others.max())).all():
            said = [
                text("stage.pulled", first=first, last=last),
                *[text("stage.pull_more")] * editable,
            ]
            return sentences(said)
    return text("stage.not_dragged", **values)
