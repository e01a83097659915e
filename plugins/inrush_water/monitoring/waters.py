"""What the baseline teaches: the waters that could be added, and how much one site scatters."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.findings import refuse
from inrush_water.monitoring.analytes import Analytes, with_implied
from inrush_water.monitoring.batches import median, outer
from inrush_water.samples.table import WaterTable

# The scatter of one well from visit to visit, on the logarithmic scale: round figures from 143
# wells of the Ohio EPA's network. It stands in for a baseline that has no repeat samples.
USUAL_SCATTER = {
    "Na+K": 0.09,
    "Ca": 0.05,
    "Mg": 0.05,
    "Cl": 0.11,
    "SO4": 0.10,
    "HCO3": 0.06,
    "Sr": 0.06,
    "EC": 0.05,
    "TDS": 0.05,
    "hardness": 0.05,
    "temperature": 0.03,
}
USUAL_CORRELATION = 0.2
CLOSER_PAIRS = {("Ca", "Mg"): 0.7, ("Na+K", "Cl"): 0.45, ("EC", "TDS"): 0.7}
WANDERERS = {"Na+K": 1.8, "Cl": 1.8}
"""Over the years, these stray further beside their scatter than the other ions do."""
USUAL_WEIGHT = 10
"""The usual scatter counts as this many pairs of repeat samples."""
SITES_PER_KIND = 5
MOST_KINDS = 6
POOLED_WEIGHT = 4
UNMEASURED_SPREAD = 0.4
"""Of an analyte that no baseline sample of a source has, about the site's own value."""
NARROWING = 0.6
"""The heavy tails of the Student t make up the rest of a kind's spread."""


@attrs.frozen(eq=False)
class Waters:
    """Each source as a few kinds of water, each a bell on the logarithmic scale."""

    analytes: Analytes
    sources: tuple[str, ...]
    is_hazard: Array
    log_prior: Array
    """By source. The hazards' priors add up to 1, and the others are in proportion."""
    source_of: Array
    """By kind, in rising order."""
    log_share: Array
    """By kind: its part of its source's sites."""
    centres: Array
    """(kinds, analytes); NaN for an analyte that the source has no value of."""
    spreads: Array
    scatter: Array
    """(analytes, analytes): of one site from sample to sample."""
    repeats: int
    """The pairs of repeat samples that `scatter` was learned from."""

    @property
    def wander(self) -> Array:
        """(analytes, analytes): the shape of a site's slow changes."""
        further = np.array([WANDERERS.get(name, 1) for name in self.analytes.names])
        wander: Array = self.scatter * outer(further)
        return wander

    @classmethod
    def of(
        cls,
        baseline: WaterTable,
        analytes: Analytes,
        names: Mapping[str, str],
        hazards: Collection[str],
        priors: Mapping[str, float],
    ) -> "Waters":
        """`names` gives the name that each of the baseline's sources goes by: its own, or its
        group's. `hazards` are among those names, and `priors` are by the baseline's sources."""
        scaled = analytes.scaled(with_implied(baseline, analytes.names))
        sites = _sites(baseline)
        waters = {
            source: _filled(_of_each_site(scaled, sites[source]))
            for source in names
            if priors.get(source, 1) > 0
        }
        sources = tuple(dict.fromkeys(names[source] for source in waters))
        if not set(sources) & set(hazards):
            raise refuse("monitor.no_hazard")
        kinds = [
            (sources.index(names[source]), priors.get(source, 1) * len(kind) / len(water), kind)
            for source, water in waters.items()
            for kind in _kinds(water, analytes.tracers)
        ]
        kinds.sort(key=lambda each: each[0])
        source_of, weights = (np.array([each[at] for each in kinds]) for at in (0, 1))
        prior = np.bincount(source_of, weights)
        is_hazard = np.array([source in hazards for source in sources])

        centres = np.array([kind.mean(axis=0) for _, _, kind in kinds])
        deviations = [
            np.nan_to_num(kind - centre)
            for (_, _, kind), centre in zip(kinds, centres, strict=True)
        ]
        usual = _usual_scatter(analytes.names, np.concatenate(deviations))
        measured = analytes.scaled(baseline.matrix(analytes.names))
        pairs = [pair for each in sites.values() for rows in each for pair in pairwise(rows)]
        earlier, later = np.array(pairs, dtype=int).reshape(-1, 2).T
        steps = measured[later] - measured[earlier]
        steps = steps[np.nan_to_num(steps).any(axis=1)]
        scatter = _learned_scatter(steps / np.sqrt(2), usual)
        return cls(
            analytes,
            sources,
            is_hazard,
            np.log(prior / prior[is_hazard].sum()),
            source_of,
            np.log(weights / prior[source_of]),
            centres,
            _spreads(deviations, np.isnan(centres), usual),
            scatter,
            len(steps),
        )


