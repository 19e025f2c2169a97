"""An experiment as one JSON file, with uploaded rows if it has any."""

import base64
import re
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from playground import limits, rules
from playground.data.dataset import Counts, Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment.changes import Experiment
from playground.learn import Array
from playground.sharing import stored

FORMAT = "logistic-playground"
VERSION = 2  # which differs from 1 only in its packed columns
PLAIN_NUMBERS = 100_000  # a larger table is packed
# Only a column is so long. As a list of Python's floats, each number would take 32 bytes.
_LONG_LIST = re.compile(rb"\[[-+.,\deE\s]{100000,}\]")

Writer = Callable[[Dataset, int, Array], Any]  # takes a table's column, with its place


def packed(values: Array) -> str:
    return base64.b64encode(zlib.compress(values.astype("<f8").tobytes(), 1)).decode()


def _unpacked(words: str) -> Array:
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(base64.b64decode(words, validate=True), 8 * limits.ROWS + 1)
    if not unpacker.eof:
        raise ValueError
    return np.frombuffer(content, "<f8")


def _plain(_: Dataset, __: int, values: Array) -> Any:
    return values.tolist()


def _tables(experiment: Experiment, has_unused: bool = False) -> list[Dataset | None]:
    used = {
        each.table for each in (experiment.settings, *experiment.pins) if each.dataset == UPLOAD
    }
    tables = enumerate((experiment.upload, *experiment.earlier))
    return [data if has_unused or table in used else None for table, data in tables]


def _numbers_in(experiment: Experiment) -> int:
    tables = ((data.counts or data).points for data in _tables(experiment) if data)
    return sum(points.size + 2 * len(points) for points in tables)


def megabytes(experiment: Experiment) -> float:
    """No less than its file takes, and exact where that decides whether it could be opened."""
    most = (11 * _numbers_in(experiment) + 2_000_000) / 2**20  # with four drawings, and no gain
    if most <= limits.PROJECT_MEGABYTES:
        return most
    sizes: list[int] = []
    outline = to_json(experiment, lambda *column: sizes.append(len(packed(column[-1]))))
    return (sum(sizes) + len(stored.dumps(outline).encode())) / 2**20


def encode(experiment: Experiment) -> bytes:
    if _numbers_in(experiment) <= PLAIN_NUMBERS:
        return stored.dumps(to_json(experiment, _plain) | {"version": 1}).encode()
    return stored.dumps(to_json(experiment, lambda *column: packed(column[-1]))).encode()


def to_json(experiment: Experiment, write: Writer, has_unused: bool = False) -> dict[str, Any]:
    settings = experiment.settings
    upload, *earlier = (
        upload_to_json(data, write) if data else None for data in _tables(experiment, has_unused)
    )
    content = {
        "format": FORMAT,
        "version": VERSION,
        "settings": stored.to_json(settings),
        "pins": [stored.to_json(pin, settings) for pin in experiment.pins],
        "upload": upload,
    }
    return content | ({"earlier": earlier} if any(earlier) else {})


def decode(content: bytes) -> Experiment:
    if len(content) > limits.PROJECT_MEGABYTES * 2**20:
        raise InputError.of("file_size", limit=limits.PROJECT_MEGABYTES)
    columns: dict[str, Any] = {}

    def named(found: re.Match[bytes]) -> bytes:
        name = f"list {len(columns)}"
        columns[name] = np.array(stored.loads(found[0], "project_damaged"))
        return f'"{name}"'.encode()

    outline = _LONG_LIST.sub(named, content)
    values = stored.file_values(outline, FORMAT, VERSION, limits.PROJECT_MEGABYTES, "not_a_project")
    return from_json(values, columns)


def from_json(values: Any, columns: Mapping[str, Any]) -> Experiment:
    """A column may stand in `columns`, with only its name in its place."""
    settings = stored.from_json(values.get("settings"))
    table = partial(upload_from_json, columns=columns)
    pins = stored.pins_from_json(values.get("pins"), settings)
    earlier = rules.checked("earlier", rules.many(table, limits.PINS), values.get("earlier", []))
    return Experiment(settings, pins, table(values.get("upload")), earlier)


def upload_to_json(data: Dataset, write: Writer = _plain) -> dict[str, Any]:
    about: dict[str, Any] = {"inputs": data.input_names, "classes": [*map(str, data.classes)]}
    about |= {"categories": data.categories} if data.categories else {}
    points, wholes = data.points, {"class": data.y}
    if counts := data.counts:
        points, wholes = counts.points, {"successes": counts.successes, "trials": counts.trials}
    written = [write(data, *each) for each in enumerate([*points.T, *wholes.values()])]
    about["columns"] = written[: -len(wholes)]
    return about | dict(zip(wholes, written[-len(wholes) :], strict=True))


def upload_from_json(values: Any, columns: Mapping[str, Any] | None = None) -> Dataset | None:
    def read(column: Any, is_whole: bool = False) -> Any:
        column = (columns or {}).get(column, column) if isinstance(column, str) else column
        if not isinstance(column, str):
            return column
        found = _unpacked(column)
        is_whole = is_whole and np.array_equal(found, np.rint(found).clip(0, limits.ROWS))
        return found.astype(int) if is_whole else found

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
        if len(values["columns"]) > limits.INPUTS:
            raise ValueError
        points = np.array([*map(read, values["columns"])], dtype=float).T
        numbers = np.array([read(values[name], is_whole=True) for name in wholes])
    except (KeyError, TypeError, ValueError, OverflowError, zlib.error):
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
