"""An experiment is all that a visitor has set up. This is how one change affects the rest."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from playground import limits
from playground.data import gallery
from playground.data.dataset import Dataset
from playground.errors import InputError
from playground.experiment import sample as samples
from playground.learn.features import Groups
from playground.learn.optimizers import OPTIMIZERS
from playground.training.design import chosen_terms
from playground.training.settings import CLOSED_FORM, FIELDS, Settings
from playground.training.terms import every_input, has_typed, renumbered

# A start is one number per weight, so it means nothing once any of these has changed.
_SHAPE = {"dataset", "terms", "degree", "hidden", "model"}
_FEATURES = {"terms", "degree", "landmarks"}
_ABOUT_THE_INPUTS = (
    "landmarks", "probe", "focus", "point", "slice", "level", "formulas", "case", "weight",
)  # fmt: skip


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    pins: tuple[Settings, ...] = ()
    upload: Dataset | None = None
    earlier: tuple[Dataset | None, ...] = ()  # uploads that pins were made on, by their `table`
    pins_follow: bool = field(default=False, compare=False)  # a change of data, as in a lesson

    def upload_of(self, settings: Settings) -> Dataset | None:
        uploads = (self.upload, *self.earlier) if settings.dataset == gallery.UPLOAD else ()
        return dict(enumerate(uploads)).get(settings.table)

    def with_upload(self, data: Dataset) -> "Experiment":
        """Each pin keeps the data that it was made on."""
        used = [self.upload_of(pin) for pin in self.pins if pin.dataset == gallery.UPLOAD]
        earlier = tuple(dict.fromkeys(used))
        pins = tuple(
            pin.updated({"table": earlier.index(self.upload_of(pin)) + 1})
            if pin.dataset == gallery.UPLOAD
            else pin
            for pin in self.pins
        )
        return Experiment(self.settings, pins, data, earlier)

    def changed(self, **changes: Any) -> "Experiment":
        """`changes` names settings, or `pins`."""
        pins = changes.pop("pins", self.pins)
        old, new = self.settings, change(self.settings, changes)
        if old.start and not new.start and changes.keys() <= _FEATURES:
            with suppress(InputError):  # too many features, or no such data
                start = _carried(old, new, samples.base_of(old, self.upload).groups)
                new = new.updated({"start": start, "by_hand": old.by_hand})
        return replace(self, pins=pins).with_settings(new)

    def with_settings(self, new: Settings) -> "Experiment":
        old, data = self.settings.group("data"), new.group("data")
        pins = tuple(
            pin.updated(data) if self.pins_follow and pin.group("data") == old else pin
            for pin in self.pins
        )
        return replace(self, settings=new, pins=pins)

    def key(self, settings: Settings | None = None, *groups: str) -> Hashable:
        """All that a run depends on, or those groups of it, under these settings or its own."""
        settings = settings or self.settings
        values = settings.group(*groups or ("data", "model", "training"))
        return (*values.values(), self.upload_of(settings))


def _carried(old: Settings, new: Settings, groups: Groups) -> list[float]:
    """The old start for the new features: each that stays keeps its weights, and the rest get 0."""

    def names(settings: Settings) -> list[str]:
        chosen = chosen_terms(groups, settings.degree, settings.terms, settings.landmarks)
        return ["1", *(term.name() for term in chosen)]

    before, after = names(old), names(new)
    size = old.layers[0] * len(before) if old.layers else len(old.start)
    units = [old.start[at : at + len(before)] for at in range(0, size, len(before))]
    by_name = [dict(zip(before, unit, strict=False)) for unit in units]
    return [*(unit.get(name, 0.0) for unit in by_name for name in after), *old.start[size:]]


def formulas_for(experiment: Experiment, data: Dataset) -> dict[str, Any]:
    """The formulas that carry over to another upload, by their columns' names.

    After a reload those names are gone with the rows, so the formulas stay on offer but off.
    """
    settings, old, new = experiment.settings, experiment.upload, data.input_names
    names = old.input_names if old else new
    offered = renumbered(dict.fromkeys(settings.formulas + settings.terms), names, new)
    changes = {"formulas": offered[-limits.FORMULAS :]}
    if old and (in_use := renumbered(settings.terms, names, new)):
        changes["terms"] = every_input(len(new)) + in_use
    return changes


def opening(changes: Mapping[str, Any]) -> Settings:
    """A dataset with the settings that suit it, and then these changes."""
    dataset = Settings().updated({"dataset": changes.get("dataset", "tumors")}).dataset
    return change(Settings(dataset=dataset, **gallery.entry(dataset).suggests), changes)


def change(old: Settings, changes: Mapping[str, Any]) -> Settings:
    """Apply the changes. Whatever the user had left as suggested follows the new suggestion."""
    new = old.updated(changes)
    touched = {name for name in changes if getattr(new, name) != getattr(old, name)}
    follow: dict[str, Any] = {}
    if "dataset" in touched:
        before, after = _suggested(old.dataset), _suggested(new.dataset)
        follow = {name: after[name] for name in FIELDS if getattr(old, name) == before[name]}
        reset = [*old.group("data"), *_ABOUT_THE_INPUTS, *["terms"] * has_typed(old.terms)]
        follow |= {name: after[name] for name in reset}
        if old.layers:
            follow.pop("optimizer", None)
        follow.pop("learning_rate", None)
    elif touched & {"samples", "noise"} or (
        "seed" in touched and gallery.entry(old.dataset).is_generated
    ):
        follow["drawing"] = old.drawing.only_new_points()  # the others are different points now
    elif "outlier" in touched:
        follow["drawing"] = old.drawing.without_outlier()
    if touched & _SHAPE or len(new.landmarks) != len(old.landmarks):
        follow |= {"start": (), "by_hand": False}
    if "weights_seed" in touched and new.layers:
        follow["start"] = ()
    if touched & {*old.group("model", "training"), "dataset"}:
        follow["more"] = ()

    optimizer = changes.get("optimizer", follow.get("optimizer", old.optimizer))
    if "optimizer" not in changes:
        suits_networks = optimizer in OPTIMIZERS and OPTIMIZERS[optimizer].suits_networks
        if new.layers and not old.layers and not suits_networks:
            optimizer = "adam"
        if optimizer == CLOSED_FORM and (new.has_corners or not new.chosen_model.has_closed_form):
            optimizer = "newton"
    follow["optimizer"] = optimizer
    if optimizer != old.optimizer and optimizer in OPTIMIZERS:
        follow["learning_rate"] = OPTIMIZERS[optimizer].learning_rate or old.learning_rate
        follow["batch_size"] = 0
    return new.updated({name: value for name, value in follow.items() if name not in changes})


def _suggested(dataset: str) -> dict[str, Any]:
    defaults = {name: declared.default for name, declared in FIELDS.items()}
    return defaults | dict(gallery.entry(dataset).suggests)
