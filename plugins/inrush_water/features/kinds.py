"""The kinds of column that a table may hold beyond the major ions and pH."""

from collections.abc import Sequence

import numpy as np

from inrush_core import Array
from inrush_water.chemistry.analytes import ANALYTES
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.samples.context import POSITIONS
from inrush_water.samples.table import own_label

DISTRICT = "district"
"""A column of numbers that stand for names: equal or not, but neither near nor far."""
POSITION = tuple(name for pair in POSITIONS for name in pair)
PLACE = (DISTRICT, *POSITION)
LEVELS = ("depth", "elevation")

# These say again what the major ions say.
_RESTATED = ("Na", "K", "hardness", "alkalinity")
FURTHER = tuple(name for name in ANALYTES if name not in (*MAJOR_IONS, "pH", *_RESTATED))

OPTIONAL = {"analytes": FURTHER, "district": (DISTRICT,), "position": POSITION}
"""What each word of a recipe's `[data] optional` stands for."""

KM_PER_DEGREE = 111.2
LOG_OFFSET = 0.2


def label(name: str) -> str:
    """What to call a column in a sentence."""
    return own_label(name, "")


def is_amount(name: str) -> bool:
    """Whether a column is of something that scatters in proportion to its size."""
    return name == "depth" or (name in ANALYTES and ANALYTES[name].is_amount)


def log_offsets(x: Array, columns: Sequence[str]) -> Array:
    """What `logged` adds to each column so that a zero is no outlier; NaN if it takes no log."""
    is_logged = np.array([is_amount(name) for name in columns], dtype=bool) & ~(x < 0).any(axis=0)
    return np.where(is_logged, LOG_OFFSET * positive_medians(x), np.nan)


def positive_medians(x: Array) -> Array:
    """Each column's median among its values above 0; NaN if it has none."""
    if not len(x):
        return np.full(x.shape[1], np.nan)
    ranked, counts = np.sort(np.where(x > 0, x, np.nan), axis=0), (x > 0).sum(axis=0)
    middles: Array = ranked[[(counts - 1) // 2, counts // 2], np.arange(x.shape[1])]
    medians: Array = middles.mean(axis=0)
    return medians


def logged(x: Array, offsets: Array) -> Array:
    return np.where(np.isnan(offsets), x, np.log(np.maximum(x, 0) + offsets))


def find_position(x: Array, columns: Sequence[str]) -> tuple[Array, Array]:
    """Where the fullest pair of coordinates is, and what makes their steps equally long."""
    pairs = [
        np.array([columns.index(name) for name in pair if name in columns], dtype=int)
        for pair in POSITIONS
    ]
    at = max(pairs, key=lambda pair: int(np.isfinite(x[:, pair]).sum()))
    at = at[np.isfinite(x[:, at]).any(axis=0)]
    steps = dict.fromkeys(POSITIONS[1], KM_PER_DEGREE)
    if "latitude" in (names := [columns[each] for each in at]):
        steps["longitude"] *= np.cos(np.radians(np.nanmedian(x[:, at[0]])))
    return at, np.array([steps.get(name, 1.0) for name in names])


def site_weights(groups: Array) -> Array:
    """A weight for each row, such that every site counts once."""
    _, site, repeats = np.unique(groups, return_inverse=True, return_counts=True)
    weights: Array = 1 / repeats[site]
    return weights


def standardized(x: Array, centre: Array, spread: Array) -> Array:
    """With 0, the centre, in a gap and all through a constant column."""
    scaled: Array = np.nan_to_num((x - centre) / np.where(spread > 1e-9, spread, np.inf))
    return scaled


def centre_and_spread(x: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, passing over gaps."""
    counts = np.maximum((~np.isnan(x)).sum(axis=0), 1)
    centre = np.nansum(x, axis=0) / counts
    return centre, np.sqrt(np.nansum((x - centre) ** 2, axis=0) / counts)
