"""A run to take away: its points and history as CSV, and a script that repeats it."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from playground.experiment.sample import Sample
from playground.learn import Array
from playground.scene.names import weight_names
from playground.text import text
from playground.training.blocks import row_blocks
from playground.training.run import Run


def as_text(cell: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    is_number = cell.removeprefix("-").replace(".", "", 1).isdigit()
    return "'" + cell if cell.lstrip().startswith((*"=+-@＝＋－＠",)) and not is_number else cell


def csv_file(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    content = io.BytesIO()
    # Without the mark, Excel garbles Chinese names.
    file = io.TextIOWrapper(content, "utf-8-sig", newline="")
    writer = csv.writer(file)
    writer.writerow(map(as_text, header))
    writer.writerows(rows)
    file.flush()
    return content.getvalue()


def megabytes(points: Array) -> float:
    """Of these numbers written out, going by a few rows."""
    few = points[:: len(points) // 50 + 1]
    return 1e-6 * len(repr(few.tolist())) * len(points) / max(len(few), 1)


def points_csv(sample: Sample) -> bytes:
    names = [as_text(name) for name in sample.class_names]
    rows = zip(sample.data.points, sample.slots, sample.is_test, strict=True)
    return csv_file(
        [*sample.input_names, "class", "split"],
        ([*point.tolist(), names[k], "test" if is_test else "train"] for point, k, is_test in rows),
    )


def history_csv(run: Run) -> bytes:
    steps = np.arange(run.steps + 1)
    names, weights = [], np.empty((len(steps), 0))
    if run.has_weights:
        names, weights = weight_names(run), run.weights_at(steps)
    rows = zip(steps.tolist(), np.column_stack([run.costs, weights]), strict=True)
    return csv_file(["step", "J", *names], ([step, *row.tolist()] for step, row in rows))


def script(run: Run, sample: Sample) -> str:
    training = ~run.is_test
    options = "".join(f"    {name}={value!r},\n" for name, value in _options(run).items())
    result = "run.theta" if run.has_theta else "run.weights"
    shown = f"print({result}.tolist())\n" if run.has_weights else ""
    names = [sample.name_of(k) for k in range(len(run.data.classes))]
    return (
        f'"""{text("share.script_note")}"""\n\nimport playground\n\n'
        f"INPUTS = {list(sample.input_names)!r}\nCLASSES = {names!r}\n"
        f"CATEGORIES = {[*map(tuple, run.data.categories)]!r}\n"
        f"POINTS = {_literal(run.data.points, training)}\n"
        f"LABELS = {_literal(run.data.y, training)}\n\n"
        "data = playground.Dataset(POINTS, LABELS, input_names=INPUTS, categories=CATEGORIES)\n"
        f"run = playground.train(\n    data,\n{options})\n"
        f"print(run.outcome, run.costs[-1])\n{shown}"
    )


def _literal(values: Array, is_kept: Array) -> str:
    blocks = []
    for rows in row_blocks(len(values)):
        items = [repr(item) for item in values[rows][is_kept[rows]].tolist()]
        per_line = max(1, 94 // (max(map(len, items), default=0) + 2))
        lines = (", ".join(items[at : at + per_line]) for at in range(0, len(items), per_line))
        blocks.append("".join(f"    {line},\n" for line in lines))
    return "".join(["[\n", *blocks, "]"])


def _options(run: Run) -> dict[str, Any]:
    """The settings that took effect, as `train` names them."""
    settings = run.settings
    names = [name for name in settings.group("model", "training") if settings.uses(name)]
    options = {name: value for name in names if (value := getattr(settings, name)) not in ((), "")}
    del options["by_hand"]
    options.pop("weights_seed", None)
    if not settings.is_trained:
        return options
    options |= {"optimizer": settings.optimizer, "seed": settings.weights_seed}
    if settings.by_hand or run.out_of_work:  # Python would not stop where the page did
        left, legs = run.steps, []
        for rate, steps in settings.legs:
            legs.append((rate, min(steps, left)))
            left -= legs[-1][1]
        options |= {"steps": legs[0][1], "more": legs[1:]}
    return options
