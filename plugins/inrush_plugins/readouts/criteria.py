"""Criteria for the damping λ, each over (problems, trial values) and to be minimised.

`power` is 1 for the damped SVD's filter s/(s+λ), and 2 for Tikhonov's s²/(s²+λ²).
"""

from collections.abc import Callable

import numpy as np

from inrush_core import Array
from inrush_plugins.readouts.spectrum import Spectrum

CHUNK_FLOATS = 2**17


def filters(spectrum: Spectrum, damping: Array, power: int) -> tuple[Array, Array]:
    """f and 1 - f, as (problems, trial values, singular values), each without cancellation."""
    ratio = (damping**power)[:, :, None] * (spectrum.safe_s**-power)[:, None, :]
    kept = 1 / (1 + ratio)
    return kept, ratio * kept


def _sum_with(terms: Array, weights: Array) -> Array:
    total: Array = (terms @ weights[:, :, None])[:, :, 0]
    return total


def _unfitted(spectrum: Spectrum) -> Array:
    return np.asarray((spectrum.outside**2).sum(axis=(1, 2)))[:, None]


def negative_curvature(spectrum: Spectrum, damping: Array, power: int) -> Array:
    """-κ of the L-curve, which is ln(solution norm) against ln(residual norm)."""
    f, g = filters(spectrum, damping, power)
    b = (spectrum.b**2).sum(axis=2)
    c = b / spectrum.safe_s**2
    gg, ff = g * g, f * f
    fgg, ffg, ffgg = f * gg, ff * g, ff * gg
    r, e = _sum_with(gg, b) + _unfitted(spectrum), _sum_with(ff, c)
    # With f + g = 1, the second derivatives' 2f - g and 2g - f are 3f - 1 and 3g - 1.
    x1, y1 = _sum_with(fgg, b) / r, -_sum_with(ffg, c) / e
    x2 = 3 * _sum_with(ffgg, b) / r - x1 - 2 * x1**2
    y2 = 3 * _sum_with(ffgg, c) / e + y1 - 2 * y1**2
    curvature: Array = (x1 * y2 - x2 * y1) / (x1**2 + y1**2) ** 1.5
    return -curvature


def gcv(spectrum: Spectrum, damping: Array, power: int) -> Array:
    _, g = filters(spectrum, damping, power)
    kept = (spectrum.s > 0) * 1.0
    residual = _sum_with(g * g, (spectrum.b**2).sum(axis=2)) + _unfitted(spectrum)
    freedom = (spectrum.rows - kept.sum(axis=1))[:, None] + _sum_with(g, kept)
    criterion: Array = residual / freedom**2
    return criterion


def press(spectrum: Spectrum, power: int, quick: bool = False) -> Callable[[Array], Array]:
    """The leave-one-out squared error: exact for Tikhonov, an estimate for the damped SVD."""
    problems, rows, outputs = spectrum.outside.shape
    # Only this difference needs all the digits.
    beyond = np.maximum(1 - np.vecdot(spectrum.u, spectrum.u), 0)[:, None]
    dtype = "float32" if quick else "float64"
    across, b, outside, beyond = (
        np.ascontiguousarray(each, dtype)
        for each in (spectrum.u.mT, spectrum.b.mT, spectrum.outside.mT, beyond)
    )
    leverage = across**2

    def error(damping: Array) -> Array:
        step = max(1, CHUNK_FLOATS // (damping.shape[1] * rows * outputs))
        unfitted, errors = filters(spectrum, damping, power)[1].astype(dtype), []
        for own in (slice(start, start + step) for start in range(0, problems, step)):
            g = unfitted[own]
            left = b[own, :, None] * g[:, None]
            residuals = left.reshape(len(g), -1, g.shape[2]) @ across[own]
            residuals = residuals.reshape(len(g), outputs, -1, rows)
            residuals += outside[own, :, None]
            residuals /= (beyond[own] + g @ leverage[own])[:, None]
            errors.append(np.einsum("potr,potr->pt", residuals, residuals))
        return np.concatenate(errors)

    return error


def refitted_error(spectrum: Spectrum, power: int) -> Callable[[Array], Array]:
    """The exact leave-one-out squared error of a single problem, from one SVD without each row."""
    features = spectrum.u[0] * spectrum.s[0]
    targets = spectrum.u[0] @ spectrum.b[0] + spectrum.outside[0]
    others = 1 - np.eye(len(features))[:, :, None]
    without = Spectrum.of(features * others, targets * others)
    assert without.right is not None
    reach = (without.right.mT @ features[:, :, None]) / without.safe_s[:, :, None] * without.b

    def error(damping: Array) -> Array:
        f, _ = filters(without, damping, power)
        return np.asarray(((f @ reach - targets[:, None]) ** 2).sum(axis=(0, 2)))[None]

    return error


def best_on_grid(
    criterion: Callable[[Array], Array], low: Array, high: Array, points: int, refinements: int
) -> tuple[Array, Array, Array]:
    """Each problem's best λ on a log grid, its criterion, and whether it was inside the ends."""
    problems, inside = np.arange(len(low)), None
    for count in [points] + [9] * refinements:
        grid = low[:, None] * (high / low)[:, None] ** np.linspace(0, 1, count)
        with np.errstate(all="ignore"):  # a problem of zeros has no curve
            values = np.fmin(criterion(grid), np.inf)
        best = values.argmin(axis=1)
        inside = (best > 0) & (best < count - 1) if inside is None else inside
        low = grid[problems, np.maximum(best - 1, 0)]
        high = grid[problems, np.minimum(best + 1, count - 1)]
    assert inside is not None
    return grid[problems, best], values[problems, best], inside
