"""Putting verdicts on a mine's record, and making a past verdict again."""

from pathlib import Path

import attrs

from inrush_core import DataError, provenance, tr
from inrush_water.api.mine_baselines import validated_record
from inrush_water.api.results import FittedBaseline, Identification
from inrush_water.findings import Finding
from inrush_water.mine.database import MineFileError, opened
from inrush_water.mine.history import add_run, worded
from inrush_water.present.verdict.baseline import cautions
from inrush_water.present.verdict.evidence import evidence
from inrush_water.present.verdict.sentences import SIMULATED, headline, warnings
from inrush_water.storage.mine_file import MineFile
from inrush_water.verdict.answers import answer


def record_verdicts(mine: MineFile, revision: int, result: Identification) -> Identification:
    """The result with its run's number. If it cannot be recorded it is still given, and says so."""
    baseline, result = result.baseline, attrs.evolve(result, simulated=mine.simulated)
    settings = provenance(baseline.recipe, baseline.classifier.dataset) | {
        "confidence": result.confidence,
        "sources": baseline.sources,
        "tracers": baseline.tracers,
        "knowledge": baseline.knowledge.to_json(),
        "record": validated_record(baseline),
    }
    about_all = [*[SIMULATED] * mine.simulated, *cautions(result.track_record)]
    entries = [
        worded(key, each.to_json(), headline(each), [*warnings(each), *about_all], evidence(each))
        for key, each in zip(result.samples.keys, result, strict=True)
    ]
    try:
        with opened(Path(mine), to_write=True) as file:
            run = add_run(file, "verdicts", entries, revision, settings, result.samples)
    except MineFileError as error:
        notes = (*result.samples.notes, Finding("mine.not_recorded", {"cause": error.args[0]}))
        return attrs.evolve(result, samples=attrs.evolve(result.samples, notes=notes))
    return attrs.evolve(result, run=run)


def recall(mine: MineFile, run: int, baseline: FittedBaseline) -> Identification:
    """A past run's result, if today's program still gives the very answers that were recorded."""
    [first], samples = mine.verdicts(1, run=run), mine.inputs(run)
    confidence = first.settings["confidence"]
    answers = answer(baseline, samples, confidence)
    result = Identification(
        baseline,
        samples,
        confidence,
        answers,
        simulated=mine.simulated,
        inputs=baseline.inputs,
        run=run,
    )
    if [str(headline(each)) for each in result] != mine.conclusions(run):
        text = tr(
            "this answer cannot be made again as it was given; its record in the history stands"
        )
        raise DataError(text, code="not_repeatable")
    return result
