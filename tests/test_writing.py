"""Lessons that teachers write: the editor's changes, the resulting file, and strangers' files."""

import re
import tomllib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import tomli_w
from hypothesis import assume, given, settings

from playground import Dataset, InputError, limits, read_dataset
from playground.data.drawing import Drawing
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.lessons import edits, facts, files, own, review
from playground.lessons.answers import Line
from playground.lessons.drafts import Draft
from playground.lessons.prose import SILENT
from playground.scene.build import build_scene
from playground.session import address, course, homework, staging, writing
from playground.session.session import Session
from playground.session.state import State
from playground.text import language
from tests.course import LESSONS
from tests.driver import ROOT
from tests.homework import ring_rows, teachers_draft
from tests.strategies import experiments, mutated_bytes, mutated_values
from tests.test_lessons import prose_of
from tests.test_sharing import FIXTURES, HOSTILE

SAMPLE = (FIXTURES / "version1-lesson.toml").read_bytes()


def lesson_with(step):
    return own.read("mine.toml", f"title = 'T'\n[[step]]\n{step}".encode())


def said(words):
    (step,) = lesson_with(f"settings.dataset = 'rings'\nproblem = {words}").steps
    return step.problem.filled(Results(step.experiment))


def editing(draft=None):
    return writing.begun(replace(State(), has_heard=True), draft or teachers_draft())


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (r"'$\frac{p}{1-p}$ of {points}'", r"$\frac{p}{1-p}$ of 150"),
        (r'"$\frac{p}{\theta_{10}}$"', r"$\frac{p}{\theta_{10}}$"),
        (r"'\frac{p}{1-p}'", r"\frac{p}{1-p}"),
        (r"'$\frac{points}{2} \text{points}$'", r"$\frac{150}{2} \text{points}$"),
        (r"'$h = {=1/4:%}$'", r"$h = {25\%}$"),
        ("'`f({x})` and `{points}`'", "`f({x})` and `150`"),
        ("'From $5 for {points} to $6'", "From $5 for 150 to $6"),
    ],
)
def test_latex_keeps_its_braces_and_numbers_are_still_filled_in(words, shown):
    assert said(words) == shown


@pytest.mark.parametrize(
    "words",
    [
        "![a](http://x/y)",
        "![a][b]",
        "```mermaid\na",
        "> ~~~~ &#109;ermaid\na",
        "$```\rlanguage-mermaid$",
    ],
)
@pytest.mark.parametrize("field", ["problem", "formula"])
def test_a_strangers_lesson_has_no_picture_or_diagram_and_the_servers_own_may(
    tmp_path, field, words
):
    source = tomli_w.dumps({"title": words, "step": [{field: words}]})
    lesson = own.read("a", source.encode())
    shown = f"{lesson.title} {lesson.steps[0].problem}{lesson.steps[0].formula.ours}"
    assert not re.search(r"!\[|(```|~~~)(?![~`\r]|text )", shown)
    (tmp_path / "a.toml").write_text(source, "utf-8")
    assert str(files.read(tmp_path / "a.toml").title) == words.replace("\r", r"\r")


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ("[[step]]\ngoal = ['recal > 1']", r"step\[2\].goal: There is no number called “recal”"),
        ("problem = '{pionts}'", r"step\[1\].problem"),
        (r'problem = "\sigma"', "single quotes"),
        ("solution = { pins = 3 }", r"step\[1\].solution"),
        (f"task = '{'a' * 5001}'", "up to 5,000 characters"),
        ("[[step]]\n" * limits.LESSON_STEPS, "1 to 30"),
        ("#" * 2**21, "up to 2 MB"),
        ("a" + ".a" * 400_000 + " = 1", "nested too deeply"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("[[data]]\ninputs = ['a']\nclasses = ['n', 'y']\nrows = '''1,0\n2'''", r"data\[1\].rows"),
        ("[[data]]\ninputs = ['a']\nclasses = ['n', 'y']\nrows = 'nan,0'", r"data\[1\].rows"),
        ("[[data]]\ninputs = ['a']\nclasses = ['n', 'y']\nrows = '# none'", r"data\[1\].rows"),
    ],
    ids=lambda words: words[:24],
)
def test_a_fault_names_its_step_and_field_or_its_limit(step, fault):
    with pytest.raises(InputError, match=fault):
        lesson_with(step)


