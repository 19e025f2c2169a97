"""The points of an experiment: its dataset, with the outlier and the user's edits applied."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground import limits
from playground.data import gallery
from playground.data.dataset import Category, Dataset, stratified
from playground.data.drawing import FIRST_DRAWN_ID, OUTLIER_ID
from playground.data.gallery import UPLOAD
from playground.data.randomness import evenly_spread
from playground.errors import InputError
from playground.experiment.outlier import OutlierPath
from playground.learn import Array
from playground.text import text_or
from playground.training.settings import Settings

ROOM_FOR_OUTLIER = 0.9


@dataclass(frozen=True, eq=False)
class Sample:
    data: Dataset
    slots: Array  # each point's class, as a place in `class_names`, which also fixes its colour
    ids: Array
    is_test: Array
    class_names: tuple[str, ...]  # with spare ones to draw in
    input_names: tuple[str, ...]
    ranges: Array  # (inputs, 2): what the plot shows of each input
    outlier: float = 0.0  # how far out it is, wherever it has been dragged

    @property
    def inputs(self) -> int:
        return len(self.input_names)

    @property
    def can_be_edited(self) -> bool:
        return self.inputs <= 2 and not self.data.counts

    @property
    def levels(self) -> list[tuple[Category, int]]:
        """Each level of each category, in the order in which the setting `level` counts them."""
        return [(each, k) for each in self.data.categories for k in range(len(each.levels))]

    @cached_property
    def best_axes(self) -> tuple[int, ...]:
        """Of more than two inputs, those whose means differ most by class, for their spread."""
        points, y = self.data.points[self.shown], self.data.y[self.shown]
        centred = points - points.mean(axis=0)
        between = sum(centred[y == k].sum(axis=0) ** 2 / (y == k).sum() for k in np.unique(y))
        share = between / np.maximum((centred**2).sum(axis=0), 1e-300)
        numbers = [j for j, group in enumerate(self.data.groups) if group is None]
        return tuple(sorted(sorted(numbers or range(self.inputs), key=lambda j: -share[j])[:2]))

    @cached_property
    def present(self) -> list[int]:
        """The slots that have points; a run's class k is slot `present[k]`."""
        return np.flatnonzero(np.bincount(self.slots)).tolist()

    @property
    def drawable_classes(self) -> int:
        """How many slots the tools offer: the usual few, or more if the data already has them."""
        return max([limits.DRAWN_CLASSES, *(slot + 1 for slot in self.present)])

    def name_of(self, k: int) -> str:
        return self.class_names[self.present[k]]

    @cached_property
    def shown(self) -> Array:
        """The rows that are drawn: all, or a stratified sample if there are too many."""
        edited = self.ids >= OUTLIER_ID
        if (~edited).sum() <= limits.SHOWN_POINTS:
            return np.arange(len(self.data))
        share = (limits.SHOWN_POINTS - 2 * limits.CLASSES) / (~edited).sum()
        picked = stratified(self.slots, share, 0, "shown") | edited
        picked[np.unique(self.slots, return_index=True)[1]] = True  # even the rarest class
        return np.flatnonzero(picked)


def load(settings: Settings) -> Dataset:
    return gallery.load(settings.dataset, settings.samples, settings.noise, settings.seed)


def base_of(settings: Settings, upload: Dataset | None) -> Dataset:
    """The points before any edit."""
    base = upload if settings.dataset == UPLOAD else load(settings)
    if base is None:
        raise InputError.of("upload_gone")
    return base


def build(settings: Settings, upload: Dataset | None = None) -> Sample:
    base = base_of(settings, upload)
    inputs = base.points.shape[1]
    ours = settings.dataset in gallery.BUILT_IN
    path = OutlierPath.of(base) if settings.outlier and len(base) > 1 else None
    unedited = Sample(
        base,
        base.y,
        np.arange(len(base)),
        stratified(base.y, settings.test_fraction, settings.seed),
        _class_names(base, ours),
        tuple(_input_name(settings.dataset, base, place, ours) for place in range(inputs)),
        _ranges(base.points, gallery.entry(settings.dataset).view),
    )
    if not unedited.can_be_edited or not (settings.drawing or path):
        return unedited
    return _edited(unedited, settings, path)


