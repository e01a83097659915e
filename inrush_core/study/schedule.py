"""Runs the fits that the output folder lacks, the longest first, and stores each as it ends."""

import hashlib
import json
import math
import os
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from functools import cached_property

import attrs

from inrush_core.evaluation.fits import most_in_step
from inrush_core.fitting.provenance import provenance
from inrush_core.messages import tr
from inrush_core.progress import task as progress
from inrush_core.study.design import Cell, evaluations_of
from inrush_core.study.fingerprint import Fingerprints
from inrush_core.study.folder import Folder
from inrush_core.study.pools import Pending, Pool, WorkerLostError
from inrush_core.study.result import FORMAT
from inrush_core.study.tasks import Outcome, Task, installed_classes, local_classes, pack
from inrush_core.study.variants import model_table

POLL_SECONDS = 0.25
TASK_SECONDS = 5.0
"""Fits share a task, and advance in step, only while stopping would lose about this much."""


@attrs.define(eq=False, slots=False)
class Job:
    """The fits of a cell. Variants that come to the same recipe share one."""

    cell: Cell
    fingerprints: list[str]
    keys: list[str]
    outcomes: dict[int, Outcome] = attrs.Factory(dict)
    """By the position of the split."""
    waiting: list[int] = attrs.Factory(list)
    error: str | None = None
    packed: bytes = b""
    started: bool = False
    longest: float | None = None
    """Seconds, of the fits so far."""

    def add(self, at: int, outcome: Outcome) -> None:
        self.outcomes[at] = outcome
        self.longest = max(self.longest or 0.0, outcome.details["seconds"])

    @cached_property
    def guess(self) -> int:
        return (1 + evaluations_of(self.cell.variant.recipe)) * len(self.cell.dataset)

    def urgency(self) -> tuple[float, bool, int]:
        """One fit of every job goes first, to time it. Then the longest go, to end evenly."""
        return math.inf if self.longest is None else self.longest, not self.started, self.guess

    def take(self, most: int) -> list[int]:
        """The next splits to fit: one until a fit is timed, and then those of like size."""
        cell, self.started = self.cell, True
        most = min(most, most_in_step(cell.variant.recipe, cell.dataset.rows))
        count = 1 if self.longest is None else int(TASK_SECONDS / max(self.longest, 1e-3))
        turns = math.ceil(len(self.waiting) / max(1, min(count, most)))
        if turns < len(self.waiting):
            self.waiting.sort(key=lambda at: len(cell.splits[at].train))
        return [self.waiting.pop(0) for _ in range(math.ceil(len(self.waiting) / turns))]

    def task(self, positions: list[int]) -> Task:
        cell = self.cell
        splits = [cell.splits[at] for at in positions]
        return Task(
            self.packed, self.fingerprints, cell.dataset.rows, splits, cell.variant.shuffled
        )


def find_jobs(cells: Sequence[Cell], folder: Folder | None) -> dict[Cell, Job]:
    """Each cell's job, with the outcomes that the folder already has for it."""
    fingerprints, this_run = Fingerprints(), os.urandom(16).hex()
    shared: dict[tuple[str, ...], Job] = {}
    jobs = {}
    for cell in cells:
        installed = fingerprints.of(installed_classes(cell.variant.recipe))
        # No file vouches for a class that the program registered, so its fits hold for one run.
        keys = _keys(cell, installed + [this_run] * len(local_classes(cell.variant.recipe)))
        if tuple(keys) not in shared:
            job = shared[tuple(keys)] = Job(cell, installed, keys)
            for at, key in enumerate(keys):
                if outcome := folder and folder.load(key):
                    job.add(at, outcome)
                else:
                    job.waiting.append(at)
        jobs[cell] = shared[tuple(keys)]
    return jobs


def _keys(cell: Cell, fingerprints: list[str]) -> list[str]:
    """A hash for each split, of everything that its outcome depends on."""
    recipe = cell.variant.recipe
    origins = provenance(recipe, cell.dataset) | {
        "format": FORMAT,
        "recipe": model_table(recipe),
        "source": fingerprints,
        "shuffled": cell.variant.shuffled,
    }
    # Keys keep their order, as that of a search space changes the search.
    text = json.dumps(origins, default=str)
    return [
        hashlib.sha256((text + split).encode()).hexdigest()[:32] for split in cell.folds.digests
    ]


def run_jobs(jobs: Sequence[Job], pool: Pool, folder: Folder, label: str) -> int:
    """Fill in each job's outcomes or its error. Returns how many fits were finished."""
    for job in jobs:
        job.packed = pack(job.cell.variant.recipe)
    running: dict[Pending, tuple[Job, list[int]]] = {}
    # A fit whose worker died runs again alone. If that worker dies too, the fit is to blame.
    suspects: list[tuple[Job, int]] = []
    on_trial, finished = None, 0
    with progress(label, sum(len(job.waiting) for job in jobs)) as advance:
        while running or suspects or any(job.waiting for job in jobs):
            capacity = pool.capacity()
            if suspects and not running:
                job, at = suspects.pop()
                running[on_trial := pool.submit(job.task([at]))] = job, [at]
            while not suspects and on_trial not in running and len(running) < capacity:
                if not (ready := [job for job in jobs if job.waiting]):
                    break
                job = max(ready, key=Job.urgency)
                taken = job.take(sum(len(each.waiting) for each in ready) // (2 * capacity))
                running[pool.submit(job.task(taken))] = job, taken
            if not running:
                time.sleep(POLL_SECONDS)  # a cluster without workers
            advance(0)
            for pending in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                job, taken = running.pop(pending)
                try:
                    answer = pool.collect(pending)
                except WorkerLostError:
                    if pending is not on_trial:
                        suspects += [] if job.error else [(job, at) for at in taken]
                        continue
                    answer = tr("its worker died twice: a plugin crashed, or memory ran out")
                if isinstance(answer, str):
                    advance(len(job.waiting))
                    job.error, job.waiting = job.error or answer, []
                    suspects = [each for each in suspects if each[0] is not job]
                else:
                    for at, outcome in zip(taken, answer, strict=True):
                        folder.save(job.keys[at], outcome)
                        job.add(at, outcome)
                    finished += len(taken)
                advance(len(taken))
    return finished