def test_a_goal_on_recall_follows_the_threshold():
    (step,) = lesson_with("settings.dataset = 'rare'\ngoal = ['recall ≥ 80%']").steps
    low = Results(step.experiment.changed(threshold=0.03))
    points, labels = low.run.data.without(~low.run.is_test)
    assert (low.run.predict_proba(points)[labels == 1].reshape(25, -1)[:, -1] >= 0.03).mean() >= 0.8
    assert (step.is_met(Results(step.experiment)), step.is_met(low)) == (False, True)


def test_a_lessons_plot_and_numbers_are_at_the_same_threshold():
    state = State().go_to_lesson(lesson_with("settings.dataset = 'rare'\ncontrols = ['threshold']"))
    state = state.change(threshold=0.05)
    results = Results(state.experiment)
    points, labels = results.run.data.without(results.run.is_test)
    h = results.run.predict_proba(points).reshape(len(points), -1)[:, -1]
    assert facts.value("errors", results) == ((h >= 0.05) != labels).sum() > 50
    assert facts.value("accuracy", results) == pytest.approx(100 * np.mean((h >= 0.05) == labels))
    assert staging.extras(state, results).threshold == 0.05
    unseen = writing.to_playground(editing()).change(threshold=0.05)
    assert writing.added(unseen).settings.threshold == 0.5


@pytest.mark.parametrize(("before", "is_shown"), [("", False), ("before = {}", True)])
def test_the_baseline_waits_for_the_guess_as_the_model_does(before, is_shown):
    lesson = lesson_with(f"question = 'Q'\nguess = 'number'\ntruth = '1'\nwithin = 0\n{before}")
    state = State().go_to_lesson(lesson)
    assert bool(Results(staging.experiment(state)).baseline) == is_shown
    assert Results(staging.experiment(course.commit(state, state.place, ()))).baseline


def test_a_step_that_is_only_read_is_done_once_it_is_seen():
    state = State().go_to_lesson(lesson_with("problem = 'Read.'"))
    assert not state.record.is_done(state.step)
    assert course.recorded(state, state.place).record.is_done(state.step)


@settings(max_examples=60)
@given(experiments(), experiments())
def test_each_step_begins_exactly_as_the_playground_was_set_up(first, second):
    draft = Draft.blank().added(first).added(second)
    draft = draft.solved_by(0, first.settings, second.settings)
    steps = draft.lesson.steps
    assert [step.experiment for step in steps] == [first, second]
    assert steps[0].solution.settings == second.settings
    assert Draft.from_source(draft.source).source == draft.source


@pytest.mark.filterwarnings("ignore:Read as categories")
@pytest.mark.parametrize(
    "data",
    [
        lambda: Dataset([[0.1, 1e-300], [1 / 3, -2e22]], HOSTILE[:2], input_names=HOSTILE[2:]),
        lambda: read_dataset(ROOT / "tests/inputs/counts.csv", inputs=[0], label=2, trials=1),
        lambda: read_dataset(ROOT / "tests/inputs/three-levels.csv"),
    ],
)
def test_the_file_carries_its_data_also_into_the_lessons_folder(tmp_path, monkeypatch, data):
    data = data()
    (tmp_path / "mine.toml").write_text(teachers_draft(data).source, "utf-8")
    monkeypatch.setattr(files, "FOLDER", tmp_path)
    carried = address.arrive({"lesson": "mine", "step": "2"}).experiment.upload
    assert (carried.points == data.points).all()
    assert (carried.y == data.y).all()
    assert (carried.input_names, carried.categories) == (data.input_names, data.categories)
    assert bool(carried.counts) == bool(data.counts)


