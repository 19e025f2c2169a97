"""The dialog in which a teacher marks hand-ins. They stay in memory, with this visitor."""

from dataclasses import dataclass, field

import streamlit as st

from playground import limits
from playground.app import contents, visitor
from playground.app.downloads import download, file_name
from playground.app.files import received
from playground.app.progress import progress_bar
from playground.app.render import say, write
from playground.classroom import report
from playground.classroom.homework import Outline
from playground.classroom.marking import Mark, Marker
from playground.classroom.submissions import LeftOut, Submission, Submissions, megabytes_to_read
from playground.elements.content import ProseTable
from playground.errors import InputError, brief
from playground.hosting.memory import BUDGET
from playground.text import language, text

MOST_LISTED = 500


@dataclass
class Marking:
    """What has been done so far, so that a click meanwhile or a closed dialog undoes none of it."""

    files: object
    submissions: Submissions
    marker: Marker | None = None
    marks: list[Mark] = field(default_factory=list)

    def finish(self, outline: Outline, counted: list[Submission]) -> Marker:
        if not self.marker or self.marker.homework.outline != outline:
            self.marker, self.marks = Marker(self.submissions.homework(outline)), []
        marker, marks, progress = (
            self.marker,
            self.marks,
            progress_bar("marking", text("marks.working")),
        )
        marker.progress = lambda share: progress(min(share, 0) or len(marks) / len(counted))
        for at in range(len(marks), len(counted)):
            marker.progress(0)
            marks[at : at + 1] = [marker.mark(counted[at])]  # an overtaken rerun may add it too
        progress(1)
        return marker


def dialog() -> None:
    visitor.current()
    files = st.file_uploader(
        text("marks.drop", limit=limits.HAND_INS),
        accept_multiple_files=True,
        key="hand_ins",
        max_upload_size=limits.FILE_MEGABYTES,
        on_change=lambda: st.session_state.pop("marking", None),
    )
    say(text("marks.practice"))
    marking: Marking | None = st.session_state.get("marking")
    given = [file.file_id for file in files], language.get()
    if files and (not marking or marking.files != given):
        progress = progress_bar("unpacking", text("upload.reading"))
        try:
            named = [(file.name, received(file.getvalue())) for file in files]
        except InputError as fault:
            say(str(fault), "fault")
            return
        with BUDGET.turn(megabytes_to_read(named), progress):
            submissions = Submissions.read(named, progress)
        progress(1)
        marking = st.session_state["marking"] = Marking(given, submissions)
    if not marking:
        return
    if not (outline := _chosen(marking.submissions.outlines)):
        say(text("marks.none"), "fault")
        _left_out(marking.submissions.unusable)
        return
    counted, others = marking.submissions.sorted_for(outline)
    try:
        homework = marking.finish(outline, counted).homework
    except InputError as fault:
        say(str(fault), "fault")
        return
    marks = marking.marks
    with st.container(horizontal=True, vertical_alignment="center", key="marked"):
        say(
            text("marks.done", count=len(marks), others=len(others)),
            "verdict" if others else "success",
        )
        name = file_name(homework.title, ".csv")
        download(
            text("marks.csv"), "marks", name, lambda: report.csv(homework, marks), type="primary"
        )
    labels = [
        text("marks.by_student"),
        text("marks.by_question"),
        text("marks.left_out", count=len(others)),
    ]
    students, questions, rest = st.tabs(labels, key="marks_tab")
    with students, st.container(key="by_student"):
        write(report.by_student(homework, marks))
        say(text("marks.how"))
    with questions, st.container(key="by_question", gap="xsmall"):
        lessons = {lesson.slug: lesson for lesson in homework.lessons}
        titles = contents.titles(homework.lessons)
        slug = st.selectbox(
            text("marks.lesson"), [*lessons], format_func=titles.__getitem__, key="marked_lesson"
        )
        for element in report.by_question(lessons[slug], marks):
            write(element)
    with rest:
        _left_out(others)


def _chosen(outlines: dict[Outline, int]) -> Outline | None:
    if len(outlines) < 2:
        return next(iter(outlines), None)
    labels = {
        f"{at}. " + text("marks.homework_files", title=each.label, count=count): each
        for at, (each, count) in enumerate(outlines.items(), start=1)
    }
    return labels[st.selectbox(text("marks.which"), [*labels])]


def _left_out(others: list[LeftOut]) -> None:
    rows = [[brief(file, 200), reason] for file, reason in others[:MOST_LISTED]]
    with st.container(key="left_out"):
        if rows:
            write(ProseTable("", [text("marks.file"), text("marks.reason")], rows))
        if len(others) > len(rows):
            say(text("marks.more", count=len(others) - len(rows)))
