"""Judging a few sites' next samples ahead of their turn, as one costs nearly as much as thirty."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inrush_core import Array
from inrush_water.monitoring.judging import RECENT, Judge, Judgement

FEW_SITES = 16
MOST_AHEAD = 256
"""Samples, of all the sites together."""


class Foresight:
    """It guesses the history that each will meet: a site in alarm accepts no more samples, and any
    other accepts them all. A judgement is used only if the guess proves exact."""

    def __init__(self, judge: Judge, rows: Array) -> None:
        """`rows` are all that it will be asked about."""
        self._judge, self._rows = judge, rows
        self._cases = np.empty((0, 0), dtype=int)
        """A line for each judgement that is held: its row, its `until` and its `earlier`."""
        self._held: Judgement | None = None
        self._served = 1

    def judge(self, rows: Array, until: Array, pending: Array) -> Judgement:
        """As `Judge.judge`. `pending` are the samples that wait to join each site's history."""
        earlier = self._judge.earlier(rows)
        if len(rows) > FEW_SITES:
            return self._judge.judge(rows, until, earlier)
        cases = np.column_stack([rows, until, earlier])
        if self._held and np.array_equal(self._cases[at := self._places(rows)], cases):
            self._served += 1
            return self._held[at]
        # Where guesses keep failing, few are made.
        steps, self._served = min(2 * self._served, MOST_AHEAD // len(rows)), 1
        self._cases = cases = self._guessed(cases, pending, steps)
        self._held = self._judge.judge(cases[:, 0], cases[:, 1], cases[:, 2:])
        return self._held[self._places(rows)]

    def _places(self, rows: Array) -> Array:
        return np.searchsorted(self._cases[:-1, 0], rows)

    def _guessed(self, cases: Array, pending: Array, steps: int) -> Array:
        rows, until, recent = cases[:, 0], cases[:, 1], cases[:, 2 : 2 + RECENT]
        places = np.searchsorted(self._rows, rows)[:, None] + np.arange(steps)
        ahead, stretch = self._rows.take(places, mode="clip"), self._judge.series.stretch
        queue = np.column_stack([recent, pending, ahead])
        guessed, accepts = cases[:, None].repeat(steps, axis=1), until == rows
        guessed[..., 0] = ahead
        guessed[accepts, :, 1] = ahead[accepts]
        guessed[accepts, :, 2 : 2 + RECENT] = sliding_window_view(queue, RECENT, 1)[accepts, :steps]
        own: Array = guessed[(places < len(self._rows)) & (stretch[ahead] == stretch[rows, None])]
        return own