def test_no_upload_travels_that_no_step_uses():
    private, used = ring_rows(11), ring_rows(12)
    on = [Experiment(opening({"dataset": "upload"}), upload=each) for each in (private, used)]
    assert not Draft.blank().added(replace(on[0], settings=opening({}))).data
    assert Draft.blank().added(on[0]).added(on[1]).without(0).data == (used,)
    draft = Draft.blank().added(on[0]).set_up(0, on[1])
    assert len(draft.lesson.steps[0].experiment.upload) == 12
    assert draft.source.count("[[data]]") == 1


def test_a_pin_keeps_the_upload_that_it_was_made_on():
    settings = opening({"dataset": "upload"})
    experiment = Experiment(settings, (settings,), ring_rows(11)).with_upload(ring_rows(12))
    state = State().go_to_lesson(Draft.blank().added(experiment).lesson)
    results = Results(state.experiment)
    assert (len(results.run.data), len(results.pins[0].run.data)) == (12, 11)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_a_copy_of_a_built_in_lesson_is_that_lesson(lesson):
    language.set("zh")
    copy = Draft.like(lesson).lesson
    for ours, theirs in zip(lesson.steps, copy.steps, strict=True):
        fields = ("experiment", "solution", "before", "framing", "goal", "controls", "formula")
        assert [getattr(ours, name) for name in fields] == [
            getattr(theirs, name) for name in fields
        ]
        assert [*map(str, prose_of(ours))] == [*map(str, prose_of(theirs))]


def test_rewording_keeps_the_other_language():
    step = edits.reworded({"task": {"en": "a", "zh": "甲"}}, "task", "b")
    assert step == {"task": {"en": "b", "zh": "甲"}}


def test_an_explanation_waits_for_the_goal_unless_it_has_its_own_conditions():
    step = edits.with_goal(edits.with_goal({}, ["l2 > 1"]), ["l2 > 2"])
    assert step == {"goal": ["l2 > 2"], "when": ["l2 > 2"]}
    assert edits.with_goal(step | {"when": ["l1 > 0"]}, None) == {"when": ["l1 > 0"]}


def test_a_faulty_field_is_kept_and_named_and_the_rest_is_previewed():
    state = writing.at_step(editing(), 1, "task")
    state = writing.edited(state, lambda draft: draft.changed(1, goal=["recall >"], task="Go"), "")
    assert [fault.path for fault in state.draft.faults] == [("step", 2, "goal")]
    assert (str(state.step.task), state.step.goal, state.draft.lesson) == ("Go", (), None)
    assert Draft.from_source(state.draft.source).steps[1]["goal"] == ["recall >"]


def test_typing_a_setting_changes_the_preview_and_leaves_the_box_alone():
    before = writing.at_step(editing(), 1, "source")
    state = writing.edited(before, lambda draft: draft.changed(1, settings={"l2": 3}), "source")
    assert (state.settings.l2, state.tries) == (3, before.tries)


def test_steps_move_and_every_change_can_be_undone():
    state = first = editing()
    for words in ("a", "ab", "abc"):
        state = writing.edited(state, lambda d, words=words: d.changed(0, task=words), "task")
    state = writing.rebuilt(state, lambda draft: draft.moved(0, 1), 1)
    assert (state.lesson_step, str(state.step.task)) == (1, "abc")
    for _ in range(3):
        state = writing.rebuilt(state, lambda draft: draft.without(0), 0)
    assert (state.lesson, state.draft.data) == (None, ())
    state = writing.begun(state, Draft.blank())
    for _ in range(6):
        state = writing.undone(state)
    assert (state.draft.source, state.writing.past) == (first.draft.source, ())
    assert writing.undone(state) is state
    assert str(writing.redone(state).step.task) == "abc"


def test_a_reload_finds_the_draft_its_data_and_the_weights_that_were_being_tried():
    session = Session(writing.to_playground(editing()).change(by_hand=True, start=[1, 2, 3]))
    state, items = session.to_keep()
    query, draft = address.address_of(state, "")
    assert "start" not in query
    again = Session(address.arrive(query))
    again.hear({"items": {"draft": [1, items["draft"].words]}})
    recall = {"type": "recall", "query": draft["query"], "number": 1}
    after = again.receive({"client": "a", "events": [recall]})
    assert (after.settings, len(after.experiment.upload)) == (state.settings, 60)
    assert after.draft.source == state.draft.source