def _sites(baseline: WaterTable) -> dict[str | None, list[list[int]]]:
    """By source, the rows of each site in order of time. A row with no site is a site."""
    order = (
        range(len(baseline)) if baseline.times is None else baseline.times.argsort(kind="stable")
    )
    rows: dict[str | None, dict[str | int, list[int]]] = {}
    for row in map(int, order):
        site = baseline.sites[row] if baseline.sites else None
        rows.setdefault(baseline.sources[row], {}).setdefault(site or row, []).append(row)
    return {source: list(sites.values()) for source, sites in rows.items()}


def _of_each_site(values: Array, sites: Sequence[list[int]]) -> Array:
    """The medians. Sites with as many rows as each other are taken together."""
    counts = np.array([len(rows) for rows in sites])
    medians = np.empty((len(sites), values.shape[1]))
    for count in np.unique(counts).tolist():
        rows = np.array([each for each in sites if len(each) == count])
        medians[counts == count] = median(values[rows], axis=1)
    return medians


def _filled(waters: Array) -> Array:
    return np.where(np.isnan(waters), median(waters), waters)


def _kinds(waters: Array, tracers: int) -> list[Array]:
    """The most varied kind is cut across its longest axis, for as long as there are sites."""

    def centred(kind: Array) -> Array:
        deviations: Array = np.nan_to_num(kind - kind.mean(axis=0))[:, :tracers]
        return deviations

    kinds = [waters]
    for _ in range(min(MOST_KINDS, len(waters) // SITES_PER_KIND) - 1):
        widest = int(np.argmax([np.square(centred(kind)).sum() for kind in kinds]))
        kind = kinds.pop(widest)
        side = centred(kind) @ np.linalg.svd(centred(kind), full_matrices=False)[2][0] > 0
        kinds += [part for part in (kind[side], kind[~side]) if len(part)]
    return kinds


def _spreads(deviations: Sequence[Array], unmeasured: Array, usual: Array) -> Array:
    """Each kind's spread leans on that of all kinds, the more the fewer sites it has."""
    sums = np.array([each.T @ each for each in deviations])
    counts = np.array([len(each) for each in deviations])[:, None, None]
    # A few sites say little of how wide a source is, so start from five times a site's scatter.
    pooled = (sums.sum(axis=0) + 2 * 25 * usual) / ((counts - 1).sum() + 2)
    spreads = (sums + POOLED_WEIGHT * pooled) / (counts - 1 + POOLED_WEIGHT) * (1 + 1 / counts)
    unknown = np.eye(len(usual)) * unmeasured[:, None] * UNMEASURED_SPREAD**2
    widened: Array = NARROWING * spreads + unknown
    return widened


def _usual_scatter(names: Sequence[str], deviations: Array) -> Array:
    """A tracer with no usual figure is taken to scatter a quarter as much as its sources do."""
    spread = np.clip(deviations.std(axis=0) / 4, 1e-4, 0.2)
    sizes = np.array([USUAL_SCATTER.get(name, spread[at]) for at, name in enumerate(names)])
    dissolved = np.isin(names, (*MAJOR_IONS, "EC", "TDS", "hardness"))
    correlation = USUAL_CORRELATION * outer(dissolved)
    for pair, value in CLOSER_PAIRS.items():
        correlation[outer(np.isin(names, pair))] = value
    np.fill_diagonal(correlation, 1)
    scatter: Array = correlation * outer(sizes)
    return scatter


def _learned_scatter(steps: Array, usual: Array) -> Array:
    """The scale of a Student t with 4 degrees of freedom, fitted to repeat samples' steps."""
    present, filled = ~np.isnan(steps), np.nan_to_num(steps)
    counts = np.sqrt(outer(present.sum(axis=0) + USUAL_WEIGHT))
    scatter = usual
    for _ in range(10):
        precision = np.linalg.inv(scatter)
        weights = (4 + present.sum(axis=1)) / (4 + (filled @ precision * filled).sum(axis=1))
        scatter = ((filled.T * weights) @ filled + USUAL_WEIGHT * usual) / counts
    return scatter
