"""What was said and decided, and when."""

from typing import NamedTuple

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from inrush_core import Message, tr
from inrush_water.mine.ledger import Decision
from inrush_water.present.mine import decision_sentence, effect_sentence
from inrush_water.web import views
from inrush_water.web.jobs import Job
from inrush_water.web.rendering import PAGE_SIZE, Page, mine, part, render

screen = Blueprint("history", __name__)


class Done(NamedTuple):
    """A decision that heads a screen, with what it did to the baseline's record."""

    decision: Decision
    sentence: Message
    effect: Job[Message]


def decision_in_view() -> Done | None:
    own, number = mine(), request.args.get("done", type=int)
    if number is None:
        return None
    for decision in own.state().decisions:
        if decision.id == number:
            title = tr("Working out what this does to the baseline's record")
            effect = part("effect", number, title, lambda: effect_sentence(*own.effect(number)), 0)
            return Done(decision, decision_sentence(decision), effect)
    return None


@screen.get("/history")
def show() -> str:
    page = Page.of(mine().count_verdicts())
    entries = mine().verdicts(PAGE_SIZE, page.start)
    return render("history.html", tab="show", page=page, listed=[*map(views.Said.of, entries)])


@screen.get("/history/alarms")
def alarms() -> str:
    page = Page.of(mine().count_alarms())
    entries = mine().alarms(PAGE_SIZE, page.start)
    return render("history.html", tab="alarms", page=page, listed=[*map(views.Said.of, entries)])


@screen.get("/history/decisions")
def decisions() -> str:
    made, records = mine().state().decisions[::-1], mine().baselines.known_records()
    page = Page.of(len(made))
    effects = {
        each.id: effect_sentence(records[each.id - 1], records[each.id])
        for each in page.cut(made)
        if {each.id - 1, each.id} <= records.keys()
    }
    values = {"listed": page.cut(made), "effects": effects, "sentence": decision_sentence}
    return render("history.html", tab="decisions", page=page, **values)


@screen.post("/history/decisions/<int:decision>/undo")
def undo(decision: int) -> ResponseReturnValue:
    own = mine()
    return views.decide(lambda: own.undo(decision))
