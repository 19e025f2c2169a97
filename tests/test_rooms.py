"""A live class with no browser: who may do what, who sees what, and its limits."""

import csv
import io
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest

from playground import InputError, limits
from playground.lessons import own
from playground.lessons.files import all_lessons
from playground.rooms import activities, room, tallies
from playground.rooms.record import Record, Seat, code_for, is_code
from playground.session import address, classes, homework, staging, voting
from playground.session.session import Session
from tests.test_session import batch
from tests.test_sharing import FIXTURES


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    def restart():
        monkeypatch.setattr(classes, "ROOMS", room.Rooms())

    restart()
    return restart


class Browser:
    def __init__(self, items=None, origin="", **query):
        self.session = Session(address.arrive(query, origin=origin))
        self.session.hear({"items": items or {}})
        self.does()

    def does(self, change=lambda state: state, *arguments):
        self.session.apply(lambda state: change(state, *arguments))
        self.state = self.session.apply(classes.synced)
        return self

    def votes(self, *guess):
        return self.does().does(voting.voted, self.state.place, guess)

    def sets(self, **changes):
        return self.does(classes.steered, lambda plan: replace(plan, **changes))

    def sets_ballot(self, **changes):
        return self.does(classes.steered, lambda plan: plan.with_ballot(**changes))

    @property
    def items(self):
        kept = self.session.to_keep()[1]
        return {name: [each.edition, each.words] for name, each in kept.items() if each.words}

    @property
    def scene(self):
        state = self.does().state
        return zlib.decompress(self.session.picture(state, self.session.results(state))[1])

    @property
    def rounds(self):
        return tallies.rounds_of(self.does().state.hosting)


def teacher(lesson="boundary", step="2"):
    return Browser(lesson=lesson, step=step).does(classes.started)


def student(of, **more):
    return Browser(room=of.state.presence.code, **more)


def test_a_student_cannot_steer_even_with_a_forged_copy_of_the_class():
    leader = teacher()
    record, follower = leader.state.hosting, student(leader)
    assert "Only the browser" in follower.sets(step=0).state.message
    forged = replace(record, secret="0" * 32, plan=replace(record.plan, step=0))
    for _ in range(2):  # while the room is open, and before the teacher is back after a restart
        forger = Browser({"hosting": [1, forged.encode()]}, **{"class": record.code})
        assert "Only the browser" in forger.sets(step=0).state.presence.notice
        classes.ROOMS = room.Rooms()
    assert leader.does().state.hosting.plan.step == 1
    follower.does(lambda state: state.go_to_lesson(state.lesson, 4))
    assert (follower.state.lesson_step, leader.does().state.lesson_step) == (1, 1)


def test_the_secret_is_in_no_address_and_reaches_no_student():
    leader = teacher()
    follower, secret = student(leader), leader.state.hosting.secret
    assert address.address_of(leader.state, "")[0] == {"class": leader.state.hosting.code}
    seen = [
        address.query_of(leader.state),
        follower.items,
        follower.state,
        leader.state,
        leader.scene,
    ]
    assert secret not in repr(seen)
    assert secret in repr(leader.items)


def test_one_browser_has_one_answer_in_a_round_whatever_it_does(restart):
    leader = teacher()
    first = student(leader).votes(0).votes(1)
    student(leader, items=first.items).votes(2)
    first.does(classes.left).does(classes.entered, leader.state.hosting.code, False).votes(2)
    assert (leader.rounds, len(leader.state.hosting.entries)) == ([[(0,)]], 1)
    restart()
    leader.sets_ballot(round=2)
    first.votes(2).votes(1)
    assert leader.rounds == [[(0,)], [(2,)]]


def test_a_closed_round_takes_no_answer_not_even_as_remembered():
    leader = teacher()
    late = student(leader)
    place, code = late.state.place, late.state.seat.code
    leader.sets_ballot(is_open=False)
    assert "not counted" in late.does(voting.voted, place, (2,)).state.message
    seat = Seat(code=code, answers={"boundary/2#1": (2,), "boundary/3#1": (7,), "x#1": (1,)})
    student(leader, items={"seat": [1, seat.encode()]})
    assert [each.answers for each in leader.does().state.hosting.entries.values()] == [{}, {}]


