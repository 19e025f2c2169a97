"""From a user's table to a dataset, with an account of every row left out."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from playground import limits
from playground.data.dataset import Dataset
from playground.data.readers.files import read_grid
from playground.data.readers.labels import NO_VALUE, NOT_A_NUMBER, Categories
from playground.data.readers.numbers import is_missing
from playground.data.readers.table import Column, Table
from playground.errors import InputError, brief
from playground.learn import Array
from playground.text import text


def read_table(
    path: str | os.PathLike[str],
    sheet: str | int | None = None,
    header: int | None = None,
    decimal: str | None = None,
) -> Table:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limits.FILE_MEGABYTES * 2**20 + 1)
    except (OSError, TypeError, ValueError) as fault:
        raise InputError.about_file("unreadable", path, fault) from None
    return Table(read_grid(content, sheet), header, decimal)


class Account:
    """Which rows are still in, and why the others are not."""

    def __init__(self, table: Table) -> None:
        self.row_numbers = table.row_numbers
        self.kept = np.ones(len(table.body), dtype=bool)
        self.notes: list[str] = []
        if len(table.title_rows):
            self.notes.append(text("file.titles", rows=_listed(table.title_rows)))

    def leave_out(self, rows: Array, reason: str, **values: object) -> None:
        if (numbers := self.row_numbers[rows & self.kept]).size:
            why = text(f"file.{reason}", **values)
            self.notes.append(
                text("file.left_out", count=len(numbers), rows=_listed(numbers), why=why)
            )
            self.kept &= ~rows


def _listed(numbers: Array, most: int = 20) -> str:
    return ", ".join(map(str, numbers[:most])) + (", …" if len(numbers) > most else "")


def choose(
    table: Table,
    inputs: Sequence[str | int] | None = None,
    label: str | int | None = None,
    positive: Any = None,
    classes: Sequence[Any] | None = None,
) -> Dataset:
    """The dataset for these columns. Whatever is None gets the table's own proposal."""
    wanted = [inputs] if isinstance(inputs, str | int) else inputs
    columns = None if wanted is None else [table.column(which) for which in wanted]
    label_column = table.likely_label(columns) if label is None else table.column(label)
    if columns is None:
        columns = table.likely_inputs(label_column)
    if not columns:
        raise InputError.of("no_inputs")
    if label_column in columns:
        raise InputError.of("label_is_input", name=brief(label_column.name))
    if len(columns) > limits.INPUTS:
        raise InputError.of("inputs", count=len(columns), limit=limits.INPUTS)

    account = Account(table)
    account.leave_out(table.misshapen, "misshapen", fields=table.columns[-1].place + 1)
    labels, names = _labels(table, label_column, account, positive, classes)
    read = [_input(table, column, account) for column in columns]
    if not account.kept.any():
        raise InputError.of("nothing_left", notes=" ".join(account.notes))
    return Dataset(
        np.array([values[account.kept] for values, _ in read]).T,
        labels[account.kept],
        classes=names,
        input_names=[name for _, name in read],
        notes=account.notes,
    )


def check_label(column: Column, found: Categories) -> None:
    """Refuse a column of measurements, which regression would predict but no classifier can."""
    count = len(found.names)
    fractions = any(isinstance(name, float) for name in found.names)
    if column.is_numeric and (
        count > limits.CLASSES or (fractions and count > max(2, found.counts.sum() / 2))
    ):
        raise InputError.of("continuous_label", name=brief(column.name), count=count)


def _labels(
    table: Table, column: Column, account: Account, positive: Any, classes: Sequence[Any] | None
) -> tuple[Array, list[Any]]:
    found = Categories.read(table, column)
    name = brief(column.name)

    def place_of(wanted: Any) -> int:
        if (place := found.place_of(wanted)) is None:
            known = brief(", ".join(map(str, found.names[:20])), 200)
            raise InputError.of("class", wanted=brief(wanted), name=name, names=known)
        return place

    if classes is None:
        check_label(column, found)
    places = found.without_strays() if classes is None else list({*map(place_of, classes)})
    last = None if positive is None else place_of(positive)
    places = found.in_order(places if last is None else list({*places, last}))
    _note_categories(found, column, account)
    others = (found.codes >= 0) & ~np.isin(found.codes, places)
    account.leave_out(
        others, "other_class", name=name, value=_first(table, column, others & account.kept)
    )

    if last is not None and len(places) > 2:
        yes, rest = str(found.names[last]), text("file.not", name=found.names[last])
        account.notes.append(text("file.against_rest", name=brief(yes), count=len(places) - 1))
        return np.where(found.codes == last, yes, rest), [rest, yes]
    if len(places) > limits.CLASSES:
        raise InputError.of("label_classes", name=name, count=len(places), limit=limits.CLASSES)
    if len(places) < 2:
        raise InputError.of("label_constant", name=name)
    places.sort(key=lambda place: place == last)
    # Python objects, since one long name would otherwise set the width of every label.
    known = np.array(found.names, dtype=None if column.is_numeric else object)
    return known[np.maximum(found.codes, 0)], [found.names[place] for place in places]


def _note_categories(found: Categories, column: Column, account: Account) -> None:
    name = brief(column.name)
    account.leave_out(found.codes == NO_VALUE, "no_value", name=name)
    account.leave_out(found.codes == NOT_A_NUMBER, "remark", name=name)
    for spellings in found.merged[: limits.CLASSES]:
        account.notes.append(text("file.merged", spellings=brief(" / ".join(spellings), 80)))


def _first(table: Table, column: Column, rows: Array) -> str:
    return brief(table.body[rows.argmax(), column.place])


def _input(table: Table, column: Column, account: Account) -> tuple[Array, str]:
    """A column's numbers, and a name that says how they were made."""
    name = brief(column.name)
    if not column.is_numeric:
        found = Categories.read(table, column)
        places = found.in_order(found.without_strays())
        if len(places) != 2:
            raise InputError.of("text_input", name=name, count=len(found.names))
        _note_categories(found, column, account)
        stray = ~np.isin(found.codes, places) & account.kept
        account.leave_out(stray, "other_class", name=name, value=_first(table, column, stray))
        return (found.codes == places[1]).astype(float), f"{column.name} = {found.names[places[1]]}"
    values, unit = table.numbers(column)
    if (unread := np.isnan(values)).any():
        missing = unread.copy()
        missing[unread] = [is_missing(cell) for cell in table.body[unread, column.place].tolist()]
        account.leave_out(missing, "no_value", name=name)
        value = _first(table, column, unread & account.kept)
        account.leave_out(unread, "not_a_number", name=name, value=value)
    return values, f"{column.name} ({unit})" if unit and unit not in column.name else column.name
