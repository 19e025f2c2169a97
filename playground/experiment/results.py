"""The runs behind one picture, each computed when first needed and then remembered."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playground.data import gallery
from playground.data.drawing import OUTLIER_ID, Drawing
from playground.errors import InputError
from playground.experiment import needs
from playground.experiment import sample as samples
from playground.experiment.cache import Cache
from playground.experiment.changes import Experiment
from playground.experiment.remedy import Remedy, find_remedy, may_have_remedy
from playground.experiment.sample import Sample
from playground.hosting import workers
from playground.hosting.memory import BUDGET
from playground.learn import Array
from playground.text import language
from playground.training import reference
from playground.training.budget import PAGE_BUDGET
from playground.training.fitting import fit
from playground.training.loop import Progress
from playground.training.run import Run
from playground.training.settings import CLOSED_FORM, Settings

CHECKER = workers.Kind("checker", megabytes=170, seconds=15)


@dataclass(frozen=True)
class Pin:
    number: int
    settings: Settings
    run: Run | None  # None if it cannot be fitted any more


@dataclass(eq=False)
class Results:
    experiment: Experiment
    cache: Cache = field(default_factory=Cache)
    progress: Progress = lambda _: None
    rest: int | None = None  # the step at which the stage is paused, if not the last
    refusal: str = ""  # why nothing is fitted for now, though the experiment may be sound

    @classmethod
    def of_run(cls, run: Run) -> "Results":
        """For a run made in Python, whose data stands as an upload."""
        results = cls(
            Experiment(run.settings.updated({"slice": gallery.BEST_AXES}), upload=run.data)
        )
        results.cache.get(results.experiment.key(), lambda: run)
        return results

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    def sample_of(self, settings: Settings) -> Sample:
        key = ("sample", self.experiment.key(settings, "data"), language.get())
        return self.cache.get(
            key, lambda: samples.build(settings, self.experiment.upload_of(settings))
        )

    def train(self, settings: Settings, budget: float = PAGE_BUDGET) -> Run:
        sample = self.sample_of(settings)
        with BUDGET.turn(needs.to_fit(settings, sample.data), self.progress):
            return fit(settings, sample.data, sample.is_test, budget, self.progress)

    def turn(self) -> AbstractContextManager[None]:
        """For all that a picture or a view works out."""
        each = [0.0]
        for settings in () if self.refusal else (self.settings, *self.experiment.pins):
            with suppress(InputError):
                each.append(needs.to_fit(settings, self.sample_of(settings).data))
        return BUDGET.turn(max(each), self.progress)

    def try_run(self, settings: Settings) -> tuple[Run | None, str]:
        """The run, or the words that say what it lacks."""
        if self.refusal:
            return None, self.refusal
        try:
            return self.cache.get(self.experiment.key(settings), lambda: self.train(settings)), ""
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
    def step(self) -> int:
        last = self.run.steps if self.run else 0
        return last if self.rest is None else min(self.rest, last)

    @property
    def prompt(self) -> str:
        return self._attempt[1]

    @property
    def is_generated(self) -> bool:
        return not self.is_empty and gallery.entry(self.settings.dataset).is_generated

    @property
    def probe(self) -> Array | None:
        """The probe as one point, if there is one."""
        probe, inputs = self.settings.probe, self.sample.inputs
        return np.array([probe[:inputs]]) if len(probe) >= inputs else None

    @property
    def can_have_baseline(self) -> bool:
        return len(self.sample.present) == 2 and not self.settings.chosen_model.is_regression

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
    def baseline_before(self) -> Run | None:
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

    @property
    def lowest_cost(self) -> float | None:
        """Beside weights set by hand: the J that no weights go below, where that can be shown."""
        run, is_by_hand = self.run, self.settings.by_hand and self.settings.is_trained
        if not (is_by_hand and run and run.has_theta and run.loss.is_convex):
            return None
        key = ("optimum", self.experiment.key(self.settings, "data", "model"))
        optimum = self.cache.get(key, lambda: run.optimum)
        return optimum.lowest if optimum.is_exact or not optimum.lowest else None

    def remedy(self, among: tuple[str, ...] | None, search: bool = True) -> list[Remedy] | None:
        """A list of one or none. Without `search`, None unless it has been looked for already."""
        key, run = ("remedy", self.run, among), self.run
        if not run or not may_have_remedy(run) or among == ():
            return []
        if not search:
            return self.cache.peek(key)

        def found() -> list[Remedy]:
            with BUDGET.turn(needs.to_mend(run.settings, run.data), self.progress):
                return list(filter(None, [find_remedy(run, among, self.progress)]))

        return self.cache.get(key, found)

    def check(self, run: Run) -> reference.Check:
        def checked() -> reference.Check:
            megabytes = needs.to_check(run.settings, run.data)
            try:  # without what the run has worked out since, which need not travel
                return workers.call(
                    CHECKER, megabytes, self.progress, reference.check, replace(run)
                )
            except workers.TooSlowError:
                return reference.Check("too_slow")
            except workers.CrashedError:
                return reference.Check("crashed")

        return self.cache.get(("reference", run), checked)

    @property
    def finished_check(self) -> reference.Check | None:
        """The reference check if it is already done: a picture never waits for it."""
        return self.cache.peek(("reference", self.run))
