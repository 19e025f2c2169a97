"""All that the upload dialog shows of a file, as plain values that a worker can send back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playground import limits
from playground.data.dataset import Dataset
from playground.data.readers.columns import choose
from playground.data.readers.files import read_grid, sheet_names
from playground.data.readers.labels import Categories
from playground.data.readers.roles import Choices, Roles
from playground.data.readers.table import Column, Table
from playground.errors import InputError, brief
from playground.text import text

SHOWN_ROWS, HEADER_ROWS, LISTED_CLASSES = 4, 50, 200


class Card(NamedTuple):
    """About one column."""

    name: str
    cells: list[str]
    missing: int
    role: str
    is_category: bool
    levels: list[Any]  # from which a reference can be chosen
    reference: Any
    why_unused: str


class Classes(NamedTuple):
    counts: dict[str, int]  # of each value of the label
    kept: list[str]


@dataclass
class Inspection:
    """Filled as far as reading gets, so that each choice is offered before the step it mends."""

    sheets: list[str] = field(default_factory=list)
    header_rows: list[int] = field(default_factory=list)  # none if the format has its own names
    rows: int = 0
    cards: list[Card] = field(default_factory=list)
    classes: Classes | None = None
    data: Dataset | None = None
    fault: str = ""


def inspect(content: bytes | Dataset, choices: Choices) -> Inspection:
    found = Inspection()
    try:
        found.sheets = sheet_names(content)
        source = _frame(content) if isinstance(content, Dataset) else content
        grid = read_grid(source, choices.sheet)
        found.header_rows = [] if grid.names else grid.row_numbers[:HEADER_ROWS].tolist()
        roles = Roles(table := Table(grid, choices.header, choices.decimal), choices)
        found.rows, found.cards = len(table.body), [_card(roles, each) for each in table.columns]
        found.classes = None if roles.trials or roles.failures else _classes(roles, choices)
        found.data = choose(table, choices)
    except InputError as fault:
        found.fault = str(fault)
    return found


def _card(roles: Roles, column: Column) -> Card:
    table, is_category = roles.table, roles.is_category(column)
    single = {roles.label: "label", roles.trials: "trials", roles.failures: "failures"}
    role = single.get(column, "input" if column in roles.inputs else "unused")
    levels, reference, why = [], None, ""
    if role == "input" and is_category and column.distinct <= 2 * limits.LEVELS:
        found = Categories.read(table, column, are_levels=True)
        places = found.in_order(found.without_strays(most=1))
        chosen = roles.reference.get(column, found.names[places[0]] if places else None)
        if (place := found.place_of(chosen)) is not None:
            levels, reference = found.names, found.names[place]
    if role == "unused":
        why = roles.unused.get(column) or roles.objection(column) or text("unused.chosen")
    cells = table.body[table.rows[:SHOWN_ROWS], column.place].tolist()
    cells = [brief(" ".join(cell.split()), 17) for cell in cells]
    return Card(column.name, cells, column.missing, role, is_category, levels, reference, why)


def _classes(roles: Roles, choices: Choices) -> Classes | None:
    found = Categories.read(roles.table, roles.label, tuple(choices.classes or ()))
    if len(found.names) > LISTED_CLASSES:
        return None
    counts = dict(zip(map(str, found.names), found.counts.tolist(), strict=True)) | found.blanks
    given = (
        found.without_strays() if choices.classes is None else map(found.place_of, choices.classes)
    )
    places = found.in_order([at for at in given if at is not None])
    return Classes(counts, [str(found.names[at]) for at in places])


def _frame(data: Dataset) -> Any:
    from playground.data.readers.frames import frame_of  # pandas is slow to load

    label = str(data.classes[1]) if data.counts else text("table.class")
    return frame_of(data, label, text("role.trials"))


def choices_for(data: Dataset) -> Choices:
    """Those with which a dataset, made into a table again, is read as itself."""
    last = len(data.input_names) - sum(len(each.places) - 1 for each in data.categories)
    named = (each for each in data.categories if each.name not in data.input_names)
    return Choices(
        range(last),
        last,
        positive=str(data.classes[1]) if len(data.classes) == 2 else None,
        classes=[*map(str, data.classes)],
        reference={each.name: each.levels[0] for each in named},
        trials=last + 1 if data.counts else None,
    )
