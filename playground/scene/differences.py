"""What sets runs apart, for comparing them."""

from collections.abc import Callable
from typing import Any

from playground.data import gallery
from playground.data.dataset import Dataset
from playground.data.drawing import Drawing
from playground.errors import InputError, brief
from playground.experiment.changes import Experiment
from playground.experiment.sample import base_of
from playground.scene.names import dataset_name, model_name
from playground.text import text
from playground.text.numbers import number, numbers
from playground.training.design import chosen_terms
from playground.training.settings import FIELDS, Settings

UNUSED = "—"


def _in_effect(experiment: Experiment, settings: Settings, name: str) -> Any:
    """The setting's value, or None if it has no effect on the run."""
    is_generated = gallery.entry(settings.dataset).is_generated
    is_used = {
        "samples": is_generated,
        "noise": is_generated,
        "seed": is_generated or settings.test_fraction > 0,
        "by_hand": settings.is_trained,
        "table": settings.dataset == gallery.UPLOAD,
    }.get(name, settings.uses(name))
    if name == "model":
        return settings.model, bool(settings.layers)
    if is_used and name in _DERIVED:
        return _DERIVED[name](settings, experiment.upload_of(settings))
    return getattr(settings, name) if is_used else None


def _features(settings: Settings, upload: Dataset | None) -> tuple[str, ...]:
    """Those that the run has, which the setting does not say by itself."""
    try:
        terms = chosen_terms(
            base_of(settings, upload).groups, 1, settings.terms, settings.landmarks
        )
    except InputError:  # it has no run
        return ()
    return tuple(term.name() for term in terms)


_DERIVED: dict[str, Callable[[Settings, Dataset | None], Any]] = {
    "terms": _features,
    "table": lambda _, upload: upload,
}


def _in_words(settings: Settings, name: str, value: Any, digits: int) -> str:
    if value is None:
        return UNUSED
    if name == "dataset":
        return dataset_name(value)
    if name == "model":
        is_usual = not settings.layers or settings.model == Settings.model
        return model_name(settings) + ("" if is_usual else f" ({text(f'model.{settings.model}')})")
    if name == "terms":
        return ", ".join(value if len(value) <= 8 else ("…", *value[-7:])) or text("compare.none")
    if isinstance(value, Dataset):
        return _inputs(value)
    if isinstance(value, Drawing):
        return text("compare.edits", count=len(value.placed) + len(value.erased) + value.cleared)
    if isinstance(value, bool):
        return text("compare.on" if value else "compare.off")
    if isinstance(value, str):
        return text(f"{name}.{value}") if value else text("compare.none")
    if isinstance(value, tuple):
        parts = [(numbers if isinstance(v, tuple) else number)(v, digits) for v in value[:6]]
        return ", ".join(parts) + (", …" if len(value) > 6 else "") or text("compare.none")
    return str(value) if isinstance(value, int) else number(value, digits)


def _inputs(data: Dataset) -> str:
    names = dict(enumerate(data.input_names))
    for category in data.categories:
        names |= dict.fromkeys(category.places, category.name)
    return brief(", ".join(dict.fromkeys(names.values())), 60)


def differing(experiment: Experiment) -> dict[str, list[str]]:
    """Each setting in which the run and its pins differ, in words that differ where it does."""
    runs, rows = [experiment.settings, *experiment.pins], {}
    for name in runs[0].group("data", "model", "training"):
        values = [_in_effect(experiment, each, name) for each in runs]
        # A setting that some runs lack is worth a row, unless the rest leave it switched off.
        is_idle = all(value in (None, FIELDS[name].default) and not value for value in values)
        if len(distinct := list(dict.fromkeys(values))) == 1 or is_idle:
            continue
        for digits in (4, 8):
            rows[name] = [
                _in_words(each, name, v, digits) for each, v in zip(runs, values, strict=True)
            ]
            if len(set(rows[name])) == len(distinct):
                break
        else:  # such as two drawings with as many edits each
            letters = ["ABCD"[distinct.index(value)] for value in values]
            rows[name] = [f"{words} ({at})" for words, at in zip(rows[name], letters, strict=True)]
    return rows


def pin_names(experiment: Experiment, is_numbered: bool = True) -> list[str]:
    """Each pin by its number, and by as few settings as set it apart from every other run."""
    pins, names = experiment.pins, []
    rows = differing(experiment) if pins else {}
    for place, pin in enumerate(pins, start=1):
        alike, parts = set(range(len(pins) + 1)) - {place}, []
        for setting, cells in rows.items():
            told_apart = {other for other in alike if cells[other] != cells[place]}
            if told_apart and cells[place] != UNUSED:
                alike -= told_apart
                speaks_for_itself = isinstance(getattr(pin, setting), str)
                label = "" if speaks_for_itself else text(f"setting.{setting}") + " "
                parts.append(label + cells[place])
        name, about = text("compare.pin", number=place), ", ".join(parts)
        names.append(f"{name}: {about}" if about and is_numbered else about or name)
    return names
