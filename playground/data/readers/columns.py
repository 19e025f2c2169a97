"""From a user's table to a dataset. Nothing is dropped, retyped or invented without a note."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground import limits
from playground.data.dataset import Category, Counts, Dataset
from playground.data.readers.account import Account, listed
from playground.data.readers.files import content_of, read_grid
from playground.data.readers.header import LABEL_NAME
from playground.data.readers.labels import NO_VALUE, NOT_A_NUMBER, Categories
from playground.data.readers.numbers import is_missing
from playground.data.readers.roles import Choices, Roles
from playground.data.readers.table import Column, Table
from playground.errors import InputError, brief
from playground.learn import Array
from playground.text import text

PROPOSED = Choices()


def read(source: Any, choices: Choices = PROPOSED) -> Dataset:
    grid = read_grid(content_of(source), choices.sheet)
    return choose(Table(grid, choices.header, choices.decimal), choices)


def choose(table: Table, choices: Choices = PROPOSED) -> Dataset:
    roles, account = Roles(table, choices), Account(table)
    label, count_column = roles.label, roles.trials or roles.failures
    _note_proposals(roles, choices, account)
    if count_column:
        successes, trials = _counts(roles, count_column, account)
    else:
        labels, classes = _labels(roles, choices, account)
    if not roles.inputs:
        raise InputError.of("no_inputs", notes=" ".join(account.notes))
    if len(roles.inputs) > limits.INPUTS:
        raise InputError.of("inputs", count=len(roles.inputs), limit=limits.INPUTS)
    found = {
        column: (_levels if roles.is_category(column) else _numbers)(roles, column, account)
        for column in roles.inputs
    }
    if not account.kept.any():
        raise InputError.of("nothing_left", notes=" ".join(account.notes))
    points, about = _inputs(found, roles, account)
    if not count_column:
        return Dataset(points, labels[account.kept], classes=classes, **about)
    rest = roles.failures.name if roles.failures else text("file.not", name=label.name)
    counts = Counts(points, successes[account.kept], trials[account.kept])
    return Dataset.from_counts(counts, (rest, label.name), **about)


def _note_proposals(roles: Roles, choices: Choices, account: Account) -> None:
    label, table = roles.label, roles.table
    is_plain = label is table.columns[-1] or LABEL_NAME.fullmatch(label.name)
    if choices.label is None and not is_plain:
        account.note("label", name=brief(label.name))
    reasons = {column.name: why for column, why in roles.unused.items()}
    if choices.inputs is None:
        reasons |= dict.fromkeys(table.empty, text("unused.nothing"))
    for why in dict.fromkeys(reasons.values()):
        names = [f"“{brief(name, 36)}”" for name in reasons if reasons[name] == why]
        account.note("unused", names=listed(names), why=why)


def _check_label(roles: Roles, found: Categories, account: Account) -> None:
    """Refuse counts, and measurements, which regression would predict but no classifier can."""
    name, count = brief(roles.label.name), len(found.names)
    if trials := roles.likely_trials():
        raise InputError.of("looks_like_counts", name=name, trials=brief(trials.name))
    fractions = any(isinstance(each, float) for each in found.names)
    if roles.label.is_numeric and (
        len(found.without_strays()) > limits.CLASSES
        or (fractions and count > max(2, found.counts.sum() / 2))
    ):
        raise InputError.of(
            "continuous_label", name=name, count=count, notes=" ".join(account.notes)
        )


def _finder(found: Categories, column: Column) -> Callable[[Any], int]:
    def place_of(wanted: Any) -> int:
        if (place := found.place_of(wanted)) is None:
            names = listed([*found.names, *found.blanks])
            raise InputError.of("class", wanted=brief(wanted), name=brief(column.name), names=names)
        return place

    return place_of


def _labels(roles: Roles, choices: Choices, account: Account) -> tuple[Array, list[Any]]:
    column, classes, positive = roles.label, choices.classes, choices.positive
    named = [*(() if classes is None else classes), *(() if positive is None else [positive])]
    found = Categories.read(roles.table, column, named)
    name, place_of = brief(column.name), _finder(found, column)
    if classes is None:
        _check_label(roles, found, account)
    places = found.without_strays() if classes is None else []
    places = found.in_order(list({*places, *map(place_of, named)}))
    last = None if positive is None else place_of(positive)
    _keep_only(places, found, column, account, "other_class")

    if last is not None and len(places) > 2:
        yes, rest = str(found.names[last]), text("file.not", name=found.names[last])
        account.note("against_rest", name=brief(yes), count=len(places) - 1)
        return np.where(found.codes == last, yes, rest), [rest, yes]
    if len(places) > limits.CLASSES:
        raise InputError.of("label_classes", name=name, count=len(places), limit=limits.CLASSES)
    if len(places) < 2:
        raise InputError.of("label_constant", name=name, notes=" ".join(account.notes))
    places.sort(key=lambda place: place == last)
    # Python objects, since one long name would otherwise set the width of every label.
    known = np.array(found.names, dtype=object if isinstance(found.names[0], str) else None)
    return known[np.maximum(found.codes, 0)], [found.names[place] for place in places]


def _keep_only(
    places: list[int], found: Categories, column: Column, account: Account, why: str
) -> None:
    is_blank = np.isin(account.table.body[:, column.place], [*found.blanks])
    account.leave_out(is_blank, "blank_word", column)
    account.leave_out(found.codes == NO_VALUE, "no_value", column)
    account.leave_out(found.codes == NOT_A_NUMBER, "remark", column)
    for spellings in found.merged[: limits.CLASSES]:
        account.note("merged", spellings=brief(" / ".join(spellings), 80))
    account.leave_out(~np.isin(found.codes, places), why, column)


def _counts(roles: Roles, column: Column, account: Account) -> tuple[Array, Array]:
    successes, others = (_numbers(roles, each, account) for each in (roles.label, column))
    trials = others if roles.trials else successes + others
    is_sound = (successes % 1 == 0) & (trials % 1 == 0) & (successes >= 0) & (successes <= trials)
    if (faulty := account.kept & ~is_sound).any():
        row = faulty.argmax()
        values = {"name": brief(roles.label.name), "other": brief(column.name)}
        cells = {"successes": f"{successes[row]:g}", "trials": f"{trials[row]:g}"}
        raise InputError.of("counts", row=roles.table.row_numbers[row], **values, **cells)
    account.leave_out(trials == 0, "no_trials")
    return successes, trials


def _numbers(roles: Roles, column: Column, account: Account) -> Array:
    table = roles.table
    values = table.numbers(column)
    if (unread := np.isnan(values)).any():
        missing = unread.copy()
        missing[unread] = [is_missing(cell) for cell in table.body[unread, column.place].tolist()]
        account.leave_out(missing, "no_value", column)
        account.leave_out(unread, "not_a_number", column)
    return values


def _levels(roles: Roles, column: Column, account: Account) -> Categories:
    found = Categories.read(roles.table, column, are_levels=True)
    # A weight of its own would fit a level's one row perfectly, and so have no finite value.
    places = found.without_strays(most=0 if roles.trials or roles.failures else 1)
    if len(places) > limits.LEVELS:
        raise InputError.of(
            "levels", name=brief(column.name), count=len(places), limit=limits.LEVELS
        )
    _keep_only(places, found, column, account, "other_level")
    return found


def _inputs(
    found: dict[Column, Any], roles: Roles, account: Account
) -> tuple[Array, dict[str, Any]]:
    """The kept rows as points, and what `Dataset` needs to know of them.

    `found` is emptied on the way, so that a large table is not held twice.
    """
    names: list[str] = []
    columns, categories, against = [], [], []
    for column in [*found]:
        if isinstance(values := found.pop(column), Categories):
            codes = values.codes[account.kept]
            first, *others = _in_order(values, codes, column, roles)
            levels = tuple(str(values.names[place]) for place in (first, *others))
            categories.append(Category(column.name, levels, len(names)))
            against.append(text("file.against", name=brief(column.name), first=brief(levels[0])))
            columns += [codes == place for place in others]
            names += [f"{column.name} = {level}" for level in levels[1:]]
            continue
        unit, values = column.unit, values[account.kept]
        name = f"{column.name} ({unit})" if unit and f"({unit})" not in column.name else column.name
        if ((values == 0) | (values == 1)).all() and np.ptp(values):
            categories.append(Category(name, ("0", "1"), len(names)))
        is_small = np.abs(values).max() < 128 and not (values % 1).any()
        columns.append(values.astype(np.int8) if is_small else values)  # as in the largest tables
        names.append(name)
    if len(names) > limits.INPUTS:
        raise InputError.of("inputs", count=len(names), limit=limits.INPUTS)
    if against:
        account.note("categories", names="; ".join(against))
    about = {"input_names": names, "categories": categories, "notes": account.notes}
    return np.array(columns).T, about


def _in_order(found: Categories, codes: Array, column: Column, roles: Roles) -> list[int]:
    """The levels that the kept rows have, with the reference first."""
    places = found.in_order(np.unique(codes).tolist())
    if len(places) < 2:
        raise InputError.of("one_level", name=brief(column.name))
    if column not in roles.reference:
        return places
    if (first := _finder(found, column)(roles.reference[column])) not in places:
        raise InputError.of(
            "reference_gone", name=brief(column.name), level=brief(found.names[first])
        )
    return sorted(places, key=lambda place: place != first)
