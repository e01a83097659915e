"""Tending the baseline: its sources, hazards and labels, with advice beside them."""

from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from math import prod
from typing import Any, NamedTuple

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from inrush_core import InrushError, choose_language, tr
from inrush_water.api.advising import Advice, advise
from inrush_water.mine.ledger import Decision, MineState
from inrush_water.present import advice
from inrush_water.present.figures.trilinear import piper
from inrush_water.present.reports.pictures import embed_if_drawable
from inrush_water.present.verdict import baseline as about
from inrush_water.verdict.baseline import CONFIDENCE
from inrush_water.web import views
from inrush_water.web.rendering import mine, part, render

screen = Blueprint("baseline", __name__)


class Source(NamedTuple):
    """A label's row in the form. What is known of a group is shown on each of its members."""

    label: str
    samples: int
    is_hazard: bool
    group: str
    weight: str


@screen.get("/baseline")
def show() -> str:
    own, language = mine(), choose_language()
    state = own.state()
    values = {"state": state, "sources": _sources(state), "seen": _version(state), "fitted": None}
    if not views.has_baseline(state):
        return render("baseline.html", **values)
    fitted = views.fitted(state)

    def draw() -> Markup | None:
        return embed_if_drawable(lambda: piper(own.baseline().grouped_table, language=language))

    def review() -> Advice:
        figure.wait(None)  # which is quick, unless it has to share the processor with this
        return advise(own)

    version = own.baselines.digest(state)  # which a new monitoring sample leaves as it is
    figure = part("piper", (version, language), tr("Drawing"), draw, wait=0)
    return render(
        "baseline.html",
        **values | {"fitted": fitted},
        figure=figure,
        advice=part(
            "advice", version, tr("Looking for what would help"), review, wait=0, gives_way=True
        ),
        advice_words=advice,
        about=about,
        notes=lambda baseline: views.without_options(about.baseline_notes(baseline)),
        confidence=CONFIDENCE,
    )


@screen.post("/baseline/knowledge")
def know() -> ResponseReturnValue:
    own, form = mine(), request.form

    def make() -> Decision:
        if form["seen"] != _version(own.state()):
            why = tr(
                "The sources were changed in another window, so this was not saved. Look them "
                "over, and save again."
            )
            raise InrushError(why, code="changed_meanwhile")
        rows = [
            Source(
                label, 0, f"hazard-{at}" in form, form[f"group-{at}"].strip(), form[f"weight-{at}"]
            )
            for at, label in enumerate(form.getlist("label"))
        ]
        return own.set_knowledge(**_knowledge(rows))

    return views.decide(make)


@screen.post("/baseline/group")
def group() -> ResponseReturnValue:
    own, name, members = mine(), request.form["name"].strip(), request.form.getlist("label")

    def make() -> Decision:
        if not name:
            raise InrushError(tr("Give the group a name."), code="no_name")
        rows = [
            row._replace(group=name) if (row.group or row.label) in members else row
            for row in _sources(own.state())
        ]
        return own.set_knowledge(**_knowledge(rows))

    return views.decide(make)


@screen.post("/baseline/merge")
def merge() -> ResponseReturnValue:
    own, labels, into = mine(), request.form.getlist("label"), request.form["into"]
    return views.decide(lambda: own.merge_labels(labels, into))


def _sources(state: MineState) -> list[Source]:
    known, rows = state.knowledge, []
    group_of = {member: name for name, members in known["groups"].items() for member in members}
    for label, samples in Counter(filter(None, state.table.sources)).most_common():
        names = {label, group_of.get(label, label)}
        weight = prod(known["priors"].get(name, 1) for name in names)
        is_hazard = not names.isdisjoint(known["hazards"])
        rows.append(Source(label, samples, is_hazard, group_of.get(label, ""), f"{weight:g}"))
    return rows


def _knowledge(rows: list[Source]) -> Mapping[str, Any]:
    """A group is a hazard if any of its members is."""
    groups: dict[str, list[str]] = {}
    for row in rows:
        if row.group:
            groups.setdefault(row.group, []).append(row.label)
    return {
        "groups": groups,
        "hazards": list(dict.fromkeys(row.group or row.label for row in rows if row.is_hazard)),
        "priors": {row.label: row.weight for row in rows if row.weight.strip() not in ("", "1")},
    }


def _version(state: MineState) -> str:
    """Of what the form shows, as it replaces all of that: a stale one could drop a hazard."""
    shown = sorted(row._replace(samples=0) for row in _sources(state))
    return sha256(ascii(shown).encode()).hexdigest()[:16]
