"""Marks as tables: by student, by question, and in full as CSV. All of their words are plain."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.classroom.homework import Homework
from playground.classroom.marking import Answered, Mark, StepMark
from playground.elements.content import ProseTable, Text, TextTable
from playground.lessons.answers import LETTERS, Amount, Answer, Choices
from playground.lessons.lesson import Lesson, Step
from playground.lessons.progress import key_of
from playground.sharing.exports import as_text, csv_file
from playground.text import text
from playground.text.numbers import number, numbers

COMMONEST = 5  # of the numbers that students gave
_PARTS = ("predictions", "goals", "written")


class Tally(NamedTuple):
    """What counts: a prediction for being made, a goal met unaided, an answer for being written."""

    predictions: int
    goals: int
    written: int

    @classmethod
    def most(cls, homework: Homework) -> "Tally":
        steps = [step for _, step in _steps(homework)]
        asked = [(bool(step.answer), bool(step.goal), bool(step.write)) for step in steps]
        return cls(*map(sum, zip(*asked, strict=True)))

    @classmethod
    def of(cls, mark: Mark) -> "Tally":
        steps = mark.steps.values()
        done = [(step.has_predicted, step.goal == "met", bool(step.written)) for step in steps]
        return cls(*map(sum, zip(*done, strict=True)))

    def percent_of(self, most: "Tally") -> int:
        """Rounded down, so that 100 means all."""
        return 100 * sum(self) // sum(most) if sum(most) else 100


def _steps(homework: Homework) -> Iterator[tuple[tuple[Lesson, int], Step]]:
    for lesson in homework.lessons:
        for at, step in enumerate(lesson.steps):
            yield (lesson, at), step


def _summary(homework: Homework, marks: Sequence[Mark]) -> tuple[list[str], list[list[str]]]:
    most = Tally.most(homework)
    parts = [name for name in _PARTS if getattr(most, name)]
    goals = ["shown", "refuted"] * bool(most.goals)

    def row(mark: Mark) -> list[str]:
        tally, counts = Tally.of(mark), Counter(step.goal for step in mark.steps.values())
        values = [getattr(tally, name) for name in parts] + [counts[name] for name in goals]  # type: ignore[index]
        work = mark.submission.work
        saved = f"{work.saved:%Y-%m-%d %H:%M}"
        return [
            work.name,
            *map(str, [tally.percent_of(most), *values]),
            saved,
            mark.submission.file,
        ]

    header = [text("marks.name"), text("marks.percent")]
    header += [text(f"marks.{name}", count=getattr(most, name)) for name in parts]
    header += [*(text(f"marks.{name}") for name in goals), text("marks.saved"), text("marks.file")]
    return header, [*map(row, marks)]


def by_student(homework: Homework, marks: Sequence[Mark]) -> TextTable:
    return TextTable(homework.title, *_summary(homework, marks))


def by_question(lesson: Lesson, marks: Sequence[Mark]) -> list[Text | TextTable]:
    elements: list[Text | TextTable] = []
    for at, step in enumerate(lesson.steps):
        given = [mark.steps[key_of(lesson, at)] for mark in marks]
        if step.answer or step.goal or step.write:
            elements.append(
                Text(text("lesson.place", step=at + 1, count=len(lesson.steps)), "heading")
            )
        if step.answer:
            header = [text(f"marks.{name}") for name in ("answer", "first", "final")]
            elements.append(TextTable(step.question.outline(), header, _spread(step.answer, given)))
        if step.goal:
            counts = Counter(each.goal for each in given)
            rows = [
                [text(f"marks.{goal}"), str(counts[goal])]
                for goal in ("met", "shown", "refuted", "open")
                if counts[goal]
            ]
            header = [text("marks.goal"), text("marks.students")]
            elements.append(TextTable(step.task.outline(), header, rows))
        if step.write:
            names = (mark.submission.work.name for mark in marks)
            rows = [
                [name, each.written]
                for name, each in zip(names, given, strict=True)
                if each.written
            ]
            header = [text("marks.name"), text("marks.answer")]
            elements.append(ProseTable(step.write.outline(), header, rows))
    return elements


def _spread(answer: Answer, given: Sequence[StepMark]) -> list[list[str]]:
    """For each kind of answer, how many gave it first and how many in the end."""
    is_choice = isinstance(answer, Choices)
    wrong = Counter(
        _said(answer, each)
        for step in given
        for each in (step.first, step.final)
        if each and each.guess and not each.is_right and isinstance(answer, Amount)
    )
    listed = [words for words, _ in wrong.most_common(COMMONEST)]
    right, other = text("marks.right"), text("marks.other_wrong" if listed else "marks.wrong")

    def kind(each: Answered | None) -> str:
        said = _said(answer, each) or text("marks.unanswered")
        if is_choice or not (each and each.guess):
            return said
        return right if each.is_right else said if said in listed else other

    first, final = (Counter(kind(step[at]) for step in given) for at in (0, 1))  # type: ignore[arg-type]
    kinds = [right, *listed]
    if isinstance(answer, Choices):
        kinds = [_option(answer, at) for at in range(len(answer.options))]
    kinds += [
        each
        for each in (other, text("marks.skipped"), text("marks.unanswered"))
        if first[each] or final[each]
    ]
    return [[each, str(first[each]), str(final[each])] for each in kinds]


def _option(answer: Choices, at: int) -> str:
    option = answer.options[at]
    return f"{LETTERS[at]}. {option.words.outline()}" + " ✓" * option.is_right


def _said(answer: Answer, answered: Answered | None) -> str:
    if not (answered and (guess := answered.guess)):
        return text("marks.skipped") if answered else ""
    if isinstance(answer, Choices):
        return _option(answer, int(guess[0]))
    return number(guess[0]) + answer.unit if isinstance(answer, Amount) else numbers(guess, 3)


def csv(homework: Homework, marks: Sequence[Mark]) -> bytes:
    header, rows = _summary(homework, marks)
    for (lesson, at), step in _steps(homework):
        cells = [_cells(step, mark.steps[key_of(lesson, at)]) for mark in marks]
        names = _cells(step, StepMark(None, None, "open", ""))
        header += [f"{lesson.title} {at + 1}: {text(f'marks.{name}')}" for name in names]
        rows = [[*row, *each.values()] for row, each in zip(rows, cells, strict=True)]
    return csv_file(header, (map(as_text, row) for row in rows))


def _cells(step: Step, mark: StepMark) -> dict[str, str]:
    cells = {}
    for name, each in (("first", mark.first), ("final", mark.final)) if step.answer else ():
        assert step.answer
        cells[name] = _said(step.answer, each).replace("−", "-").removesuffix(" ✓")
        cells[f"{name}_right"] = str(int(each.is_right)) if each and each.guess else ""
    if step.goal:
        cells["goal"] = text(f"marks.{mark.goal}")
    return cells | ({"words": mark.written} if step.write else {})
