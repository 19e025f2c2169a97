"""Setting homework, students' own samples, handing in, and marking."""

import csv
import io
import json
import struct
import tracemalloc
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Dataset, InputError, limits
from playground.classroom import hand_in, report, samples
from playground.classroom import homework as homeworks
from playground.classroom.submissions import Submissions
from playground.data.dataset import Counts
from playground.elements.markup import markup
from playground.experiment.results import Results
from playground.lessons import own, progress
from playground.lessons.files import find_lesson
from playground.lessons.prose import hold
from playground.scene.build import build_scene
from playground.session import address, course, homework, staging
from playground.session.session import Session
from playground.session.state import State
from tests.course import LESSONS
from tests.homework import (
    begin,
    file_of,
    finished,
    go,
    marked,
    reach,
    ring_rows,
    set_homework,
    teachers_draft,
    zipped,
)
from tests.strategies import mutated_bytes, mutated_values
from tests.test_sharing import FIXTURES, HOSTILE

LESSON = teachers_draft().lesson
TASK = set_homework(LESSON)
ADA, BEN = (finished(TASK, name) for name in ("Ada", "Ben"))
KEY = f"{LESSON.slug}/2"
HAND_IN = (FIXTURES / "version1-hand-in.json").read_bytes()
HOMEWORK = (FIXTURES / "version1-homework.json").read_bytes()


def edited(state, change):
    values = json.loads(file_of(state))
    change(values)
    return json.dumps(values).encode()


def table(task, marks):
    return list(csv.DictReader(io.StringIO(report.csv(task, marks).decode("utf-8-sig"))))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_every_sample_of_a_built_in_lesson_leaves_its_goals_in_reach(lesson):
    found = [samples.find_sample(lesson, name) for name in ("Ada", "Ben", "陈静")]
    varies = any(map(samples.can_vary, lesson.steps))
    assert len(set(found) - {0}) == (3 if varies else 0)
    for sample in {0, *found}:
        for step in samples.sampled(lesson, sample).steps:
            assert hold(step.assumes, Results(step.experiment))
            if step.goal and sample:
                assert not step.is_met(Results(step.experiment))
                assert step.is_met(solved := Results(step.solution))
                assert step.conclusion(solved, is_earned=True) is step.explanation


def test_a_name_gives_one_sample_however_it_is_typed_and_other_names_other_numbers():
    assert samples.candidates(" ａda  LOVELACE") == samples.candidates("Ada Lovelace")
    runs = [Results(state.step.experiment).run for state in (ADA, BEN)]
    assert runs[0].costs[-1] != runs[1].costs[-1]
    rows = {tuple(row) for row in ring_rows().points}
    assert [len(rows & {tuple(row) for row in run.data.points}) for run in runs] == [48, 48]


def test_a_sample_of_counts_is_still_counts():
    counts = Counts(np.array([[1.0], [2], [3]]), np.array([2, 10, 19]), np.array([20, 20, 20]))
    lesson = teachers_draft(Dataset.from_counts(counts, ["lived", "died"])).lesson
    some = samples.sampled(lesson, 7000).steps[0].experiment.upload.counts
    assert (some.trials.sum(), some.successes.sum()) == (48, 25)
    assert (some.successes <= counts.successes).all()


@pytest.mark.parametrize(
    "fields", [{"solution": None}, {"own_sample": False}, {"goal": ["points == 60", "degree == 2"]}]
)
def test_a_goal_that_a_sample_could_put_out_of_reach_keeps_the_lessons_own(fields):
    state = go(begin(set_homework(teachers_draft().changed(1, **fields).lesson), "Ada"), 0, 1)
    assert len(state.experiment.upload) == 60
    assert state.step.is_met(Results(state.experiment.changed(degree=2)))


def test_a_link_names_the_homework_and_a_reload_finds_the_step():
    task = set_homework(find_lesson("xor"), find_lesson("odds"), title="A & B ~ 第三周")
    query = address.parse(address.link_to("", task.outline.query)[1:])
    session = Session(address.arrive(query))
    assert session.state.is_waiting
    state = session.hear({"items": {}})
    assert (state.homework.outline, state.dialog) == (task.outline, "homework")
    session.apply(lambda state: go(homework.named(state, "Ada"), 1, 1).change(probe=[5]))
    state, items = session.to_keep()
    kept = {name: [item.edition, item.words] for name, item in items.items()}
    again = Session(address.arrive(address.query_of(state))).hear({"items": kept})
    assert (again.place, again.experiment) == (state.place, state.experiment)
    assert again.lesson.sample in samples.candidates("Ada")


