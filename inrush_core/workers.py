"""Worker processes, and sharing work with them where that pays."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
WORK_SECONDS = 0.6
"""A worker takes about half a second to start, so there is one for each such span of work."""
POLL_SECONDS = 0.05


class _Team:
    """The cores of a block, and the workers that it keeps from one piece of work to the next."""

    def __init__(self, cores: int | None) -> None:
        self.cores, self.seconds = cores, 0.0
        self.idle: deque[Any] = deque()


_team: ContextVar[_Team | None] = ContextVar("team", default=None)


@contextmanager
def using_cores(jobs: int | None = None) -> Iterator[None]:
    """Let validations in this block use up to `jobs` cores, or all. Results stay the same."""
    token = _team.set(team := _Team(jobs))
    try:
        yield
    finally:
        _team.reset(token)
        _stop(team.idle)


def _stop(workers: Iterable[Any]) -> None:
    for worker in list(workers):
        worker.shutdown(kill_workers=True)


@cache
def _threadpoolctl() -> Any:
    import threadpoolctl

    class RenamedOpenBLAS(threadpoolctl.OpenBLASController):  # type: ignore[misc]
        """threadpoolctl knows a library by its file's name, which NumPy 2.6 changed on Windows."""

        filename_prefixes = ("scipy_openblas",)

    threadpoolctl.register(RenamedOpenBLAS)
    return threadpoolctl


def one_thread() -> Any:
    """Hold the numerical libraries now loaded to one thread: in a `with` block, or for good."""
    return _threadpoolctl().threadpool_limits(1)


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe on which nothing is ever sent: it breaks when this process dies."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _on_start(lifeline: Any) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent stops its workers
    os.dup2(2, 1)  # what a plugin prints is no part of the results
    threading.Thread(target=exit_with_parent, daemon=True).start()


def new_worker() -> Any:
    """An executor with one process of one thread, which ends when this process does."""
    from joblib.externals import loky

    start = {"initializer": _on_start, "initargs": (_lifeline()[0],)}
    return loky.ProcessPoolExecutor(1, env=ONE_THREAD, **start)


def share_out(
    work: Callable[[Sequence[T]], list[R]],
    items: Sequence[T],
    advance: Callable[[int], None],
    jobs: int | None = None,
    most: int = 1,
    long: bool = False,
) -> list[R]:
    """`work` on all the items, up to `most` at a time: here, and in workers if it takes long.

    `long` starts the first worker at once, for work that is known to repay it. What a worker
    cannot do, for any reason, is done here, and so raises its error here.
    """
    if (team := _team.get()) is None:
        with using_cores(1):
            return share_out(work, items, advance, jobs, most, long)
    if (cores := jobs or team.cores or -1) < 0:  # -1 is scikit-learn's word for all
        cores = os.cpu_count() or 1
    return _Sharing(work, items, min(cores, len(items)), most, team).finish(advance, long)


class _Sharing(Generic[T, R]):
    def __init__(
        self,
        work: Callable[[Sequence[T]], list[R]],
        items: Sequence[T],
        cores: int,
        most: int,
        team: _Team,
    ) -> None:
        self.work, self.items, self.cores, self.most, self.team = work, items, cores, most, team
        self.waiting, self.begun_here = deque(range(len(items))), 0
        self.results: dict[int, R] = {}
        self.workers: list[Any] = []
        self.lock, self.over, self.started = threading.Lock(), threading.Event(), time.monotonic()

    def finish(self, advance: Callable[[int], None], long: bool) -> list[R]:
        numbers = range(1, self.cores)
        helpers = [threading.Thread(target=self._help, args=[n, long and n == 1]) for n in numbers]
        shown = 0
        try:
            for helper in helpers:
                helper.start()
            while shown < len(self.items):
                if taken := self._take():
                    self.begun_here += len(taken)
                    self._keep(taken, self.work([self.items[at] for at in taken]))
                else:
                    time.sleep(POLL_SECONDS / 10)
                count = len(self.results)
                advance(count - shown)
                shown = count
        finally:
            with self.lock:
                self.over.set()
            if shown < len(self.items):
                _stop(self.workers)
        self.team.idle += self.workers
        self.team.seconds += time.monotonic() - self.started
        return [self.results[at] for at in range(len(self.items))]

    def _take(self) -> list[int]:
        """Fewer toward the end, so that all finish together."""
        with self.lock:
            if self.over.is_set():
                return []
            sharing = min(self.cores, len(self.workers) + 2)
            turns = max(2 * sharing - 1, -(-len(self.waiting) // self.most))
            count = max(-(-len(self.waiting) // turns), self.most // 4)  # a few go quicker together
            return [self.waiting.popleft() for _ in range(min(count, len(self.waiting)))]

    def _keep(self, taken: list[int], results: list[R]) -> None:
        self.results.update(zip(taken, results, strict=True))

    def _pays(self, number: int) -> bool:
        """Whether to call on that worker. Earlier work in the block foretells more to come."""
        left = (time.monotonic() - self.started) / max(1, self.begun_here) * len(self.waiting)
        return left > 0 and (
            bool(self.team.idle) or left + self.team.seconds >= number * WORK_SECONDS
        )

    def _help(self, number: int, pays: bool) -> None:
        while not pays and not self.over.wait(POLL_SECONDS):
            pays = self._pays(number)
        if self.over.is_set():
            return
        from joblib.externals.loky import cpu_count  # slow to import; it knows a container's limit

        if number >= cpu_count():
            return
        taken: list[int] = []
        worker = None
        try:
            with self.lock:
                if self.over.is_set():
                    return
                worker = self.team.idle.pop() if self.team.idle else new_worker()
                self.workers.append(worker)
                ready = worker.submit(self.work, [])
            ready.result()  # it takes no item until it has made its imports
            while taken := self._take():
                self._keep(taken, worker.submit(self.work, [self.items[n] for n in taken]).result())
        except BaseException:
            with self.lock:
                self.waiting.extendleft(reversed(taken))
                if worker and not self.over.is_set():  # it may be dead, so it is not kept
                    self.workers.remove(worker)
                    _stop([worker])
