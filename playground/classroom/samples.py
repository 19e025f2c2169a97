"""A student's own sample of a lesson's data, drawn from their name.

Hand-ins name a sample by its number, so what a number gives must never change.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from playground.data import gallery
from playground.data.dataset import Counts, Dataset, stratified
from playground.data.drawing import OUTLIER_ID
from playground.experiment.cache import Cache
from playground.experiment.changes import Experiment
from playground.experiment.results import Results
from playground.lessons.answers import Estimate
from playground.lessons.facts import SEED_SPACING
from playground.lessons.lesson import Lesson, Step
from playground.lessons.prose import hold
from playground.sharing.stored import digest
from playground.training import budget
from playground.training.loop import Progress
from playground.training.settings import Settings

ATTEMPTS = 300
LEFT_OUT = 0.2  # of the rows that a lesson carries
FEWEST_ROWS = 10  # fewer were chosen one by one, to be worked by hand
SEEDS = 4_000_000 * SEED_SPACING


def folded(name: str) -> str:
    """However it was typed: in any case, width or spacing."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def candidates(name: str) -> list[int]:
    name = folded(name)
    numbers = (int(digest(f"{name}/{attempt}"), 16) for attempt in range(ATTEMPTS))
    return [SEED_SPACING * (1 + number % (SEEDS // SEED_SPACING - 1)) for number in numbers]


def find_sample(lesson: Lesson, name: str, progress: Progress = lambda _: None) -> int:
    """The first of this name's on which all of the lesson works. Else 0, for the lesson's own."""
    order, work = [at for at, step in enumerate(lesson.steps) if can_vary(step)], 0.0
    for attempt, sample in enumerate(candidates(name) if order else ()):
        if (share := max(attempt / ATTEMPTS, work / budget.PAGE_BUDGET)) >= 1:
            break
        progress(share)
        steps, tried = sampled(lesson, sample).steps, _Trial(lambda _: progress(share))
        failed = next((at for at in order if not tried.works(steps[at])), None)
        if failed is None:
            return sample
        order.sort(key=lambda at: at != failed)  # the likeliest to fail again
        work += tried.work
    return 0


def can_vary(step: Step) -> bool:
    """Not with a goal that no solution shows to be in reach, nor with edits to particular rows."""
    experiment, settings = step.experiment, step.experiment.settings
    runs = [each.settings for each in (experiment, step.before, step.solution) if each]
    if not step.own_sample or (step.goal and not step.solution) or any(map(_edits_rows, runs)):
        return False
    if settings.dataset == gallery.UPLOAD:
        return len(experiment.upload or ()) >= FEWEST_ROWS
    return gallery.entry(settings.dataset).is_generated or settings.test_fraction > 0


def _edits_rows(settings: Settings) -> bool:
    ids = (*(point[0] for point in settings.drawing.placed), *settings.drawing.erased)
    return any(each < OUTLIER_ID for each in ids)


@dataclass
class _Trial:
    progress: Progress
    fits: Cache = field(default_factory=Cache)
    work: float = 0

    def results(self, experiment: Experiment) -> Results:
        results = Results(experiment, self.fits, self.progress)
        if (run := results.run) and run.settings.is_trained:
            optimizer = run.settings.chosen_optimizer
            self.work += run.steps * budget.step_work(optimizer, run.network, len(run.data))
        return results

    def works(self, step: Step) -> bool:
        start = self.results(step.experiment)
        if not (start.run and hold(step.assumes, start)) or step.is_met(start):
            return False
        if isinstance(step.answer, Estimate) and not step.answer.true_values(start):
            return False
        ends = (*step.goal, *step.explanation.when)
        return not step.solution or hold(ends, self.results(step.solution))


def sampled(lesson: Lesson, sample: int) -> Lesson:
    if not sample:
        return lesson
    rows = cache(lambda data: _some_rows(data, sample))  # one for all steps that share the data

    def varied(step: Step) -> Step:
        return replace(
            step,
            experiment=_varied(step.experiment, sample, rows),
            before=step.before and _varied(step.before, sample, rows),
            solution=step.solution and _varied(step.solution, sample, rows),
        )

    steps = tuple(varied(step) if can_vary(step) else step for step in lesson.steps)
    return replace(lesson, steps=steps, sample=sample)


def _varied(experiment: Experiment, sample: int, rows: Callable[[Dataset], Dataset]) -> Experiment:
    def seeded(settings: Settings) -> Settings:
        return settings.updated({"seed": (settings.seed + sample) % SEEDS})

    return replace(
        experiment,
        settings=seeded(experiment.settings),
        pins=tuple(map(seeded, experiment.pins)),
        upload=experiment.upload and rows(experiment.upload),
    )


def _some_rows(data: Dataset, sample: int) -> Dataset:
    kept = ~stratified(data.y, LEFT_OUT, sample, "own")
    names, categories = data.input_names, data.categories
    if not data.counts:
        points, labels = data.points[kept], data.labels[kept]
        return Dataset(
            points, labels, classes=data.classes, input_names=names, categories=categories
        )
    row = np.repeat(np.arange(len(data.counts.trials)), data.counts.trials)[kept]
    used, trials = np.unique(row, return_counts=True)
    counts = Counts(data.counts.points[used], np.bincount(row, data.y[kept])[used], trials)
    return Dataset.from_counts(counts, data.classes, input_names=names, categories=categories)
