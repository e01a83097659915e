"""What is followed, and the logarithmic scale on which it is compared."""

from collections.abc import Sequence

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.chemistry import balance
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.findings import refuse
from inrush_water.mixing.scale import find_knees
from inrush_water.samples.context import CONTEXT
from inrush_water.samples.table import WaterTable

METERS = ("EC", "TDS", "hardness", "temperature")
"""What a meter or test kit reads, and mixes in proportion."""
FURTHER = ("Sr", "Li", "B", "Br", "F", "d18O", "d2H")
"""Followed where the baseline has them, as they mix in proportion, unlike iron or barium."""
UNMIXED = ("pH", "Eh", *CONTEXT)
EC_PER_MEQ = 90.0
"""µS/cm for each meq/L. The rule of thumb is 100, and Ohio's wells give a little under 90."""
TEMPERATURE_OFFSET = 20.0
"""A water is not twice as warm at 2 °C as at 1 °C."""


@attrs.frozen(eq=False)
class Analytes:
    """The tracers, which judge a full analysis, and after them the meters."""

    names: tuple[str, ...]
    core: int
    """How many come first: the major ions, or the tracers that the user named."""
    tracers: int
    offsets: Array
    """Added before the logarithm. Values with an offset still mix in proportion."""

    @classmethod
    def of(cls, baseline: WaterTable, named: Sequence[str], use: Sequence[str]) -> "Analytes":
        """`named` tracers stand in for the usual ones, and those to `use` are added."""

        def measured(name: str) -> float:
            return float(np.isfinite(baseline.column(name)).mean())

        core = [name for name in named or filter(measured, MAJOR_IONS) if name not in UNMIXED]
        further = [] if named else [name for name in FURTHER if measured(name) > 0.5]
        added = [name for name in use if name in baseline.values and name not in UNMIXED]
        tracers = tuple(dict.fromkeys([*core, *added, *further]))
        if lacking := [name for name in (*core, *use) if not measured(name)]:
            raise refuse("monitor.lacks_tracer", file=baseline.origin, name=lacking[0])
        if not tracers:
            raise refuse("monitor.no_tracer", file=baseline.origin)
        names = tuple(dict.fromkeys([*tracers, *METERS]))
        columns = with_implied(baseline, names).T
        offsets = [_offset(name, column) for name, column in zip(names, columns, strict=True)]
        return cls(names, len(set(core)) or len(tracers), len(tracers), np.array(offsets))

    def scaled(self, values: Array) -> Array:
        least = 0.01 * self.offsets
        scaled: Array = np.log(np.maximum(values + self.offsets, least))
        return scaled

    def unscaled(self, scaled: Array) -> Array:
        values: Array = np.exp(scaled) - self.offsets
        return values


def _offset(name: str, column: Array) -> float:
    if name == "temperature":
        return TEMPERATURE_OFFSET
    return 1.0 if np.isnan(column).all() else float(find_knees(column[:, None])[0])


def with_implied(table: WaterTable, names: Sequence[str]) -> Array:
    """The values, with what a meter would have read where only the ions were measured."""
    ions = table.values
    implied = {
        "EC": EC_PER_MEQ * (balance.cations(ions) + balance.anions(ions)) / 2,
        # Midway between the dried residue and the plain sum, as either is called TDS.
        "TDS": balance.ion_sum(ions) - table.column("HCO3") / 4,
        "hardness": balance.hardness(ions),
    }
    values = table.matrix(names)
    for column, name in zip(values.T, names, strict=True):
        if name in implied:
            np.copyto(column, implied[name], where=np.isnan(column))
    return values
