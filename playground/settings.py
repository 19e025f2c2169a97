"""Everything that decides a run and its picture, each field with its default and its bounds."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from playground import limits
from playground.drawing import COORDINATE, Drawing
from playground.errors import InputError, brief
from playground.learn.features import TERMS
from playground.learn.network import ACTIVATIONS
from playground.learn.optimizers import OPTIMIZERS
from playground.rules import Choice, Number, RefusedError, Rule, flag, many, record, whole, words

TRAINED_MODELS = ("logistic", "softmax", "one_vs_all", "linear")
GENERATIVE_MODELS = ("gaussian", "gaussian_per_class", "naive_bayes")
CLOSED_FORM = "closed_form"  # in the optimizer's place, for linear regression
VIEWS = (
    "reference", "compare", "race", "landscape", "step", "loss", "threshold", "weights",
    "points", "duel", "softmax",
)  # fmt: skip
UPLOAD = "upload"  # the name of the user's own data

_SOLVERS = ChainMap[str, Any](OPTIMIZERS, {CLOSED_FORM: None})
_RATE = Number(1e-12, 1e12)
_STEPS = whole(0, 1_000_000)
_SEED = whole(0, 2**32 - 1)


def _field(group: str, default: Any, rule: Rule) -> Any:
    return field(default=default, metadata={"group": group, "rule": rule})


@dataclass(frozen=True)
class Settings:
    dataset: str = _field("data", "tumors", words)
    samples: int = _field("data", 200, whole(4, 5_000))
    noise: float = _field("data", 0.2, Number(0, 2))
    test_fraction: float = _field("data", 0.0, Number(0, 0.9))
    seed: int = _field("data", 0, _SEED)
    outlier: float = _field("data", 0.0, Number(0, 5))  # how far out, in widths of the data
    drawing: Drawing = _field("data", Drawing(), Drawing.check)  # noqa: RUF009

    model: str = _field("model", "logistic", Choice(TRAINED_MODELS + GENERATIVE_MODELS))
    terms: tuple[str, ...] = _field("model", ("x1", "x2"), many(Choice([*TERMS, "distance"]), 8))
    degree: int = _field("model", 1, whole(1, 10))  # above 1, it replaces the terms
    landmarks: tuple[tuple[float, float], ...] = _field(
        "model", ((0.0, 0.0), (1.0, 1.0)), many(record(COORDINATE, COORDINATE), limits.LANDMARKS, 1)
    )
    scale: bool = _field("model", True, flag)
    loss: str = _field("model", "cross_entropy", Choice(("cross_entropy", "squared_error")))
    hidden: tuple[int, ...] = _field(
        "model", (), many(whole(1, limits.UNITS), limits.HIDDEN_LAYERS)
    )
    activation: str = _field("model", "tanh", Choice(ACTIVATIONS))
    l2: float = _field("model", 0.0, Number(0, 1e12))
    bayes: str = _field("model", "auto", Choice(("auto", "gaussian", "bernoulli")))
    smoothing: float = _field("model", 0.0, Number(0, 100))

    optimizer: str = _field("training", "gd", Choice(_SOLVERS))
    learning_rate: float = _field("training", 0.5, _RATE)
    steps: int = _field("training", 1000, _STEPS)
    batch_size: int = _field("training", 0, whole(0, limits.ROWS))  # 0 is the optimizer's own
    weights_seed: int = _field("training", 0, _SEED)
    start: tuple[float, ...] = _field("training", (), many(COORDINATE, 5_000))
    by_hand: bool = _field("training", False, flag)  # stay at the start
    more: tuple[tuple[float, int], ...] = _field(
        "training", (), many(record(_RATE, _STEPS), limits.LEGS)
    )

    view: str = _field("picture", "", Choice(("", *VIEWS)))
    baseline: bool = _field("picture", False, flag)
    show_points: bool = _field("picture", True, flag)
    threshold: float = _field("picture", 0.5, Number(0.01, 0.99))
    probe: tuple[float, ...] = _field("picture", (), many(COORDINATE, 2))
    focus: int = _field("picture", 0, whole(0, limits.CLASSES))  # one class alone, from 1
    point: int = _field("picture", 1, whole(1, limits.ROWS))
    slice: tuple[int, int] = _field("picture", (0, 1), many(whole(0, limits.INPUTS - 1), 2, 2))
    surface: bool = _field("picture", False, flag)
    race_axis: str = _field("picture", "steps", Choice(("steps", "passes")))
    scores: tuple[float, ...] = _field("picture", (3.0, 1.0, -3.0), many(Number(-10, 10), 3, 3))

    def __post_init__(self) -> None:
        for name, declared in FIELDS.items():
            value = getattr(self, name)
            if value is not declared.default:
                object.__setattr__(self, name, checked(name, declared.metadata["rule"], value))

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        for name in changes:
            if name not in FIELDS:
                raise InputError.of("unknown_setting", name=brief(name))
        return replace(self, **changes)

    def group(self, *names: str) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name, declared in FIELDS.items()
            if declared.metadata["group"] in names
        }

    @property
    def layers(self) -> tuple[int, ...]:
        """The hidden layers in use. The page remembers `hidden` while another model is shown."""
        return self.hidden if self.model in ("logistic", "softmax") else ()

    @property
    def is_trained(self) -> bool:
        """Is there an optimizer at work, and not a formula?"""
        return self.model in TRAINED_MODELS and self.optimizer != CLOSED_FORM

    @property
    def has_rate(self) -> bool:
        return self.is_trained and OPTIMIZERS[self.optimizer].learning_rate is not None

    def uses(self, name: str) -> bool:
        """Does this setting have any effect on the run?"""
        fitted = self.model in TRAINED_MODELS
        training = self.is_trained and not self.by_hand
        return {
            "loss": self.model in ("logistic", "one_vs_all"),
            "hidden": self.model in ("logistic", "softmax"),
            "activation": bool(self.layers),
            "terms": self.degree == 1,
            "landmarks": self.degree == 1 and "distance" in self.terms,
            "l2": fitted,
            "scale": fitted,
            "optimizer": fitted and not (self.is_trained and self.by_hand),
            "learning_rate": training and self.has_rate,
            "batch_size": training and self.has_rate,
            "steps": training,
            "more": training,
            "start": self.is_trained,
            "weights_seed": training
            and bool(self.layers or self.batch_size or self.optimizer == "sgd"),
            "bayes": self.model == "naive_bayes",
            "smoothing": self.model == "naive_bayes" and self.bayes != "gaussian",
        }.get(name, True)


FIELDS = {declared.name: declared for declared in fields(Settings)}


def checked(name: str, rule: Rule, value: Any) -> Any:
    try:
        return rule(value)
    except RefusedError as expected:
        raise InputError.of("setting", name=name, value=brief(value), expected=expected) from None


def bounds(name: str) -> Number:
    rule: Number = FIELDS[name].metadata["rule"]
    return rule
