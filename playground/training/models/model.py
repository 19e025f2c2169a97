"""What the rest of the playground may ask of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from playground.data.dataset import Dataset
from playground.learn import Array
from playground.learn.features import Term
from playground.training.loop import Progress
from playground.training.run import Density, Run

if TYPE_CHECKING:
    from playground.training.settings import Settings

# A fitted scikit-learn estimator and its answer, as θ or as densities. None if there is none.
Twin = Callable[[Run], tuple[Any, Array | Density] | None]


class Problem(NamedTuple):
    settings: "Settings"
    data: Dataset
    is_test: Array
    points: Array  # with `labels`: the training points alone
    labels: Array
    terms: tuple[Term, ...]
    budget: float | None
    progress: Progress | None
    whole_or_nothing: bool


@dataclass(frozen=True, kw_only=True)
class Model(ABC):
    twin: Twin = lambda _: None
    views: tuple[str, ...] = ()  # those that are offered only with it
    takes_layers: bool = False
    has_closed_form: bool = False

    @abstractmethod
    def fit(self, problem: Problem) -> Run: ...

    @abstractmethod
    def uses(self, settings: "Settings") -> set[str]:
        """Which of the settings for models and training take effect, besides the features."""

    @property
    @abstractmethod
    def minimises_a_cost(self) -> bool: ...

    @property
    def is_regression(self) -> bool:
        return False

    def takes_loss(self, name: str) -> bool:
        return False
