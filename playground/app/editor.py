"""The lesson editor: how to begin, its bar in the header, and the frame around a step's form."""

from functools import partial

import streamlit as st

from playground.app import contents, step_form, visitor
from playground.app.buttons import quiet_button, sets
from playground.app.downloads import download, file_name
from playground.app.render import Page, not_markdown, say
from playground.app.step_form import Form
from playground.errors import brief
from playground.lessons.drafts import Draft
from playground.lessons.edits import wording
from playground.lessons.fields import FieldError
from playground.lessons.files import all_lessons
from playground.session import writing
from playground.session.state import State
from playground.text import text, text_or


def dialog() -> None:
    session = visitor.current()
    state = session.state
    say(text("write.how"), "reading")
    if draft := state.draft:
        title = not_markdown(brief(wording(draft.top.get("title"))))
        label = text("write.continue", title=title, count=len(draft.steps))
        if st.button(label, key="continue_writing", type="primary"):
            visitor.attempt(session, writing.begun)
        say(text("write.replaces"))
    if st.button(text("write.blank"), key="write_blank", type="secondary" if draft else "primary"):
        visitor.attempt(session, lambda now: writing.begun(now, Draft.blank()))
    lessons = {lesson.slug: lesson for lesson in (*state.own_lessons, *all_lessons()[0])}
    slug = st.selectbox(
        text("write.like"),
        [*lessons],
        None,
        contents.titles(lessons.values()).__getitem__,
        "write_like",
        placeholder=text("write.choose"),
    )
    if slug:
        visitor.attempt(session, lambda now: writing.begun(now, Draft.like(lessons[slug])))


def bar(page: Page) -> None:
    state = page.state
    assert state.draft
    assert state.writing
    draft, origin = state.draft, state.writing.origin
    _about(page, draft)
    faulty = {fault.path[1] for fault in draft.faults if fault.path[0] == "step" and fault.path[1:]}
    with st.container(horizontal=True, wrap=False, gap=None, key="steps", width="content"):
        for at in range(len(draft.steps)):
            is_open = state.lesson and at == state.lesson_step
            st.button(
                f"{at + 1}" + " ⚠" * (at + 1 in faulty),
                key=f"step_{at + 1}",
                size="small",
                type="primary" if is_open else "secondary",
                on_click=visitor.on_click(partial(writing.at_step, at=at)),
            )
    label, change = (
        ("playground", writing.to_playground) if state.lesson else ("add", writing.added)
    )
    st.button(
        text(f"write.{label}"),
        key=f"write_{label}",
        icon=":material/tune:" if state.lesson else ":material/add:",
        size="small",
        type="secondary" if state.lesson else "primary",
        on_click=visitor.on_click(change),
    )
    if not state.lesson and origin is not None and origin < len(draft.steps):
        update = visitor.on_click(partial(writing.set_up, at=origin))
        quiet_button(text("write.update", step=origin + 1), "write_update", None, update)
    st.space("stretch")
    undo, is_whole = visitor.on_click(writing.undone), bool(draft.steps) and not draft.faults
    quiet_button(text("write.undo"), "write_undo", "undo", undo, bool(state.writing.past))
    if state.writing.future:
        quiet_button(text("write.redo"), "write_redo", "redo", visitor.on_click(writing.redone))
    download(
        text("write.download"),
        "lesson",
        file_name(wording(draft.top.get("title")), "").lower().replace("_", "-") + ".toml",
        lambda: (page.session.state.draft or draft).source,
        size="small",
        type="tertiary",
        disabled=not is_whole,
    )
    quiet_button(text("page.set"), "set_homework", "assignment", sets(dialog="set"), is_whole)
    quiet_button(text("write.close"), "write_close", "close", visitor.on_click(writing.ended))


def _about(page: Page, draft: Draft) -> None:
    form, has_fault = Form(page, draft), any(each.path[0] != "step" for each in draft.faults)

    def box(name: str, widget: step_form.Widget) -> None:
        form.box(
            name, widget, wording(draft.top.get(name)), lambda now, new: now.reworded(name, new)
        )

    about = st.popover(
        not_markdown(brief(wording(draft.top.get("title")) or "…", 22)) + " ⚠" * has_fault,
        icon=":material/edit:",
        key="write_about",
        size="small",
    )
    with about, st.container(width=380, gap="xsmall", key="about_lesson"):
        box("title", step_form.line)
        box("takeaway", step_form.paragraphs)
        _faults([fault for fault in draft.faults if fault.path[0] != "step"])
        say(text("write.kept"))
        quiet_button(
            text("write.discard"), "write_discard", "delete", visitor.on_click(writing.discarded)
        )


def step(page: Page) -> None:
    state = page.state
    assert state.draft
    assert state.writing
    at, count, part = state.lesson_step, len(state.draft.steps), state.writing.part
    form = Form(page, state.draft)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        say(text("lesson.place", step=at + 1, count=count), "heading")
        for name, icon, to in (
            ("earlier", "arrow_back", at - 1),
            ("later", "arrow_forward", at + 1),
        ):
            move = visitor.on_click(form.rebuild(partial(Draft.moved, at=at, to=to), to))
            quiet_button(text(f"write.{name}"), f"write_{name}", icon, move, 0 <= to < count)
        remove = visitor.on_click(form.rebuild(partial(Draft.without, at=at), at))
        quiet_button(text("write.delete"), "write_delete", "delete", remove)

    def opened(now: State, chosen: str) -> State:
        return writing.at_step(now, at, chosen)

    key = form.key("part") + part  # the browser's Back changes it too
    page.session.watch("write_part", key, part, opened)
    st.segmented_control(
        text("write.part"),
        writing.PARTS,
        default=part,
        required=True,
        format_func=lambda name: text(f"write.part_{name}"),
        key=key,
        size="small",
        label_visibility="collapsed",
    )
    with st.container(gap="xsmall", key="form"):
        step_form.PARTS[part](form)
    with st.container(gap="xsmall", key="faults"):
        _faults([fault for fault in state.draft.faults if fault.path[0] == "step"])
        say(text("page.unkept"), "unkept")


def _faults(faults: list[FieldError]) -> None:
    for fault in faults[:3]:
        place = "".join(
            f" {each}" if isinstance(each, int) else ", " + text_or(f"field.{each}", brief(each))
            for each in fault.path
        ).removeprefix(", ")
        say(text("write.fault", place=place, fault=fault.fault), "fault")
