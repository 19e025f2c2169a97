"""The course's files: complete, true in every state that they reach, and checked when read."""

import math
import re

import pytest
from scipy.special import expit

from playground import InputError
from playground.data.drawing import OUTLIER_ID, Drawing
from playground.experiment.results import Results
from playground.lessons import facts, files, prose
from playground.lessons.answers import Amount, Choices
from playground.lessons.glossary import Glossary
from playground.lessons.lesson import Formula
from playground.lessons.notation import written
from playground.text import LANGUAGES, language
from tests.course import FAULTS, LESSONS, STEPS, at, reachable
from tests.driver import ROOT

FUNCTIONS = {"exp": math.exp, "log": math.log, "σ": expit}


def prose_of(step):
    """In the order in which a student meets it."""
    answer, replies = step.answer, []
    if isinstance(answer, Choices):
        replies = [words for option in answer.options for words in option[:2]]
    elif answer:
        replies = [answer.remark]
    rest = (step.explanation, *step.remarks, *step.derivation)
    found = [step.problem, step.question, *replies, step.task, step.hint, *(x.words for x in rest)]
    return [words for words in found if words]


def test_there_are_21_sound_lessons_in_both_languages():
    assert (len(LESSONS), FAULTS) == (21, [])
    for lesson in LESSONS:
        for words in [
            lesson.title,
            lesson.takeaway,
            *(w for s in lesson.steps for w in prose_of(s)),
        ]:
            assert words.versions.keys() == LANGUAGES.keys()
            english, chinese = (set(prose.PLACEHOLDER.findall(v)) for v in words.versions.values())
            assert english == chinese, words
            assert max(len(part.split()) for part in words.versions["en"].split("\n\n")) <= 70


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_a_lesson_opens_with_a_problem_and_ends_with_a_new_case(lesson):
    assert lesson.steps[0].problem
    assert lesson.steps[-1].answer
    for step in lesson.steps:
        assert bool(step.question) == bool(step.answer)
        assert step.answer or step.derivation
        assert bool(step.explanation.words) == bool(step.explanation.when)
        if isinstance(step.answer, Choices):
            assert len({str(option.reply) for option in step.answer.options} - {""}) == len(
                step.answer.options
            )


@pytest.mark.parametrize("place", [place for place in STEPS if STEPS[place].goal], ids=str)
def test_a_goal_is_unmet_at_first_and_show_me_meets_it(place):
    step = STEPS[place]
    assert not step.is_met(at(*place))
    assert step.is_met(Results(step.solution))
    assert step.conclusion(Results(step.solution), is_earned=True) is step.explanation


def assert_adds_up(numbers, results):
    def in_full(found):
        return f"({prose.quantity(found[1].removeprefix('=')).of(results)!r})"

    for equation in prose.PLACEHOLDER.sub(in_full, numbers).replace("^", "**").split("; "):
        sides = [side for side in re.split(" [=≈] ", equation) if side != "δ₁"]
        first, *others = (eval(side, dict(FUNCTIONS)) for side in sides)
        assert others == pytest.approx([first] * len(others), rel=1e-5, abs=1e-6), equation
        assert others


@pytest.mark.parametrize("place", STEPS, ids=str)
def test_whatever_the_controls_reach_nothing_false_is_said(place):
    step, states = STEPS[place], reachable(STEPS[place])
    for results in states:
        if said := step.conclusion(results, is_earned=True):
            assert prose.hold(said.when, results)
            assert "—" not in said.words.filled(results)
        for line in step.derivation:
            shown = prose.arithmetic(line.numbers, results)
            assert not re.search("nan|inf", shown)
            if line.numbers and prose.is_legible(line.numbers, results):
                assert_adds_up(line.numbers, results)
    assert all(prose.is_legible(line.numbers, states[0]) for line in step.derivation)
    assert all("—" not in words.filled(states[0]) for words in prose_of(step)[:2])


@pytest.mark.parametrize(
    ("place", "changes", "false", "true"),
    [
        (("generative", 3), {"samples": 6}, "cannot mend", "lead even here"),
        (("overfitting", 1), {"degree": 1}, "bent around noise", ""),
        (("overfitting", 2), {"l2": 1000}, "less well than before", "underfitting"),
        (("optimizers", 1), {}, "remembers earlier", ""),
        (("optimizers", 1), {"optimizer": "newton"}, "remembers earlier", "remembers nothing"),
        (("scaling", 2), {}, "too long", ""),
        (("scaling", 3), {"scale": True}, "valley round", "does not speed it up"),
        (("deep", 1), {}, "Each unit", ""),
        (("xor", 2), {"terms": ["x1", "x2", "distance"]}, "x₁x₂ is 1", "two stars"),
        (("naive-bayes", 2), {"model": "gaussian_per_class"}, "Is that wiser", "other model"),
        (
            ("outlier", 2),
            {"drawing": Drawing().edit([(OUTLIER_ID, -9, 0, 1)])},
            "nothing to gain",
            "",
        ),
    ],
    ids=str,
)
def test_a_conclusion_is_withheld_where_it_would_be_false(place, changes, false, true):
    said = STEPS[place].conclusion(at(*place, **changes), is_earned=True)
    assert false in str(STEPS[place].explanation.words)
    assert said is not STEPS[place].explanation
    assert true in str(said.words) if true else said is None


