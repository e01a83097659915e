"""A fitted baseline in a model file, and back."""

from pathlib import Path
from typing import TypeVar

import attrs
import numpy as np

from inrush_core import (
    DataError,
    ModelFileError,
    SavedModel,
    load_model,
    message_from_json,
    message_to_json,
    nest,
    save_model,
    tr,
    unnest,
)
from inrush_water.chemistry.analytes import ANALYTES
from inrush_water.chemistry.balance import SODIUM_WEIGHT
from inrush_water.findings import Finding
from inrush_water.samples.as_json import table_from_json, table_to_json
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.accuracy import Accuracy
from inrush_water.verdict.baseline import CONFIDENCE, Baseline, Choice
from inrush_water.verdict.classifier import Chemistry, Classifier
from inrush_water.verdict.deciding import decide
from inrush_water.verdict.held_out import HeldOut, periods
from inrush_water.verdict.knowledge import Knowledge
from inrush_water.verdict.odds import Odds
from inrush_water.verdict.resemblance import conserved
from inrush_water.verdict.selection import SetAside, noted
from inrush_water.verdict.track_record import TrackRecord

B = TypeVar("B", bound=Baseline)


def save_baseline(baseline: Baseline, path: str | Path, *, force: bool = False) -> None:
    classifier = baseline.classifier
    arrays = nest("held_out", classifier.held_out.to_arrays())
    if classifier.latest_held_out:
        arrays |= nest("latest", classifier.latest_held_out.to_arrays())
    details = {
        "table": table_to_json(_without_unused(baseline.table, baseline)),
        "set_aside": table_to_json(_without_unused(baseline.aside.table, baseline)),
        "excluded": baseline.aside.excluded,
        "tracers": baseline.tracers,
        "optional": classifier.optional,
        "knowledge": baseline.knowledge.to_json(),
        "odds": attrs.asdict(classifier.chemistry.odds),
        "validation": classifier.validation.to_json(),
        "track_record": baseline.track_record().to_json(),
        "notes": message_to_json(classifier.notes),
    }
    save_model(
        path,
        SavedModel(classifier.model, classifier.dataset, arrays, {"verdict": details}),
        force=force,
    )


def load_baseline(path: str | Path, kind: type[B]) -> B:
    saved = load_model(path)
    if "verdict" not in saved.details:
        raise ModelFileError(
            tr("{path} holds no calibration; make the model with `inrush fit`", path=path)
        )
    try:
        baseline = _restore(saved, kind)
        # Using each part once shows damage now, and not as a traceback later.
        next(decide(baseline.classifier, baseline.table.take(np.arange(1)), CONFIDENCE))
    except (
        ArithmeticError,
        AttributeError,
        DataError,
        LookupError,
        OSError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelFileError(
            tr("{path} is damaged: its calibration cannot be read", path=path)
        ) from error
    return baseline if "knowledge" in saved.details["verdict"] else _brought_up_to_date(baseline)


def _restore(saved: SavedModel, kind: type[B]) -> B:
    details, data = saved.details["verdict"], saved.dataset
    table = table_from_json(details["table"]) if "table" in details else _format_1_table(saved)
    if table.as_given(data.columns).digest != data.digest:
        raise ValueError("the table is not the one that the model was fitted on")
    aside = SetAside()
    if "set_aside" in details:
        aside = SetAside(table_from_json(details["set_aside"]), tuple(details["excluded"]))
    tracers = (
        details["tracers"] if "tracers" in details else saved.arrays["screen/tracers"].tolist()
    )
    core = tuple(name for name in data.columns if name not in details.get("optional", ()))
    held_out, latest = (unnest(name, saved.arrays) for name in ("held_out", "latest"))
    classifier = Classifier(
        saved.model,
        Chemistry(table, data, core, tuple(tracers), aside, Odds(**details.get("odds", {}))),
        HeldOut.from_arrays(held_out, len(data)),
        HeldOut.from_arrays(latest, len(data)) if latest else None,
        message_from_json(details["notes"]),
    )
    if "knowledge" not in details:
        return kind(classifier)
    record = TrackRecord.from_json(
        details["track_record"], Accuracy.from_json(details["validation"])
    )
    known = classifier.knowing(Knowledge.from_json(details["knowledge"]))
    return kind(attrs.evolve(known, saved_record=record))


def _brought_up_to_date(old: B) -> B:
    """A model of the first release is fitted again if its validation would now be done otherwise.

    It may have learned from mixtures, or have been tested on repeats of its own training samples.
    """
    tracers = () if old.tracers == conserved(old.features) else old.tracers
    choice = Choice.of(old.table, old.recipe, tracers=tracers)
    data, now = old.classifier.dataset, choice.table.as_given(choice.features)
    is_same = now.columns == data.columns and np.array_equal(now.groups, data.groups)
    if is_same and not periods(data):
        return old
    table = noted(choice.table, Finding("verdict.refitted_old_model"))
    return old.of(attrs.evolve(choice, table=table), old.recipe)


def _without_unused(table: WaterTable, baseline: Baseline) -> WaterTable:
    """A model gets passed around, so it keeps no column or folder name that it can spare."""
    used = {*ANALYTES, SODIUM_WEIGHT, *baseline.analytes}
    return attrs.evolve(
        table,
        origin=Path(table.origin).name,
        values={name: column for name, column in table.values.items() if name in used},
        districts=table.districts if "district" in used else None,
        texts={},
        findings=tuple(
            tuple(each for each in found if each.values.get("analyte") in used)
            for found in table.findings
        ),
    )


def _format_1_table(saved: SavedModel) -> WaterTable:
    details, data = saved.details["verdict"], saved.dataset
    values = dict(zip(details["analytes"], saved.arrays["analytes"].T, strict=True))
    notes = tuple(Finding.restored(*note) for note in details["table_notes"])
    return WaterTable(data.ids, data.labels, values, data.sites, data.dates, data.origin, notes)
