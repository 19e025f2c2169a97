"""The playground from Python: `read_dataset`, `train`, and the run that it returns."""

import os
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Dataset, stratified
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.learn import Array
from playground.learn.optimizers import OPTIMIZERS
from playground.training import run as training
from playground.training.fitting import fit
from playground.training.settings import Settings
from playground.training.terms import has_typed, stored_form

if TYPE_CHECKING:
    from pandas import DataFrame


class Run(training.Run):
    """A run that also has its statistics and its remedy, and shows itself on the page's stage."""

    @cached_property
    def remedy(self) -> dict[str, Any] | None:
        """Options for `train` that were tried and help, if the run went badly."""
        from playground.experiment.remedy import find_remedy

        found = find_remedy(self)
        return found.options if found else None

    @property
    def std_errors(self) -> Array:
        return self.inference.estimates.errors

    @property
    def intervals(self) -> Array:
        return self.inference.estimates.intervals

    @property
    def deviance(self) -> float:
        return self.inference.deviance

    @property
    def null_deviance(self) -> float:
        return self.inference.null_deviance

    @property
    def aic(self) -> float:
        return self.inference.aic

    def predict_interval(self, points: ArrayLike) -> Array:
        """The 95% interval of h: (m, 2) for two classes, else (m, classes, 2)."""
        intervals = self.inference.h_intervals(self.checked(points))
        return intervals[:, 0] if self.is_binary else intervals

    def summary(self) -> "DataFrame":
        """A row for each weight, with its error, interval, p-value and odds ratio."""
        from playground.training.summary import summary

        return summary(self)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write one file that plays the run in any browser, with no network."""
        from playground.sharing.offline import page_of_run

        page = page_of_run(self, "file")
        try:
            Path(path).write_text(page, encoding="utf-8")
        except (OSError, TypeError, ValueError) as fault:
            raise InputError.about_file("unwritable", path, fault) from None

    def _repr_html_(self) -> str:
        from playground.sharing.offline import framed_for_a_notebook, page_of_run

        return framed_for_a_notebook(page_of_run(self, "notebook"))


def read_dataset(
    path: "str | os.PathLike[str] | DataFrame",
    inputs: Sequence[str | int] | None = None,
    label: str | int | None = None,
    positive: Any = None,
    *,
    classes: Sequence[Any] | None = None,
    categorical: Sequence[str | int] = (),
    numeric: Sequence[str | int] = (),
    reference: Mapping[Any, Any] | None = None,
    trials: str | int | None = None,
    failures: str | int | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read a file or a pandas DataFrame. docs/your-data.md describes each option."""
    from playground.data.readers.columns import read
    from playground.data.readers.roles import Choices

    choices = Choices(
        inputs, label, positive, classes, categorical, numeric, reference or {}, trials, failures,
        sheet, header, decimal,
    )  # fmt: skip
    data = read(path, choices)
    if data.notes:
        warnings.warn(" ".join(data.notes), stacklevel=2)
    return data


def train(
    data: Dataset,
    model: str = "logistic",
    optimizer: str | None = None,
    degree: int = 1,
    l2: float = 0.0,
    scale: bool = True,
    *,
    l1: float = 0.0,
    class_weight: str | None = None,
    loss: str | None = None,
    learning_rate: float | None = None,
    steps: int | None = None,
    batch_size: int | None = None,
    hidden: Sequence[int] | None = None,
    activation: str | None = None,
    test_fraction: float | None = None,
    seed: int | None = None,
    weights_seed: int | None = None,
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
        "dataset": UPLOAD, "model": model, "degree": degree, "l2": l2, "scale": scale, "loss": loss,
        "learning_rate": learning_rate, "steps": steps, "batch_size": batch_size,
        "hidden": hidden, "activation": activation, "test_fraction": test_fraction,
        "seed": seed, "weights_seed": seed if weights_seed is None else weights_seed,
        "terms": _by_number(terms, data), "landmarks": landmarks,
        "start": start.ravel() if isinstance(start, np.ndarray) else start,
        "bayes": bayes, "smoothing": smoothing, "more": more, "l1": l1,
        "class_weight": class_weight,
    }  # fmt: skip
    has_layers = hidden is not None and np.size(np.array(hidden, dtype=object)) > 0
    options["optimizer"] = ("adam" if has_layers else "newton") if optimizer is None else optimizer
    if learning_rate is None and (known := OPTIMIZERS.get(str(options["optimizer"]))):
        options["learning_rate"] = known.learning_rate
    settings = Settings(**{name: value for name, value in options.items() if value is not None})
    if settings.hidden != settings.layers:
        raise InputError.of("hidden_model", model=model)
    if settings.degree > 1 and has_typed(settings.terms):
        raise InputError.of("degree_and_formulas")
    if not (settings.loss == Settings.loss or settings.chosen_model.takes_loss(settings.loss)):
        raise InputError.of("loss_model", model=model, loss=loss)
    run = fit(settings, data, stratified(data.y, settings.test_fraction, settings.seed))
    return Run(*(getattr(run, name) for name in Run.__match_args__))


def _by_number(terms: Any, data: Dataset) -> Any:
    """With x1, x2, … in place of the inputs' names. Anything else is for the settings to refuse."""
    if not isinstance(terms, list | tuple):
        return terms
    stored = [stored_form(t, data.input_names) if isinstance(t, str) else t for t in terms]
    if len(data.input_names) > 2 and stored != list(terms) and not has_typed(stored):
        raise InputError.of("terms_as_inputs")  # since such a list means all the inputs
    return stored
