"""The baseline as it would be read underground, for a first answer before the lab's."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from inrush_water.features.kinds import label
from inrush_water.features.offered import too_sparse
from inrush_water.features.readings import READINGS, with_field_error, with_sums
from inrush_water.findings import Finding
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.track_record import Accuracy

# A small baseline is read several times, or its accuracy would hang on the luck of one draw.
ENOUGH_ROWS = 200
MOST_READINGS = 5


@attrs.frozen(eq=False)
class Field:
    baseline: WaterTable

    @cached_property
    def _completed(self) -> WaterTable:
        return attrs.evolve(self.baseline, values=with_sums(self.baseline.values))

    @cached_property
    def _sparse(self) -> list[str]:
        return too_sparse(self._completed, READINGS)

    def comparable(self, readings: Sequence[str]) -> tuple[str, ...]:
        """Those that the baseline has, or that follow from its ions."""
        return tuple(name for name in readings if name not in self._sparse)

    def table(self, readings: Sequence[str], beside: Sequence[str], seed: int) -> WaterTable:
        """Only these readings, with a kit's error, so that both fit and validation allow for it."""
        # The error makes copies of an analysis differ, and they must still stay in one fold.
        sites = tuple(map(str, self.baseline.as_given().groups.tolist()))
        copies = min(MOST_READINGS, -(-ENOUGH_ROWS // len(sites)))
        table = attrs.evolve(self._completed, sites=sites).take(
            np.arange(len(sites)).repeat(copies)
        )
        read = with_field_error(table.matrix(readings), readings, seed)
        values = dict(zip(readings, read.T, strict=True))
        values |= {name: table.values[name] for name in beside if name in table.values}
        return attrs.evolve(table, values=values)

    def findings(
        self, readings: Sequence[str], has: Sequence[str], validation: Accuracy
    ) -> tuple[Finding, ...]:
        code = "context.provisional" if validation.beats_guessing else "context.provisional_weak"
        found = [Finding(code, {"names": tuple(map(label, readings)), **validation.figures()})]
        derived = [name for name in readings if np.isnan(self.baseline.column(name)).all()]
        unused = [name for name in has if name in READINGS and name not in readings]
        for code, names in [("context.derived", derived), ("context.no_match", unused)]:
            if names:
                found.append(Finding(code, {"names": tuple(map(label, names))}))
        return tuple(found)
