"""Controls for features that are typed."""

from typing import Any

from playground import limits
from playground.controls import thumbnails
from playground.controls.control import control
from playground.elements.content import Element
from playground.elements.inputs import Pills, TextBox
from playground.errors import InputError, brief
from playground.experiment.results import Results
from playground.learn.expressions import FUNCTIONS
from playground.learn.features import TERMS
from playground.text import text
from playground.training import formulas
from playground.training.design import check_defined, chosen_terms, usable_terms
from playground.training.settings import Settings
from playground.training.terms import every_input, has_typed, only_formulas, term_of


def _offered(settings: Settings) -> list[str]:
    return only_formulas(dict.fromkeys(settings.formulas + settings.terms))


def _with_room(settings: Settings, new: str) -> list[str]:
    """The formulas on offer after one more. Those that are switched off make room first."""
    offered = only_formulas(dict.fromkeys([*_offered(settings), new]))
    off = [name for name in offered if name != new and name not in settings.terms]
    dropped = off[: max(0, len(offered) - limits.FORMULAS)]
    return [name for name in offered if name not in dropped][-limits.FORMULAS :]


def _in_full(results: Results, terms: tuple[str, ...]) -> list[str]:
    """With every input spelt out, where there are so many that all are used unasked."""
    inputs = results.sample.inputs
    return every_input(inputs) if inputs > 2 and not has_typed(terms) else [*terms]


def picker(results: Results) -> list[Element]:
    """Of more than two inputs, those in a formula can be switched off here too."""
    sample, settings = results.sample, results.settings
    offered = _offered(settings)
    terms = {name: term_of(name) for name in offered}
    if sample.inputs > 2:
        used = sorted({j for term in terms.values() for j in term.inputs if j < sample.inputs})
        terms |= {f"x{j + 1}": term_of(f"x{j + 1}") for j in used}

    def changes(chosen: frozenset[str], now: Settings) -> dict[str, Any]:
        every = _in_full(results, () if sample.inputs > 2 else now.terms)
        names = [
            name for name in dict.fromkeys(every + offered) if name in chosen or name not in terms
        ]
        is_plain = sample.inputs > 2 and not only_formulas(names)
        return {
            "terms": Settings.terms if is_plain else names,
            "formulas": offered[-limits.FORMULAS :],
        }

    is_used, names = settings.uses("terms"), sample.input_names
    options = {
        name: brief(term.name(names) if 2 < len(names) > max(term.inputs) else term.name())
        for name, term in terms.items()
    }
    value = frozenset(terms).intersection(_in_full(results, settings.terms) if is_used else ())
    pictures = [thumbnails.of_formula(term, sample) for term in terms.values()]
    label = text("setting.formulas")
    pills = Pills(
        "formulas", label, value, changes, options, "many", pictures, is_used, shows_label=False
    )
    return [pills] if offered else []


def has_formulas(results: Results) -> bool:
    return bool(_offered(results.settings))


@control(lambda results: not results.is_empty)
def formula(results: Results) -> Element:
    sample, settings = results.sample, results.settings

    def added(words: str, now: Settings) -> dict[str, Any]:
        if not words.strip():
            return {}
        name = formulas.parse(words, sample.input_names).written()
        named = {TERMS[n].name(): n for n in usable_terms(sample.data.groups) if n in TERMS}
        name, terms = named.get(term_of(name).name(), name), _in_full(results, now.terms)
        if name in terms:
            raise InputError.of("formula_twice", name=term_of(name).name())
        chosen = chosen_terms(sample.data.groups, 1, (*terms, name), now.landmarks)
        check_defined(chosen, sample.data.points, sample.input_names)
        return {"terms": [*terms, name], "formulas": _with_room(now, name)}

    return TextBox(
        "formula",
        text("setting.formula"),
        "",
        added,
        about=(settings.dataset, settings.terms),
        example=text(
            "setting.formula_example", example="log(x1)" + ", x1/x2" * (sample.inputs > 1)
        ),
        is_enabled=settings.uses("terms"),
        help=text("help.formula", functions=", ".join(FUNCTIONS)),
    )
