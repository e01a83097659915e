"""The kernel extreme learning machine, which is kernel ridge regression on the targets."""

from collections.abc import Iterator
from typing import Literal

import attrs
import numpy as np

from inrush_core import (
    Array,
    Facts,
    Register,
    Rows,
    State,
    TrainedLearner,
    hookimpl,
    setting,
    softmax,
)
from inrush_plugins.learners.scatter import (
    Scatter,
    balance_setting,
    learn_scale,
    row_weights,
    scaled,
)

WIDTHS = (0.5, 1.0, 2.0, 4.0)
PENALTIES = (0.1, 0.3, 1.0, 3.0)
# A width with less than this share of the best one's say is not worth its time in predicting.
NEGLIGIBLE = 0.05
# Rounds off the kernel's cusp, where a square root would magnify rounding errors.
CUSP = 1e-6
CHUNK_FLOATS = 100_000


@attrs.frozen
class KernelElm(TrainedLearner):
    """Kernel ELM that averages over widths and penalties by their leave-one-site-out error.

    The outputs are k(x, X) (K + λI)⁻¹ T, with k = exp(−distance / width), weighted rows and
    centred targets T. Distance is Euclidean, in standard deviations within sources, so a column
    that separates sources counts for more. A pair of width and penalty whose squared error is E
    over G left-out sites has a say of E^(−G/2), its Gaussian likelihood: a small table averages
    many pairs, and a large one in effect picks the best.

    With more rows than `landmarks`, that many are drawn. The pairs are judged on those, and the
    outputs are fitted to all rows with the kernel centred on those alone (Nyström's method).
    """

    width: float | Literal["auto"] = setting(
        "auto", low=1e-3, high=1e3, help="The kernel's width, in median distances between rows."
    )
    penalty: float | Literal["auto"] = setting(
        "auto", low=1e-8, high=1e8, help="The ridge penalty λ, which is 1/C in the ELM papers."
    )
    landmarks: int = setting(500, low=2, high=4000, help="The most rows to centre kernels on.")
    balance: float = balance_setting()

    def fit(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        importance = row_weights(rows, self.balance)
        scale = learn_scale(rows.x)
        scale["gain"] /= np.sqrt(Scatter.of(scaled(scale, rows.x), rows, importance).variances())
        x, roots = scaled(scale, rows.x), np.sqrt(importance)[:, None]
        mean = importance @ rows.targets / len(rows)
        targets = (rows.targets - mean) * roots

        picked = np.arange(len(rows))
        if len(rows) > self.landmarks:
            picked = rng.choice(picked, self.landmarks, replace=False, p=importance / len(rows))
        marks = x[picked]
        apart = _distances(marks, marks)
        distinct = apart[apart > 2 * CUSP**0.5]
        unit = np.median(distinct) if distinct.size else 1.0
        widths = unit * np.array(WIDTHS if self.width == "auto" else [self.width])
        penalties = np.array(PENALTIES if self.penalty == "auto" else [self.penalty])

        sites = _sites_by_size(rows.groups[picked])
        pair_roots = roots[picked] * roots[picked].T
        fits = [
            _ridge(np.exp(-apart / width) * pair_roots, targets[picked], penalties, sites)
            for width in widths
        ]
        errors = np.array([error for _, error in fits]) + np.finfo(float).tiny
        say = softmax(-sum(map(len, sites)) / 2 * np.log(errors).ravel()).reshape(errors.shape)
        kept = np.flatnonzero(say.sum(axis=1) >= NEGLIGIBLE * say.sum(axis=1).max())
        say = say[kept] / say[kept].sum()
        if len(marks) == len(rows):
            solved = [fits[at][0] * roots for at in kept]
        else:
            solved = [_nystrom(x, roots, targets, marks, widths[at], penalties) for at in kept]
        return {
            **scale,
            "mean": mean,
            "landmarks": marks,
            "widths": widths[kept],
            "coefficients": np.einsum("wp,wplo->wlo", say, np.array(solved)),
            "typical_width": np.exp(say.sum(axis=1) @ np.log(widths[kept] / unit))[None],
            "typical_penalty": np.exp(say.sum(axis=0) @ np.log(penalties))[None],
        }

    def predict(self, state: State, x: Array) -> Array:
        x, marks = scaled(state, x), state["landmarks"]
        outputs = np.tile(state["mean"], (len(x), 1))
        for part in _chunks(len(x), CHUNK_FLOATS // len(marks)):
            apart = _distances(x[part], marks)
            kernel = np.empty_like(apart)
            for width, coefficients in zip(state["widths"], state["coefficients"], strict=True):
                np.exp(np.multiply(apart, -1 / width, out=kernel), out=kernel)
                outputs[part] += kernel @ coefficients
        return outputs

    def facts(self, state: State) -> Facts:
        """The geometric means of what was averaged over."""
        return {name: float(state[f"typical_{name}"][0]) for name in ("width", "penalty")}


def _chunks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def _distances(x: Array, marks: Array) -> Array:
    """Euclidean distances, as |x|² − 2 x·m + |m|² in one matrix product."""
    left = np.column_stack([x, (x**2).sum(axis=1), np.ones(len(x))])
    right = np.column_stack([-2 * marks, np.ones(len(marks)), (marks**2).sum(axis=1) + CUSP])
    squares: Array = left @ right.T
    np.sqrt(np.abs(squares, out=squares), out=squares)
    return squares


def _sites_by_size(groups: Array) -> list[Array]:
    """For each size of site, the (sites, size) positions of their rows."""
    order = np.argsort(groups, kind="stable")
    counts = np.unique(groups, return_counts=True)[1]
    sizes = np.repeat(counts, counts)
    return [order[sizes == size].reshape(-1, size) for size in sorted(set(counts.tolist()))]


def _ridge(
    kernel: Array, targets: Array, penalties: Array, sites: list[Array]
) -> tuple[Array, Array]:
    """For each penalty, the coefficients and the squared error with each site left out in turn.

    With A = (K + λI)⁻¹, the left-out residuals of site s are (Aₛₛ)⁻¹ (A T)ₛ, with no refitting.
    """
    values, vectors = np.linalg.eigh(kernel)
    damped = vectors / (np.maximum(values, 0) + penalties[:, None, None])
    coefficients = damped @ (vectors.T @ targets)
    errors = np.zeros(len(penalties))
    for site in sites:
        blocks = damped[:, site] @ vectors[site].mT
        errors += (np.linalg.solve(blocks, coefficients[:, site]) ** 2).sum(axis=(1, 2, 3))
    return coefficients, errors


def _nystrom(
    x: Array, roots: Array, targets: Array, marks: Array, width: float, penalties: Array
) -> Array:
    """For each penalty, the landmarks' coefficients that best fit all rows, a chunk at a time."""
    gram, cross = np.zeros((len(marks), len(marks))), np.zeros((len(marks), targets.shape[1]))
    for part in _chunks(len(x), 2000):
        kernel = np.exp(_distances(x[part], marks) / -width) * roots[part]
        gram += kernel.T @ kernel
        cross += kernel.T @ targets[part]
    # In the basis that whitens the landmarks' own kernel, the penalty is a plain ridge.
    values, vectors = np.linalg.eigh(np.exp(_distances(marks, marks) / -width))
    real = values > 1e-8 * values[-1]
    basis = vectors[:, real] / np.sqrt(values[real])
    ridged = basis.T @ gram @ basis + penalties[:, None, None] * np.eye(real.sum())
    coefficients: Array = basis @ np.linalg.solve(ridged, basis.T @ cross)
    return coefficients


@hookimpl
def inrush_learners(register: Register) -> None:
    register("kernel-elm", KernelElm)
