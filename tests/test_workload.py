"""The budget of memory, the workers, the order of reruns, and what work says that it needs."""

import os
import threading
import time
import tracemalloc

import numpy as np
import psutil
import pytest

from playground import Dataset, InputError
from playground.app.files import File
from playground.data.readers.files import megabytes_to_read
from playground.data.readers.inspection import inspect
from playground.data.readers.roles import Choices
from playground.experiment import needs
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.hosting import memory, priority, workers
from playground.hosting.memory import RESERVE, WAITING, Budget, NoRoomError
from playground.scene.build import build_scene
from playground.sharing import project
from playground.text import language
from playground.views import VIEWS

KIND = workers.Kind("test", megabytes=50, seconds=2)


def with_room(megabytes):
    return Budget(RESERVE + megabytes, measure=lambda: 0)


def until(holds):
    for _ in range(1000):
        if holds():
            return
        time.sleep(0.01)
    pytest.fail("It never came to hold")


class Job(threading.Thread):
    """Holds its turn until it is ended."""

    def __init__(self, budget, megabytes):
        super().__init__(daemon=True)
        self.turn, self.state = budget.turn(megabytes, self.note), "new"
        self.may_end = threading.Event()
        self.start()
        until(lambda: self.state != "new")

    def note(self, share):
        self.state = "waiting" if share == WAITING else "?"

    def run(self):
        with self.turn:
            self.state = "running"
            self.may_end.wait()

    def end(self):
        self.may_end.set()
        self.join()


def test_large_work_goes_one_at_a_time_in_order_and_light_work_passes_it():
    budget = with_room(1000)
    first, second, third, middling, light = (Job(budget, size) for size in (50, 50, 50, 20, 1))
    states = [job.state for job in (first, second, third, middling, light)]
    assert states == ["running", "waiting", "waiting", "running", "running"]
    first.end()
    until(lambda: second.state == "running")
    assert third.state == "waiting"


def test_work_waits_for_room_but_light_work_never_does():
    budget = with_room(45)
    first, second, light = (Job(budget, size) for size in (45, 20, 5))
    assert (second.state, light.state) == ("waiting", "running")
    first.end()
    until(lambda: second.state == "running")


def test_work_that_cannot_fit_is_refused_with_both_figures_after_a_clear_out():
    held = [70]
    budget = Budget(RESERVE + 100, measure=lambda: sum(held))
    budget.when_short = [held.clear]
    with budget.turn(90, print):
        assert not held
    with pytest.raises(NoRoomError, match=r"101 MB.* 100 MB is free"), budget.turn(101, print):
        pass
    assert not budget.queue


def test_work_that_gives_up_waiting_leaves_the_line():
    budget = with_room(1000)
    first = Job(budget, 50)
    with pytest.raises(ZeroDivisionError), budget.turn(50, lambda _: 1 / 0):
        pass
    first.end()
    assert not budget.queue


def test_a_refusal_is_not_remembered_and_decides_no_verdict(monkeypatch):
    results = Results(
        Experiment(opening({"dataset": "spiral", "samples": 5000, "hidden": [16] * 6, "steps": 2}))
    )
    with monkeypatch.context() as patch, pytest.raises(NoRoomError):
        patch.setattr(memory.BUDGET, "limit", 1)
        results.try_run(results.settings)
    assert results.run.steps == 2


def call(function, *arguments, megabytes=0, progress=lambda _: None):
    return workers.call(KIND, megabytes, progress, function, *arguments)


def test_a_worker_is_another_process_which_speaks_the_visitors_language():
    assert call(os.getpid) == call(os.getpid) != os.getpid()
    language.set("zh")
    with pytest.raises(InputError, match="项目"):
        call(project.decode, b"[]")
    assert call(print, "not an answer") is None


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("import os; os.kill(os.getpid(), 9)", workers.CrashedError),
        ("while True: pass", workers.TooSlowError),
        (
            "import time\nx = []\nfor _ in range(99): x += [b'x' * 10**7]; time.sleep(0.01)",
            NoRoomError,
        ),
    ],
)
def test_a_crash_or_a_runaway_ends_only_its_worker(code, fault, monkeypatch):
    before = call(os.getpid)
    monkeypatch.setattr(memory.BUDGET, "limit", memory.used() + RESERVE + 100)
    with pytest.raises(fault):
        call(exec, code)
    assert not psutil.pid_exists(before)
    assert call(abs, -1) == 1


