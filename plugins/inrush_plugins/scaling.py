"""Column spreads that are safe to divide by."""

import numpy as np

from inrush_core import Array


def inverse_spread(spread: Array, centre: Array) -> Array:
    """1/spread, or 0 for a column that is constant to within rounding."""
    varies = spread > 1e-12 * np.abs(centre)
    return np.where(varies, 1 / np.where(varies, spread, 1), 0.0)