def test_homework_has_its_own_progress_and_leads_only_through_its_lessons():
    lesson = find_lesson("xor")
    state = State().go_to_lesson(lesson)
    state = course.commit(state, state.place, (3,))
    state = go(homework.named(homework.with_homework(state, set_homework(lesson)), "Ada"), 0, 0)
    assert state.is_hidden
    assert [each.slug for each in course.route(state)] == ["xor"]
    assert not course.forgotten(course.commit(state, state.place, (2,))).is_hidden


def test_the_first_and_the_final_answer_and_the_goal_outlast_a_restart():
    state = go(begin(TASK, "Ada"), 0, 1)
    state = reach(course.commit(state, state.place, (1,)), state.step.solution)
    for guess in ((0,), ()):
        state = course.commit(course.restarted(state, state.place), state.place, guess)
    _, (mark,), _ = marked({"a": file_of(state)})
    assert mark.steps[KEY][:3] == (((1,), False), ((0,), True), "met")


def test_a_wrong_prediction_counts_and_a_skip_or_show_me_does_not():
    wrong, lazy = (go(begin(TASK, name), 0, 1) for name in ("Ada", "Ben"))
    wrong = course.commit(wrong, wrong.place, (1,))
    lazy = course.solved(course.commit(lazy, lazy.place, ()), lazy.place)
    lazy = reach(lazy, lazy.experiment)
    assert not progress.steps_done(course.written(lazy, lazy.place, "?").progress, lazy.lesson)[1]
    task, marks, _ = marked({"a": file_of(wrong), "b": file_of(lazy)})
    assert [report.Tally.of(mark) for mark in marks] == [(1, 0, 0), (0, 0, 0)]
    assert [(row["Done %"], row["Used Show me"]) for row in table(task, marks)] == [
        ("25", "0"),
        ("0", "1"),
    ]
    spread = report.by_question(task.lessons[0], marks)[1].rows
    assert spread == [["A. Yes ✓", "0", "0"], ["B. No", "1", "1"], ["Skipped", "1", "1"]]


def test_numbers_are_judged_on_each_students_own_sample():
    exact = set_homework(teachers_draft().changed(2, within=1e-6).lesson)
    files = {name: file_of(finished(exact, name)) for name in ("Ada", "Ben")}
    ada, ben = map(json.loads, files.values())
    files["Ben"] = json.dumps(ben | {"steps": ada["steps"]}).encode()
    _, marks, _ = marked(files)
    assert [[*mark.steps.values()][2].final.is_right for mark in marks] == [True, False]


@pytest.mark.parametrize(
    "proof", ['{"settings":{},"pins":[]}', '{"settings":{"degree":99},"pins":[]}', "[", "3"]
)
def test_a_goal_is_run_again_and_not_believed(proof):
    _, (mark,), _ = marked({"a": edited(ADA, lambda file: file["steps"][KEY].update(proof=proof))})
    assert mark.steps[KEY].goal == "refuted"


