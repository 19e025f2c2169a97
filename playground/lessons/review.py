"""What an author should know of a step that is well formed, but may not work as they mean it to."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from playground.controls import CONTROLS
from playground.elements.content import ProseTable, Text
from playground.experiment.results import Results
from playground.lessons import facts
from playground.lessons.answers import Estimate, Line
from playground.lessons.lesson import Lesson, Step
from playground.lessons.prose import Prose, hold
from playground.text import section, text
from playground.text.numbers import number
from playground.training.loop import Progress

Review = Callable[[Step, Results], Iterator[Text]]  # of a step and the run with which it begins


def of_question(step: Step, start: Results) -> Iterator[Text]:
    if isinstance(step.answer, Estimate):
        truth, is_line = step.answer.true_values(start), isinstance(step.answer, Line)
        if not truth:
            yield Text(text("review.no_line" if is_line else "review.no_truth"), "verdict")
        elif not is_line:
            yield Text(text("review.truth", truth=", ".join(number(each, 3) for each in truth)))
    yield from _gaps(start, step.problem, step.question)


def of_task(step: Step, start: Results) -> Iterator[Text]:
    idle = [text(f"setting.{name}") for name in step.controls if not CONTROLS[name].applies(start)]
    if idle:
        yield Text(text("review.idle", names=", ".join(idle)), "verdict")
    if not step.goal:
        return
    if step.is_met(start):
        yield Text(text("review.met_at_start"), "verdict")
    elif not step.solution:
        yield Text(text("review.no_solution"), "verdict")
    elif step.is_met(replace(start, experiment=step.solution)):
        yield Text(text("review.solved"), "success")
    else:
        yield Text(text("review.unsolved"), "verdict")


def of_explanation(step: Step, start: Results) -> Iterator[Text]:
    end = replace(start, experiment=step.solution) if step.solution else start
    if step.solution and not hold(step.explanation.when, end):
        yield Text(text("review.withheld"), "verdict")
    yield from _gaps(end, step.explanation.words)


def unsolved(lesson: Lesson, progress: Progress) -> list[int]:
    """The steps, from 1, with a goal that no solution shows to be in reach."""
    return [
        at
        for at, step in enumerate(lesson.steps, start=1)
        if step.goal
        and not step.is_met(Results(step.solution or step.experiment, progress=progress))
    ]


def _gaps(results: Results, *texts: Prose) -> Iterator[Text]:
    if any(each.filled(results).count("—") > str(each).count("—") for each in texts):
        yield Text(text("review.gap"), "verdict")


def common_numbers(results: Results) -> ProseTable:
    """Those that this run has."""
    rows = [
        [name, facts.in_words(name, results), meaning]
        for name, meaning in section("fact").items()
        if facts.value(name, results) is not None
    ]
    header = [text(f"review.{name}") for name in ("name", "now", "meaning")]
    return ProseTable(text("review.numbers"), header, rows)
