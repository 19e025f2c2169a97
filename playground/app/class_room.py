"""Starting, joining and ending a live class: its part of the header, and the teacher's dialog."""

from dataclasses import replace
from functools import partial
from html import escape

import segno
import streamlit as st

from playground.app import class_card, internals, visitor
from playground.app.buttons import quiet_button, sets
from playground.app.downloads import download
from playground.app.render import say
from playground.errors import InputError
from playground.rooms import tallies
from playground.rooms.presence import Presence
from playground.rooms.record import DIGITS, is_code, tidy_code
from playground.rooms.room import ROOMS
from playground.session import classes
from playground.session.session import Session
from playground.session.state import State
from playground.text import text


def follow(session: Session) -> None:
    """It listens before it looks, so that no news falls between the two."""
    ring = internals.bell()
    if presence := session.state.presence:
        ROOMS.bells.listen(session.name, presence.code, presence.is_teacher, ring)
        session.apply(classes.synced)


def start_button(state: State) -> None:
    if (record := state.hosting) and record.may_be_going_on:
        back = visitor.on_click(partial(classes.entered, code=record.code, is_teacher=True))
        quiet_button(text("class.back", code=record.code), "back_to_class", "groups", back)
    elif state.lesson and not state.is_in_homework:
        cookie = st.context.cookies.get("playground", "")  # from docs/nginx.conf, if that is used
        digit = next((each for each in cookie if each in DIGITS), "")
        start = visitor.on_click(partial(classes.started, digit=digit))
        quiet_button(text("class.start"), "start_class", "groups", start)


def header(state: State, presence: Presence) -> None:
    parts = f'<b data-testid="room-code">{escape(presence.code)}</b>'
    if presence.is_teacher and state.hosting:
        count = f'<b data-testid="room-count">{len(state.hosting.entries)}</b>'
        parts += " · " + text("class.joined", count=count)
    st.html(f'<p class="lp-room">{parts}</p>', width="content")
    if presence.is_teacher and presence.plan:
        quiet_button(text("page.class"), "open_class", "qr_code", sets(dialog="class"))
    else:
        quiet_button(text("class.leave"), "leave_class", "logout", visitor.on_click(classes.left))


def join_form(session: Session) -> None:
    """By way of its address, so that a proxy can send the student to the room's process."""
    with (
        st.form("join_form", border=False),
        st.container(horizontal=True, vertical_alignment="center", gap="xsmall"),
    ):
        label = text("class.code")
        code = st.text_input(
            label,
            key="join_code",
            placeholder=label,
            label_visibility="collapsed",
            width=170,
            autocomplete="off",
        )
        is_wanted = st.form_submit_button(text("class.join"), key="join", icon=":material/groups:")

    def leaving(state: State) -> State:
        if not is_code(tidy_code(code)):
            raise InputError.of("not_a_code")
        return replace(state, leaving_for=f"room={tidy_code(code)}", dialog="")

    if is_wanted:
        visitor.attempt(session, leaving)


def consent(session: Session, presence: Presence) -> None:
    assert presence.unshared
    tables = {step.experiment.upload for step in presence.unshared.steps} - {None}
    say(text("class.consent", rows=f"{sum(len(each or ()) for each in tables):,}"), "verdict")
    with st.container(horizontal=True):
        for name, has_agreed in (("agree", True), ("refuse", False)):
            if st.button(
                text(f"class.{name}"),
                f"class_{name}",
                type="primary" if has_agreed else "secondary",
            ):
                visitor.attempt(session, partial(classes.shared, has_agreed=has_agreed))


def dialog() -> None:
    session = visitor.current()
    state = session.state
    presence, record = state.presence, state.hosting
    if not (presence and presence.is_teacher and record):
        return
    if presence.unshared:
        consent(session, presence)
        return
    if record.plan.is_ended:
        say(text("class.ended"), "success")
    else:
        _invitation(record.code, len(record.entries))
    with st.container(horizontal=True, vertical_alignment="center"):
        if not record.plan.is_ended:
            class_card.switch(record.plan, "locked")
        lessons = classes.lessons_of(state)
        name = f"class-{record.code}.csv"
        download(
            text("class.download"),
            "tallies",
            name,
            lambda: tallies.csv(session.state.hosting or record, lessons),
        )
        if record.plan.is_ended:
            if st.button(text("page.free_play"), "leave_class"):
                visitor.attempt(session, classes.left)
        else:
            with st.popover(text("class.end"), key="class_ending"):
                say(text("class.end_hint"))
                if st.button(text("class.end"), "class_end", type="primary"):
                    end = partial(classes.steered, change=lambda now: replace(now, is_ended=True))
                    visitor.attempt(session, end)


def _invitation(code: str, count: int) -> None:
    link = f"{internals.page_address()}/?room={code}"
    picture = segno.make(link, micro=False).svg_data_uri(scale=8, border=3, light="#fff")
    st.html(
        f'<div class="lp-invitation"><img alt="{text("class.qr")}" src="{escape(picture)}"><div>'
        f"<strong>{escape(code)}</strong><p>{escape(link)}</p><p>{text('class.how')}</p>"
        f'<p role="status">{text("class.joined", count=count)}</p></div></div>'
    )
