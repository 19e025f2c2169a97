"""The data that a lesson's file carries: a project file's upload, with its numbers as rows."""

from typing import Any

import numpy as np

from playground import limits, rules
from playground.data.dataset import Dataset
from playground.errors import InputError, brief
from playground.lessons.fields import Fields
from playground.sharing.project import upload_from_json, upload_to_json


def read(top: Fields) -> tuple[Dataset, ...]:
    return top.each("data", _table, limits.LESSON_STEPS)


def _table(fields: Fields) -> Dataset:
    about = {name: fields.read(name, _as_it_is) for name in ("inputs", "classes")}
    about["categories"] = fields.read("categories", _as_it_is, [])
    wholes = ["successes", "trials"] if fields.read("counts", rules.flag, False) else ["class"]

    def dataset(rows: Any) -> Dataset | None:
        lines = rules.words(rows).split("\n")
        if not any(line.partition("#")[0].strip() for line in lines):  # NumPy would only warn
            raise InputError.of("field_missing")
        try:
            columns = np.loadtxt(lines, delimiter=",", ndmin=2).T
        except ValueError as fault:
            raise InputError.of("lesson_rows", fault=brief(fault, 90)) from None
        last = (
            [int(each) if each.is_integer() else each for each in column]
            for column in columns[-len(wholes) :].tolist()
        )
        numbers = {"columns": columns[: -len(wholes)], **dict(zip(wholes, last, strict=False))}
        return upload_from_json(about | numbers)

    data: Dataset = fields.read("rows", dataset)
    return data


def _as_it_is(value: Any) -> Any:
    return value


def written(data: Dataset) -> dict[str, Any]:
    table = upload_to_json(data)
    wholes = [table.pop(name) for name in ("class", "successes", "trials") if name in table]
    rows = zip(*table.pop("columns"), *wholes, strict=True)
    lines = (",".join(repr(value).removesuffix(".0") for value in row) + "\n" for row in rows)
    return table | ({"counts": True} if data.counts else {}) | {"rows": "".join(lines)}
