"""Which rows come from one place, whether or not the table says so.

Repeat samples of a well are nearly copies. With one in training and another in the test, any
method looks right, even on labels that mean nothing.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.chemistry.analytes import ANALYTES
from inrush_water.chemistry.balance import SODIUM_WEIGHT
from inrush_water.features.kinds import POSITION
from inrush_water.findings import Finding
from inrush_water.mixing.scale import fill_gaps, find_knees, to_scale
from inrush_water.samples.table import Labels, WaterTable

NEAR = 0.25
"""Analyses are of one water if their logarithms differ by under this root mean square..."""
NEAR_SHARE = 0.5
"""...and by less than this share of what is usual within their source."""
WITHIN_SHARE = 0.4
"""A column groups rows as sites do if it leaves under this share of the variance within sources."""
BEYOND_CHANCE = 0.45
"""A table has repeats if a quarter of its rows have a neighbour this much nearer than by chance."""
COPY = 0.2
ROWS_AT_ONCE = 1000


def with_sites(table: WaterTable, analytes: Sequence[str] | None = None) -> WaterTable:
    """The table with the sites that it implies, and a note on how they were found.

    Sites that it names are kept. `analytes` are those that waters are compared in.
    """
    names = table.features() if analytes is None else analytes
    if len(table) < 3 or not names:
        return table
    labels = np.unique([source or "" for source in table.sources], return_inverse=True)[1]
    values = fill_gaps(table.matrix(names), labels)
    # A smaller knee than usual, since what repeats in a well is the size of even a minor ion.
    scaled = to_scale(values, find_knees(values) / 2)
    sites = table.sites or (None,) * len(table)
    if not _repeats(sites) and (column := _site_column(table, scaled, labels)):
        header, sites = column
        table = _noted(table, sites, Finding("verdict.sites_from_column", {"header": header}))
    table = _joined(table, _positions(table), "verdict.sites_from_positions")
    # Names that repeat across sources are numberings, which start again for each.
    by_name = list(zip(table.ids, table.sources, strict=True))
    table = _joined(table, by_name, "verdict.sites_from_names")
    return _joined(table, _near_copies(scaled, labels, _open(table)), "verdict.sites_from_values")


def _positions(table: WaterTable) -> list[Hashable]:
    """Each row's source and coordinates, or else its own number."""
    places = table.matrix(POSITION)
    is_placed = np.isfinite(places).sum(axis=1) > 1
    rows = zip(table.sources, np.nan_to_num(places).tolist(), is_placed.tolist(), strict=True)
    return [(source, *at) if known else row for row, (source, at, known) in enumerate(rows)]


def _repeats(keys: Sequence[Hashable]) -> bool:
    given = [key for key in keys if key is not None]
    return len(set(given)) < len(given)


def _open(table: WaterTable) -> Array:
    """The rows without a site. A column in which no site repeats only names the samples."""
    sites = table.sites if table.sites and _repeats(table.sites) else (None,) * len(table)
    return np.array([site is None for site in sites])


def _noted(table: WaterTable, sites: Labels, note: Finding) -> WaterTable:
    return attrs.evolve(table, sites=sites, notes=(*table.notes, note))


def _joined(table: WaterTable, keys: Sequence[Hashable], code: str) -> WaterTable:
    """Rows that have no site and share a key become one site, named after the first of them."""
    sharing = defaultdict(list)
    for row in np.flatnonzero(_open(table)).tolist():
        sharing[keys[row]].append(row)
    sets = [rows for rows in sharing.values() if len(rows) > 1]
    if not sets:
        return table
    sites = list(table.sites or (None,) * len(table))
    taken = set(sites)
    for rows in sets:
        name = sites[rows[0]] or table.ids[rows[0]]
        while name in taken and name != sites[rows[0]]:
            name += "′"
        taken.add(name)
        for row in rows:
            sites[row] = name
    counts = {"samples": sum(map(len, sets)), "sites": len(sets)}
    return _noted(table, tuple(sites), Finding(code, counts))


def _other_columns(table: WaterTable) -> Iterator[tuple[str, Labels]]:
    yield from table.texts.items()
    for name, column in table.values.items():
        if name not in (*ANALYTES, *POSITION, SODIUM_WEIGHT):
            yield name, tuple(None if each != each else f"{each:.15g}" for each in column.tolist())