def test_a_lessons_data_neither_replaces_the_visitors_nor_stays_behind():
    mine = State().use_upload(ring_rows(11))
    state = homework.opened_file(mine, "a.toml", SAMPLE)
    assert len(state.experiment.upload) == 60
    assert state.leave_lesson().experiment == mine.experiment
    assert state.go_to_lesson(LESSONS[0]).experiment.upload is mine.experiment.upload


def test_too_much_data_is_refused_and_the_draft_stays():
    large = Dataset(np.random.default_rng(0).normal(size=(100_000, 2)), np.arange(100_000) % 2)
    session = Session(writing.to_playground(editing()).use_upload(large))
    state = session.apply(writing.added)
    assert ("2 MB" in state.message, len(state.draft.steps)) == (True, 3)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "The solution meets"),
        ({"solution": None}, "Now meet the goal"),
        ({"solution": {"l2": 1}}, "does not meet"),
        ({"goal": ["points > 1"]}, "before students do anything"),
        ({"controls": ["learning_rate"]}, "Learning rate"),
    ],
)
def test_the_author_is_told_whether_the_task_works(fields, words):
    step = teachers_draft().changed(1, **fields).lesson.steps[1]
    assert review.unsolved(teachers_draft().changed(1, **fields).lesson, lambda _: None) == [2] * (
        "solution" in fields
    )
    assert words in next(review.of_task(step, Results(step.experiment))).words


@settings(max_examples=25)
@given(experiments())
def test_any_number_and_any_guess_can_be_asked_of_any_run(experiment):
    results = Results(experiment)
    quick = [name for name in facts.FACTS if not re.match("race|duel|coverage|slope_w", name)]
    assert not any(re.search("nan|inf", facts.in_words(name, results)) for name in quick)
    assert Line(Line.BOUNDARY, 1, SILENT).judge((1, 2, 3, 4), results).comparison


@pytest.mark.parametrize(
    "changes", [{"dataset": "tumors", "degree": 2}, {"dataset": "rings", "terms": ["x1x1", "x2x2"]}]
)
def test_three_weights_are_not_always_a_line(changes):
    assert Line(Line.BOUNDARY, 1, SILENT).places(Results(Experiment(opening(changes)))) == ()


@pytest.mark.parametrize("changes", [{"threshold": 0.2}, {"model": "linear"}])
def test_the_true_line_is_the_boundary_on_the_plot(changes):
    results = Results(Experiment(opening({"dataset": "blobs"} | changes)))
    places = np.reshape(Line(Line.BOUNDARY, 1, SILENT).places(results), (2, 2))
    h = results.run.predict_proba(places)[:, 1]
    assert h == pytest.approx([results.settings.threshold] * 2)


def use(lesson):
    for at, step in enumerate(lesson.steps):
        state = State().go_to_lesson(lesson, at)
        state = course.solved(course.commit(state, state.place, ()), state.place)
        results = Results(state.experiment)
        assert build_scene(results, staging.extras(state, results))["panels"]
        assert all(isinstance(words.filled(results), str) for words in prose_of(step))


FULL = tomllib.loads(
    Draft.like(files.find_lesson("likelihood"))
    .added(Experiment(opening({"dataset": "blank", "drawing": Drawing().edit([(10**6, 1, 1, 0)])})))
    .source
)


@settings(max_examples=500)
@given(mutated_values(tomllib.loads(SAMPLE.decode())) | mutated_values(FULL))
def test_a_lesson_with_a_mutated_field_works_or_raises_input_error(values):
    try:
        content = tomli_w.dumps(values).encode()
    except (TypeError, AttributeError, UnicodeEncodeError):  # TOML cannot say it
        assume(False)
    with suppress(InputError):
        use(own.read("a", content))
    with suppress(InputError):  # as the editor may have it
        draft = Draft.from_source(content.decode())
        assert draft.faults or not draft.steps or draft.lesson


@settings(max_examples=300)
@given(mutated_bytes(SAMPLE))
def test_a_lesson_with_mutated_bytes_works_or_raises_input_error(content):
    with suppress(InputError):
        use(own.read("a", content))
