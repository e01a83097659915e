"""Features that a hydrogeologist would compute from a water analysis."""

from collections.abc import Iterator
from typing import ClassVar, Literal

import attrs
import numpy as np

from inrush_core import (
    Array,
    Preprocessor,
    Register,
    Rows,
    State,
    hookimpl,
    setting,
    sparse_columns,
    tr,
)
from inrush_water.chemistry.ions import EQUIVALENT_WEIGHT, MAJOR_IONS
from inrush_water.features.kinds import positive_medians

# Numerators and denominators in meq/L, by what each ratio tells of.
RATIOS = (
    (("Na+K",), ("Cl",)),  # silicate weathering or ion exchange, against halite
    (("Ca",), ("Mg",)),  # calcite or gypsum, against dolomite
    (("SO4",), ("Cl",)),  # gypsum and pyrite, against sulfate reduction
    (("HCO3",), ("Cl",)),  # fresh recharge, against old water
    (("Ca", "Mg"), ("SO4", "HCO3")),  # ion exchange, against plain dissolution
)
CHARGES = np.array([1, 1, 1, -1, -1, -1])
# A smaller imbalance than this share of all the ions may be only analytical error.
TELLING_IMBALANCE = 0.05
# As many samples as this, showing no correlation, temper the correlations that fill gaps.
DOUBTING_SAMPLES = 5


@attrs.frozen
class Hydrochem(Preprocessor):
    """Turns ions in mg/L into logarithms, shares of cations and anions, ratios and a total.

    Each ion is taken in meq/L, plus `offset` times its median, so that a zero or a non-detect is
    low but not infinitely so. A gap is estimated from the sample's other ions: by regression on
    the logarithms, held to the charge balance where only one major ion is missing. A share
    or ratio that needs an ion which the table lacks is left out. Other columns, such as pH, pass
    through unchanged. A column with under half as many values as the fullest one is left out.
    """

    takes_gaps: ClassVar[bool] = True

    features: tuple[Literal["logs", "shares", "ratios", "total"], ...] = setting(
        ("logs", "shares", "ratios", "total"), help="Which features to make."
    )
    offset: float = setting(
        0.2, low=1e-6, high=100, help="What is added to each ion, as a share of its median."
    )

    def __attrs_post_init__(self) -> None:
        if not self.features:
            raise ValueError(
                tr("features must name at least one of logs, shares, ratios and total")
            )

    def fit(self, rows: Rows, rng: np.random.Generator) -> State:
        measured = (~np.isnan(rows.x)).sum(axis=0)
        sparse = sparse_columns(rows.x)
        is_ion = np.array([name in EQUIVALENT_WEIGHT for name in rows.columns]) & (measured > 0)
        at = np.flatnonzero(is_ion & ~sparse)
        ions = [rows.columns[index] for index in at]
        if "Na+K" not in ions:
            ions = ["Na+K" if ion == "Na" else ion for ion in ions]
        equivalents = np.array([EQUIVALENT_WEIGHT[ion] for ion in ions])
        meq = rows.x[:, at] / equivalents
        typical = positive_medians(meq)
        offsets = self.offset * np.where(np.isnan(typical), 1.0, typical)

        logs = np.log(np.maximum(meq, 0) + offsets)
        known = ~np.isnan(logs)
        means = np.where(known, logs, 0).sum(axis=0) / known.sum(axis=0)
        centred = np.where(known, logs - means, 0)
        products = centred.T @ centred
        doubt = DOUBTING_SAMPLES * np.diag(products) / len(rows) + 1e-9
        return {
            "ions": at,
            "majors": np.array([ions.index(ion) if ion in ions else -1 for ion in MAJOR_IONS]),
            "others": np.flatnonzero(~is_ion & ~sparse),
            "sparse": np.array(rows.columns, dtype=str)[sparse],
            "equivalents": equivalents,
            "offsets": offsets,
            "log_means": means,
            "log_scatter": products + np.diag(doubt),
            "negatives": np.array([(meq < 0).sum()]),
        }

    def transform(self, state: State, x: Array) -> Array:
        meq = np.maximum(x[:, state["ions"]], 0) / state["equivalents"]
        made = [values for _, values in self._features(state, _raised_and_filled(state, meq))]
        return np.column_stack([*made, x[:, state["others"]]])

    def output_columns(self, state: State, columns: tuple[str, ...]) -> tuple[str, ...]:
        ions = [columns[at] for at in state["ions"]]
        made = [name.format(*ions) for name, _ in self._features(state, np.ones((0, len(ions))))]
        return (*made, *(columns[at] for at in state["others"]))

    def notes(self, state: State) -> list[str]:
        notes: list[str] = [
            tr("hydrochem left out {name}, which most of the training samples lack.", name=name)
            for name in state["sparse"].tolist()
        ]
        if state["negatives"][0]:
            notes.append(
                tr(
                    "hydrochem took negative concentrations as zero. It needs mg/L, so put it "
                    "before any preprocessor that scales."
                )
            )
        return notes

    def _features(self, state: State, meq: Array) -> Iterator[tuple[str, Array]]:
        """Each feature's name, with {n} for the nth ion's, and its values."""
        major = {ion: at for ion, at in zip(MAJOR_IONS, state["majors"], strict=True) if at >= 0}

        def total(ions: tuple[str, ...]) -> Array:
            summed: Array = sum((meq[:, major[ion]] for ion in ions), np.zeros(len(meq)))
            return summed

        made = []
        if "shares" in self.features:
            for side in (MAJOR_IONS[:3], MAJOR_IONS[3:]):
                if len(ions := tuple(ion for ion in side if ion in major)) > 1:
                    whole = total(ions)
                    made += [(f"{ion} share", meq[:, major[ion]] / whole) for ion in ions]
        if "ratios" in self.features:
            made += [
                (f"log {_sum_name(above)}/{_sum_name(below)}", np.log(total(above) / total(below)))
                for above, below in RATIOS
                if major.keys() >= {*above, *below}
            ]
        if "total" in self.features and len(major) > 1:
            made.append(("log total", np.log(total(tuple(major)))))
        # An ion that goes into nothing else keeps its logarithm, so that it is not lost.
        for at in range(meq.shape[1]):
            if "logs" in self.features or not made or at not in major.values():
                yield f"log {{{at}}}", np.log(meq[:, at])
        yield from made


