"""The rules that turn evidence into states. All sites take each step together."""

import attrs
import numpy as np

from inrush_core import Array, task, tr
from inrush_water.monitoring.batches import NONE
from inrush_water.monitoring.foresight import Foresight
from inrush_water.monitoring.judging import FIRST, History, Judge, Judgement
from inrush_water.monitoring.neighbours import widening
from inrush_water.monitoring.seasons import Seasons
from inrush_water.monitoring.series import Series
from inrush_water.monitoring.waters import Waters

STATES = ("learning", "steady", "changed", "watch", "alarm")
LEARNING, STEADY, CHANGED, WATCH, ALARM = range(len(STATES))

# Natural logs of the odds of a blend with a hazard.
WATCH_ODDS = 1.6
PAIR_ODDS = 0.4
"""Of two samples together, of which neither may be under `PAIR_LEAST_ODDS`."""
PAIR_LEAST_ODDS = -2.0
BEYOND_DOUBT = 9.0
CAUTION = 0.65
"""An alarm needs this much more for each sample that the site is short of its first eight."""

WEEK = 7
ENOUGH_SAMPLES = 3
FAR = (9.0, 2.5)
"""Changed water is further, squared, than the first and the second for each analyte."""
VERY_FAR = 3.0
"""Times that. Two such samples in a row stay out of the first water, and so stay a change."""


@attrs.frozen(eq=False)
class Trace:
    """What was found of each sample of a series. The numbers are NaN for one not judged."""

    state: Array
    odds: Array
    sources: Array
    """(samples, sources): the log odds of a blend with each."""
    added: Array
    """(samples, sources, 3): the share and its interval."""
    own: Array
    """(samples, analytes): the water that it was compared with."""
    noise: Array
    """(samples, analytes): the variance of each analyte about that."""
    is_seasonal: Array
    is_back: Array
    """In an alarm: the sample is of the site's own water again."""


def follow(series: Series, waters: Waters, lab_shifts: Array) -> Trace:
    walk = _Walk(series, waters, lab_shifts)
    place = np.arange(len(series)) - series.starts[series.stretch]
    order = np.argsort(place, kind="stable")
    with task(tr("Looking at the monitored sites"), len(series)) as advance:
        for rows in np.split(order, np.flatnonzero(np.diff(place[order])) + 1):
            for lane in walk.lanes:
                if (chosen := rows[lane.has[rows]]).size:
                    walk.step(lane, chosen)
            walk.trace.state[rows] = walk.state[series.stretch[rows]]
            advance(len(rows))
    return walk.trace


class _Lane:
    """The analyses, or the readings, of every stretch."""

    def __init__(self, judge: Judge, has: Array) -> None:
        self.has, self.foresight = has, Foresight(judge, np.flatnonzero(has))
        self.judge, self.history, self.seasons = judge, judge.history, Seasons(judge)
        self.pending = np.full(len(judge.series.starts), NONE)
        """The last sample. It joins the history only once the next has failed to confirm it."""