def test_damaged_duplicate_and_foreign_files_are_named_and_stop_nothing():
    earlier = file_of(go(replace(ADA, progress={}), 0, 0))
    files = {
        "old.json": earlier,
        "ada.json": edited(ADA, lambda file: file.update(saved="2099-01-01T00:00:00Z")),
        "again.json": file_of(ADA),
        "cut.json": file_of(BEN)[:-40],
        "renamed.json": edited(BEN, lambda file: file.update(name="Cy")),
        "other.json": file_of(begin(set_homework(LESSON, title="Week 2"), "Di")),
        "essay.pdf": b"%PDF-1.7",
        "namesake.json": file_of(begin(TASK, "ada")),
        "broken.zip": b"PK\x03\x04",
        "class.zip": zipped(
            {
                "Ben_123/": b"",
                "Ben_123/work.zip": zipped({"ben.json": b"\xef\xbb\xbf" + file_of(BEN)}),
                "__MACOSX/._x.json": b"\0",
            }
        ),
    }
    _, marks, others = marked(files)
    counted = {mark.submission.file: sum(report.Tally.of(mark)) for mark in marks}
    assert counted == {"ada.json": 4, "namesake.json": 0, "class.zip/Ben_123/work.zip/ben.json": 4}
    reasons = {
        "old.json": "later file counts: ada.json",
        "again.json": "same work as ada.json",
        "cut.json": "cut off",
        "renamed.json": "not those of the name",
        "other.json": "another homework",
        "essay.pdf": "not a Logistic Playground hand-in",
        "broken.zip": "damaged",
    }
    assert {name: words in others[name] for name, words in reasons.items()} == dict.fromkeys(
        others, True
    )


def test_files_beyond_the_limit_are_named():
    one = file_of(begin(set_homework(find_lesson("xor"), own_samples=False), "N"))
    files = {f"{at}.json": one.replace(b'"N"', b'"%d"' % at) for at in range(limits.HAND_INS + 1)}
    _, marks, others = marked({"all.zip": zipped(files)})
    assert (len(marks), [*others]) == (limits.HAND_INS, ["all.zip/300.json"])


def test_a_large_lesson_stays_out_of_hand_ins_so_its_homework_file_is_asked_for():
    task = set_homework(teachers_draft(ring_rows(10_000)).lesson, own_samples=False)
    files = {"a": file_of(begin(task, "Ada"))}
    assert len(files["a"]) < 1000
    with pytest.raises(InputError, match="the file that the teacher gave out"):
        marked(files)
    assert len(marked(files | {"h": homeworks.encode(task)})[1]) == 1
    state = homework.opened_file(State(), "h", homeworks.encode(task))
    assert homework.opened_file(state, "a", files["a"]).student.name == "Ada"


def understated(content):
    """A zip of one file, whose directory says that it is small."""
    at = content.rindex(b"PK\x01\x02") + 24
    return content[:at] + struct.pack("<I", 1000) + content[at + 4 :]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else b"{}"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: zipped({"a": bytes(10**8)}), "larger than"),
        (lambda: understated(zipped({"a": bytes(10**8)})), "damaged"),
        (lambda: understated(zipped({"a": bytes(10**8)}, zipfile.ZIP_BZIP2)), "unusual way"),
        (lambda: zipped(dict.fromkeys(map(str, range(20)), bytes(4 * 10**6))), "unpack to more"),
        (lambda: zipped(dict.fromkeys(map(str, range(5000)), b"")), "more than 3,000 files"),
        (lambda: nested(9), "not a Logistic"),
    ],
)
def test_a_zip_that_unpacks_without_bound_is_refused_in_little_memory(make, reason):
    files = {"bomb.zip": make(), "a.json": file_of(ADA)}
    tracemalloc.start()
    _, marks, others = marked(files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(marks), peak < 25e6) == (1, True)
    assert any(reason in words for words in others.values())


@pytest.mark.parametrize("words", [*HOSTILE, "\t=1+1", "-2+3", "＝1", 'a",=1,"'])
def test_names_and_answers_stay_text(words):
    task, marks, _ = marked({f"{words}.json": file_of(finished(TASK, words, words))})
    (row,) = table(task, marks)
    cells = [row["Name"], row["My lesson 2: Written"]]
    assert {cell.removeprefix("'") for cell in cells} == {words.strip()}
    assert not any(cell.lstrip().startswith((*"=+-@＝",)) for cell in row.values())
    shown = [report.by_student(task, marks), *report.by_question(task.lessons[0], marks)]
    assert "<img" not in "".join(map(markup, shown))


