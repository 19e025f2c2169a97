"""What the user has done to a dataset's points, kept apart from the dataset itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from playground import limits, rules
from playground.errors import InputError
from playground.text import text

# A dataset's own points have their row numbers as ids. These come after any of those.
OUTLIER_ID = 999_999
FIRST_DRAWN_ID = 1_000_000

Point = tuple[int, float, float, int]  # id, x₁, x₂ (0 with one input), class

_ID = rules.whole(0, 2_000_000_000)
COORDINATE = rules.Number(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)
_POINTS = rules.many(
    rules.record(_ID, COORDINATE, COORDINATE, rules.whole(0, limits.CLASSES - 1)), limits.ROWS
)
_IDS = rules.many(_ID, limits.ROWS)


@dataclass(frozen=True)
class Drawing:
    placed: tuple[Point, ...] = ()  # by id: new points, and old ones moved or relabelled
    erased: tuple[int, ...] = ()
    cleared: bool = False  # all of the dataset's own points are gone

    def __bool__(self) -> bool:
        return bool(self.placed or self.erased or self.cleared)

    @property
    def next_id(self) -> int:
        return max(FIRST_DRAWN_ID, self.placed[-1][0] + 1 if self.placed else 0)

    def edit(self, place: Iterable[Any] = (), erase: Iterable[Any] = ()) -> "Drawing":
        """Doing the same edit twice changes nothing, so a repeated message is harmless."""
        gone = set(_IDS(list(erase)))
        points = {point[0]: point for point in self.placed + _POINTS(list(place))}
        placed = tuple(sorted(point for point in points.values() if point[0] not in gone))
        if len(placed) > limits.DRAWN_POINTS:
            raise InputError.of("drawn_points", limit=limits.DRAWN_POINTS)
        erased = {*self.erased, *(point for point in gone if point < FIRST_DRAWN_ID)}
        return Drawing(placed, tuple(sorted(erased)), self.cleared)

    def only_new_points(self) -> "Drawing":
        return Drawing(tuple(point for point in self.placed if point[0] >= FIRST_DRAWN_ID))

    def without_outlier(self) -> "Drawing":
        """Whatever was done to the outlier is taken back."""
        placed = tuple(point for point in self.placed if point[0] != OUTLIER_ID)
        return Drawing(placed, tuple(id_ for id_ in self.erased if id_ != OUTLIER_ID), self.cleared)

    def to_json(self) -> dict[str, Any]:
        """In columns, with ids as differences: that is what compresses well enough for a link."""
        ids, x1, x2, classes = ([point[place] for point in self.placed] for place in range(4))
        return {
            "id_gaps": [b - a for a, b in zip([0, *ids], ids, strict=False)],
            "x1": x1,
            "x2": x2,
            "class": classes,
            "erased": list(self.erased),
            "cleared": self.cleared,
        }

    @classmethod
    def check(cls, value: Any) -> "Drawing":
        if isinstance(value, Drawing):
            return value
        if isinstance(value, dict) and value.keys() == cls().to_json().keys():
            columns = [value[name] for name in ("id_gaps", "x1", "x2", "class", "erased")]
            if all(isinstance(column, list) for column in columns):
                gaps, x1, x2, classes, erased = columns
                if len(gaps) == len(x1) == len(x2) == len(classes):
                    points = zip(accumulate(_IDS(gaps)), x1, x2, classes, strict=True)
                    return cls(cleared=rules.flag(value["cleared"])).edit(points, erased)
        raise rules.RefusedError(text("expected.drawing"))
