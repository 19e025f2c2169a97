"""The runs behind one picture, each computed when first needed and then remembered."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from playground import reference, work
from playground.data import sample as samples
from playground.data.sample import Sample
from playground.drawing import OUTLIER_ID, Drawing
from playground.errors import InputError
from playground.experiment import Experiment
from playground.fitting import fit
from playground.learn.training import Progress
from playground.run import Run
from playground.settings import CLOSED_FORM, Settings
from playground.text import language

T = TypeVar("T")


class Memo:
    """One visitor's latest results. Nothing is shared, so no visitor can see another's data."""

    SIZE = 16  # more than the busiest picture needs

    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._used: set[Hashable] = set()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def sweep(self) -> None:
        """Before each picture: keep only what the last one used."""
        for key in self._results.keys() - self._used:
            del self._results[key]
        self._used = set()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._results:
            self._results[key] = compute()
            while len(self._results) > self.SIZE:
                self._results.popitem(last=False)
        self._results.move_to_end(key)
        self._used.add(key)
        result: T = self._results[key]
        return result


@dataclass(frozen=True)
class Pin:
    number: int
    settings: Settings
    run: Run | None  # None if it cannot be fitted any more


@dataclass(eq=False)
class Study:
    experiment: Experiment
    memo: Memo = field(default_factory=Memo)
    progress: Progress | None = None

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    def key(self, settings: Settings, *groups: str) -> Hashable:
        values = settings.group(*groups or ("data", "model", "training")).values()
        return (*values, self.experiment.upload)

    def sample_of(self, settings: Settings) -> Sample:
        key = ("sample", self.key(settings, "data"), language.get())
        return self.memo.get(key, lambda: samples.build(settings, self.experiment.upload))

    def train(self, settings: Settings, budget: float = work.PAGE_BUDGET) -> Run:
        sample = self.sample_of(settings)
        return fit(settings, sample.data, sample.is_test, budget, self.progress)

    def try_run(self, settings: Settings) -> tuple[Run | None, str]:
        """The run, or the words that say what it lacks."""
        try:
            return self.memo.get(self.key(settings), lambda: self.train(settings)), ""
        except InputError as fault:
            return None, str(fault)

    @cached_property
    def _loaded(self) -> Sample | None:
        try:
            return self.sample_of(self.settings)
        except InputError:  # `prompt` gives the reason, over an empty plot
            return None

    @property
    def is_empty(self) -> bool:
        """Could the dataset not be had at all?"""
        return self._loaded is None

    @cached_property
    def sample(self) -> Sample:
        return self._loaded or samples.build(Settings(dataset="blank"))

    @cached_property
    def _attempt(self) -> tuple[Run | None, str]:
        return self.try_run(self.settings)

    @property
    def run(self) -> Run | None:
        return self._attempt[0]

    @property
    def prompt(self) -> str:
        return self._attempt[1]

    @property
    def threshold(self) -> float:
        return self.settings.threshold if self.settings.view == "threshold" else 0.5

    @property
    def can_have_baseline(self) -> bool:
        return len(self.sample.present) == 2 and self.settings.model != "linear"

    @cached_property
    def baseline(self) -> Run | None:
        """Least squares on the same points and features."""
        if not (self.settings.baseline and self.can_have_baseline and self.run):
            return None
        return self.try_run(self._line(self.settings))[0]

    @property
    def has_outlier(self) -> bool:
        return bool((self.sample.ids == OUTLIER_ID).any())

    @cached_property
    def undisturbed(self) -> Settings | None:
        """The settings without the outlier or, if there is none, without the user's edits."""
        if self.has_outlier:
            return self.settings.updated({"outlier": 0})
        return self.settings.updated({"drawing": Drawing()}) if self.settings.drawing else None

    @cached_property
    def ghost(self) -> Run | None:
        """Where the baseline lay before it was disturbed."""
        if not (self.baseline and self.undisturbed):
            return None
        run = self.try_run(self._line(self.undisturbed))[0]
        return run if run and run.is_binary else None

    @staticmethod
    def _line(settings: Settings) -> Settings:
        features = {name: getattr(settings, name) for name in ("terms", "degree", "landmarks")}
        return Settings(**settings.group("data"), **features, model="linear", optimizer=CLOSED_FORM)

    @cached_property
    def pins(self) -> list[Pin]:
        pinned = enumerate(self.experiment.pins, start=1)
        return [Pin(number, settings, self.try_run(settings)[0]) for number, settings in pinned]

    def check(self, run: Run) -> reference.Check:
        return self.memo.get(("reference", run), lambda: reference.check(run))

    @property
    def ready_check(self) -> reference.Check | None:
        """The reference check if it is open and already done: a picture never waits for it."""
        is_ready = self.settings.view == "reference" and ("reference", self.run) in self.memo
        return self.check(self.run) if self.run and is_ready else None
