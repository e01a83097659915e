"""How well each explanation fits a sample's chemistry, whatever the recipe says of it."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.chemistry import balance
from inrush_water.chemistry.soundness import is_acid_drainage, is_unbalanced, rests_on_ions
from inrush_water.mixing.blends import CELLS_AT_ONCE, blend_clouds
from inrush_water.mixing.clouds import Clouds, log_mean, over_mean
from inrush_water.mixing.compositions import compositions
from inrush_water.mixing.drainage import drainage_clouds
from inrush_water.mixing.scale import to_scale
from inrush_water.mixing.slips import Slips
from inrush_water.mixing.waters import Waters
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.bounds import Bounds
from inrush_water.verdict.held_out import count_sites
from inrush_water.verdict.odds import Odds
from inrush_water.verdict.ranges import Ranges
from inrush_water.verdict.selection import SetAside

NOT_CONSERVED = ("pH", "Eh")
UNSEEN_FREEDOM = 4
CLEARLY_BETTER = 2
IMPOSSIBLE = -60.0
"""The logarithm of how much less likely a water is that lies beyond the `Bounds`."""


def conserved(features: Sequence[str]) -> tuple[str, ...]:
    """The features that mix in proportion."""
    return tuple(name for name in features if name not in NOT_CONSERVED)


@attrs.frozen(eq=False)
class Fits:
    """Likelihoods, each over that of the baseline's sources and blends taken together.

    A sample with a gap fits every composition alike, and nothing else.
    """

    compositions: Array
    """(samples, compositions)."""
    slips: Array
    """(samples, sources) the source's water, with any slip in its analysis."""
    likeliest_slips: Array
    """(samples, sources) positions in `Slips.kinds`."""
    drainage: Array
    """(samples, sources) the source's water with acid drainage."""
    unseen: Array
    """(samples,) a source that the baseline lacks."""
    set_aside: Array
    """(samples, the sources that were set aside) times their weights."""
    far_outside: Array
    """(samples, sources) as `Ranges.farthest`."""
    is_doubtful: Array
    """(samples,) an analysis to be made again, or a water beyond the baseline's."""
    sites: Array
    """(sources,) how many each has."""
    has_tracers: bool
    odds: Odds


