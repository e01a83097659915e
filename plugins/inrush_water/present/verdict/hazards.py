"""What a verdict says of each hazard. None is ever left out, however many there are."""

from inrush_core import Message, tr, tr_in
from inrush_water.present.numbers import percent
from inrush_water.present.verdict.shares import at_most
from inrush_water.verdict.assessment import Assessment
from inrush_water.verdict.rules import CALLS
from inrush_water.verdict.verdict import Hazard, Verdict

CALL_NAMES = {
    "main": tr_in("hazard", "main water"),
    "present": tr_in("hazard", "present"),
    "possible": tr_in("hazard", "possible"),
    "unlikely": tr_in("hazard", "unlikely"),
}
_CLAUSES = {
    "main": tr("the hazard {name} is the main water ({chance} sure), and {size}"),
    "present": tr("the hazard {name} is present, and {size}"),
    "possible": tr(
        "the hazard {name} is possible ({chance} chance of being the main water), and {size}"
    ),
    "unlikely": tr(
        "the hazard {name} is unlikely ({chance} chance of being the main water), and {size}"
    ),
}


def hazard_clauses(verdict: Verdict) -> dict[str, Message]:
    """By name, the gravest first. The headline starts with them."""
    gravest = sorted(
        verdict.hazards.items(),
        key=lambda item: (CALLS.index(item[1].call), -(item[1].probability or 0)),
    )
    return {name: _clause(name, hazard, verdict) for name, hazard in gravest}


def _clause(name: str, hazard: Hazard, verdict: Verdict) -> Message:
    share = hazard.share
    if verdict.status in ("unknown", "unusable"):
        return tr("the hazard {name} is possible, and could be all of it", name=name)
    if not share.is_estimate:
        size = tr("its share cannot be estimated but could be up to {high}")
    elif share.low > 0:
        size = tr("its share is from {low} to {high}")
    elif name in verdict.candidates:
        size = tr("its share is at most {high}")
    else:
        size = tr("as a smaller part it is at most {high}")
    size = size.filled(low=percent(share.low), high=at_most(share.high))
    return _CLAUSES[hazard.call].filled(name=name, chance=percent(hazard.probability), size=size)


def hazard_tallies(result: Assessment) -> list[Message]:
    """For each hazard, how many samples got each call."""
    return [
        tr(
            "Hazard {name}: {counts}.",
            name=name,
            counts=tuple(
                tr("{status} in {count:,}", count=count, status=CALL_NAMES[call])
                for call, count in counts.items()
                if count
            ),
        )
        for name, counts in result.hazard_counts.items()
    ]
