"""A pandas DataFrame, and the formats that a library reads into one."""

import io
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from playground import limits
from playground.data.dataset import Dataset
from playground.data.readers.grid import TEXT, Grid, check_size
from playground.errors import InputError, brief
from playground.learn.features import symbol


def grid_of(frame: Any) -> Grid:
    """Its index is no column. Rows are numbered from 1."""
    check_size(*frame.shape)
    cells, levels = np.empty(frame.shape, dtype=TEXT), {}
    for place, (_, column) in enumerate(frame.items()):
        cells[:, place] = _as_text(column)
        if isinstance(column.dtype, pd.CategoricalDtype):
            declared = column.cat.categories
            if "mixed" not in declared.inferred_type:  # numbers of which a few have labels
                levels[place] = _as_text(declared.to_series()).tolist()
    names, rows = tuple(map(_name, frame.columns)), len(frame)
    return Grid(
        cells, np.arange(1, rows + 1), np.full(rows, len(names)), names=names, levels=levels
    )


def _name(name: object) -> str:
    return brief(" ".join(map(str, name)) if isinstance(name, tuple) else name, 1000)


def _as_text(column: Any) -> Any:
    return np.strings.strip(column.astype(str).to_numpy(dtype=object, na_value="").astype(TEXT))


def frame_of(data: Dataset, label: str, trials: str) -> Any:
    """The table that would be read as this dataset, with these names for its last columns."""
    points = data.counts.points if data.counts else data.points
    columns: dict[int, tuple[str, Any]] = dict(
        enumerate(zip(data.input_names, points.T, strict=True))
    )
    for category in data.categories:
        for place in category.places:
            del columns[place]
        if len(category.levels) == 2 and category.name == data.input_names[category.first]:
            columns[category.first] = category.name, points[:, category.first]
        else:
            values = pd.Categorical.from_codes(category.codes(points), category.levels)
            columns[category.first] = category.name, values
    last: list[tuple[str, Any]] = [
        (label, pd.Categorical.from_codes(data.y, [*map(str, data.classes)]))
    ]
    if data.counts:
        last = [(label, data.counts.successes), (trials, data.counts.trials)]
    named = [*(columns[place] for place in sorted(columns)), *last]
    return pd.concat([pd.Series(values, name=name) for name, values in named], axis=1)


def read_stata(content: bytes) -> Any:
    with pd.read_stata(io.BytesIO(content), iterator=True) as reader:
        return reader.read(limits.ROWS + 1)


def read_spss(content: bytes) -> Any:
    import pyreadstat

    columns = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True)[1].number_columns or 1
    check_size(0, columns)
    most = min(limits.ROWS, limits.CELLS // columns) + 1  # it may be compressed
    return pyreadstat.read_sav(io.BytesIO(content), apply_value_formats=True, row_limit=most)[0]


def read_arff(content: bytes) -> Any:
    from scipy.io import arff

    rows, about = arff.loadarff(io.StringIO(content.decode("utf-8-sig"), newline=None))
    frame = pd.DataFrame(rows)
    for name in about:
        kind, levels = about[name]
        if kind == "nominal":
            frame[name] = pd.Categorical(frame[name].str.decode("ascii").replace("?", None), levels)
    return frame


def read_matlab(content: bytes) -> Any:
    program = [sys.executable, "-P", str(Path(__file__).with_name("matlab.py")), str(limits.CELLS)]
    output = subprocess.run(program, input=content, capture_output=True, check=True, timeout=30)
    found = np.load(io.BytesIO(output.stdout))
    if "too_large" in found:
        raise InputError.of("cells", limit=limits.CELLS)
    if "X" not in found or "y" not in found:
        raise InputError.of("matlab", names=brief(", ".join(found["names"]), 200))
    X, y = found["X"], found["y"]
    if X.ndim != 2 or y.size != max(y.shape) or y.size not in X.shape:
        raise InputError.of("matlab_shapes", X=X.shape, y=y.shape)
    X = X if len(X) == y.size else X.T
    names = [symbol("x", j + 1) for j in range(X.shape[1])]
    return pd.DataFrame(np.column_stack([X, y.ravel()]), columns=[*names, "y"])
