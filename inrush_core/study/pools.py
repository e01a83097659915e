"""Where tasks run: in worker processes of this machine, or on a Dask cluster."""

import logging
import sys
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias

from inrush_core.errors import InrushError
from inrush_core.messages import tr
from inrush_core.study.tasks import Outcome, Task, perform
from inrush_core.workers import new_worker

Pending: TypeAlias = Future[list[Outcome] | str]

CONNECT_SECONDS = 10
COUNT_WORKERS_SECONDS = 2.0


class WorkerLostError(Exception):
    """The process that had this task died."""


class Pool(Protocol):
    def capacity(self) -> int:
        """How many tasks to keep submitted."""

    def submit(self, task: Task) -> Pending: ...

    def collect(self, pending: Pending) -> list[Outcome] | str:
        """The answer of a task that is done. Raises `WorkerLostError`."""

    def close(self) -> None: ...


@contextmanager
def open_pool(jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    pool: Pool = ClusterPool(scheduler) if scheduler else LocalPool(jobs)
    try:
        yield pool
    finally:
        pool.close()


class LocalPool:
    """Each worker has an executor to itself, so that a crash is traced to one task."""

    def __init__(self, jobs: int | None) -> None:
        from joblib.externals.loky import cpu_count

        self._jobs: int = jobs or cpu_count()
        self._idle: list[Any] = []
        self._busy: dict[Pending, Any] = {}

    def capacity(self) -> int:
        return self._jobs

    def submit(self, task: Task) -> Pending:
        executor = self._idle.pop() if self._idle else new_worker()
        try:
            pending: Pending = executor.submit(perform, task)
        except BrokenExecutor:  # it died while idle
            executor.shutdown()
            return self.submit(task)
        self._busy[pending] = executor
        return pending

    def collect(self, pending: Pending) -> list[Outcome] | str:
        executor = self._busy.pop(pending)
        if isinstance(pending.exception(), BrokenExecutor):
            executor.shutdown()
            raise WorkerLostError
        self._idle.append(executor)
        return pending.result()

    def close(self) -> None:
        for executor in (*self._idle, *self._busy.values()):
            executor.shutdown(kill_workers=True)


class ClusterPool:
    """Dask gives a lost worker's tasks to another. Results are stored by this machine alone."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InrushError(
                tr("--scheduler needs Dask: pip install distributed"), code="scheduler"
            ) from error
        self._dask: Any = distributed
        self._address = address
        try:
            self._dask.comm.resolve_address(address)  # a client that fails on it hangs at exit
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InrushError(
                tr(
                    "no Dask scheduler answers at {address}: {cause}",
                    address=address,
                    cause=str(error),
                ),
                code="scheduler",
            ) from error
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted = 1, -COUNT_WORKERS_SECONDS
        # The client logs tracebacks of the losses that are dealt with here.
        self._log = logging.getLogger("distributed.client")
        self._log_level = self._log.level
        self._log.setLevel(logging.CRITICAL)

    def _lost(self) -> InrushError:
        return InrushError(
            tr(
                "lost the Dask scheduler at {address}. Finished work is kept; run the study "
                "again to continue",
                address=self._address,
            ),
            code="scheduler",
        )

    def capacity(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() > self._counted + COUNT_WORKERS_SECONDS:
            try:
                threads = sum(self._client.nthreads().values())
            except OSError as error:
                raise self._lost() from error
            if self._threads and not threads:
                waiting = tr("Waiting for a worker to join {address}.", address=self._address)
                print(waiting.text(), file=sys.stderr)
            self._threads, self._counted = threads, time.monotonic()
        return 2 * self._threads  # a task in waiting hides the trip over the network

    def submit(self, task: Task) -> Pending:
        pending: Pending = self._executor.submit(perform, task)
        return pending

    def collect(self, pending: Pending) -> list[Outcome] | str:
        try:
            return pending.result()
        except self._dask.KilledWorker as error:
            raise WorkerLostError from error
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        except Exception as error:
            return tr(
                "the cluster could not run it: {cause}", cause=f"{type(error).__name__}: {error}"
            )

    def close(self) -> None:
        self._client.close()
        self._log.setLevel(self._log_level)