def _site_column(table: WaterTable, scaled: Array, labels: Array) -> tuple[str, Labels] | None:
    """The column whose values each lie in one source and have nearly one water, if any does."""
    found = []
    for header, cells in _other_columns(table):
        given = np.array([cell is not None for cell in cells])
        if given.mean() < 0.5 or not _repeats(cells):
            continue
        keys = np.unique([cell for cell in cells if cell is not None], return_inverse=True)[1]
        own, count = labels[given], keys.max() + 1
        pairs = len(set(zip(keys.tolist(), own.tolist(), strict=True)))
        if count < 2 * len(set(own.tolist())) or pairs > 1.1 * count or len(keys) - count < 3:
            continue
        left = _variance_within(scaled[given], keys) / _variance_within(scaled[given], own)
        if left < WITHIN_SHARE:
            # The coarsest that fits keeps the most repeats together.
            found.append((count, left, header, cells))
    return min(found, key=lambda each: each[:2])[2:] if found else None


def _variance_within(scaled: Array, keys: Array) -> float:
    sizes = np.bincount(keys)
    means = np.array([np.bincount(keys, column) for column in scaled.T]) / np.maximum(sizes, 1)
    squares = ((scaled - means.T[keys]) ** 2).sum()
    return float(squares / max(len(keys) - np.count_nonzero(sizes), 1)) + 1e-12


def _near_copies(scaled: Array, labels: Array, is_open: Array) -> list[int]:
    """A key for each row, shared by near-identical analyses of one source: average linkage."""
    blocks, keys, rng = [], np.arange(len(scaled)), np.random.default_rng(0)
    for source in sorted(set(labels[is_open].tolist())):
        rows = np.flatnonzero(is_open & (labels == source))
        # In order of strength, so that a very large source is cut between unlike waters.
        rows = rows[np.lexsort((*scaled[rows].T, scaled[rows].sum(axis=1)))]
        blocks += np.array_split(rows, -(-len(rows) // ROWS_AT_ONCE))
    blocks = [rows for rows in blocks if len(rows) > 2]
    # Some analyses are alike by chance. Unless many are closer than that, only plain copies count.
    closeness = [_closeness(scaled[rows], rng) for rows in blocks]
    has_repeats = bool(blocks) and np.quantile(np.concatenate(closeness), 0.25) < BEYOND_CHANCE
    for rows in blocks:
        apart = _as_distances(_squares(scaled[rows]), scaled)
        distances = _pairs(apart)
        # With two wells in a source, up to half of its pairs are repeats, so not the median.
        near = min(NEAR, NEAR_SHARE * np.quantile(distances, 0.6)) * (1 if has_repeats else COPY)
        if distances.min() < near:
            keys[rows] = rows[_firsts_of_clusters(apart, near)]
    found: list[int] = keys.tolist()
    return found


def _firsts_of_clusters(apart: Array, near: float) -> Array:
    """For each point, the first of those that average linkage joins with it within `near`."""
    is_near = apart <= near
    firsts: Array = is_near.argmax(axis=1)
    # Sets that are near within and far between are the clusters, and spare a slow import.
    if (is_near == (firsts[:, None] == firsts)).all():
        return firsts
    from scipy.cluster.hierarchy import fcluster, linkage

    tree = linkage(_pairs(apart), "average")
    _, firsts, cluster = np.unique(
        fcluster(tree, near, "distance"), return_index=True, return_inverse=True
    )
    return firsts[cluster]


def _closeness(points: Array, rng: np.random.Generator) -> Array:
    """Each point's distance to its nearest, over what is usual in a like cloud with no repeats."""

    def nearest(cloud: Array) -> Array:
        squares = _squares(cloud)
        np.fill_diagonal(squares, np.inf)
        return _as_distances(squares.min(axis=1), cloud)

    centred = points - points.mean(axis=0)
    axes = np.linalg.eigvalsh(centred.T @ centred / (len(points) - 1))
    clouds = rng.standard_normal((max(1, 200 // len(points)), *points.shape)) * np.sqrt(abs(axes))
    ratios: Array = nearest(points) / (np.median([nearest(cloud) for cloud in clouds]) + 1e-12)
    return ratios


def _squares(points: Array) -> Array:
    """(points, points) the sums of squared differences."""
    lengths = (points**2).sum(axis=1)
    squares: Array = -2 * points @ points.T
    squares += lengths[:, None]
    squares += lengths
    return squares


def _as_distances(squares: Array, points: Array) -> Array:
    """Those sums as root mean square differences, in place."""
    squares /= points.shape[1]
    np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return squares


def _pairs(apart: Array) -> Array:
    """What lies above the diagonal, row by row."""
    pairs: Array = apart[~np.tri(len(apart), dtype=bool)]
    return pairs
