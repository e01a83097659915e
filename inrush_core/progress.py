"""Progress on long work. Nothing is shown outside `show_progress`, or for quick work."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

import attrs

from inrush_core.messages import translate

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.1
LOG_LINE_SECONDS = 10.0
_STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _STEERING.sub("\ufffd", text)


@attrs.define
class RunningTask:
    """A piece of work in hand."""

    label: str
    total: float
    done: float = 0.0

    @property
    def shown(self) -> str:
        return printable(translate(self.label))


class _Display:
    """Bars on a terminal; in a log, a plain line now and then."""

    def __init__(self, quiet_seconds: float, heed: Callable[[], object] | None = None) -> None:
        self.tasks: list[RunningTask] = []
        self.heed = heed
        self.due = time.monotonic() + quiet_seconds
        self.bars: Progress | None = None

    def draw(self) -> None:
        if self.heed:
            self.heed()
        if time.monotonic() < self.due:
            return
        if not sys.stderr.isatty():
            shares = (f"{each.shown}: {each.done / each.total:.0%}" for each in self.tasks)
            print("; ".join(shares), file=sys.stderr, flush=True)
            self.due = time.monotonic() + LOG_LINE_SECONDS
            return
        bars = self.bars = self.bars or _start_bars()
        while len(bars.task_ids) < len(self.tasks):
            bars.add_task("")
        for depth, bar in enumerate(bars.task_ids):
            if depth < len(self.tasks):
                each = self.tasks[depth]
                bars.update(bar, description=each.shown, total=each.total, completed=each.done)
            bars.update(bar, visible=depth < len(self.tasks))
        bars.refresh()
        self.due = time.monotonic() + REDRAW_SECONDS

    def clear(self) -> None:
        if self.bars:
            self.bars.stop()
            self.bars = None


def _start_bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        console=Console(file=getattr(sys.stderr, "unfiltered", sys.stderr)),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    bars.start()
    return bars


_display: ContextVar[_Display | None] = ContextVar("display", default=None)


@contextmanager
def _watching(display: _Display) -> Iterator[list[RunningTask]]:
    token = _display.set(display)
    try:
        yield display.tasks
    finally:
        _display.reset(token)


def show_progress() -> AbstractContextManager[object]:
    """Show on stderr the progress of the work done inside this block."""
    return _watching(_Display(QUIET_SECONDS))


def track_progress(
    heed: Callable[[], object] | None = None,
) -> AbstractContextManager[list[RunningTask]]:
    """Draw nothing, and yield the live list of this block's tasks, outermost first.

    Each has a `label`, `total` and `done`. Another thread may read a copy of the list.
    `heed` is called at each step, and may raise an error to give the work up.
    """
    return _watching(_Display(float("inf"), heed))


@contextmanager
def task(label: str, total: float) -> Iterator[Callable[..., None]]:
    """Yield `advance(amount=1)` for a piece of work of size `total`."""
    display, own = _display.get(), RunningTask(label, total or 1)

    def advance(amount: float = 1) -> None:
        own.done += amount
        if display:
            display.draw()

    if display:
        display.tasks.append(own)
    try:
        yield advance
    finally:
        if display:
            display.tasks.pop()
            if not display.tasks:
                display.clear()
