"""Everything that decides a run and its picture, each field with its default and its bounds."""

from collections import ChainMap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from playground import limits
from playground.data.drawing import COORDINATE, Drawing
from playground.errors import InputError, brief
from playground.learn.losses import Loss
from playground.learn.network import ACTIVATIONS
from playground.learn.optimizers import OPTIMIZERS, Optimizer
from playground.learn.penalties import Penalty
from playground.rules import Choice, Number, Rule, checked, flag, many, record, whole, words
from playground.training.models import LOSSES, MODELS, PENALTIES
from playground.training.models.model import Model
from playground.training.terms import check as check_terms

CLOSED_FORM = "closed_form"  # in the optimizer's place, for a model that has one

_SOLVERS = ChainMap[str, Any](OPTIMIZERS, {CLOSED_FORM: None})
_RATE = Number(1e-12, 1e12)
_STEPS = whole(0, 1_000_000)
PRICE = Number(0, 1e9)  # of a false alarm, and of a miss
_SEED = whole(0, 2**32 - 1)


def _field(group: str, default: Any, rule: Rule) -> Any:
    return field(default=default, metadata={"group": group, "rule": rule})


@dataclass(frozen=True)
class Settings:
    dataset: str = _field("data", "tumors", words)
    table: int = _field("data", 0, whole(0, limits.PINS))  # a pin's earlier upload, from 1
    samples: int = _field("data", 200, whole(4, 5_000))
    noise: float = _field("data", 0.2, Number(0, 2))
    test_fraction: float = _field("data", 0.0, Number(0, 0.9))
    seed: int = _field("data", 0, _SEED)
    outlier: float = _field("data", 0.0, Number(0, 5))  # how far out, in widths of the data
    drawing: Drawing = _field("data", Drawing(), Drawing.check)  # noqa: RUF009

    model: str = _field("model", "logistic", Choice(MODELS))
    terms: tuple[str, ...] = _field("model", ("x1", "x2"), check_terms)
    degree: int = _field("model", 1, whole(1, 10))  # above 1, it replaces the terms
    landmarks: tuple[tuple[float, float], ...] = _field(
        "model", ((0.0, 0.0), (1.0, 1.0)), many(record(COORDINATE, COORDINATE), limits.LANDMARKS, 1)
    )
    scale: bool = _field("model", True, flag)
    loss: str = _field("model", "cross_entropy", Choice(LOSSES))
    hidden: tuple[int, ...] = _field(
        "model", (), many(whole(1, limits.UNITS), limits.HIDDEN_LAYERS)
    )
    activation: str = _field("model", "tanh", Choice(ACTIVATIONS))
    l2: float = _field("model", 0.0, Number(0, 1e12))
    l1: float = _field("model", 0.0, Number(0, 1e12))
    class_weight: str = _field("model", "", Choice(("", "balanced")))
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

    view: str = _field("picture", "", words)  # checked against the views where it comes in
    baseline: bool = _field("picture", False, flag)
    show_points: bool = _field("picture", True, flag)
    threshold: float = _field("picture", 0.5, Number(0.01, 0.99))
    probe: tuple[float, ...] = _field("picture", (), many(COORDINATE, 2))
    focus: int = _field("picture", 0, whole(0, limits.CLASSES))  # one class alone, from 1
    point: int = _field("picture", 1, whole(1, limits.ROWS))
    slice: tuple[int, int] = _field("picture", (0, 1), many(whole(0, limits.INPUTS - 1), 2, 2))
    level: int = _field("picture", 0, whole(0, 2 * limits.INPUTS))  # of a category, from 1
    surface: bool = _field("picture", False, flag)
    race_axis: str = _field("picture", "steps", Choice(("steps", "passes")))
    formulas: tuple[str, ...] = _field("picture", (), check_terms)  # on offer, also while off
    weight: int = _field("picture", 1, whole(1, limits.CLASSES * limits.FEATURES))  # put in words
    case: tuple[float, ...] = _field("picture", (), many(COORDINATE, limits.INPUTS))
    h_scale: str = _field("picture", "probability", Choice(("probability", "odds", "log_odds")))
    judged_by: str = _field(
        "picture", "roc", Choice(("scores", "roc", "precision", "calibration", "prices"))
    )
    prices: tuple[float, float] = _field("picture", (1.0, 1.0), record(PRICE, PRICE))
    varied: str = _field("picture", "l2", Choice(ChainMap[str, Any]({"degree": None}, PENALTIES)))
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
    def chosen_model(self) -> Model:
        return MODELS[self.model]

    @property
    def chosen_loss(self) -> Loss:
        return LOSSES[self.loss]

    @property
    def chosen_optimizer(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def strengths(self) -> dict[str, float]:
        """Of every penalty, by its setting."""
        return {name: getattr(self, name) for name in PENALTIES}

    def penalties(self, m: int) -> tuple[Penalty, ...]:
        """Those in force, for m training points."""
        strengths = self.strengths.items() if self.chosen_model.minimises_a_cost else ()
        return tuple(PENALTIES[name](strength, m) for name, strength in strengths if strength)

    @property
    def is_penalised(self) -> bool:
        return bool(self.penalties(1))

    @property
    def has_corners(self) -> bool:
        """Does a penalty leave J without a gradient where a weight is 0?"""
        return any(penalty.has_corner for penalty in self.penalties(1))

    @property
    def is_balanced(self) -> bool:
        return bool(self.class_weight) and self.chosen_model.minimises_a_cost

    @property
    def layers(self) -> tuple[int, ...]:
        """The hidden layers in use. The page remembers `hidden` while another model is shown."""
        return self.hidden if self.chosen_model.takes_layers else ()

    @property
    def is_trained(self) -> bool:
        """Is there an optimizer at work, and not a formula?"""
        return self.chosen_model.minimises_a_cost and self.optimizer != CLOSED_FORM

    @property
    def has_rate(self) -> bool:
        return self.is_trained and self.chosen_optimizer.learning_rate is not None

    @property
    def legs(self) -> tuple[tuple[float, int], ...]:
        """Each stretch of training, as its learning rate and its steps."""
        return ((self.learning_rate, self.steps), *self.more)

    @property
    def total_steps(self) -> int:
        return sum(steps for _, steps in self.legs)

    def uses(self, name: str) -> bool:
        """Does this setting have any effect on the run?"""
        if name in ("terms", "landmarks"):
            return self.degree == 1 and (name == "terms" or "distance" in self.terms)
        return name not in _UP_TO_THE_MODEL or name in self.chosen_model.uses(self)


FIELDS = {declared.name: declared for declared in fields(Settings)}
_UP_TO_THE_MODEL = Settings().group("model", "training").keys() - {"model", "degree", "by_hand"}


def bounds(name: str) -> Number:
    rule: Number = FIELDS[name].metadata["rule"]
    return rule


def choices(name: str) -> Collection[str]:
    rule: Choice = FIELDS[name].metadata["rule"]
    return rule.options
