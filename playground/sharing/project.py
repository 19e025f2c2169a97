"""An experiment as one JSON file, with uploaded rows if it has any."""

from typing import Any

import numpy as np

from playground import limits, rules
from playground.data.dataset import Counts, Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment.changes import Experiment
from playground.sharing import stored

FORMAT = "logistic-playground"


def encode(experiment: Experiment) -> bytes:
    settings = experiment.settings
    used = {each.table for each in (settings, *experiment.pins) if each.dataset == UPLOAD}
    upload, *earlier = (
        upload_to_json(data) if data and table in used else None
        for table, data in enumerate((experiment.upload, *experiment.earlier))
    )
    content = {
        "format": FORMAT,
        "version": stored.VERSION,
        "settings": stored.to_json(settings),
        "pins": [stored.to_json(pin, settings) for pin in experiment.pins],
        "upload": upload,
    }
    return stored.dumps(content | ({"earlier": earlier} if any(earlier) else {})).encode()


def decode(content: bytes) -> Experiment:
    values = stored.file_values(
        content, FORMAT, stored.VERSION, limits.PROJECT_MEGABYTES, "not_a_project"
    )
    settings = stored.from_json(values.get("settings"))
    pins = stored.pins_from_json(values.get("pins"), settings)
    earlier = rules.checked(
        "earlier", rules.many(upload_from_json, limits.PINS), values.get("earlier", [])
    )
    return Experiment(settings, pins, upload_from_json(values.get("upload")), earlier)


def upload_to_json(data: Dataset) -> dict[str, Any]:
    about: dict[str, Any] = {"inputs": data.input_names, "classes": [*map(str, data.classes)]}
    about |= {"categories": data.categories} if data.categories else {}
    if not data.counts:
        return about | {"columns": data.points.T.tolist(), "class": data.y.tolist()}
    points, successes, trials = data.counts
    return about | {
        "columns": points.T.tolist(),
        "successes": successes.tolist(),
        "trials": trials.tolist(),
    }


def upload_from_json(values: Any) -> Dataset | None:
    damaged = InputError.of("stored_part", part="upload")
    if values is None:
        return None
    if not isinstance(values, dict):
        raise damaged
    inputs = rules.checked(
        "inputs", rules.many(rules.words, limits.INPUTS, 1), values.get("inputs")
    )
    classes = rules.checked(
        "classes", rules.many(rules.words, limits.CLASSES, 2), values.get("classes")
    )
    about = {"input_names": inputs, "categories": values.get("categories", [])}
    wholes = ("successes", "trials") if "trials" in values else ("class",)
    try:
        points = np.array(values["columns"], dtype=float).T
        numbers = np.array([values[name] for name in wholes])
    except (KeyError, TypeError, ValueError, OverflowError):
        raise damaged from None
    are_whole = numbers.dtype.kind == "i" and numbers.shape[1:] == points.shape[:1] and numbers.size
    if not are_whole or numbers.min() < 0 or len(set(classes)) < len(classes):
        raise damaged
    if len(wholes) == 1:
        if numbers.max() >= len(classes):
            raise damaged
        return Dataset(
            points, np.array(classes, dtype=object)[numbers[0]], classes=classes, **about
        )
    if len(classes) != 2 or (numbers[0] > numbers[1]).any() or not numbers[1].all():
        raise damaged
    return Dataset.from_counts(Counts(points, *numbers), classes, **about)
