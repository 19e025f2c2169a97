"""`train`: the page's trainer, for use from Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Dataset, stratified
from playground.errors import InputError
from playground.fitting import fit
from playground.learn.optimizers import OPTIMIZERS
from playground.run import Run
from playground.settings import Settings


def train(
    data: Dataset,
    model: str = "logistic",
    optimizer: str | None = None,
    degree: int = 1,
    l2: float = 0.0,
    scale: bool = True,
    *,
    loss: str | None = None,
    learning_rate: float | None = None,
    steps: int | None = None,
    batch_size: int | None = None,
    hidden: Sequence[int] | None = None,
    activation: str | None = None,
    test_fraction: float | None = None,
    seed: int | None = None,
    start: ArrayLike | None = None,
    terms: Sequence[str] | None = None,
    landmarks: Sequence[Sequence[float]] | None = None,
    bayes: str | None = None,
    smoothing: float | None = None,
    more: Sequence[tuple[float, int]] | None = None,
) -> Run:
    """Fit a model to the data. docs/python.md describes each option."""
    if not isinstance(data, Dataset):
        raise InputError.of("not_a_dataset")
    options: dict[str, Any] = {
        "model": model, "degree": degree, "l2": l2, "scale": scale, "loss": loss,
        "learning_rate": learning_rate, "steps": steps, "batch_size": batch_size,
        "hidden": hidden, "activation": activation, "test_fraction": test_fraction,
        "seed": seed, "weights_seed": seed, "terms": terms, "landmarks": landmarks,
        "start": start.ravel() if isinstance(start, np.ndarray) else start,
        "bayes": bayes, "smoothing": smoothing, "more": more,
    }  # fmt: skip
    has_layers = hidden is not None and np.size(np.array(hidden, dtype=object)) > 0
    options["optimizer"] = ("adam" if has_layers else "newton") if optimizer is None else optimizer
    if learning_rate is None and (known := OPTIMIZERS.get(str(options["optimizer"]))):
        options["learning_rate"] = known.learning_rate
    settings = Settings(**{name: value for name, value in options.items() if value is not None})
    if settings.hidden != settings.layers:
        raise InputError.of("hidden_model", model=model)
    if settings.loss == "squared_error" and model not in ("logistic", "one_vs_all", "linear"):
        raise InputError.of("loss_model", model=model)
    return fit(settings, data, stratified(data.y, settings.test_fraction, settings.seed))
