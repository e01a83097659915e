"""The verdict on one sample: a view of one row of an `Assessment`."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property

import attrs
import numpy as np

from inrush_water.findings import Finding
from inrush_water.verdict.assessment import LEVELS, Assessment
from inrush_water.verdict.next_measurement import Measurement
from inrush_water.verdict.parts import Clue, Neighbour, Outlier
from inrush_water.verdict.parts import Hazard as Hazard
from inrush_water.verdict.parts import Share as Share
from inrush_water.verdict.rules import CALLS, STATUSES

TELLING_WEIGHT = 0.4
"""An analyte speaks for a source when it is about half again as likely there."""
WELL_OUTSIDE = 1.0
PRIORS_DIFFER = 0.1
"""Priors that move a probability by this much have made a difference."""


@attrs.frozen(eq=False, slots=False, repr=False)
class Verdict:
    result: Assessment
    row: int

    @property
    def id(self) -> str:
        return self.result.samples.ids[self.row]

    @property
    def site(self) -> str | None:
        sites = self.result.samples.sites
        return sites[self.row] if sites else None

    @property
    def date(self) -> str | None:
        """As ISO 8601, with the time of day if the table gives one."""
        return self.result.times[self.row]

    @property
    def label(self) -> str | None:
        """The source that its own table gives it, which plays no part in the answer."""
        return self.result.samples.sources[self.row]

    @property
    def level(self) -> str:
        """How alarming it is: "alarm", "warning", "doubt" or "clear"."""
        return LEVELS[int(self.result.levels[self.row])]

    @property
    def is_provisional(self) -> bool:
        """True for an answer from meter and test-kit readings."""
        return bool(self.result.answers.provisional[self.row])

    @property
    def used(self) -> tuple[str, ...]:
        """The columns that the answer rests on."""
        return self.result.answers.used.get(self.row, ())

    @cached_property
    def hazards(self) -> dict[str, Hazard]:
        names = self.result.baseline.knowledge.hazards
        if not names:
            return {}
        chances, shares = self.probabilities or {}, self.mixture or {}
        return {
            name: Hazard(CALLS[call], chances.get(name), shares.get(name, Share(math.nan, 0, 1)))
            for name, call in zip(names, self.result.answers.calls[self.row].tolist(), strict=True)
        }

    @property
    def members(self) -> dict[str, dict[str, float]]:
        """For each group, the chance of each member if the group is the main water, best first."""
        baseline, found = self.result.baseline, {}
        if baseline.knowledge.groups and self.source is not None:
            chances = self.result.answers.members[self.row].tolist()
            of = dict(zip(baseline.grouping.members, chances, strict=True))
            for group, names in baseline.knowledge.groups.items():
                if len(names) > 1 and (total := sum(of[name] for name in names)):
                    ranked = sorted(names, key=of.__getitem__, reverse=True)
                    found[group] = {name: of[name] / total for name in ranked}
        return found

    @property
    def without_priors(self) -> "Verdict | None":
        """The verdict of the chemistry alone, where the priors make a difference to it."""
        if (plain := self.result.without_priors) is None or self.refusal:
            return None
        other, answers = plain.answers, self.result.answers
        is_same = all(
            np.array_equal(getattr(other, part)[self.row], getattr(answers, part)[self.row])
            for part in ("status", "source", "candidates", "calls")
        )
        moved = np.abs(other.probabilities[self.row] - answers.probabilities[self.row]).max()
        return None if is_same and moved < PRIORS_DIFFER else Verdict(plain, self.row)

    @property
    def status(self) -> str:
        """The first that applies of unusable, unknown, mixed, ambiguous and identified."""
        return STATUSES[int(self.result.answers.status[self.row])]

    @property
    def source(self) -> str | None:
        """The likeliest source, or a mixed sample's largest part. None if unknown or unusable."""
        number = int(self.result.answers.source[self.row])
        return self.result.sources[number] if number >= 0 else None

    @cached_property
    def probabilities(self) -> dict[str, float] | None:
        """Each source's chance of being the largest part of the water. None if unusable."""
        chances = self.result.answers.probabilities[self.row].tolist()
        return (
            None if math.isnan(chances[0]) else dict(zip(self.result.sources, chances, strict=True))
        )

    @cached_property
    def candidates(self) -> list[str]:
        """The sources that cannot be ruled out as that, the likeliest first."""
        chances = self.probabilities or {}
        names = itertools.compress(chances, self.result.answers.candidates[self.row].tolist())
        return sorted(names, key=chances.__getitem__, reverse=True)

    @cached_property
    def mixture(self) -> dict[str, Share] | None:
        """None if unknown or unusable, or if the sample has none of the tracers."""
        shares = self.result.answers.mixture[self.row].tolist()
        if math.isnan(shares[0][0]):
            return None
        return dict(zip(self.result.sources, map(Share._make, shares), strict=True))

    @property
    def not_excluded(self) -> dict[str, float]:
        """For an identified sample, the most that each other source could add, largest first."""
        shares = self.mixture if self.status == "identified" else None
        others = [
            (name, each.high)
            for name, each in (shares or {}).items()
            if name != self.source and each.high
        ]
        return dict(sorted(others, key=lambda other: -other[1]))

    @property
    def next_measurement(self) -> Measurement | None:
        """For an ambiguous sample, the analyte that would best separate its candidates."""
        if self.status != "ambiguous":
            return None
        result = self.result
        return result.baseline.measurements.best(result.measured[self.row], self.candidates)

    @property
    def water_type(self) -> str | None:
        return self.result.water_types[self.row]

    @property
    def nearest(self) -> list[Neighbour]:
        """The baseline samples that are most like it."""
        if self.status == "unusable":
            return []
        table = self.result.baseline.grouped_table
        rows = self.result.nearest[self.row].tolist()
        return [Neighbour(table.ids[row], str(table.sources[row])) for row in rows]

    @property
    def clues(self) -> list[Clue]:
        """The analytes that tell its two likeliest sources apart, the most telling first."""
        if self.source is None:
            return []
        result, found = self.result, []
        sides = [
            (result.sources[number], result.baseline.profiles.typical[number].tolist())
            for number in result.top_two[self.row].tolist()
        ]
        weights = zip(
            result.baseline.chemistry, result.analyte_weights[self.row].tolist(), strict=True
        )
        for at, (name, weight) in enumerate(weights):
            if abs(weight) >= TELLING_WEIGHT:
                (first, near), (second, far) = sides if weight > 0 else sides[::-1]
                value = self._value(name)
                found.append(Clue(name, value, first, near[at], second, far[at], abs(weight)))
        return sorted(found, key=lambda clue: -clue.weight)

    @property
    def outliers(self) -> list[Outlier]:
        """The analytes that are well outside the baseline's range, the farthest first."""
        excess, baseline = self.result.excess[self.row].tolist(), self.result.baseline
        found = sorted((-far, at) for at, far in enumerate(excess) if WELL_OUTSIDE < far < math.inf)
        names, ranges = baseline.chemistry, baseline.profiles.ranges.T
        return [Outlier(names[at], self._value(names[at]), *ranges[at].tolist()) for _, at in found]

    def _value(self, analyte: str) -> float:
        return float(self.result.samples.column(analyte)[self.row])

    @property
    def warnings(self) -> tuple[Finding, ...]:
        """Known signatures, such as that of old workings. They are among the `flags` too."""
        return self.result.warnings.get(self.row, ())

    @property
    def flags(self) -> tuple[Finding, ...]:
        return self.result.flags.get(self.row, ())

    @property
    def caveats(self) -> tuple[Finding, ...]:
        """How good a provisional answer is. Among the `flags` too."""
        found = self.result.answers.refits.get(self.row, ()) if self.is_provisional else ()
        return tuple(each for each in found if each.code.startswith("context.provisional"))

    @property
    def refusal(self) -> Finding | None:
        """Why it is unusable."""
        return self.result.answers.refusals.get(self.row)

    @property
    def doubt(self) -> Finding | None:
        """Why the analysis should be made again."""
        return self.result.doubts.get(self.row)

    @property
    def rivals(self) -> tuple[Finding, ...]:
        """What stands against the likeliest source, such as a slip. Among the `flags` too."""
        return self.result.answers.doubts.get(self.row, ())

    @property
    def unfamiliar(self) -> Finding | None:
        """Why an ambiguous sample may be a water that the baseline lacks."""
        return self.result.unfamiliar.get(self.row)


def verdicts(result: Assessment) -> Iterator[Verdict]:
    return (Verdict(result, row) for row in range(len(result)))
