"""Votes of the training rows near a sample: in its district, its position, depth and chemistry.

A vote moves a sample's probabilities p to (Σ kᵢ yᵢ + s p) / (Σ kᵢ + s), where yᵢ is a training
row's source, kᵢ says how near that row is, and s is the number of sites that p counts as. Widths
and s are averaged over by their likelihood with each site left out in turn, beside the
possibility, given even odds, that place tells nothing.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

import attrs
import numpy as np

from inrush_core import Array, State, softmax

FACETS = ("district", "position", "level", "water")
"""The ways in which two rows can be near."""
IGNORED = np.inf
WIDTHS = {
    "district": (1e-3,),
    "position": tuple(0.5 / 2.5 ** np.arange(6)),
    "level": tuple(2 / 3 ** np.arange(4)),
    "water": (0.4, 0.2, 0.1),
}
"""In typical distances between training rows. Districts are 0 or 1 apart."""
STRENGTHS = 4.0 ** np.arange(-3, 4)
CUT = 20
"""A row that is more than this many widths away has no vote."""
MOST_VOTES = 8
MOST_LEFT_OUT = 600
CHUNK_FLOATS = 30_000
"""Pairs of rows to weigh at once: few enough to stay in the processor's cache."""

Points = Mapping[str, Array]
"""(rows, coordinates) for each facet that the table has."""


def take(points: Points, rows: Array | slice) -> dict[str, Array]:
    return {facet: values[rows] for facet, values in points.items()}


def distances(facet: str, rows: Array, known: Array) -> Array:
    """(rows, known); NaN where either has a gap."""
    if facet == "district":
        apart: Array = np.abs(np.sign(rows - known.T))
    elif facet == "water":
        lengths = np.einsum("kc,kc->k", known, known)
        apart = np.sqrt(np.abs((rows**2).sum(axis=1)[:, None] - 2 * rows @ known.T + lengths))
    else:
        steps = map(np.subtract.outer, rows.T, known.T)
        apart = np.sqrt(reduce(np.add, map(np.square, steps)))
    return apart


