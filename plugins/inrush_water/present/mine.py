"""A mine file in words and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from inrush_core import Message, json_ready, listed, tr, tr_in, tr_plural, translate
from inrush_water.chemistry.analytes import analyte_label
from inrush_water.mine.edits import Change
from inrush_water.mine.history import Entry
from inrush_water.mine.importing import Import
from inrush_water.mine.ledger import Decision
from inrush_water.present.numbers import GAP
from inrush_water.samples.table import WaterTable
from inrush_water.storage.mine_file import MineFile

MOST_NAMED = 6
FIELDS = {
    "source": tr_in("header", "source"),
    "site": tr_in("header", "site"),
    "district": tr_in("header", "district"),
    "date": tr_in("header", "date"),
}


def change_sentence(change: Sequence[Any]) -> Message:
    _, name, field, *values = Change(*change)
    old, new = (
        GAP if each is None else f"{each:g}" if isinstance(each, float) else each for each in values
    )
    label = FIELDS.get(field) or analyte_label(field)
    return tr("{id}: {field} {old} → {new}", id=name, field=label, old=old, new=new)


def decision_sentence(decision: Decision) -> Message:
    details = decision.details
    changes = listed(
        map(change_sentence, details.get("changes", ())), most=MOST_NAMED, counted=tr("values")
    )
    match decision.kind:
        case "import":
            added = tr_plural(
                "Added {count:,} sample from {file}.",
                "Added {count:,} samples from {file}.",
                details["added"],
                file=details["name"],
            )
            return (
                tr("{added} Changed {changes}.", added=added, changes=changes)
                if details["changes"]
                else added
            )
        case "merge":
            return tr(
                "Merged {labels} into {name}.",
                labels=listed(details["labels"], "and"),
                name=details["into"],
            )
        case "correct":
            return tr("Corrected {changes}.", changes=changes)
        case "confirm":
            return tr("Confirmed {changes}.", changes=changes)
        case "exclude":
            return tr(
                "Excluded {samples}.",
                samples=listed(details["ids"], "and", MOST_NAMED, tr("samples")),
            )
        case "knowledge":
            return knowledge_sentence(details)
        case "normal":
            return tr("Accepted the water of {site} as its normal from {date}.", **details)
    return tr("Undid decision {number}.", number=details["decision"])


def knowledge_sentence(knowledge: Mapping[str, Any]) -> Message:
    groups = [
        tr("{name} ({detail})", name=name, detail=tuple(each))
        for name, each in knowledge["groups"].items()
    ]
    priors = [f"{name} ×{weight:g}" for name, weight in knowledge["priors"].items()]
    hazards, groups_, priors_ = (
        tuple(each) or tr_in("no item", "none") for each in (knowledge["hazards"], groups, priors)
    )
    return tr(
        "Hazards: {hazards}. Groups: {groups}. Geological weights: {priors}.",
        hazards=hazards,
        groups=groups_,
        priors=priors_,
    )


def record_sentence(record: Mapping[str, Any] | None) -> Message:
    """A baseline's validated record, as `Mine.record` gives it."""
    if record is None:
        return tr("no baseline can be fitted")
    low, high = record["interval"]
    return tr(
        "{samples:,} samples of {sources} sources, right for {accuracy:.0%} of held-out samples "
        "({low:.0%} to {high:.0%}; largest source {largest_class:.0%})",
        low=low,
        high=high,
        **record,
    )


def effect_sentence(before: Mapping[str, Any] | None, after: Mapping[str, Any] | None) -> Message:
    if before == after:
        return tr("The baseline's record is unchanged: {record}.", record=record_sentence(after))
    return tr(
        "Baseline before: {before}. After: {after}.",
        before=record_sentence(before),
        after=record_sentence(after),
    )


def import_sentences(found: Import) -> list[Message]:
    """What became of a sheet."""
    counts = {"new": found.new, "same": found.unchanged, "changed": len(found.changed_keys)}
    lines = [
        decision_sentence(found.decision)
        if found.decision
        else tr("Nothing was added or changed."),
        tr(
            "Its samples: {new:,} new, {same:,} already in the mine, {changed:,} with other "
            "values.",
            **counts,
        ),
    ]
    if found.remembered:
        lines.append(tr("It was read as the earlier sheet with the same headers was."))
    return lines


def reading_notes(table: WaterTable) -> list[object]:
    """What was assumed in reading a sheet, and the samples that cannot be used as they are."""
    notes: list[object] = [
        *table.remarks(tuple(table.values)),
        *list(table.broken.values())[:MOST_NAMED],
    ]
    if table.broken:
        notes.append(
            tr_plural(
                "{count:,} sample is kept but not used until it is corrected, on the page or in a "
                "new sheet.",
                "{count:,} samples are kept but not used until they are corrected, on the page or "
                "in a new sheet.",
                len(table.broken),
            )
        )
    return notes


def history_lines(mine: MineFile, language: str, most: int | None) -> Iterator[str]:
    """The newest first: the conclusions alone of the `most` recent, or else everything."""
    decisions = [(each.time, [_decision_line(each)]) for each in reversed(mine.state().decisions)]
    alarms, verdicts = (
        [(each.time, each.said[language]) for each in mine.entries(kind, most and most + 1)]
        for kind in ("alarms", "verdicts")
    )
    yield mine.name
    if mine.simulated:
        yield tr("This is a simulated mine: none of it is measured water.")
    parts: Any = [(tr("Alarms"), alarms), (tr("Verdicts"), verdicts), (tr("Decisions"), decisions)]
    for title, entries in parts:
        yield from ("", title, *["  " + tr_in("no item", "none").text(language)] * (not entries))
        for time, (first, *rest) in entries[:most]:
            yield f"  {time[:16].replace('T', ' ')}  {translate(first, language)}"
            yield from (f"      {line}" for line in rest if not most)
        if most and len(entries) > most:
            yield "  " + tr("--full shows the earlier ones too.").text(language)


def history_json(mine: MineFile, language: str, *, ascii_only: bool = False) -> Iterator[str]:
    """As text, a verdict to a line, so that many take little memory."""
    from inrush_water.present.verdict.exports import streamed_json  # slow to import

    def flat(entry: Entry) -> dict[str, Any]:
        made = {name: getattr(entry, name) for name in ("time", "version", "revision", "run")}
        said = entry.said[language]
        return {**entry.answer, **made, "sentence": said[0], "said": said}

    verdicts, alarms = (
        map(flat, mine.entries(kind, as_made=True)) for kind in ("verdicts", "alarms")
    )
    decisions = [
        attrs.asdict(each) | {"text": decision_sentence(each).text(language)}
        for each in mine.state().decisions
    ]
    head = {
        "name": mine.name,
        "simulated": mine.simulated,
        "alarms": list(alarms),
        "decisions": json_ready(decisions),
        "runs": mine.run_settings(),
    }
    return streamed_json(head, "verdicts", verdicts, ascii_only=ascii_only)


def _decision_line(decision: Decision) -> Message:
    line = tr("No. {number}: {text}", number=decision.id, text=decision_sentence(decision))
    if decision.reason:
        line = tr("{text} Reason: {reason}", text=line, reason=decision.reason)
    return tr("{text} (undone)", text=line) if decision.undone else line
