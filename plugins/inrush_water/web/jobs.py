"""Long work, done in the background so that the page can show its progress."""

import logging
import secrets
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from inrush_core import InrushError, choose_language, speaking, tr, track_progress, using_cores

T = TypeVar("T")
MOST_KEPT = 100
FAULT = tr(
    "Something went wrong inside inrush. What was saved before is safe. The details are in the "
    "window that inrush was started in."
)


class Submitted(NamedTuple):
    """The form that started a job."""

    endpoint: str
    typed: Any
    back: str
    """Its screen, which shows it again if the job fails."""
    onward: str


class Job(Generic[T]):
    """Work in a thread of its own, which starts at once."""

    result: T

    def __init__(
        self, title: str, work: Callable[[], T], heed: Callable[[], None] | None = None
    ) -> None:
        self._heed = heed
        self.id, self.title = secrets.token_urlsafe(12), title
        self.error: InrushError | None = None
        self.error_shown = False
        self.submitted: Submitted | None = None
        self._tasks: Sequence[Any] = ()
        self._ended = threading.Event()
        threading.Thread(
            name="job", target=self._run, args=[work, choose_language()], daemon=True
        ).start()

    def wait(self, seconds: float | None = 0) -> bool:
        """Whether it is done by then."""
        return self._ended.wait(seconds)

    def progress(self) -> dict[str, Any]:
        """Whether it is done, and the share of its present step that is, if that is known."""
        tasks = list(self._tasks)
        return {
            "done": self.wait(),
            "share": min(tasks[0].done / tasks[0].total, 1) if tasks else None,
        }

    def _run(self, work: Callable[[], T], language: str) -> None:
        try:
            with speaking(language), using_cores(), track_progress(self._heed) as self._tasks:
                self.result = work()
        except InrushError as error:
            self.error = error
        except Exception:
            logging.getLogger(__name__).exception(self.title)
            self.error = InrushError(FAULT, code="fault")
        finally:
            self._ended.set()


class Jobs:
    """The jobs that are running, and the most recent of those that are done."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._kept: dict[Hashable, tuple[Hashable, Job[Any]]] = {}

    def find(self, name: str) -> Job[Any] | None:
        with self._lock:
            return next((job for _, job in self._kept.values() if job.id == name), None)

    def kept(self, subject: Hashable) -> Job[Any] | None:
        return self._kept.get(subject, (None, None))[1]

    def latest(
        self,
        subject: Hashable,
        version: Hashable,
        title: str,
        work: Callable[[], T],
        *,
        gives_way: bool = False,
    ) -> Job[T]:
        """The job for this version of a subject, which is started unless there is one.

        A subject's jobs take turns, and one that is out of date before its turn is skipped, so
        that quick changes do not pile up work. A failure is tried again once it has been shown.
        One that `gives_way` is given up even when it has begun.
        """

        def check_wanted() -> None:
            with self._lock:
                if self._kept[subject][0] != version:
                    raise InrushError(tr("The mine has changed since. Reload the page."))

        def in_turn() -> T:
            if earlier:
                earlier.pop().wait(None)
            check_wanted()
            return work()

        with self._lock:
            old, job = self._kept.pop(subject, (None, None))
            if job is None or old != version or job.error_shown:
                earlier = [job] if job else []
                job = Job(title, in_turn, check_wanted if gives_way else None)
            self._kept[subject] = version, job
            for stale in list(self._kept)[:-MOST_KEPT]:
                if self._kept[stale][1].wait():
                    del self._kept[stale]
            return job