@attrs.frozen(eq=False)
class Trial:
    """Training rows, each to be predicted from the other sites."""

    rows: Array
    labels: Array
    weights: Array
    ballots: Array
    """(training rows, sources): each row's weight, under its source."""
    elsewhere: Array
    """(rows, training rows) 1 for a pair from different sites."""
    units: dict[str, float]
    apart: dict[str, Array]

    @classmethod
    def of(cls, points: Points, ballots: Array, groups: Array) -> "Trial":
        rows = np.arange(0, len(groups), -(-len(groups) // MOST_LEFT_OUT))
        units, apart = {}, {}
        for facet, values in points.items():
            found = distances(facet, values[rows], values)
            units[facet] = float(np.median(found[found > 1e-6])) if (found > 1e-6).any() else 1.0
            apart[facet] = (found / units[facet]).astype(np.float32)
        weights = ballots[rows].sum(axis=1) * len(groups) / len(rows)
        elsewhere = (groups[rows, None] != groups).astype(np.float32)
        return cls(rows, ballots[rows].argmax(axis=1), weights, ballots, elsewhere, units, apart)

    def learn(self, facets: Sequence[str], base: Array) -> tuple[dict[str, Array], Array]:
        """The votes that best improve on `base`, and what they make of it for these rows."""
        kernels = {
            (facet, width): _kernel(self.apart[facet], width)
            for facet in facets
            for width in WIDTHS[facet]
        }
        options, ballots = [*_combinations(facets)], self.ballots.astype(np.float32)
        tallies = np.empty((len(options), *base.shape))
        for at, widths in enumerate(options):
            kernel = self.elsewhere
            for key in zip(FACETS, widths, strict=True):
                kernel = kernel * kernels[key][0] if key in kernels else kernel
            tallies[at] = kernel @ ballots

        own = np.arange(len(base)), self.labels
        right = tallies[:, None, *own] + STRENGTHS[:, None] * base[own]
        fits = np.log(right / (tallies.sum(axis=2)[:, None] + STRENGTHS[:, None])) @ self.weights
        idle = softmax(np.append(fits - np.log(fits.size), np.log(base[own]) @ self.weights))[-1]
        best = np.argsort(-fits, axis=None, kind="stable")[:MOST_VOTES]
        option, strength = np.unravel_index(best, fits.shape)
        chosen = np.array(options)[option]
        typical = {key: mean for key, (_, mean) in kernels.items()}
        votes = {
            "widths": chosen * [self.units.get(facet, 1.0) for facet in FACETS],
            "typical": np.array(
                [[typical.get(key, 1.0) for key in zip(FACETS, w, strict=True)] for w in chosen]
            ),
            "strengths": STRENGTHS[strength],
            "says": (1 - idle) * softmax(fits.ravel()[best]),
        }
        return votes, _moved(votes, tallies[option], base)


def _combinations(facets: Sequence[str]) -> Iterator[tuple[float, ...]]:
    """Widths for each facet. A vote goes by district or position, unless it has only the water."""
    choices = [
        (*WIDTHS[facet], IGNORED)[: len(WIDTHS[facet]) + (facet != "water")]
        if facet in facets
        else (IGNORED,)
        for facet in FACETS
    ]
    for widths in itertools.product(*choices):
        if min(widths[:2]) < IGNORED or [*facets] == ["water"]:
            yield widths


def _kernel(apart: Array, width: float, typical: float | None = None) -> tuple[Array, float]:
    """exp(−distance / width), and its mean, which stands in where the distance is not known."""
    kernel = apart / -float(width)
    # The cut keeps products of kernels clear of denormal numbers, which are very slow.
    np.exp(np.maximum(kernel, -CUT, out=kernel), out=kernel)
    kernel *= apart <= CUT * width
    gaps = np.isnan(kernel)
    if typical is None:
        typical = 1.0 if gaps.all() else float(kernel[~gaps].mean())
    kernel[gaps] = typical
    return kernel, typical


def _moved(votes: State, tallies: Array, base: Array) -> Array:
    strengths = votes["strengths"][:, None, None]
    each = (tallies + strengths * base) / (tallies.sum(axis=2, keepdims=True) + strengths)
    moved: Array = (1 - votes["says"].sum()) * base + np.tensordot(votes["says"], each, 1)
    return moved


def vote(votes: State, points: Points, known: Points, ballots: Array, base: Array) -> Array:
    """`base`, (rows, sources), as the `known` training rows near each row move it."""
    # Votes that differ only in strength have one tally, and so have rows at one point.
    first, option = _distinct(votes["widths"])
    options = votes["widths"][first]
    facets = [f for f, widths in zip(FACETS, options.T, strict=True) if widths.min() < IGNORED]
    distinct, point = _distinct(np.hstack([points[facet] for facet in facets]))
    points, typical = take(points, distinct), votes["typical"][first]
    tallies = np.empty((len(options), len(distinct), base.shape[1]))
    for rows, voters in _constituencies(options, points, known, len(distinct)):
        near, cast = take(known, voters), ballots[voters]
        step = max(1, CHUNK_FLOATS // len(cast))
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            nearness = _nearness(options, typical, take(points, part), near)
            tallies[:, part] = [each @ cast for each in nearness]
    return _moved(votes, tallies[option][:, point], base)


def _distinct(rows: Array) -> tuple[Array, Array]:
    """Where each distinct row first is, and which of those each row is."""
    keys = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return first, which


def _constituencies(
    options: Array, points: Points, known: Points, count: int
) -> Iterator[tuple[Array, Array | slice]]:
    """Sets of rows, each with the known rows that can have a say in them."""
    left = np.ones(count, dtype=bool)
    if (options[:, FACETS.index("district")] < IGNORED).all():
        own, theirs = points["district"][:, 0], known["district"][:, 0]
        for district in {*own.tolist()} & {*theirs.tolist()}:
            left &= own != district
            yield np.flatnonzero(own == district), (theirs == district) | np.isnan(theirs)
    yield np.flatnonzero(left), slice(None)


def _nearness(options: Array, typical: Array, points: Points, known: Points) -> Iterator[Array]:
    """(rows, known) for each option: the product of its facets' kernels."""
    factors: list[list[Array]] = [[] for _ in options]
    for facet, widths, means in zip(FACETS, options.T, typical.T, strict=True):
        if used := set(widths.tolist()) - {IGNORED}:
            apart = distances(facet, points[facet], known[facet])
            for width in used:
                users = np.flatnonzero(widths == width)
                kernel, _ = _kernel(apart, width, means[users[0]])
                for at in users:
                    factors[at].append(kernel)
    return (reduce(np.multiply, kernels) for kernels in factors)


def facets_used(votes: State) -> Array:
    """(facets,) the share of the say that goes by each."""
    shares: Array = votes["says"] @ (votes["widths"] < IGNORED)
    return shares