def _sum_name(ions: tuple[str, ...]) -> str:
    name = "+".join(ions)
    return f"({name})" if "+" in name else name


def _raised_and_filled(state: State, meq: Array) -> Array:
    """The ions plus their offsets, with an estimate in every gap."""
    raised: Array = meq + state["offsets"]
    gaps = np.isnan(meq)
    gappy = np.flatnonzero(gaps.any(axis=1))
    if not len(gappy):
        return raised
    means, scatter = state["log_means"], state["log_scatter"]
    patterns = gaps[gappy] @ (1 << np.arange(meq.shape[1]))
    for pattern in set(patterns.tolist()):
        rows = gappy[patterns == pattern]
        lost, known = gaps[rows[0]], ~gaps[rows[0]]
        slopes = np.linalg.solve(scatter[known][:, known], scatter[known][:, lost])
        logs = means[lost] + (np.log(raised[rows][:, known]) - means[known]) @ slopes
        raised[np.ix_(rows, lost)] = np.maximum(
            np.exp(np.minimum(logs, 20)), state["offsets"][lost]
        )

    majors = state["majors"]
    if (majors >= 0).all():
        rows = np.flatnonzero(gaps[:, majors].sum(axis=1) == 1)
        present = np.nan_to_num(meq[rows][:, majors])
        which = gaps[rows][:, majors].argmax(axis=1)
        lacking, error = -CHARGES[which] * (present @ CHARGES), present.sum(axis=1)
        error *= TELLING_IMBALANCE
        # The regression's estimate stands as far as the balance, give or take its error, allows.
        cell, offset = (rows, majors[which]), state["offsets"][majors[which]]
        low, high = np.maximum(lacking - error, 0), np.maximum(lacking + error, 0)
        raised[cell] = np.clip(raised[cell], low + offset, high + offset)
    return raised


@hookimpl
def inrush_preprocessors(register: Register) -> None:
    register("hydrochem", Hydrochem)
