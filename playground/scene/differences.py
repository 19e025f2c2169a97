"""What sets runs apart, for comparing them."""

from collections.abc import Sequence
from typing import Any

from playground.data import gallery
from playground.data.drawing import Drawing
from playground.learn.features import TERMS
from playground.scene.names import dataset_name, model_name
from playground.text import text
from playground.text.numbers import number, numbers
from playground.training.settings import FIELDS, Settings

UNUSED = "—"


def _in_effect(settings: Settings, name: str) -> Any:
    """The setting's value, or None if it has no effect on the run."""
    is_generated = gallery.entry(settings.dataset).is_generated
    is_used = {
        "samples": is_generated,
        "noise": is_generated,
        "seed": is_generated or settings.test_fraction > 0,
        "by_hand": settings.is_trained,
    }.get(name, settings.uses(name))
    if name == "model":
        return settings.model, bool(settings.layers)
    return getattr(settings, name) if is_used else None


def _in_words(settings: Settings, name: str, digits: int) -> str:
    value = _in_effect(settings, name)
    if value is None:
        return UNUSED
    if name == "dataset":
        return dataset_name(value)
    if name == "model":
        is_usual = not settings.layers or settings.model == Settings.model
        return model_name(settings) + ("" if is_usual else f" ({text(f'model.{settings.model}')})")
    if name == "terms":
        value = ", ".join(TERMS[term].name if term in TERMS else "d" for term in value)
        return value or text("compare.none")
    if isinstance(value, Drawing):
        return text("compare.edits", count=len(value.placed) + len(value.erased) + value.cleared)
    if isinstance(value, bool):
        return text("compare.on" if value else "compare.off")
    if isinstance(value, str):
        return text(f"{name}.{value}")
    if isinstance(value, tuple):
        parts = [(numbers if isinstance(v, tuple) else number)(v, digits) for v in value[:6]]
        return ", ".join(parts) + (", …" if len(value) > 6 else "") or text("compare.none")
    return str(value) if isinstance(value, int) else number(value, digits)


def differing(runs: Sequence[Settings]) -> dict[str, list[str]]:
    """Each setting in which these runs differ, with words that differ wherever its values do."""
    rows = {}
    for name in runs[0].group("data", "model", "training"):
        values = [_in_effect(each, name) for each in runs]
        # A setting that some runs lack is worth a row, unless the rest leave it switched off.
        is_idle = all(value in (None, FIELDS[name].default) and not value for value in values)
        if len(distinct := list(dict.fromkeys(values))) == 1 or is_idle:
            continue
        for digits in (4, 8):
            rows[name] = [_in_words(each, name, digits) for each in runs]
            if len(set(rows[name])) == len(distinct):
                break
        else:  # such as two drawings with as many edits each
            letters = ["ABCD"[distinct.index(value)] for value in values]
            rows[name] = [f"{words} ({at})" for words, at in zip(rows[name], letters, strict=True)]
    return rows


def pin_names(now: Settings, pins: Sequence[Settings]) -> list[str]:
    """Each pin by its number, and by as few settings as set it apart from every other run."""
    runs, names = [now, *pins], []
    rows = differing(runs) if pins else {}
    for place, pin in enumerate(pins, start=1):
        alike, parts = set(range(len(runs))) - {place}, []
        for setting, cells in rows.items():
            told_apart = {other for other in alike if cells[other] != cells[place]}
            if told_apart and cells[place] != UNUSED:
                alike -= told_apart
                speaks_for_itself = isinstance(getattr(pin, setting), str)
                label = "" if speaks_for_itself else text(f"setting.{setting}") + " "
                parts.append(label + cells[place])
        name = text("compare.pin", number=place)
        names.append(f"{name}: {', '.join(parts)}" if parts else name)
    return names
