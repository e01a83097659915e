"""Verdicts as JSON, and as a table with a row for each sample."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from inrush_core import Array, joined, json_ready, provenance, tr, tr_in, translate
from inrush_water.present.verdict.baseline import baseline_notes, caution, notes
from inrush_water.present.verdict.hazards import CALL_NAMES
from inrush_water.present.verdict.sentences import STATUS_NAMES, headline
from inrush_water.verdict.assessment import Assessment
from inrush_water.verdict.baseline import Baseline
from inrush_water.verdict.rules import CALLS, STATUSES
from inrush_water.verdict.verdict import Hazard, Verdict, verdicts


def baseline_json(baseline: Baseline, confidence: float, language: str) -> dict[str, Any]:
    record = baseline.track_record(confidence)
    weak = caution(record)
    return {
        "sources": list(baseline.sources),
        **baseline.knowledge.to_json(),
        "set_aside": list(baseline.aside.names),
        "caution": weak and weak.text(language),
        "validation": record.validation.to_json(),
        "confidence": confidence,
        "track_record": record.to_json(),
        "features": list(baseline.features),
        "tracers": list(baseline.tracers),
        "notes": [translate(note, language) for note in baseline_notes(baseline)],
        **provenance(baseline.recipe, baseline.classifier.dataset),
    }


def verdict_json(verdict: Verdict, language: str) -> dict[str, Any]:
    findings, plain = [flag.to_json(language) for flag in verdict.flags], verdict.without_priors
    return {
        "id": verdict.id,
        "site": verdict.site,
        "date": verdict.date,
        "sentence": headline(verdict).text(language),
        **_decision(verdict),
        "level": verdict.level,
        "members": verdict.members,
        "without_priors": plain and _decision(plain),
        "next_measurement": (measure := verdict.next_measurement) and measure.to_json(),
        "label": verdict.label,
        "used": list(verdict.used),
        "provisional": verdict.is_provisional,
        "not_excluded": verdict.not_excluded,
        "flags": [finding["text"] for finding in findings],
        "findings": findings,
        "water_type": verdict.water_type,
        "nearest": [neighbour._asdict() for neighbour in verdict.nearest],
        "clues": [clue._asdict() for clue in verdict.clues],
        "outliers": [outlier._asdict() for outlier in verdict.outliers],
    }


def _decision(verdict: Verdict) -> dict[str, Any]:
    mixture = verdict.mixture
    return {
        "status": verdict.status,
        "source": verdict.source,
        "hazards": {name: _hazard(hazard) for name, hazard in verdict.hazards.items()},
        "probabilities": verdict.probabilities,
        "candidates": verdict.candidates,
        "mixture": mixture and {name: share._asdict() for name, share in mixture.items()},
    }


def _hazard(hazard: Hazard) -> dict[str, Any]:
    share = {part: each if each == each else None for part, each in hazard.share._asdict().items()}
    return hazard._asdict() | {"share": share}


def identification_json(result: Assessment, language: str) -> dict[str, Any]:
    samples = [verdict_json(verdict, language) for verdict in verdicts(result)]
    return _about(result, language) | {"samples": samples}


def json_lines(result: Assessment, language: str, *, ascii_only: bool = False) -> Iterator[str]:
    """`identification_json` as text, a sample to a line, so that many take little memory."""
    samples = (verdict_json(verdict, language) for verdict in verdicts(result))
    return streamed_json(_about(result, language), "samples", samples, ascii_only=ascii_only)


def streamed_json(
    head: Mapping[str, Any], key: str, items: Iterable[Any], *, ascii_only: bool = False
) -> Iterator[str]:
    """A JSON object whose last `key` lists the `items`, one to a line."""
    encode = json.JSONEncoder(ensure_ascii=ascii_only, allow_nan=False, check_circular=False).encode
    yield "{\n"
    for name, value in head.items():
        yield f'  "{name}": {encode(value)},\n'
    yield f'  "{key}": ['
    for at, item in enumerate(items):
        yield f"{',' if at else ''}\n    {encode(item)}"
    yield "\n  ]\n}\n"


def _about(result: Assessment, language: str) -> dict[str, Any]:
    said = [translate(note, language) for note in notes(result)]
    score = result.score and json_ready(attrs.asdict(result.score))
    own = {"notes": said, "simulated": result.simulated, "score": score}
    return baseline_json(result.baseline, result.confidence, language) | own


def _context_columns(result: Assessment, language: str) -> dict[str, Sequence[Any] | Array]:
    """Those of the site, the time, the hazards' calls and the label that there are."""
    samples, calls = result.samples, np.array([CALL_NAMES[c].text(language) for c in CALLS], object)
    hazards = zip(result.baseline.knowledge.hazards, result.answers.calls.T, strict=True)
    found: dict[str, Any] = {
        tr_in("header", "site"): samples.sites or (),
        tr_in("header", "date"): result.times,
        **{tr("hazard: {name}", name=name): calls[each] for name, each in hazards},
        tr_in("header", "label"): samples.sources,
    }
    return {header: column for header, column in found.items() if any(column)}


def columns(result: Assessment, language: str) -> dict[str, Sequence[Any] | Array]:
    answers, ids = result.answers, np.array(result.baseline.table.ids, dtype=object)
    names, usable = np.array([*result.sources, None]), ~np.isnan(answers.probabilities[:, 0])
    flags = {row: joined(each).text(language) for row, each in result.flags.items()}
    statuses = np.array([STATUS_NAMES[each].text(language) for each in STATUSES], dtype=object)
    said = [(headline(v).text(language), "; ".join(v.candidates)) for v in verdicts(result)]
    table: dict[str, Sequence[Any] | Array] = {
        tr_in("header", "sample"): result.samples.ids,
        **_context_columns(result, language),
        tr_in("header", "status"): statuses[answers.status],
        tr_in("header", "source"): names[answers.source],
        tr_in("header", "verdict"): [sentence for sentence, _ in said],
        tr_in("header", "candidates"): [candidates for _, candidates in said],
        tr_in("header", "flags"): [flags.get(row) for row in range(len(result))],
        tr_in("header", "water_type"): result.water_types,
        tr_in("header", "charge_balance"): result.charge_balance.round(1),
        tr_in("header", "nearest"): [
            "; ".join(near) if known else None
            for near, known in zip(ids[result.nearest].tolist(), usable.tolist(), strict=True)
        ],
    }
    for at, name in enumerate(result.sources):
        table[tr("probability: {name}", name=name)] = answers.probabilities[:, at].round(4)
    parts = tr("fraction: {name}"), tr("low: {name}"), tr("high: {name}")
    for at, name in enumerate(result.sources):
        for place, part in enumerate(parts):
            table[part.filled(name=name)] = answers.mixture[:, at, place].round(3)
    if weak := caution(result.track_record):
        table[tr_in("header", "caution")] = [weak.text(language)] * len(result)
    return {translate(header, language): column for header, column in table.items()}