@attrs.frozen(eq=False)
class Resemblance:
    """Rival explanations are weighed in all conserved features, and blends in the tracers."""

    features: tuple[str, ...]
    tracers: tuple[str, ...]
    sites: Array
    knees: Array
    blends: Clouds
    traced: tuple[Clouds, Array] | None
    """The blends in the tracers, and their knees, where those are not the features."""
    slips: Slips | None
    drainage: Clouds | None
    unseen: Clouds
    set_aside: Clouds | None
    aside: SetAside
    bounds: Bounds
    ranges: Ranges
    odds: Odds

    @classmethod
    def fit(
        cls,
        table: WaterTable,
        labels: Array,
        groups: Array,
        count: int,
        features: Sequence[str],
        tracers: tuple[str, ...],
        aside: SetAside,
        odds: Odds,
    ) -> "Resemblance":
        """Of `count` sources, which `labels` number."""
        # The draws only stand in for integrals, so no recipe's seed should move them.
        rng, names = np.random.default_rng(0), conserved(features) or tuple(features)
        others, other_labels, other_groups = aside.rows(names)
        everything = Waters.draw(
            np.vstack([table.matrix(names), others]),
            np.r_[labels, count + other_labels],
            np.r_[groups, groups.max() + 1 + other_groups],
            count + len(aside.names),
            rng,
        )
        waters, traced = everything.take(slice(count)), None
        blends, has_ions = blend_clouds(waters, rng), rests_on_ions(names)
        if tracers and tracers != names:
            own = Waters.draw(table.matrix(tracers), labels, groups, count, rng)
            traced = blend_clouds(own, rng), own.knees
        return cls(
            names,
            tracers,
            count_sites(labels, groups, count),
            waters.knees,
            blends,
            traced,
            Slips.among(names, table.values) if has_ions else None,
            drainage_clouds(waters, names, rng) if has_ions and "SO4" in names else None,
            _unseen(blends.first(count)),
            everything.clouds(everything.draws[count:]) if aside.names else None,
            aside,
            Bounds.of(table, labels, names),
            Ranges.of(table, labels, count, features),
            odds,
        )

    def fits(self, table: WaterTable) -> Iterator[tuple[slice, Fits]]:
        """Some rows at a time, so that many samples take little memory."""
        doubtful = self.bounds.is_doubtful(table)
        step = max(64, 2 * CELLS_AT_ONCE // max(len(self.blends), len(self.features) ** 2))
        for start in range(0, len(table), step):
            rows = slice(start, start + step)
            yield rows, self._fits(table.take(np.arange(len(table))[rows]), doubtful[rows])

    def _fits(self, table: WaterTable, doubtful: Array) -> Fits:
        values, count = table.matrix(self.features), len(self.sites)
        is_whole = np.isfinite(table.matrix((*self.features, *self.tracers)).sum(axis=1))
        values[~is_whole] = 0
        scaled, prior = to_scale(values, self.knees), compositions(count).prior(self.odds.parts)
        blends = self.blends.log_density(scaled)
        is_excluded = self.bounds.exclude(values) | self.bounds.is_newly_acid(table)
        blends[is_excluded] += IMPOSSIBLE
        (fitting, known), alone = over_mean(blends, prior), blends[:, :count]
        if self.traced:
            clouds, knees = self.traced
            blends = clouds.log_density(to_scale(np.nan_to_num(table.matrix(self.tracers)), knees))
            fitting, _ = over_mean(blends, prior)
        fitting[~is_whole] = 1

        def relative(logs: Array) -> Array:
            ratios: Array = np.exp(np.minimum(logs - known[:, None], 300)) * is_whole[:, None]
            return ratios

        slips, drainage = np.zeros((2, len(values), count))
        likeliest = np.zeros(slips.shape, dtype=int)
        if self.slips:
            each = self._slipped(self.slips, table, values, is_excluded)
            each = relative(each.reshape(len(values), -1)).reshape(each.shape)
            # Only what a slip explains clearly better than the analysis as written speaks for it.
            written = relative(alone)[..., None] * [slip.weight for slip in self.slips.kinds]
            each = np.maximum(each - CLEARLY_BETTER * written, 0)
            slips, likeliest = each.sum(axis=2), each.argmax(axis=2)
        if self.drainage:
            doses = self.drainage.log_density(scaled).reshape(len(values), count, -1)
            drainage = relative(log_mean(doses))
        set_aside = np.zeros((len(values), 0))
        if self.set_aside:
            odds = np.where(np.isin(self.aside.names, self.aside.excluded), self.odds.excluded, 1)
            set_aside = odds * relative(self.set_aside.log_density(scaled))
        weights = np.r_[np.full(count, 0.5 / count), 0.5]
        return Fits(
            np.maximum(fitting, np.exp(-300), out=fitting),
            slips,
            likeliest,
            drainage,
            relative(log_mean(self.unseen.log_density(scaled), weights)[:, None])[:, 0],
            set_aside,
            self.ranges.farthest(table),
            doubtful,
            self.sites,
            bool(self.tracers),
            self.odds,
        )

    def _slipped(self, slips: Slips, table: WaterTable, values: Array, is_excluded: Array) -> Array:
        """(samples, sources, slips) log densities."""
        mended = slips.mended(values)
        sides = np.column_stack([balance.cations(table.values), balance.anions(table.values)])
        weights = slips.log_weights(values, mended, sides, self.knees)
        # A water beyond the baseline's is put down to a slip only if its balance shows one.
        is_new = is_excluded & (~is_unbalanced(table) | is_acid_drainage(table))
        weights += IMPOSSIBLE * (self.bounds.exclude(mended) | is_new[:, None])
        pure = self.blends.first(len(self.sites)).log_density(to_scale(mended, self.knees))
        return (pure + weights[..., None]).transpose(0, 2, 1)


def _unseen(sources: Clouds) -> Clouds:
    """A new source is as likely a neighbour of one that is known as it is anywhere among them."""
    apart = sources.means - sources.means.mean(axis=0)
    spread = apart.T @ apart / len(sources) + sources.covariances.mean(axis=0)
    anywhere = 2 * (0.7 * spread + 0.3 * np.diag(np.diag(spread)))
    means = np.vstack([sources.means, sources.means.mean(axis=0)])
    return Clouds(means, np.concatenate([4 * sources.covariances, anywhere[None]]), UNSEEN_FREEDOM)