def test_a_worker_is_ended_when_no_one_waits_for_it_or_it_has_long_been_idle():
    first = call(os.getpid)
    with pytest.raises(ZeroDivisionError):
        call(time.sleep, 60, progress=lambda _: 1 / 0)
    second = call(os.getpid)
    workers.end_idle(60)
    assert (psutil.pid_exists(first), psutil.pid_exists(second)) == (False, True)
    workers.end_idle()
    assert not psutil.pid_exists(second)


def test_reruns_are_answered_in_order_and_long_work_lets_them_by(monkeypatch):
    monkeypatch.setattr(priority, "TURN_SECONDS", 5)
    monkeypatch.setattr(priority, "PAUSE_SECONDS", 60)
    order = []

    def answer(name):
        with priority.answering():
            order.append(name)

    with priority.answering():
        for name in "abc":
            threading.Thread(target=answer, args=name).start()
            until(lambda name=name: len(priority._line) == 2 + "abc".index(name))
        assert (order, priority.are_others_waiting()) == ([], True)
        while not order:
            priority.give_way()
        order.append("long")
    assert order == ["a", "b", "c", "long"]


def test_a_rerun_that_cannot_pause_holds_no_one_up_for_long():
    def answer():
        with priority.answering():
            pass

    with priority.answering():
        other = threading.Thread(target=answer)
        other.start()
        other.join(30)
        assert not other.is_alive()


def peak(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("rows", "inputs", "classes", "changes"),
    [
        (60_000, 30, 2, {"test_fraction": 0.2}),
        (60_000, 30, 2, {"model": "gaussian"}),
        (60_000, 2, 10, {"optimizer": "lbfgs", "steps": 5}),
        (20_000, 2, 2, {"hidden": [16] * 6, "steps": 3}),
        (60_000, 2, 2, {"hidden": [16] * 6, "steps": 3}),
        (30_000, 8, 2, {"degree": 2, "steps": 5}),
    ],
)
def test_a_fit_and_its_views_take_no_more_than_they_say(rows, inputs, classes, changes):
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(rows, inputs)), np.arange(rows) % classes
    points[:, 0] = (
        np.arange(rows) < 50
    ) * labels  # a few are separable, which is the hardest to show
    data = Dataset(points, labels)
    results = Results(Experiment(opening({"dataset": "upload"} | changes), upload=data))

    def work():
        build_scene(results)
        for view in map(VIEWS.get, ("step", "loss", "weights", "predict", "threshold")):
            view.elements(results)

    assert 0.2 < peak(work) / needs.to_fit(results.settings, data) <= 1


@pytest.mark.parametrize(("columns", "form"), [(3, "%.5f"), (10, "%.5f"), (40, "%.0f")])
def test_reading_takes_about_what_it_says(columns, form, tmp_path):
    cells = np.random.default_rng(0).uniform(size=(20_000, columns))
    np.savetxt(tmp_path / "a.csv", cells, [form] * (columns - 1) + ["%.0f"], ",")
    content = (tmp_path / "a.csv").read_bytes()
    assert inspect(content[:1000], Choices()).cards  # which loads the libraries
    assert 0.4 < peak(lambda: inspect(content, Choices())) / megabytes_to_read(content) < 1.15


def test_a_kept_file_is_packed_when_memory_is_short_and_loses_nothing(monkeypatch):
    content = b"1,2,yes\n" * 10_000
    in_use, kept = File(content), File(content)
    kept.put_away()
    kept.put_away()
    monkeypatch.setattr(memory.BUDGET, "limit", 1)
    assert not memory.BUDGET.has_room(50)
    assert (in_use.content is content, kept.content is content, kept.content) == (
        True,
        False,
        content,
    )