@pytest.mark.parametrize("changes", [{"seed": 3}, {"samples": 6}])
def test_a_lessons_pin_is_fitted_to_the_points_on_screen(changes):
    results = at("generative", 1, **changes)
    assert (results.pins[0].run.data.points == results.run.data.points).all()


def test_a_step_worked_by_hand_is_the_step_that_descent_takes():
    by_hand = at("gradient", 3, start=[1, -1])
    lines = [
        prose.arithmetic(line.numbers, by_hand) for line in STEPS["gradient", 3].derivation[2:]
    ]
    theta = at("gradient", 3, start=[1, -1], by_hand=False, steps=1).run.theta
    assert [float(line.split()[-1].replace("−", "-")) for line in lines] == pytest.approx(
        theta, rel=5e-3
    )


def test_lees_notation_has_none_of_ngs_letters():
    formulas = [f for s in STEPS.values() for f in (s.formula, *(x.formula for x in s.derivation))]
    for formula in formulas:
        bare = re.sub(r"\\text\{[^}]*\}|\\hat\{y\}", "", written(formula, "lee"))
        assert not re.search(r"\\theta|\\alpha|(?<![\\a-zA-Z])[Jhy](?![a-z])", bare), formula
    assert (
        written(Formula(r"h = \sigma(\theta^T x) - y_i", ""), "lee")
        == r"f = \sigma(w \cdot x + b) - \hat{y}_i"
    )


def test_a_term_is_marked_once_and_never_inside_code_or_maths():
    marked = Glossary().marked("`score` $score$ Scores, log-odds and a score; underscore")
    assert re.sub(r' ".*?"', "", marked) == (
        "`score` $score$ [Scores](#term-score), [log-odds](#term-log_odds) and a score; underscore"
    )
    language.set("zh")
    assert Glossary().marked("用梯度下降训练").count("#term-") == 2


@pytest.mark.parametrize(
    ("words", "unit", "value"),
    [
        ("0,25", "", 0.25),
        ("−1.5", "", -1.5),
        ("1/16", "", 0.0625),
        ("25%", "", 0.25),
        ("88 %", "%", 88),
        ("4:1", "", 4),
        ("0.5", "%", 50),
        ("1%", "%", 1),
    ],
)
def test_a_number_is_read_as_people_type_it(words, unit, value):
    assert Amount((), 0, prose.SILENT, unit).read(words) == (value,)


@pytest.mark.parametrize("words", ["ten", "1/0", "/2", "1/", "nan", "1e999", "1e300/1e-300"])
def test_what_is_no_number_is_refused(words):
    with pytest.raises(InputError, match="not a number"):
        Amount((), 0, prose.SILENT).read(words)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/fixtures/lessons").iterdir()), ids=lambda p: p.name
)
def test_a_released_lesson_file_still_works(path):
    for step in files.read(path).steps:
        results = Results(step.experiment)
        assert step.framing.can_draw
        assert step.framing.shows("cost")
        assert "—" not in step.conclusion(results, is_earned=True).words.filled(results)


def test_every_number_for_lessons_is_in_the_manual():
    manual = (ROOT / "docs/lessons.md").read_text("utf-8")
    stems = {re.sub(r"\d$", "", name) if name not in ("l1", "l2") else name for name in facts.FACTS}
    families = re.findall(r"`(\w+_)NAME`", manual)
    assert [s for s in stems if f"`{s}" not in manual and not s.startswith(tuple(families))] == []


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("lecture = 1", "lecture = 0", "lecture"),
        ("order = 1", "order = 1\ncolour = 1", "colour"),
        ('"tumors"', '"cats"', "settings"),
        ('["probe"]', '["knob"]', r"step\[1\].controls"),
        ("probe_h > 1", "happy > 1", r"step\[1\].goal"),
        ("{line_errors}", "{x}", r"step\[2\].explanation"),
        ("[1.5]", '"far"', r"step\[1\].settings"),
        ("[[step]]", "[[step]", "TOML"),
        ("right = true", "", r"step\[1\].choice: Exactly one"),
        ("right = true", "right = true\nscore = 2", r"step\[1\].choice\[3\].score"),
        ('truth = "line_crossing"', 'truth = "line_crossing +"', r"step\[2\].truth"),
        ("within = 0.35", "", r"step\[2\].within"),
        ("{ outlier = 3 }", "{ outlier = 30 }", r"step\[2\].solution"),
        ("tools = []", 'tools = ["saw"]', "tools"),
    ],
)
def test_a_faulty_lesson_is_reported_by_name_and_field(tmp_path, old, new, field):
    path = tmp_path / "mine.toml"
    path.write_text((files.FOLDER / "outlier.toml").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=rf"mine\.toml, field {field}"):
        files.read(path)
