"""A teacher and students without a browser. The benchmarks use them too."""

import io
import zipfile

import numpy as np

from playground import Dataset
from playground.classroom import hand_in
from playground.classroom.homework import Outline
from playground.classroom.marking import Marker
from playground.classroom.samples import find_sample
from playground.classroom.submissions import Submissions
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.lessons.answers import Choices, Line
from playground.lessons.drafts import Draft
from playground.lessons.edits import answered_by
from playground.session import course, homework
from playground.session.state import State


def ring_rows(m=60):
    """Synthetic: one class inside the other."""
    random = np.random.RandomState(3)
    labels, angles = np.arange(m) % 2, random.uniform(0, 2 * np.pi, m)
    radii = 1 + 2 * labels + random.normal(0, 0.25, m)
    points = np.round(radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), 2)
    return Dataset(points, np.where(labels, "out", "in"), input_names=["east", "north"])


def teachers_draft(data=None):
    on_upload = Experiment(opening({"dataset": "upload"}), upload=data or ring_rows())
    draft = Draft.blank().added(on_upload).added(on_upload).added(on_upload)
    draft = draft.changed(0, problem=r"The odds are $\frac{p}{1-p}$.")
    draft = draft.edited(1, lambda step: answered_by(step, "choice")).changed(
        1,
        question="Will a curve do?",
        controls=["degree"],
        goal=["recall >= 95", "precision >= 95"],
    )
    draft = draft.changed(1, solution={"degree": 2}, write="Why?")
    return draft.changed(2, question="How much?", guess="number", truth="cost", within=0.01)


def set_homework(*lessons, title="Week 1", own_samples=True):
    return Outline(title, tuple(each.slug for each in lessons), own_samples).homework({}, lessons)


def begin(task, name):
    return homework.named(homework.with_homework(State(), task), name)


def go(state, lesson, step):
    """By their places in the homework."""
    state = homework.go_to(state, state.student.lessons(state.homework)[lesson], step)
    if homework.is_sample_due(state):
        sample = find_sample(state.lesson, state.student.name)
        state = homework.with_sample(state, state.lesson, sample)
    return state


def right_guess(step):
    answer, start = step.answer, Results(step.experiment)
    if isinstance(answer, Choices):
        return (answer.options.index(answer.right),)
    if isinstance(answer, Line):
        return answer.places(start)
    return (*answer.true_values(start), 0.5)[: max(1, 2 * answer.clicks)]


def reach(state, experiment):
    """As the card does, when the student's changes have led to this and it meets the goal."""
    return course.met(state.commit(experiment), state.place, experiment)


def finished(task, name, words="Because.", vary=lambda step: step.solution):
    state = begin(task, name)
    for number, lesson in enumerate(task.lessons):
        for at in range(len(lesson.steps)):
            state = go(state, number, at)
            if state.step.answer:
                state = course.commit(state, state.place, right_guess(state.step))
            if state.step.goal:
                state = reach(state, vary(state.step))
            if state.step.write:
                state = course.written(state, state.place, words)
    return state


def file_of(state):
    return hand_in.encode(state.student.work(state.homework, state.progress))


def marked(files):
    """The homework, its marks, and what was left out."""
    submissions = Submissions.read(files.items())
    outline = next(iter(submissions.outlines))
    counted, others = submissions.sorted_for(outline)
    marker = Marker(submissions.homework(outline))
    return marker.homework, [marker.mark(each) for each in counted], dict(others)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, each in files.items():
            archive.writestr(zipfile.ZipInfo(name), each, method)
    return content.getvalue()
