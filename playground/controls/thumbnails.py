"""Tiny pictures of datasets and features, as data addresses for the pickers."""

import base64
import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from playground.data.dataset import Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment import sample as samples
from playground.experiment.changes import opening
from playground.learn import Array
from playground.learn.features import TERMS, Distance, Term
from playground.scene.palette import color
from playground.scene.plane import lattice
from playground.training.settings import Settings

SIZE = 96
CELLS = 16  # along each side of a feature's picture


def _address(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


@lru_cache(maxsize=64)
def of_dataset(name: str) -> str:
    try:
        return of_sample(samples.build(opening({"dataset": name, "outlier": 0})))
    except InputError:  # it says what is wrong when it is picked
        return ""


def of_upload(data: Dataset) -> str:
    return of_sample(samples.build(Settings(dataset=UPLOAD), data))


def of_sample(sample: samples.Sample) -> str:
    every = len(sample.data) // 300 | 1
    unit = (sample.data.points[::every, :2] - sample.ranges[:2, 0]) / np.ptp(
        sample.ranges[:2], axis=1
    )
    slots = sample.slots[::every]
    if sample.inputs == 1:
        unit = np.column_stack([unit, 0.25 + 0.5 * slots / max(slots.max(), 1)])
    image = Image.new("P", (SIZE, SIZE))
    colors = ["#000000", *(color(f"class{slot}", dark=slot == 0) for slot in range(10)), "#8892a4"]
    image.putpalette([part for each in colors for part in ImageColor.getrgb(each)])
    image.info["transparency"] = 0
    pen = ImageDraw.Draw(image)
    for (x, y), slot in zip(unit * SIZE, slots.tolist(), strict=True):
        pen.circle((x, SIZE - y), 2.5 if len(unit) > 30 else 5 if len(unit) > 13 else 9, slot + 1)
    if not len(unit):
        pen.line([(24, 66), (40, 34), (54, 62), (72, 30)], len(colors) - 1, 5, joint="curve")
    return _address(image)


@lru_cache(maxsize=16)
def of_term(name: str) -> str:
    term = TERMS.get(name, Distance(1, (0.0, 0.0)))
    values = term(lattice(np.array([[-5, 5], [5, -5]]), CELLS))
    return _tinted(values / np.abs(values).max())


def of_formula(term: Term, sample: samples.Sample) -> str:
    """Over the data's ranges, and by rank, since a formula may have poles."""
    if max(term.inputs) >= sample.inputs:
        return ""
    axes = [*(range(sample.inputs) if sample.inputs <= 2 else term.inputs[:2])]
    points = np.tile(sample.ranges.mean(axis=1), (CELLS**2, 1))
    across, up = sample.ranges[[axes[0], axes[-1]]]
    points[:, axes] = lattice(np.array([across, up[::-1]]), CELLS)[:, : len(axes)]
    values = term(points)
    known = np.unique(values[np.isfinite(values)])
    ranks = np.searchsorted(known, values) / max(len(known) - 1, 1)
    return _tinted(np.where(np.isfinite(values), 2 * ranks - 1, 0))


def _tinted(values: Array) -> str:
    """From −1 to 1, row by row from the top."""
    tint = values.reshape(CELLS, CELLS)
    below, above = (ImageColor.getrgb(color(f"class{slot}")) for slot in (0, 1))
    pixels = np.dstack([np.where(tint[..., None] > 0, above, below), 220 * np.abs(tint)])
    return _address(Image.fromarray(pixels.astype(np.uint8)))