@pytest.mark.parametrize("lesson", all_lessons()[0], ids=lambda lesson: lesson.slug)
def test_nothing_on_either_screen_depends_on_the_answers_or_shows_the_truth_early(lesson):
    leader = teacher(lesson.slug, "1")
    voter, watcher = student(leader), student(leader)
    for at, step in enumerate(lesson.steps):
        if not step.answer:
            continue
        leader.sets(step=at)
        before = leader.scene, watcher.scene
        voter.votes(*[0, 1, 1, 0][: max(1, 2 * step.answer.clicks)])
        assert (leader.scene, watcher.scene) == before
        assert not staging.has_tally(leader.state)
        leader.sets_ballot(is_open=False, is_shown=True)
        assert (leader.scene != before[0]) == bool(step.answer.clicks) or staging.has_tally(
            leader.state
        )
        assert watcher.scene == before[1]
        assert [each.does().state.is_hidden for each in (leader, voter, watcher)] == [True] * 3
        leader.sets_ballot(is_revealed=True)
        assert voter.does().state.record.guess == leader.rounds[0][0]


def test_a_student_who_has_done_the_lesson_or_gone_ahead_still_has_to_wait():
    leader = teacher().sets(is_free=True)
    follower = student(leader).votes(1)
    assert not follower.state.is_hidden
    leader.sets(is_free=False)
    assert (follower.does().state.is_hidden, follower.state.presence.answer) == (True, (1,))


def test_a_second_round_after_the_reveal_hides_the_truth_again():
    leader = teacher()
    follower = student(leader).votes(0)
    leader.sets_ballot(is_open=False, is_revealed=True)
    assert not follower.does().state.is_hidden
    leader.sets_ballot(round=2, is_open=True, is_revealed=False)
    assert (leader.state.is_hidden, follower.votes(2).state.is_hidden) == (True, True)
    assert leader.rounds == [[(0,)], [(2,)]]


def test_rooms_cannot_see_each_other():
    first, second = teacher(), teacher()
    follower = student(first).votes(0)
    seat = follower.state.seat.name
    follower.does(classes.entered, second.state.hosting.code, False)
    first.sets_ballot(is_revealed=True)
    assert (first.rounds, second.rounds) == ([[(0,)]], [[]])
    assert (follower.does().state.is_hidden, follower.state.seat.name != seat) == (True, True)
    other = replace(second.state.hosting, code=first.state.hosting.code)
    intruder = Browser({"hosting": [1, other.encode()]}, **{"class": other.code})
    assert intruder.state.is_outside


def test_after_a_restart_the_class_comes_back_from_either_sides_copy(restart):
    leader = teacher()
    asleep, awake = student(leader).votes(0), student(leader)
    kept = leader.does().items
    awake.votes(2)  # after the teacher's browser last heard
    restart()
    awake = student(leader, items=awake.items)
    assert "No class is open" in awake.state.presence.notice
    leader = Browser(kept, **{"class": asleep.state.seat.code})
    assert (awake.does().state.presence.answer, leader.rounds) == ((2,), [[(0,), (2,)]])