def test_a_hand_in_restores_the_work_and_loses_none_that_is_further_on():
    fresh = homework.opened_file(State(), "a.json", file_of(ADA))
    assert go(fresh, 0, 1).record[1:] == go(ADA, 0, 1).record[1:]
    assert go(fresh, 0, 1).lesson == go(ADA, 0, 1).lesson
    early = go(begin(TASK, "Ada"), 0, 1)
    early = course.commit(early, early.place, (1,))
    assert go(homework.opened_file(ADA, "a.json", file_of(early)), 0, 1).record.proof
    after = homework.opened_file(homework.signed_out(ADA), "a.json", file_of(early))
    assert go(after, 0, 1).record.guess == (1,)
    read = go(ADA, 0, 0)
    read = course.recorded(read, read.place)
    after = homework.opened_file(homework.signed_out(read), "a.json", file_of(read))
    assert all(progress.steps_done(after.progress, read.lesson))


def test_a_corrected_name_keeps_the_work_unless_the_samples_came_from_it():
    shared = finished(set_homework(LESSON, own_samples=False), "Ada Lovlace")
    assert go(homework.named(shared, "Ada Lovelace"), 0, 1).record.proof
    other = go(homework.named(ADA, "Ben"), 0, 1)
    assert other.is_hidden
    assert go(homework.named(other, "ADA"), 0, 1).record.proof
    with pytest.raises(InputError, match="name first"):
        homework.named(ADA, " \u3000")


def test_clearing_replaces_all_that_the_browser_keeps_but_a_draft():
    session = Session(replace(ADA, own_lessons=(LESSON,), draft=teachers_draft()))
    before = session.to_keep()[1]
    session.apply(homework.signed_out)
    state, items = session.to_keep()
    assert {name for name, item in items.items() if item.words} == {"draft"}
    old = {name: [item.edition, item.words] for name, item in before.items()}
    steps = {key: progress.to_json(record) for key, record in ADA.progress.items()}
    state = session.hear({"items": old, "steps": steps})  # from a tab that was left open
    assert (state.student, state.homework, state.own_lessons, state.lesson) == (
        None,
        None,
        (),
        None,
    )
    assert all(record.is_blank for record in state.progress.values())


def test_version_1_files_give_the_same_marks_and_numbers():
    task, (mark,), _ = marked({"a.json": HAND_IN, "h.json": HOMEWORK})
    assert (task.title, mark.submission.work.name) == ("Week 1", "Student 1")
    assert report.Tally.of(mark) == report.Tally.most(task) == (5, 3, 1)
    assert all(step.final.is_right for step in mark.steps.values() if step.final)
    assert task.lessons[0] == own.read("a", (FIXTURES / "version1-lesson.toml").read_bytes())


@pytest.mark.parametrize("content", [HAND_IN, HOMEWORK])
def test_a_newer_version_is_refused_as_such(content):
    with pytest.raises(InputError, match="newer playground"):
        homework.opened_file(State(), "a", content.replace(b'"version":1', b'"version":2', 1))


def mutations(content):
    values = mutated_values(json.loads(content)).map(lambda each: json.dumps(each).encode())
    return values | mutated_bytes(content)


@settings(max_examples=400)
@given(mutations(HAND_IN) | mutations(HOMEWORK))
def test_a_mutated_file_opens_and_is_marked_or_raises_input_error(content):
    with suppress(InputError):
        state = homework.opened_file(State(), "a", content)
        state = go(state, 0, 1) if state.student else state
        results = Results(staging.experiment(state))
        assert build_scene(results, staging.extras(state, results))["panels"]
    with suppress(InputError):
        hand_in.decode(content)
        task, marks, _ = marked({"a": content})
        assert len(table(task, marks)) == 1
        assert all(report.by_question(lesson, marks) for lesson in task.lessons)


@settings(max_examples=400)
@given(mutated_bytes(zipped({"a/b.json": HAND_IN[:300], "c.zip": zipped({"d": b"{}"})})))
def test_a_mutated_zip_raises_nothing(content):
    assert Submissions.read([("a.zip", content), ("b.json", HAND_IN)]).found


@given(
    st.dictionaries(
        st.sampled_from(["student", "homework", "own_lessons", "draft"]),
        st.tuples(st.integers(), st.text() | st.sampled_from(["[]", "[1]", "{}", "step = 3"])).map(
            list
        ),
    )
)
def test_whatever_a_browser_has_kept_lets_the_page_go_on(items):
    state = Session(address.arrive({"write": "task", "step": "1"})).hear({"items": items})
    assert not state.is_waiting
