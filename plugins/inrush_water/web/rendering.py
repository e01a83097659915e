"""What every screen shares: its template's values, its forms' way back, and its long work."""

import re
import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl, quote, urlencode

from flask import current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from inrush_core import InrushError, tr
from inrush_water.api.mine import Mine
from inrush_water.present.reports.page import render_page
from inrush_water.web.jobs import Job, Jobs, Submitted

T = TypeVar("T")
QUICK_SECONDS = 0.15
"""How long a screen waits for a part, before it shows that part's progress."""
FORM_SECONDS = 1.5
PAGE_SIZE = 50
PASSING = ("failed", "ready", "done", "known")
"""What an address says of the step before, which links and forms do not carry on."""


class Stop(Exception):
    """Ends a request with a page that says why."""

    def __init__(self, status: int, why: str) -> None:
        self.status, self.why = status, why


class Download(NamedTuple):
    name: str
    content: bytes


class Page(NamedTuple):
    """One screenful of a long list."""

    total: int
    number: int
    last: int

    @classmethod
    def of(cls, total: int) -> "Page":
        last = max(1, -(-total // PAGE_SIZE))
        return cls(total, min(max(request.args.get("page", 1, int), 1), last), last)

    @property
    def start(self) -> int:
        return (self.number - 1) * PAGE_SIZE

    def cut(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.start : self.start + PAGE_SIZE]


def mine() -> Mine:
    """The mine that this request is about."""
    found: Mine = g.mine
    return found


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found


def part(
    subject: Hashable,
    version: Hashable,
    title: str,
    work: Callable[[], T],
    wait: float | None = QUICK_SECONDS,
    *,
    gives_way: bool = False,
) -> Job[T]:
    """Work that a screen shows the result of. It is kept until its `version` changes."""
    job = jobs().latest((mine(), subject), version, title, work, gives_way=gives_way)
    job.wait(wait)
    return job


def perform(
    title: str, work: Callable[[], Mapping[str, Any] | Download | None], onward: str | None = None
) -> ResponseReturnValue:
    """Do what a form asks, with progress if it is slow.

    The browser then goes `onward`, with what `work` returns as the query. If the work is refused,
    it goes back to the form, which shows the reason and what was typed.
    """
    back = way_back(request.args.get("back"))
    job = jobs().latest(secrets.token_hex(), None, title, work)
    job.submitted = Submitted(request.endpoint or "", request.form, back, onward or back)
    if job.wait(FORM_SECONDS):
        return after(job, job.submitted)
    return redirect(url_for("waiting", job=job.id), 303)


def after(job: Job[Any], submitted: Submitted) -> ResponseReturnValue:
    if job.error:
        return redirect(with_query(submitted.back, failed=job.id), 303)
    query = {"ready": job.id} if isinstance(job.result, Download) else job.result or {}
    return redirect(with_query(submitted.onward, **query), 303)


def way_back(address: str | None) -> str:
    """An address within this page, whatever was asked for."""
    return address if address and re.fullmatch(r"/(?!/)[!-\[\]-~]*", address) else "/"


def with_query(address: str, /, **changes: Any) -> str:
    """An address with some of its query set, or with None taken out."""
    path, _, query = address.partition("?")
    kept = [pair for pair in parse_qsl(query) if pair[0] not in changes]
    query = urlencode(kept + [pair for pair in changes.items() if pair[1] is not None])
    return f"{path}?{query}" if query else path


def not_found() -> Stop:
    return Stop(
        404,
        tr("There is nothing at this address. It may have been undone, or the mine file moved."),
    )


def plain(said: Any) -> Any:
    """A finding or error without its advice on what to type, for which the page has choices."""
    if isinstance(said, InrushError) and type(said).message is InrushError.message:
        return InrushError(*map(plain, said.args)).message
    return getattr(said, "cause", None) or getattr(said, "message", said)


def render(template: str, /, **values: Any) -> str:
    exact = with_query(f"{quote(request.path)}?{urlencode(list(request.args.items(multi=True)))}")
    here = with_query(exact, **dict.fromkeys(PASSING))
    failed, ready = (jobs().find(request.args.get(name, "")) for name in ("failed", "ready"))
    if current_app.extensions["needs_password"] and not session.get("signed_in"):
        failed = ready = None
    earlier = failed or ready
    sent = earlier.submitted if earlier else None

    def typed(endpoint: str) -> "MultiDict[str, str]":
        """What was in this form when it was refused, or when it asked for a file."""
        return sent.typed if sent and sent.endpoint == endpoint else MultiDict()

    def shown(job: Job[Any]) -> Any:
        job.error_shown = True
        return plain(job.error)

    shared = {
        "url": url_for,
        "action": lambda endpoint, **query: url_for(endpoint, back=here, **query),
        "with_query": with_query,
        "request": request,
        "signed_in": session.get("signed_in"),
        "mine": g.get("mine"),
        "here": here,
        "exact": exact,
        "typed": typed,
        "shown": shown,
        "plain": plain,
        "error": failed and failed.error,
        "ready": ready if ready and isinstance(getattr(ready, "result", None), Download) else None,
        "done": g.get("done"),
    }
    return render_page(__package__, template, g.get("language"), **shared | values)
