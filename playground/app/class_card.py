"""A live class beside the plot: the teacher's buttons and tallies, and what a student is asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from playground import limits
from playground.app import visitor
from playground.app.preview import pick
from playground.app.render import Page, say, write
from playground.lessons.answers import LETTERS, Answer, Choices
from playground.rooms import activities, tallies
from playground.rooms.presence import Presence
from playground.rooms.record import ACTIVITIES, Ballot, Plan, Record
from playground.session import classes, staging, voting
from playground.text import text
from playground.text.numbers import number


def steers(change: Callable[[Plan], Plan]) -> Callable[[], None]:
    return visitor.on_click(partial(classes.steered, change=change))


def switch(plan: Plan, name: str) -> None:
    """Its key holds its value, so it is replaced when another tab changes that."""
    value = getattr(plan, f"is_{name}")
    flip = steers(lambda now: replace(now, **{f"is_{name}": not value}))  # type: ignore[arg-type]
    st.toggle(text(f"class.{name}"), value, f"class_{name}-{value}", on_change=flip)


def activity_picker(plan: Plan) -> None:
    key = f"activity-{plan.activity}"
    st.segmented_control(
        text("class.activity"),
        ACTIVITIES,
        default=plan.activity,
        format_func=lambda name: text(f"class.{name}"),
        required=True,
        key=key,
        size="small",
        label_visibility="collapsed",
        on_change=steers(lambda now: replace(now, activity=st.session_state[key])),
    )


def pace(record: Record, steps: int) -> None:
    switch(record.plan, "free")
    if record.plan.is_free:
        with st.container(key="class_progress"):
            write(tallies.progress(record, steps))


def options(page: Page, answer: Answer) -> None:
    if isinstance(answer, Choices):
        start = staging.start_of(page.state, page.results)
        for letter, option in zip(LETTERS, answer.options, strict=False):
            st.markdown(f"**{letter}**\u2003{option.words.filled(start)}")


def ballot(record: Record, reveal: str = "reveal") -> None:
    plan = record.plan
    now, answered = plan.ballot, len(record.answers_to(plan.question, plan.ballot.round))

    def button(name: str, label: str, is_next: bool, **changes: Any) -> None:
        def change(later: Plan) -> Plan:
            is_same = (later.question, later.ballot) == (plan.question, now)
            return later.with_ballot(**changes) if is_same else later

        kind: Any = "primary" if is_next else "secondary"
        st.button(
            text(f"class.{label}"),
            f"class_{name}",
            on_click=steers(change),
            type=kind,
            size="small",
        )

    with st.container(key="answered"):
        key = "class.answered" if now.is_open else "class.closed"
        say(text(key, round=now.round, count=answered, all=len(record.entries)), "reading")
    with st.container(horizontal=True, gap="xsmall"):
        if now.is_shown:
            button("hide", "hide", False, is_shown=False, is_open=not now.is_revealed)
        else:
            button("show", "show", now.is_open, is_shown=True, is_open=False)
        if now.round == 1:
            button("again", "again", False, **Ballot(round=2)._asdict())
        if not now.is_revealed:
            button(
                "reveal", reveal, not now.is_open, is_revealed=True, is_shown=True, is_open=False
            )


def tally(page: Page, record: Record, answer: Answer, is_chart: bool) -> None:
    state, now = page.state, record.plan.ballot
    start = staging.start_of(state, page.results) if now.is_revealed else None
    if is_chart:
        with st.container(key="view", gap="xsmall"):
            page.show(tallies.chart(answer, tallies.rounds_of(record), start, page.is_dark))
    elif now.is_shown:
        with st.container(key="tally"):
            write(tallies.counts(answer, tallies.rounds_of(record), start))


def has_answered(presence: Presence) -> bool:
    """If so, or if it is too late, this says it in place of the form."""
    assert presence.plan
    if presence.answer is None and presence.plan.ballot.is_open:
        if presence.plan.ballot.round == 2:
            say(text("class.second_round"), "reading")
        return False
    with st.container(key="voted"):
        is_in = presence.answer is not None
        say(text("class.is_in" if is_in else "class.is_closed"), "success" if is_in else "reading")
    return True


def activity(page: Page, presence: Presence) -> None:
    with st.container(key="lesson_title"):
        st.subheader(text(f"class.{presence.activity}"), anchor=False)
    record = page.state.hosting
    if presence.is_teacher and record:
        (_race if presence.activity == "race" else _shared_plot)(page, record, presence)
    else:
        (_own_line if presence.activity == "race" else _own_points)(page, presence)


def _race(page: Page, record: Record, _: Presence) -> None:
    st.markdown(text("class.race_task"))
    ballot(record, reveal="run")
    now, start = record.plan.ballot, staging.start_of(page.state, page.results)
    if not (now.is_shown and start.run):
        return
    rounds = tallies.rounds_of(record)
    with st.container(key="tally", gap="xsmall"):
        write(tallies.costs([activities.standing(start, each).costs for each in rounds]))
        costs, steps = activities.standing(start, [guess for each in rounds for guess in each])
        if now.is_revealed and costs:
            key = "unbeaten" if steps is None else "beaten" if steps else "beaten_at_once"
            run, rate = start.run, number(start.settings.learning_rate)
            values = {"steps": f"{run.steps if steps is None else steps:,}", "rate": rate}
            say(text(f"class.{key}", best=number(costs[0]), **values), "success")


def _own_line(page: Page, presence: Presence) -> None:
    st.markdown(text("class.race_task"))
    page.controls("start")
    if not has_answered(presence):
        hand_in = visitor.on_click(voting.handed_in_weights)
        st.button(text("class.hand_in"), key="commit", type="primary", on_click=hand_in)


def _shared_plot(page: Page, record: Record, presence: Presence) -> None:
    plan, drawing = record.plan, page.state.settings.drawing
    answers = {seat: each for seat, each in record.answers_to("data", 1).items() if each}
    with st.container(key="answered"):
        students = len(answers.keys() - set(plan.removed))
        say(text("class.points", count=len(drawing.placed), students=students), "reading")
    page.controls("degree")
    with st.container(horizontal=True, gap="xsmall"):
        is_open = plan.ballot.is_open
        pause = steers(
            lambda now: now.with_ballot(is_open=not is_open) if now.activity == "data" else now
        )
        st.button(
            text("class.pause" if is_open else "class.resume"),
            "class_pause",
            on_click=pause,
            size="small",
        )
        keep = visitor.on_click(voting.kept_plot)
        st.button(
            text("class.keep"), "class_keep", on_click=keep, size="small", disabled=not drawing
        )
    names = {"": text("class.pick")} | {
        seat: text("class.removed" if seat in plan.removed else "class.student", number=at)
        for at, seat in enumerate(record.entries, start=1)
        if seat in answers
    }
    seat, session = presence.picked if presence.picked in names else "", page.session

    def picked(other: str) -> None:
        session.apply(partial(voting.picked, seat=other))

    pick(f"class_student-{len(plan.removed)}", text("class.whose"), names, seat, picked)
    if seat:
        is_removed = seat in plan.removed

        def toggled(now: Plan) -> Plan:
            others = tuple(each for each in now.removed if each != seat)
            return replace(now, removed=others + (seat,) * (not is_removed))

        label = text(
            "class.put_back" if is_removed else "class.remove", count=len(answers[seat]) // 3
        )
        st.button(label, "class_remove", on_click=steers(toggled), size="small")


def _own_points(page: Page, presence: Presence) -> None:
    assert presence.plan
    count, is_open = len(presence.answer or ()) // 3, presence.plan.ballot.is_open
    with st.container(key="voted"):
        words = text("class.data_task", count=count, limit=limits.POINTS_EACH)
        say(words if is_open else text("error.points_paused"), "reading")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            text("table.class"),
            (0, 1),
            default=presence.slot,
            format_func=lambda slot: text(f"class.slot{slot}"),
            required=True,
            key="class_slot",
            label_visibility="collapsed",
            on_change=visitor.on_click(
                lambda now: voting.with_slot(now, st.session_state["class_slot"])
            ),
        )
        back = visitor.on_click(voting.took_back)
        st.button(
            text("class.take_back"), "class_back", on_click=back, disabled=not (count and is_open)
        )
    if page.state.message:
        say(page.state.message, "fault")
