"""One sample of each site against that site's accepted samples."""

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.monitoring.batches import NONE, distance_over_present, outer
from inrush_water.monitoring.evidence import added_shares, weigh
from inrush_water.monitoring.own_water import FADING, OwnWater, own_water
from inrush_water.monitoring.series import Series
from inrush_water.monitoring.waters import Waters

RECENT = 12
FIRST = 8
IMPLIED_ERROR = 0.1
"""Of a meter's value that comes from the ions, or from the laboratory's own meter."""
PAIR_SCATTER = 0.65
"""The mean of two samples keeps this much of one's variance, as they share the site's wander."""
APART = 1.5
"""Once the recent water is this far from the first, squared, a share is measured from the first."""
WELL_APART = 5.0
"""And once it is this far, the first water can raise an alarm."""


class History:
    """The accepted samples of each stretch, as rows of the series, newest last."""

    def __init__(self, stretches: int) -> None:
        self.recent = np.full((stretches, RECENT), NONE)
        self.first = np.full((stretches, FIRST), NONE)
        """They are never replaced, so that a slow drift cannot become the normal."""

    def add(self, stretches: Array, rows: Array, is_usual: Array) -> None:
        _push(self.recent, stretches, rows)
        if (room := is_usual & (self.first[stretches, 0] == NONE)).any():
            _push(self.first, stretches[room], rows[room])

    def forget(self, stretches: Array) -> None:
        self.recent[stretches] = self.first[stretches] = NONE

    def count(self, stretches: Array) -> Array:
        count: Array = (self.recent[stretches] != NONE).sum(axis=1)
        return count


def _push(queues: Array, stretches: Array, rows: Array) -> None:
    queues[stretches, :-1], queues[stretches, -1] = queues[stretches, 1:], rows


@attrs.frozen(eq=False)
class Judgement:
    own: OwnWater
    """The recent or the first water, whichever shows a blend more clearly."""
    added: Array
    """(samples, sources, 3): the share and its interval."""
    sources: Array
    odds: Array
    distance: Array
    """Squared, from the further of the two."""
    measured: Array
    """How many analytes could be compared."""

    def __getitem__(self, index: Array) -> "Judgement":
        return Judgement(*(each[index] for each in attrs.astuple(self, recurse=False)))


@attrs.frozen(eq=False)
class Judge:
    """Judges either the full analyses, on the tracers, or the readings, on whatever they have."""

    series: Series
    lab_shifts: Array
    widening: Array
    waters: Waters
    history: History
    analyses: "Judge | None" = None
    """For readings: the analyses, which tell the site's water until it has readings of its own."""

    @property
    def width(self) -> int:
        analytes = self.waters.analytes
        return len(analytes.names) if self.analyses else analytes.tracers

    def values(self, rows: Array) -> Array:
        values: Array = (self.series.values[rows] - self.lab_shifts[rows])[:, : self.width]
        return values

    def earlier(self, rows: Array) -> Array:
        """For each, its site's recent rows and then its first; for a reading, the analyses' too."""
        at = self.series.stretch[rows]
        analyses = [self.analyses.earlier(rows)] if self.analyses else []
        return np.hstack([self.history.recent[at], self.history.first[at], *analyses])

    def judge(self, rows: Array, until: Array, earlier: Array) -> Judgement:
        """`until` is the sample up to whose time the site's water is taken to have wandered.

        The answer follows from the arguments alone, and not from the history as it now stands.
        """
        values, days = self.values(rows), self.series.days[until]
        recent, first = (
            self._own(rows, days, earlier, self.width, is_first) for is_first in (False, True)
        )
        evidence = weigh(values, recent, self.waters)
        blends, sources, odds = evidence.blends, evidence.sources, evidence.odds

        unseen = np.isnan(recent.centre) & ~np.isnan(values - first.centre)
        apart = distance_over_present(recent.centre - first.centre + 0 * values, first.scatter)
        apart[unseen.any(axis=1)] = np.inf
        drifted = np.flatnonzero(apart > APART)
        by_first = np.zeros(len(rows), dtype=bool)
        if len(drifted):
            other = weigh(values[drifted], first[drifted], self.waters)
            clearer = (other.odds > odds[drifted]) & (apart[drifted] > WELL_APART)
            at = drifted[clearer]
            by_first[at] = True
            sources[at], odds[at] = other.sources[clearer], other.odds[clearer]
            # The recent water may have taken in part of a drift, and would make it look smaller.
            whole = clearer | (other.odds > 0)
            blends[drifted[whole]] = other.blends[whole]

        own = first.where(by_first, recent)
        distances = [
            distance_over_present(values - w.centre, w.scatter - w.wander) for w in (recent, first)
        ]
        measured = (~np.isnan(values - own.centre)).sum(axis=1)
        return Judgement(own, added_shares(blends), sources, odds, np.maximum(*distances), measured)

    def distance(self, rows: Array, others: Array, own: OwnWater) -> tuple[Array, Array]:
        """Squared, from other samples and from the site's own water, on what all three have."""
        from_other, from_own = (self.values(rows) - w for w in (self.values(others), own.centre))
        gaps = 0 * (from_other + from_own)
        return (
            distance_over_present(from_other + gaps, own.scatter),
            distance_over_present(from_own + gaps, own.scatter),
        )

    def odds_of_pair(self, rows: Array, before: Array, own: OwnWater) -> Array:
        """That both samples hold a hazard's water. What they disagree on counts as noise."""
        one, other = self.values(rows), self.values(before)
        apart = outer(np.nan_to_num(one - other) / 2)
        scatter = PAIR_SCATTER * own.scatter + apart + apart * np.eye(self.width) / 2
        return weigh(
            (np.fmin(one, other) + np.fmax(one, other)) / 2,
            OwnWater(own.centre, scatter),
            self.waters,
        ).odds

    def _own(self, rows: Array, days: Array, known: Array, width: int, is_first: bool) -> OwnWater:
        series = self.series
        earlier = known[:, RECENT : RECENT + FIRST] if is_first else known[:, :RECENT]
        gone = np.where(earlier == NONE, np.nan, 0)
        source = series.values if width == self.width else series.implied
        shifts = self.lab_shifts[earlier, :width]
        # Narrowing the site's samples, and widening the result, widens the other sites' scatter.
        wider = self.widening[rows, None, None]
        own = own_water(
            (source[earlier, :width] - shifts) / wider + gone[..., None],
            np.maximum(days[:, None] - series.days[earlier], 0) + gone,
            (self.lab_shifts[rows, None, :width] - shifts) / wider,
            self.waters.scatter[:width, :width],
            self.waters.wander[:width, :width],
            1.0 if is_first else FADING,
        )
        own = OwnWater(own.centre * wider[:, 0], own.scatter * wider**2, own.wander * wider**2)
        if self.analyses is None:
            return own
        lacking = np.isnan(own.centre)
        by_ions = self.analyses._own(rows, days, known[:, RECENT + FIRST :], width, is_first)
        scatter = by_ions.scatter + IMPLIED_ERROR**2 * np.eye(width)
        return OwnWater(
            np.where(lacking, by_ions.centre, own.centre),
            own.scatter * outer(~lacking) + scatter * outer(lacking),
        )
