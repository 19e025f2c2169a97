"""How much the fit owes to the luck of the sample."""

from typing import ClassVar

from playground.elements.content import Element, Text
from playground.experiment.resamples import Resamples, resamples
from playground.experiment.results import Results
from playground.scene.extras import Extras
from playground.scene.plane import Plane
from playground.text import sentences, text
from playground.training.run import Run
from playground.views.errors import has_band, scale_switch, why_no_errors
from playground.views.view import ONE_LAYER, TWO_CLASSES, Moment, Needs, View


class Uncertainty(View):
    needs: ClassVar[Needs] = {**TWO_CLASSES, **ONE_LAYER}
    follows_sliders = True

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        found = _resamples(results, run)
        fan = found.fits if found else None
        return Extras(h_scale=results.settings.h_scale, band=has_band(run), fan=fan)

    def show(self, moment: Moment) -> list[Element]:
        results, run = moment.results, moment.run
        shown = [*scale_switch(results, run), Text(text("uncertainty.band"), "heading")]
        if has_band(run):
            is_line = Plane.of(results.sample, results.settings).is_line
            keys = ["curve" if is_line else "boundary", *["rough"] * run.inference.is_rough]
            shown.append(Text(sentences(text(f"uncertainty.{key}") for key in keys)))
        else:
            shown += why_no_errors(run)
        return [*shown, Text(text("uncertainty.fan"), "heading"), Text(_about_fan(results, run))]


def _is_finished(run: Run) -> bool:
    return run.outcome == "converged" and not run.settings.by_hand


def _resamples(results: Results, run: Run) -> Resamples | None:
    return resamples(results, run) if _is_finished(run) else None


def _about_fan(results: Results, run: Run) -> str:
    if not (found := _resamples(results, run)):
        return text("uncertainty.too_large" if _is_finished(run) else "uncertainty.needs_minimum")
    points = int((~run.is_test).sum())
    said = [text("uncertainty.resamples", count=found.fits.steps + 1, points=f"{points:,}")]
    said += [text("uncertainty.separable", count=found.separable)] * bool(found.separable)
    return sentences(said)