def test_wrong_codes_are_slowed_for_their_address_alone(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(room.time, "monotonic", lambda: now[0])
    leader = teacher()
    member = student(leader, origin="school")
    rooms, second = classes.ROOMS, teacher().state.hosting.code

    def tried(code, origin="school"):
        try:
            return rooms.find(code, "seat", origin) and "in"
        except InputError as fault:
            return str(fault)[:8]

    assert {tried("2AAAAAA") for _ in range(200)} == {"No class"}
    answers = [tried(f"3{n:06}") for n in range(100)]
    assert (answers.count("No class"), answers[-1]) == (room.FREE_GUESSES, "Too many")
    assert (tried(second), tried(second, "elsewhere")) == ("Too many", "in")
    assert not member.does().state.is_outside
    now[0] += room.GUESS_SECONDS
    assert tried(second) == "in"


def test_the_limits_on_students_rooms_and_idle_time(monkeypatch):
    monkeypatch.setattr(limits, "STUDENTS", 1)
    monkeypatch.setattr(limits, "ROOMS", 2)
    first, empty = teacher(), teacher()
    follower = student(first)
    assert "is full" in student(first).state.presence.notice
    student(teacher())  # in place of the empty one
    assert "already has 2 classes" in empty.does().state.presence.notice
    later = room.time.monotonic() + 3600 * limits.ROOM_IDLE_HOURS + 1
    monkeypatch.setattr(room.time, "monotonic", lambda: later)
    assert follower.does().state.is_outside


def test_a_locked_room_keeps_its_students_and_takes_no_others():
    leader = teacher()
    inside = student(leader)
    leader.sets(is_locked=True)
    assert (
        student(leader, items=inside.items).state.is_outside,
        student(leader).state.is_outside,
    ) == (False, True)


def test_only_those_whose_screen_would_change_hear_of_it():
    leader, rung = teacher(), []
    follower = student(leader)

    def after(change):
        rung.clear()
        for name in ("student", "teacher", "elsewhere"):
            code = leader.state.hosting.code * (name != "elsewhere")
            classes.ROOMS.bells.listen(
                name, code, name == "teacher", lambda name=name: rung.append(name)
            )
        change()
        return [*rung]

    assert after(lambda: (leader.does(), follower.does())) == []
    assert after(lambda: follower.votes(0)) == ["teacher"]
    assert after(lambda: leader.sets(step=2)) == ["teacher", "student"]


def test_the_shared_plot_takes_a_few_points_from_each_and_only_on_the_plot():
    leader = teacher().sets(activity="data")
    follower = student(leader)
    assert "off the shared plot" in follower.does(voting.tapped, (1e9, 0)).state.message
    for at in range(limits.POINTS_EACH + 1):
        follower.does(voting.tapped, (at / 3, 1))
    assert "all of your 10" in follower.state.message
    assert len(leader.does().state.settings.drawing.placed) == limits.POINTS_EACH
    for _ in range(limits.POINTS_EACH + 1):
        follower.does(voting.took_back)
    assert not leader.does().state.settings.drawing


@pytest.mark.parametrize("lesson", ["boundary", "outlier", "xor"])
def test_the_races_costs_and_steps_are_those_of_plain_descent(lesson):
    leader = teacher(lesson, "1").sets(activity="race")
    results = staging.start_of(leader.state, leader.session.results(leader.state))
    points, y = results.run.training_data
    weights = [(0.1, 0.8, 0.7), (0, -1, 0), (1e100, 1e100, 0), (1, 0, 0)]

    def cost(z):
        return np.mean(np.logaddexp(0, z) - y * z)

    costs, steps = activities.standing(results, weights)
    assert costs == pytest.approx(sorted(cost(each[0] + points @ each[1:]) for each in weights))
    X, theta = np.c_[np.ones(len(y)), (points - points.mean(0)) / points.std(0)], np.zeros(3)
    for _ in range(steps):
        assert cost(X @ theta) >= costs[0]
        theta -= 0.5 * X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / len(y)
    assert cost(X @ theta) < costs[0]
    ends = np.reshape(activities.line_of(weights[0], results.sample.ranges), (2, 2))
    assert 0.1 + ends @ (0.8, 0.7) == pytest.approx([0, 0])
    assert activities.line_of(weights[3], results.sample.ranges) == ()


def test_one_wild_number_does_not_squeeze_the_dot_plot():
    answer = teacher("sigmoid", "1").state.step.answer
    chart, note = tallies.chart(answer, [[(9,), (10,), (10,), (12,), (1e100,)], []], None, False)
    assert (chart.figure["data"][0]["x"], note.words[-2]) == ([9, 10, 10, 12], "1")
    assert tallies.chart(answer, [[]], None, False)


def test_the_tallies_name_no_one_and_are_no_formulas():
    leader = teacher("sigmoid", "1")
    for value in (3, -2, 3):
        student(leader).votes(value)
    record = leader.does().state.hosting
    lesson = leader.state.lesson
    lesson = replace(lesson, title=replace(lesson.title, versions={"en": "=1+1"}))
    content = tallies.csv(record, [lesson]).decode("utf-8-sig")
    rows = [
        (row["lesson"], row["answer"], row["count"]) for row in csv.DictReader(io.StringIO(content))
    ]
    assert rows == [("'=1+1", "-2", "1"), ("'=1+1", "3", "2")]
    assert not any(seat in content for seat in record.entries)


def test_what_browsers_kept_in_version_1_opens():
    items = json.loads((FIXTURES / "version1-class.json").read_text("utf-8"))
    record = Record.decode(items["hosting"][1])
    assert (is_code(record.code), code_for(record.secret, record.code[0])) == (True, record.code)
    leader = Browser({"hosting": items["hosting"]}, **{"class": record.code})
    follower = student(leader, items={"seat": items["seat"]})
    assert (leader.rounds, follower.state.presence.answer) == ([[(0,)], [(2,)]], (2,))


@pytest.mark.parametrize(
    "words", ["", "[]", '{"version":1}', '{"version":2}', '{"version":1,"plan":{}}']
)
def test_a_damaged_copy_is_passed_over(words):
    state = Browser({"hosting": [1, words], "seat": [1, words]}, room="2AAAAAA").state
    assert (state.hosting, state.seat.answers) == (None, {})


def test_a_remedy_that_was_found_for_the_room_can_be_taken():
    source = 'title = "a"\n[[step]]\nproblem = "a"\ncontrols = ["learning_rate"]\n'
    source += 'settings = { dataset = "blobs", learning_rate = 0.00001 }'
    leader = (
        Browser().does(homework.with_lesson, own.read("a", source.encode())).does(classes.started)
    )
    session = student(leader).session
    assert session.results(session.state).remedy(session.state.adjustable)
    state = session.receive(batch({"type": "remedy", "serial": session.state.playhead.serial}))
    assert state.settings.learning_rate > 0.01
