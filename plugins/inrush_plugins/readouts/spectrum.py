"""The thin SVD of a readout problem, over leading axes, from which every filter follows."""

import attrs
import numpy as np

from inrush_core import Array

EPSILON = float(np.finfo(float).eps)


@attrs.frozen(eq=False)
class Spectrum:
    """M = U·diag(s)·Vᵀ and B = UᵀY. A dropped singular value is 0, as is its column of U."""

    u: Array
    s: Array
    vt: Array
    b: Array
    outside: Array
    """Y - U·B, which no weights can fit."""
    rows: Array
    """How many rows are not padding."""

    @classmethod
    def of(cls, features: Array, targets: Array, quick: bool = False) -> "Spectrum":
        """`quick` goes through the smaller Gram matrix, and so keeps only half the digits."""
        rows = (features.any(axis=-1) | targets.any(axis=-1)).sum(axis=-1)
        if quick:
            u, s, vt = _gram_svd(features)
        else:
            u, s, vt = np.linalg.svd(features, full_matrices=False)
        size = np.maximum(rows, features.any(axis=-2).sum(axis=-1))[..., None] * EPSILON
        kept = s > (np.sqrt(size) if quick else size) * s[..., :1]
        u = u * kept[..., None, :]
        b = u.swapaxes(-1, -2) @ targets
        return cls(u, s * kept, vt, b, targets - u @ b, rows)

    def take(self, index: Array) -> "Spectrum":
        return Spectrum(*(array[index] for array in attrs.astuple(self, recurse=False)))

    @property
    def safe_s(self) -> Array:
        """For dividing by: a dropped value, whose row of B is zero, stands as 1."""
        return np.where(self.s > 0, self.s, 1.0)

    def weights(self, filters: Array | float = 1.0) -> Array:
        """V·diag(f/s)·B."""
        weights: Array = self.vt.swapaxes(-1, -2) @ ((filters / self.safe_s)[..., None] * self.b)
        return weights


def _gram_svd(features: Array) -> tuple[Array, Array, Array]:
    across = features.swapaxes(-1, -2)
    if features.shape[-2] > features.shape[-1]:
        v, s, ut = _gram_svd(across)
        return ut.swapaxes(-1, -2), s, v.swapaxes(-1, -2)
    squares, u = np.linalg.eigh(features @ across)
    u, s = np.ascontiguousarray(u[..., ::-1]), np.sqrt(np.maximum(squares[..., ::-1], 0))
    return u, s, u.swapaxes(-1, -2) @ features / np.where(s > 0, s, np.inf)[..., None]


def solve_normal_equations(gram: Array, cross: Array, penalty: float = 0.0) -> Array:
    """(MᵀM + penalty·I)⁻¹MᵀY, with a rounding-sized ridge so that a singular M does no harm.

    By LDLᵀ, one row of all the problems at a time, which is quicker than a LAPACK call for each
    up to about 50 features.
    """
    width, outputs = cross.shape[-2:]
    work = np.empty((width, width + outputs, cross.size // (width * outputs)))
    work[:, :width] = gram.reshape(-1, width, width).transpose(1, 2, 0)
    work[:, width:] = cross.reshape(-1, width, outputs).transpose(1, 2, 0)
    diagonal = work.reshape(-1, work.shape[-1])[:: width + outputs + 1]
    diagonal += diagonal.sum(axis=0) * (8 * EPSILON) + (penalty + 1e-300)
    inverse = np.empty_like(diagonal)
    for at in range(width):
        if at:
            work[at, at:] -= np.einsum("kp,kcp->cp", work[:at, at] * inverse[:at], work[:at, at:])
        np.divide(1, diagonal[at], out=inverse[at])
    solved = work[:, width:]
    for at in reversed(range(width)):
        if (later := at + 1) < width:
            solved[at] -= np.einsum("kp,kcp->cp", work[at, later:width], solved[later:])
        solved[at] *= inverse[at]
    return solved.transpose(2, 0, 1).reshape(cross.shape)
