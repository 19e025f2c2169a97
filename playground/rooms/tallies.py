"""The class's answers: as charts for the projector, and as a file. Neither says whose."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from playground.elements.charts import LEGEND_ABOVE, dots, figure, line
from playground.elements.content import Chart, Element, Text, TextTable
from playground.experiment.results import Results
from playground.lessons.answers import LETTERS, Amount, Answer, Choices, Guess
from playground.lessons.lesson import Lesson, Step
from playground.rooms.activities import points_of
from playground.rooms.record import Record
from playground.scene.overlays import ROUND_COLORS
from playground.scene.palette import color
from playground.sharing.exports import as_text, csv_file
from playground.text import text
from playground.text.numbers import number

Rounds = list[list[Guess]]
BINS = 40


def rounds_of(record: Record) -> Rounds:
    plan = record.plan
    return [[*record.answers_to(plan.question, at + 1).values()] for at in range(plan.ballot.round)]


def _name(at: int) -> str:
    return text("class.round", round=at + 1)


def chart(answer: Answer, rounds: Rounds, start: Results | None, dark: bool) -> list[Element]:
    """With `start`, the truth is marked too."""
    if isinstance(answer, Choices):
        return [_bars(answer, rounds, bool(start), dark)]
    assert isinstance(answer, Amount)
    return _dots(rounds, answer.true_values(start) if start else (), answer.unit, dark)


def _bars(answer: Choices, rounds: Rounds, is_revealed: bool, dark: bool) -> Chart:
    names = [
        LETTERS[at] + " ✓" * (is_revealed and each.is_right)
        for at, each in enumerate(answer.options)
    ]
    traces = []
    for at, guesses in enumerate(rounds):
        counts = [guesses.count((option,)) for option in range(len(names))]
        bars = {"type": "bar", "x": names, "y": counts, "text": counts, "name": _name(at)}
        looks = {"textposition": "outside", "cliponaxis": False}
        traces.append(bars | looks | {"marker": {"color": color(ROUND_COLORS[at], dark)}})
    drawn = figure(
        traces, yaxis={"visible": False}, legend=LEGEND_ABOVE, showlegend=True, font={"size": 20}
    )
    return Chart("tally", text("class.answers"), drawn)


def _dots(rounds: Rounds, truth: Guess, unit: str, dark: bool) -> list[Element]:
    values = np.array([guess[0] for guesses in rounds for guess in guesses] or [0])
    # One wild answer must not squeeze the others into a point.
    first, third = np.quantile(values, [0.25, 0.75], method="nearest")
    reach = 5 * (third - first or abs(third) or 1)
    shown = [*values[(first - reach <= values) & (values <= third + reach)], *truth]
    low, high = min(shown), max(shown)
    width, traces = (high - low or abs(high) or 1) / BINS, []
    for at, guesses in enumerate(rounds):
        xs, stacks = sorted(x for (x,) in guesses if low <= x <= high), Counter[int]()
        heights = []
        for x in xs:
            heights.append(stacks[place := round((x - low) / width)])
            stacks[place] += 1
        ys = -at + 0.8 * np.array(heights) / max(8, *stacks.values(), 0)
        traces.append(dots(xs, ys, _name(at), color(ROUND_COLORS[at], dark), "circle", 11))
    ends = [0.9 - len(rounds), 0.9]
    traces += [line([x, x], ends, text("stage.truth"), color("ink", dark), "dash") for x in truth]
    drawn = figure(
        traces,
        unit.strip(),
        xaxis={"range": [low - 3 * width, high + 3 * width], "zeroline": False},
        yaxis={"range": ends, "tickvals": [0, -1], "showticklabels": False, "zeroline": False},
        legend=LEGEND_ABOVE,
        showlegend=True,
        font={"size": 16},
    )
    beyond = int(((values < low) | (values > high)).sum())
    notes = [Text(text("class.beyond", count=beyond))] if beyond else []
    return [Chart("tally", text("class.answers"), drawn), *notes]


def counts(answer: Answer, rounds: Rounds, start: Results | None) -> TextTable:
    """As the chart has them, for those who cannot see it. With `start`, how many were right."""
    rows = [[text("class.answers"), *(str(len(guesses)) for guesses in rounds)]]
    for at in range(len(answer.options)) if isinstance(answer, Choices) else ():
        rows.append([LETTERS[at], *(str(guesses.count((at,))) for guesses in rounds)])
    if start:
        right = (sum(answer.is_right(guess, start) for guess in guesses) for guesses in rounds)
        rows.append([text("class.right"), *map(str, right)])
    return TextTable("", ["", *map(_name, range(len(rounds)))], rows)


def costs(rounds: list[list[float]], shown: int = 5) -> TextTable:
    def row(name: str, read: Callable[[list[float]], float | None]) -> list[str]:
        return [name, *(number(read(each) if each else None) for each in rounds)]

    places = range(min(shown, max(map(len, rounds))))
    rows = [row(f"{at + 1}.", lambda each, at=at: next(iter(each[at:]), None)) for at in places]  # type: ignore[misc]
    rows.append(row(text("class.median"), lambda each: float(np.median(each))))
    return TextTable(text("class.costs"), ["", *map(_name, range(len(rounds)))], rows)


def progress(record: Record, steps: int) -> TextTable:
    at = Counter(entry.step for entry in record.entries.values())
    most = max(at.values(), default=1)
    rows = [
        [f"{step + 1}", f"{'█' * round(8 * at[step] / most)} {at[step]}"] for step in range(steps)
    ]
    return TextTable(text("class.progress"), [text("class.step"), text("class.students")], rows)


def csv(record: Record, lessons: list[Lesson]) -> bytes:
    """Sorted by answer, so that not even the order says whose it was."""
    found = Counter[tuple[str, Guess]]()
    for seat, entry in record.entries.items():
        for key, guess in entry.answers.items():
            if not key.startswith("data#"):
                found[key, guess] += 1
            elif seat not in record.plan.removed:
                found.update((key, point) for point in points_of(guess))
    by_slug = {lesson.slug: lesson for lesson in lessons}

    def rows() -> Iterator[list[object]]:
        for (key, guess), count in sorted(found.items()):
            question, _, round_ = key.rpartition("#")
            slug, _, step = question.removeprefix("race:").rpartition("/")
            activity = "data" if not slug else "race" if question.startswith("race:") else "lesson"
            lesson = by_slug.get(slug)
            steps = lesson.steps[int(step) - 1 :] if lesson and activity == "lesson" else ()
            asked, said = _in_words(steps[0] if steps else None, guess)
            title = str(lesson.title) if lesson else slug
            yield [
                activity,
                as_text(title),
                step * bool(slug),
                as_text(asked),
                round_,
                as_text(said),
                count,
            ]

    return csv_file(["activity", "lesson", "step", "question", "round", "answer", "count"], rows())


def _in_words(step: Step | None, guess: Guess) -> tuple[str, str]:
    said = f"{guess[0]:.10g}" if len(guess) == 1 else f"({', '.join(f'{x:.6g}' for x in guess)})"
    if step and isinstance(step.answer, Choices) and step.answer.fits(guess):
        at = int(guess[0])
        said = f"{LETTERS[at]}: {step.answer.options[at].words.outline()}"
    return step.question.outline() if step else "", said