def _edited(sample: Sample, settings: Settings, path: OutlierPath | None) -> Sample:
    drawing, inputs = settings.drawing, sample.inputs
    outlier = path and path.point(settings.outlier)
    placed = {OUTLIER_ID: outlier} if outlier else {}
    placed |= {point[0]: point[1:] for point in drawing.placed if outlier or point[0] != OUTLIER_ID}
    added = np.array([id_ for id_ in placed if id_ >= OUTLIER_ID], dtype=int)
    ids = np.append(sample.ids, added)
    points = np.vstack([sample.data.points, np.zeros((len(added), inputs))])
    slots = np.append(sample.slots, np.zeros_like(added))
    is_test = np.append(sample.is_test, _drawn_test_points(added, settings))
    moved = np.flatnonzero(np.isin(ids, list(placed)))
    rows = np.array([placed[id_] for id_ in ids[moved].tolist()]).reshape(-1, 3)
    points[moved], slots[moved] = rows[:, :inputs], rows[:, 2]
    kept = ~np.isin(ids, drawing.erased) & ((ids >= OUTLIER_ID) | (not drawing.cleared))

    names = sample.class_names
    data = Dataset(
        points[kept],
        np.array(names, dtype=object)[slots[kept]],
        classes=names,
        input_names=sample.input_names,
        categories=sample.data.categories,
    )
    ranges, distance = sample.ranges, 0.0
    if path and OUTLIER_ID in ids[kept]:
        distance = settings.outlier
        if placed[OUTLIER_ID] != outlier:
            distance = round(path.distance(np.array(placed[OUTLIER_ID][:inputs])), 2)
        if inputs == 1:  # leave room to drag it further
            ranges = widened(ranges, np.array([path.point(ROOM_FOR_OUTLIER)[:1]]))
    return replace(
        sample,
        data=data,
        slots=slots[kept],
        ids=ids[kept],
        is_test=is_test[kept],
        ranges=widened(ranges, data.points),
        outlier=distance,
    )


def _ranges(points: Array, view: gallery.Extent | None) -> Array:
    if view:
        return widened(np.reshape(view, (2, 2))[: points.shape[1]].astype(float), points)
    return padded(points)


def padded(points: Array) -> Array:
    """For each column, a range with a little room around its values."""
    low, high = points.min(axis=0), points.max(axis=0)
    varies = high - low > np.maximum(1e-12 * np.abs(high), 1e-200)
    room = np.where(varies, 0.06 * (high - low), np.maximum(1, 0.1 * np.abs(high)))
    return np.column_stack([low - room, high + room])


def widened(ranges: Array, points: Array) -> Array:
    """Axes move only for a point that is outside them, so drawing inside never shifts them."""
    wider = padded(np.vstack([points, ranges.T]))
    below, above = (points < ranges[:, 0]).any(axis=0), (points > ranges[:, 1]).any(axis=0)
    return np.where(np.column_stack([below, above]), wider, ranges)


def _drawn_test_points(ids: Array, settings: Settings) -> Array:
    """A point added to a dataset is there to be trained on. On a blank canvas, its id decides."""
    share = settings.test_fraction if settings.dataset == gallery.BLANK else 0
    return evenly_spread(ids - FIRST_DRAWN_ID + 1 + settings.seed) < share


def _class_names(base: Dataset, ours: bool) -> tuple[str, ...]:
    names = [str(name) for name in base.classes]
    if ours:
        names = [text_or(f"name.{name}", name) for name in names]
    spare = (str(number) for number in range(len(names), 30) if str(number) not in names)
    return (*names, *(next(spare) for _ in range(limits.CLASSES - len(names))))


def _input_name(dataset: str, base: Dataset, place: int, ours: bool) -> str:
    name = base.input_names[place]
    return text_or(f"input.{dataset}_{place}", f"x{'₁₂'[place]}") if ours and place < 2 else name
