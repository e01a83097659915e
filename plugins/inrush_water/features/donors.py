"""Values for a sample's gaps, borrowed from the training rows that are most like it."""

from collections.abc import Iterator, Sequence

import numpy as np

from inrush_core import Array, Rows, State, sparse_columns
from inrush_water.chemistry.ions import EQUIVALENT_WEIGHT
from inrush_water.features.kinds import centre_and_spread, log_offsets, logged, standardized

DRAWS = 8
MOST_DONORS = 2000
CHUNK_FLOATS = 1_000_000


def learn_donors(rows: Rows) -> dict[str, Array]:
    """Nothing, if the table has only ions and pH: the members estimate those themselves."""
    at = np.flatnonzero(_takes_donors(rows.columns) & ~sparse_columns(rows.x))
    if not len(at):
        return {}
    offsets = log_offsets(rows.x, rows.columns)
    centre, spread = centre_and_spread(logged(rows.x, offsets))
    step = -(-len(rows) // MOST_DONORS)
    donors = {"x": rows.x[::step], "labels": rows.labels[::step]}
    return {"columns": at, "offsets": offsets, "centre": centre, "spread": spread, **donors}


def _takes_donors(columns: Sequence[str]) -> Array:
    return np.array([name not in EQUIVALENT_WEIGHT and name != "pH" for name in columns])


def rows_with_gaps(state: State, x: Array) -> Array:
    gappy: Array = np.count_nonzero(np.isnan(x[:, state.get("columns", [])]), axis=1) > 0
    return gappy


def filled_from_own_source(state: State, rows: Rows) -> Array:
    """Training rows, each gap filled by the nearest row of the same source that has a value."""
    x, gappy = rows.x.copy(), rows_with_gaps(state, rows.x)
    if gappy.any():
        x[gappy] = np.concatenate([*_drawn(state, x[gappy], 1, rows.labels[gappy])])[:, 0]
    return x


def possible_rows(state: State, x: Array) -> Array:
    """(rows, draws, columns): each row as it might be, were its gaps measured."""
    return np.concatenate([*_drawn(state, x, DRAWS, None)])


def _drawn(state: State, x: Array, draws: int, labels: Array | None) -> Iterator[Array]:
    donors, step = state["x"], max(1, CHUNK_FLOATS // len(state["x"]))
    known = _scaled(state, donors)
    for start in range(0, len(x), step):
        part = x[start : start + step]
        # Squared distances in the columns that each row has, less the row's own constant.
        apart = (~np.isnan(part) @ known.T**2 - 2 * _scaled(state, part) @ known.T).round(9)
        if labels is not None:
            apart += 1e6 * (labels[start : start + step, None] != state["labels"])
        drawn = np.repeat(part[:, None], draws, axis=1)
        for at in state["columns"]:
            gaps, has = np.isnan(part[:, at]), np.flatnonzero(~np.isnan(donors[:, at]))
            if gaps.any() and len(has):
                nearest = least_few(apart[np.ix_(gaps, has)], draws)
                drawn[gaps, :, at] = donors[has[nearest[:, np.arange(draws) % len(has)]], at]
        yield drawn


def least_few(values: Array, count: int) -> Array:
    """(rows, count) where each row's least values are, the earlier first. It spoils `values`."""
    found, rows = np.empty((len(values), min(count, values.shape[1])), int), np.arange(len(values))
    for place in found.T:
        place[:] = values.argmin(axis=1)
        values[rows, place] = np.inf
    return found


def _scaled(state: State, x: Array) -> Array:
    return standardized(logged(x, state["offsets"]), state["centre"], state["spread"])
