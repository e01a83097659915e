"""The thin SVD of a readout problem, over leading axes, from which every filter follows."""

from functools import cached_property

import attrs
import numpy as np

from inrush_core import Array

EPSILON = float(np.finfo(float).eps)


@attrs.frozen(eq=False, slots=False)
class Spectrum:
    """M = U·diag(s)·Vᵀ and B = UᵀY. A dropped singular value is 0, as is its column of U."""

    features: Array
    targets: Array
    rows: Array
    """How many rows are not padding."""
    s: Array
    left: Array | None
    """U. A Gram matrix gives only one side, and the other is often not needed."""
    right: Array | None
    """V."""

    @classmethod
    def of(cls, features: Array, targets: Array, quick: bool = False) -> "Spectrum":
        """`quick` goes through the smaller Gram matrix, and so keeps only half the digits."""
        filled = features != 0
        rows = (filled.any(axis=-1) | targets.any(axis=-1)).sum(axis=-1)
        left = right = None
        if not quick:
            left, s, across = np.linalg.svd(features, full_matrices=False)
            right = across.mT
        elif features.shape[-2] > features.shape[-1]:
            s, right = _from_gram(features.mT @ features)
        else:
            s, left = _from_gram(features @ features.mT)
        size = np.maximum(rows, filled.any(axis=-2).sum(axis=-1))[..., None] * EPSILON
        kept = s > (np.sqrt(size) if quick else size) * s[..., :1]
        left, right = (
            None if side is None else side * kept[..., None, :] for side in (left, right)
        )
        return cls(features, targets, rows, s * kept, left, right)

    def take(self, index: Array) -> "Spectrum":
        known = self.features, self.targets, self.rows, self.s, self.u
        features, targets, rows, s, u = (array[index] for array in known)
        return Spectrum(features, targets, rows, s, u, None)

    @cached_property
    def safe_s(self) -> Array:
        """For dividing by: a dropped value, whose row of B is zero, stands as 1."""
        return np.where(self.s > 0, self.s, 1.0)

    @cached_property
    def u(self) -> Array:
        if self.left is not None:
            return self.left
        return np.asarray(self.features @ (self.right / self.safe_s[..., None, :]))

    @cached_property
    def b(self) -> Array:
        if self.left is not None or self.right is None:
            return np.asarray(self.u.mT @ self.targets)
        return np.asarray(
            self.right.mT @ (self.features.mT @ self.targets) / self.safe_s[..., None]
        )

    @cached_property
    def outside(self) -> Array:
        """Y - U·B, which no weights can fit."""
        return np.asarray(self.targets - self.u @ self.b)

    def weights(self, filters: Array | float = 1.0) -> Array:
        """V·diag(f/s)·B."""
        scaled = (filters / self.safe_s)[..., None] * self.b
        if self.right is not None:
            return np.asarray(self.right @ scaled)
        return np.asarray(self.features.mT @ (self.u @ (scaled / self.safe_s[..., None])))


def _from_gram(gram: Array) -> tuple[Array, Array]:
    """The singular values, largest first, and their vectors."""
    squares, vectors = np.linalg.eigh(gram)
    return np.sqrt(np.maximum(squares[..., ::-1], 0)), vectors[..., ::-1]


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
