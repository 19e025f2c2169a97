"""What a student does with homework and with files from their teacher, as changes of state."""

from dataclasses import replace

from playground import limits, rules
from playground.classroom import hand_in, homework, samples
from playground.classroom.hand_in import HandIn
from playground.classroom.homework import NAME, Homework
from playground.classroom.student import Student
from playground.errors import InputError, brief
from playground.lessons import drafts, own
from playground.lessons.fields import FieldError
from playground.lessons.lesson import Lesson
from playground.lessons.progress import Record, cleared
from playground.session.state import State
from playground.sharing import project, stored


def opened_file(state: State, name: str, content: bytes) -> State:
    """A lesson, a homework or a hand-in."""
    if not content.strip():
        raise InputError.of("empty_file")
    if not stored.is_json_object(content):
        try:
            return with_lesson(state, own.read(name, content))
        except FieldError as fault:
            if fault.path == ("TOML",) and ".toml" not in name.lower():
                raise InputError.of("not_a_lesson", name=brief(name)) from None
            raise
    if homework.is_one(content):
        return with_homework(state, homework.decode(content))
    if stored.claims_format(content, project.FORMAT):
        raise InputError.of("is_a_project")
    return restored(state, hand_in.decode(content))


def with_lesson(state: State, lesson: Lesson) -> State:
    """The oldest make room for it. They are only copies of files."""
    kept = [lesson, *(each for each in state.own_lessons if each != lesson)][: limits.OWN_LESSONS]
    while sum(len(each.source) for each in kept) > limits.HOMEWORK_MEGABYTES * 2**20:
        kept.pop()
    return replace(state, own_lessons=tuple(kept)).go_to_lesson(lesson)


def without_lesson(state: State, lesson: Lesson) -> State:
    state = replace(state, own_lessons=tuple(each for each in state.own_lessons if each != lesson))
    return state.leave_lesson() if state.lesson == lesson else state


def with_homework(state: State, homework: Homework) -> State:
    return consistent(replace(state, homework=homework, dialog="homework", message=""))


def consistent(state: State) -> State:
    """Out of any lesson that was for another student or another homework."""
    scopes = ("", drafts.SCOPE, state.scope, state.presence and state.presence.scope)
    is_left_over = state.lesson and state.lesson.scope not in scopes
    return state.leave_lesson() if is_left_over else state


def named(state: State, name: str) -> State:
    """A corrected name takes the work along, unless the samples came from the old one."""
    if not samples.folded(name := " ".join(rules.checked("name", NAME, name).split())):
        raise InputError.of("name_missing")
    student = replace(state.student, name=name) if state.student else Student(name)
    if state.student and state.homework and not state.homework.outline.own_samples:
        work = state.student.work(state.homework, state.progress)
        return restored(state, replace(work, name=name))
    return consistent(replace(state, student=student, message=""))


def restored(state: State, work: HandIn) -> State:
    """A step on which this browser has got further stays as it is."""
    homework = work.outline.homework(work.sources, state.lessons_at_hand)
    known = state.student.samples if state.student else {}
    student = Student(work.name, work.student, known)
    scope, progress = student.scope(work.outline), dict(state.progress)
    for key, record in work.steps.items():
        here = progress.get(scope + key, Record())
        if record.effort >= here.effort:
            progress[scope + key] = record._replace(edition=max(record.edition, here.edition) + 1)
    student = student.with_samples(scope, work.samples)
    return with_homework(
        replace(state, student=student, progress=progress, tries=state.tries + 1), homework
    )


def go_to(state: State, lesson: Lesson, step: int = 0) -> State:
    """In homework, on the student's own sample if that has been found."""
    return state.go_to_lesson(as_sampled(state, lesson), step)


def as_sampled(state: State, lesson: Lesson) -> Lesson:
    sample = (state.student.sample_of(lesson) if state.student else 0) or 0
    if state.lesson and state.lesson == replace(lesson, sample=sample):
        return state.lesson
    return samples.sampled(lesson, sample)


def is_sample_due(state: State) -> bool:
    if not (state.is_in_homework and state.lesson and state.homework and state.student):
        return False
    return state.homework.outline.own_samples and state.student.sample_of(state.lesson) is None


def with_sample(state: State, lesson: Lesson, sample: int) -> State:
    if not (state.student and state.lesson == lesson and is_sample_due(state)):
        return state
    student = state.student.with_samples(lesson.scope, {lesson.slug: sample})
    lesson, at = samples.sampled(lesson, sample), state.lesson_step
    return replace(state, student=student).go_to_lesson(lesson, at, lesson.steps[at].experiment)


def signed_out(state: State) -> State:
    """Nothing is left but a lesson being written, of which there may be no other copy."""
    page = (
        "browser_language",
        "chosen_language",
        "is_dark",
        "client",
        "done",
        "has_heard",
        "origin",
    )
    return State(
        progress=cleared(state.progress),
        draft=state.draft,
        playhead=state.with_playhead().playhead,
        tries=state.tries + 1,
        revision=state.revision + 1,
        clearings=state.clearings + 1,
        dialog="cleared",
        **{name: getattr(state, name) for name in page},
    )
