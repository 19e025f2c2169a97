"""Every control by name. The page, lessons and teachers' links all pick from this table."""

from playground.controls import data, display, features, formulas, training, views, weights
from playground.controls.control import Control
from playground.training.models import PENALTIES

CONTROLS: dict[str, Control] = {
    "dataset": data.dataset,
    "resample": data.resample,
    "samples": data.samples,
    "noise": data.noise,
    "test_fraction": data.test_fraction,
    "seed": data.seed,
    "baseline": data.baseline,
    "outlier": data.outlier,
    "terms": features.terms,
    "formula": formulas.formula,
    "degree": features.degree,
    "landmarks": features.landmarks,
    "hidden": features.hidden,
    "activation": features.activation,
    "model": training.model,
    "loss": training.loss,
    "optimizer": training.optimizer,
    "learning_rate": training.learning_rate,
    **{name: training.strength(name) for name in PENALTIES},
    "class_weight": training.class_weight,
    "steps": training.steps,
    "batch_size": training.batch_size,
    "scale": training.scale,
    "bayes": training.bayes,
    "smoothing": training.smoothing,
    "more": training.more,
    "weights_seed": weights.new_weights,
    "start": weights.by_hand,
    "show_points": display.show_points,
    "probe": display.probe,
    "threshold": display.threshold,
    "h_scale": display.h_scale,
    "scores": display.scores,
    "focus": display.focus,
    "slice": display.slice_axes,
    "view": views.view,
}
