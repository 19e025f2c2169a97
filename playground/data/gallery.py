"""The datasets on offer: one table of our own, and any other file in datasets/."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from playground.data import generators
from playground.data.dataset import Dataset
from playground.data.generators import clusters, rings
from playground.data.randomness import stream
from playground.errors import InputError, brief
from playground.text import language

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout keeps it at the top.
FOLDER = _PACKAGE / "datasets" if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent / "datasets"
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".dta", ".sav", ".arff", ".mat")
BLANK = "blank"
UPLOAD = "upload"  # the name of the user's own data
BEST_AXES = (0, 0)  # as a slice: the two inputs that tell most about the class

Extent = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class Entry:
    source: generators.Generator | str | None  # a generator, a file's name, or nothing
    suggests: Mapping[str, Any] = field(default_factory=dict)  # settings that suit it
    view: Extent | None = None  # the least that the plot shows
    same_units: bool = False  # so a circle should look round

    @property
    def is_generated(self) -> bool:
        return callable(self.source)


def _synthetic(source: generators.Generator, reach: float, **suggests: Any) -> Entry:
    view = (-reach, reach, -reach, reach)
    return Entry(source, {"test_fraction": 0.25, **suggests}, view, same_units=True)


_UNIT_SQUARE = (-0.5, 1.5, -0.5, 1.5)
_EXACT = {"optimizer": "newton"}
_XOR = clusters([(0, 0), (1, 0), (1, 1), (0, 1)], classes=[0, 1, 0, 1])

BUILT_IN = {
    "tumors": Entry("tumors.csv", {"baseline": True, "outlier": 0.9}, (0, 5, 0, 1)),
    "tumors_age": Entry(
        generators.tumors_and_age, {"samples": 80, "noise": 0.5, "test_fraction": 0.25}
    ),
    "real_tumors": Entry("real_tumors.csv", _EXACT),
    "blobs": _synthetic(clusters([(-1, -1), (1, 1)]), 3.5, noise=0.7),
    "rings": _synthetic(rings(0.5, 1.5), 2.5, noise=0.3),
    "xor": Entry(_XOR, {"noise": 0.15, "test_fraction": 0.25}, _UNIT_SQUARE, same_units=True),
    "xor_corners": Entry("xor_corners.csv", {}, _UNIT_SQUARE, same_units=True),
    "moons": _synthetic(generators.moons, 3.8, noise=0.4),
    "spiral": _synthetic(generators.spiral, 5.8, samples=400, noise=0.15),
    BLANK: Entry(None, {}, (-5, 5, -5, 5), same_units=True),
    "blobs3": _synthetic(clusters([(-1.7, -1), (1.7, -1), (0, 1.9)]), 4.2, noise=0.9),
    "blobs4": _synthetic(
        clusters([(-1.6, -1.6), (1.6, -1.6), (1.6, 1.6), (-1.6, 1.6)]), 4.2, noise=0.9
    ),
    "rings3": _synthetic(rings(0.5, 1.5, 2.5), 3.3, samples=300, noise=0.25),
    "iris": Entry("iris.csv", {"test_fraction": 0.25}),
    "wine": Entry("wine.csv", {"test_fraction": 0.25}),
    "thirteen": Entry("thirteen.csv", {}, _UNIT_SQUARE, same_units=True),
    "badly_scaled": Entry(generators.badly_scaled, {"noise": 1.0}),
    "lopsided": _synthetic(
        clusters([(-1, -2), (1, -2), (-1, -2), (1, -2), (-1, -2), (6, 5)], [0, 1, 0, 1, 0, 1]),
        3,
        noise=0.6,
    ),
    "rare": _synthetic(
        clusters([(0.6, 0.6), *[(-0.3, -0.3)] * 19], [1, *[0] * 19]),
        4,
        samples=1000,
        noise=1.0,
        test_fraction=0.5,
        **_EXACT,
    ),
    "study": Entry(generators.study, {"samples": 80, "noise": 1.0, **_EXACT}, (-0.3, 6.3, 0, 1)),
    "four_sizes": Entry("four_sizes.csv", {}, (0, 7, 0, 1)),
    "four_points": Entry("four_points.csv", {}, (-0.5, 4.5, -0.5, 4.5), same_units=True),
}
_OWN_DATA = Entry(None, {**_EXACT, "slice": BEST_AXES})
_CLEAN = frozenset(BUILT_IN)  # our own files need no reader, so the first picture loads none


def entries() -> dict[str, Entry]:
    ours = {entry.source for entry in BUILT_IN.values()}
    added = {
        path.name: Entry(path.name, _OWN_DATA.suggests)
        for path in sorted(FOLDER.iterdir())
        if path.suffix.lower() in SUFFIXES and path.name not in ours and path.name[0] not in ".~"
    }
    return BUILT_IN | added


def entry(name: str) -> Entry:
    found = _OWN_DATA if name == UPLOAD else BUILT_IN.get(name) or entries().get(name)
    if found is None:
        raise InputError.of("dataset", name=brief(name), names=", ".join(entries()))
    return found


def load(name: str, samples: int, noise: float, seed: int) -> Dataset:
    source = entry(name).source
    if source is None:
        return Dataset(np.empty((0, 2)), [])
    if not isinstance(source, str):
        return Dataset(*source(samples, noise, stream("data", seed)))
    if name in _CLEAN:
        return _read_clean(source)
    return _read(source, (FOLDER / source).stat().st_mtime, language.get())


@cache
def _read_clean(name: str) -> Dataset:
    table = np.genfromtxt(
        FOLDER / name, None, delimiter=",", names=True, replace_space=" ", deletechars=""
    )
    *inputs, label = table.dtype.names or ()
    return Dataset(np.array([table[each] for each in inputs]).T, table[label], input_names=inputs)


@lru_cache(maxsize=16)
def _read(name: str, _modified: float, _language_of_its_notes: str) -> Dataset:
    from playground.data.readers.columns import read

    try:
        return read(FOLDER / name)
    except InputError as fault:
        raise InputError.of("gallery_file", name=name, fault=fault) from None
