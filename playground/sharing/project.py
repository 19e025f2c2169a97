"""An experiment as one JSON file, with uploaded rows if it has any."""

from typing import Any

import numpy as np

from playground import limits, rules
from playground.data.dataset import Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment.changes import Experiment
from playground.sharing import stored

FORMAT = "logistic-playground"


def encode(experiment: Experiment) -> bytes:
    settings, upload = experiment.settings, experiment.upload
    is_used = any(each.dataset == UPLOAD for each in (settings, *experiment.pins))
    content = {
        "format": FORMAT,
        "version": stored.VERSION,
        "settings": stored.to_json(settings),
        "pins": [stored.to_json(pin, settings) for pin in experiment.pins],
        "upload": _upload_to_json(upload) if upload and is_used else None,
    }
    return stored.dumps(content).encode()


def decode(content: bytes) -> Experiment:
    if len(content) > limits.PROJECT_MEGABYTES * 2**20:
        raise InputError.of("file_size", limit=limits.PROJECT_MEGABYTES)
    values = stored.loads(content, "project_damaged")
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise InputError.of("not_a_project")
    stored.check_version(values.get("version"))
    settings = stored.from_json(values.get("settings"))
    pins = stored.pins_from_json(values.get("pins"), settings)
    upload = None if values.get("upload") is None else _upload_from_json(values["upload"])
    return Experiment(settings, pins, upload)


def _upload_to_json(data: Dataset) -> dict[str, Any]:
    return {
        "inputs": data.input_names,
        "classes": [str(name) for name in data.classes],
        "columns": data.points.T.tolist(),
        "class": data.y.tolist(),
    }


def _upload_from_json(values: Any) -> Dataset:
    damaged = InputError.of("stored_part", part="upload")
    if not isinstance(values, dict):
        raise damaged
    inputs = rules.checked(
        "inputs", rules.many(rules.words, limits.INPUTS, 1), values.get("inputs")
    )
    classes = rules.checked(
        "classes", rules.many(rules.words, limits.CLASSES, 2), values.get("classes")
    )
    try:
        points, places = np.array(values["columns"], dtype=float).T, np.array(values["class"])
    except (KeyError, TypeError, ValueError, OverflowError):
        raise damaged from None
    is_index = places.ndim == 1 and places.dtype.kind == "i" and len(set(classes)) == len(classes)
    if not is_index or places.min() < 0 or places.max() >= len(classes):
        raise damaged
    labels = np.array(classes, dtype=object)[places]
    return Dataset(points, labels, classes=classes, input_names=inputs)
