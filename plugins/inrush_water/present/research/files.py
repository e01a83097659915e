"""The figures and tables that go into the folder of a run or a study."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial

import numpy as np

from inrush_core import DataError, InrushError, Sheet, Validation, tr
from inrush_water.chemistry.analytes import ANALYTES
from inrush_water.present.figures.canvas import Diagram, house_style
from inrush_water.present.figures.clusters import fcm
from inrush_water.present.figures.components import correlation, pca
from inrush_water.present.figures.schoeller import schoeller
from inrush_water.present.reports.pictures import draw_all
from inrush_water.present.research import analytes, answers, training

Drawings = Mapping[str, Callable[[], Diagram]]
FORMS = ("pdf", "png")
Files = dict[str, Callable[[], bytes] | Sheet]


def figure_files(drawings: Drawings) -> Files:
    """Each as PDF and PNG. They are all drawn when the first is written."""
    rendered = cache(lambda: draw_all(tr("Drawing"), partial(_rendered, drawings), [*drawings]))

    def content(at: int, form: str) -> bytes:
        if isinstance(forms := rendered()[at], InrushError):
            raise forms
        return forms[form]

    return {
        f"figures/{name}.{form}": partial(content, at, form)
        for at, name in enumerate(drawings)
        for form in FORMS
    }


def _rendered(drawings: Drawings, name: str) -> dict[str, bytes] | InrushError:
    """A failure is kept for its own files, so that it does not cost the others."""
    try:
        diagram = drawings[name]()
        return {form: diagram.render(form) for form in FORMS}
    except InrushError as error:
        return error


def run_files(result: Validation, language: str) -> Files:
    facts = result.folds[0].facts
    own = {
        "confusion": answers.confusion,
        "outputs": answers.outputs,
        "predicted-against-true": answers.predicted_against_true,
        "residuals": training.residuals,
        "roc": answers.roc if result.roc() else None,
        "importance": training.importance if result.importance else None,
        "convergence": training.convergence if "curve_best" in facts else None,
        "loss": training.loss if facts.get("loss_curve") else None,
    }
    drawings: dict[str, Callable[[], Diagram]] = {
        name: partial(draw, result, language) for name, draw in own.items() if draw
    }
    data, sheets = result.dataset, {}
    if len(result.samples.rows) < len(data):
        sheets["test-samples"] = analytes.tested_sheet(result)
    first = data if data.is_test is None else data.take(~data.is_test)
    table, use = analytes.as_waters(first), data.columns
    with suppress(DataError):  # one analyte, or hardly a complete row
        sheets["correlation"] = analytes.correlation_sheet(table, use=use)
        sheets |= analytes.pca_sheets(table, use=use)
        drawings["correlation"] = partial(correlation, table, use=use, language=language)
        drawings["pca"] = partial(pca, table, use=use, language=language)
    if len(only := [name for name in use if name in ANALYTES and name != "pH"]) > 1:
        drawings["schoeller"] = partial(schoeller, table, only=only, language=language)
    if (split := result.recipe.evaluate.split) and split.name == "fcm":
        drawings["fcm"] = partial(_picked, result, split.to_table().get("clusters"), language)
    return figure_files(drawings) | {f"tables/{name}": each for name, each in sheets.items()}


def _picked(result: Validation, clusters: int | None, language: str) -> Diagram:
    data = result.dataset
    tested = np.isin(np.arange(len(data)), result.samples.rows)
    rest, picked = (analytes.as_waters(data.take(mask)) for mask in (~tested, tested))
    diagram = fcm(rest, picked, clusters=clusters, use=data.columns, language=language)
    with house_style():
        note = tr("The stars are the samples that were picked for the test.")
        diagram.add_note(note.text(language))
        return diagram.finish()