class _Walk:
    def __init__(self, series: Series, waters: Waters, lab_shifts: Array) -> None:
        stretches, samples = len(series.starts), len(series)
        self.series = series
        wider = widening(series, waters)
        analyses = Judge(series, lab_shifts, wider, waters, History(stretches))
        readings = Judge(series, lab_shifts, wider, waters, History(stretches), analyses)
        self.lanes = (
            _Lane(analyses, series.is_analysis & ~series.is_empty),
            _Lane(readings, ~series.is_analysis & ~series.is_empty),
        )
        self.state = np.full(stretches, LEARNING)
        self.raised_by = np.full(stretches, NONE)
        """The sample that the state rests on: for an alarm, its first."""
        self.farness = np.zeros(samples)
        self.trace = Trace(
            np.full(samples, LEARNING),
            np.full(samples, np.nan),
            np.full((samples, len(waters.sources)), np.nan),
            np.full((samples, len(waters.sources), 3), np.nan),
            np.full(series.values.shape, np.nan),
            np.full(series.values.shape, np.nan),
            np.zeros(samples, dtype=bool),
            np.zeros(samples, dtype=bool),
        )

    def step(self, lane: _Lane, rows: Array) -> None:
        series, at = self.series, self.series.stretch[rows]
        was, before, raised_by = self.state[at], lane.pending[at], self.raised_by[at]
        # The allowance for wander stops growing in an alarm, or time alone would end it.
        found = lane.foresight.judge(rows, np.where(was == ALARM, raised_by, rows), before)
        self._record(rows, found)

        count = lane.history.count(at)
        seen = count + (before != NONE)
        quiet = np.where((seen < ENOUGH_SAMPLES) & (was == LEARNING), LEARNING, STEADY)
        self.farness[rows] = found.distance / (FAR[0] + FAR[1] * found.measured)
        far = self.farness[rows] > 1
        alone = np.where(found.odds > WATCH_ODDS, WATCH, np.where(far, CHANGED, quiet))

        # Nothing is confirmed against a first analysis that is itself in doubt.
        doubtful = series.is_doubtful[rows]
        unfounded = (count == 1) & ~doubtful
        unfounded &= series.is_doubtful[lane.history.recent[at, -1]]
        state = np.where(self._is_confirmed(lane, rows, found) & ~unfounded, ALARM, alone)
        state = self._allow_for_season(lane, rows, found, state)

        # Only a sound sample lowers a state, and only an analysis overrules an analysis.
        outranked = (was >= CHANGED) & series.is_analysis[raised_by] & ~series.is_analysis[rows]
        weak = (found.measured == 0) | doubtful | outranked
        state = np.where(weak, np.maximum(state, was), state)
        if (alarmed := was == ALARM).any():
            from_alarm, from_own = lane.judge.distance(rows, raised_by, found.own)
            back = alarmed & ~weak & (found.odds < 0) & (from_own <= from_alarm)
            self.trace.is_back[rows] = back
            over = back & (before != NONE) & self.trace.is_back[before]
            state = np.where(alarmed, np.where(over, alone, ALARM), state)

        self.raised_by[at] = np.where((state != was) | ~(weak | alarmed), rows, raised_by)
        self.state[at] = state
        lane.history.forget(at[unfounded])
        self._remember(lane, rows, np.where(unfounded, LEARNING, state))

    def _record(self, rows: Array, found: Judgement) -> None:
        trace, width, judged = self.trace, found.own.centre.shape[1], found.measured > 0
        rows = rows[judged]
        trace.odds[rows], trace.sources[rows] = found.odds[judged], found.sources[judged]
        trace.added[rows] = found.added[judged]
        trace.own[rows, :width] = found.own.centre[judged]
        trace.noise[rows, :width] = np.diagonal(found.own.scatter, axis1=1, axis2=2)[judged]

    def _is_confirmed(self, lane: _Lane, rows: Array, found: Judgement) -> Array:
        series, odds, at = self.series, self.trace.odds, self.series.stretch[rows]
        was, before, watched = self.state[at], lane.pending[at], self.raised_by[at]
        gap = np.maximum(series.days[rows] - series.days[lane.history.recent[at, -1]], 0)
        count = lane.history.count(at)
        caution = CAUTION * np.maximum(FIRST - count, 0)
        # Water has less time to change by itself in hours than in months.
        caution *= np.where(count > 0, 1 - 0.3 * np.exp(-gap / WEEK), 1)
        doubtful = series.is_doubtful

        sure = (
            (found.odds > BEYOND_DOUBT + caution / 2) & series.is_analysis[rows] & ~doubtful[rows]
        )
        twice = (was == WATCH) & (np.minimum(odds[watched], found.odds) > WATCH_ODDS + caution / 3)
        twice &= (odds[watched] + found.odds) / 2 > WATCH_ODDS + caution
        # Two doubtful analyses in a row are no slip: the water may hold what was not measured.
        twice &= ~doubtful[rows] | (doubtful[before] & (before != NONE))
        confirmed: Array = sure | twice

        paired = (before != NONE) & (np.minimum(found.odds, odds[before]) > PAIR_LEAST_ODDS)
        paired &= ~(doubtful[rows] | doubtful[before] | confirmed) & (was != ALARM)
        if paired.any():
            together = lane.judge.odds_of_pair(rows[paired], before[paired], found.own[paired])
            confirmed[paired] = together > PAIR_ODDS + caution[paired]
        return confirmed

    def _allow_for_season(self, lane: _Lane, rows: Array, found: Judgement, state: Array) -> Array:
        """Water that the site had at this season of its first year is no graver than it was then,
        and raises no alarm."""
        moved = (state >= CHANGED) & (self.state[self.series.stretch[rows]] != ALARM)
        if moved.any():
            then = lane.seasons.like(rows[moved], found.own[moved])
            self.trace.is_seasonal[rows[moved]] = then != NONE
            most = np.clip(self.trace.state[then], STEADY, WATCH)
            state[moved] = np.minimum(state[moved], np.where(then == NONE, ALARM, most))
        lane.seasons.note(rows)
        return state

    def _remember(self, lane: _Lane, rows: Array, state: Array) -> None:
        at = self.series.stretch[rows]
        # A first reading that already departs from the analyses is not the site's own water.
        is_first = (lane.history.count(at) == 0) & (state < CHANGED)
        if is_first.any():
            lane.history.add(at[is_first], rows[is_first], np.ones(is_first.sum(), dtype=bool))
            self.trace.added[rows[is_first & np.isnan(self.trace.odds[rows])]] = 0

        before = lane.pending[at]
        then = self.trace.state[before]
        joins = (before != NONE) & ~is_first & ~self.series.is_doubtful[before]
        joins &= np.where(then < WATCH, state < ALARM, (then == WATCH) & (state < WATCH))
        is_usual = (then < WATCH) & (
            np.minimum(self.farness[before], self.farness[rows]) < VERY_FAR
        )
        lane.history.add(at[joins], before[joins], is_usual[joins])
        lane.pending[at] = np.where(is_first, NONE, rows)
