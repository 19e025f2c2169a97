"""Every control by name. The page, lessons and teachers' links all pick from this table.

A control draws nothing when it does not apply.
"""

from collections.abc import Callable

from playground.study import Study
from playground.ui.controls import data, features, looking, training, weights

CONTROLS: dict[str, Callable[[Study], None]] = {
    "dataset": data.dataset,
    "resample": data.resample,
    "samples": data.samples,
    "noise": data.noise,
    "test_fraction": data.test_fraction,
    "seed": data.seed,
    "baseline": data.baseline,
    "outlier": data.outlier,
    "terms": features.terms,
    "degree": features.degree,
    "landmarks": features.landmarks,
    "hidden": features.hidden,
    "activation": features.activation,
    "model": training.model,
    "loss": training.loss,
    "optimizer": training.optimizer,
    "learning_rate": training.learning_rate,
    "l2": training.l2,
    "steps": training.steps,
    "batch_size": training.batch_size,
    "scale": training.scale,
    "bayes": training.bayes,
    "smoothing": training.smoothing,
    "more": training.more,
    "weights_seed": weights.new_weights,
    "start": weights.by_hand,
    "show_points": looking.show_points,
    "probe": looking.probe,
    "focus": looking.focus,
    "slice": looking.slice_axes,
    "view": looking.view,
}


def show(study: Study, *names: str) -> None:
    for name in names:
        CONTROLS[name](study)
