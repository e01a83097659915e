"""Which classifier answers each sample, given the columns that it has."""

import itertools
from collections.abc import Callable, Collection, Iterator
from functools import partial

import attrs
import numpy as np

from inrush_core import Array, DataError, share_fits, tr
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.chemistry.soundness import rests_on_ions
from inrush_water.features.kinds import DISTRICT, FURTHER, LEVELS, POSITION, label
from inrush_water.features.readings import READINGS, SUMS
from inrush_water.findings import Finding, refuse
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.baseline import Baseline
from inrush_water.verdict.classifier import Classifier
from inrush_water.verdict.columns import Names, columns_used
from inrush_water.verdict.provisional import Field
from inrush_water.verdict.resemblance import conserved
from inrush_water.verdict.selection import with_values

MAX_REFITS = 256
FEWEST_READINGS = 2


@attrs.frozen(eq=False)
class Route:
    """Samples that have the same columns, and what answers them."""

    rows: Array
    samples: WaterTable
    classifier: Classifier | Finding
    """Or why they cannot be answered."""
    used: Names = ()
    findings: tuple[Finding, ...] = ()
    provisional: bool = False
    """True if the answer is from meter and test-kit readings, for want of an analysis."""


@attrs.frozen
class _Plan:
    """The columns that a classifier is fitted without, and the readings that stand in for them."""

    lacking: Names = ()
    readings: Names = ()
    is_possible: bool = True


def routes(baseline: Baseline, samples: WaterTable) -> Iterator[Route]:
    """Every readable sample is on one route, which does not depend on the other samples."""
    router = _Router(baseline, Field(baseline.table))
    plans: dict[_Plan, list[tuple[Names, Array]]] = {}
    for has, rows in _by_columns(baseline, samples):
        plans.setdefault(router.plan(has), []).append((has, rows))
    refits = [plan for plan in plans if plan.lacking and plan.is_possible]
    if len(refits) > MAX_REFITS:
        raise refuse("many_gaps", file=samples.origin, limit=MAX_REFITS)
    router.refit([plan for plan in refits if plan not in baseline.refits])
    for plan, kinds in plans.items():
        classifier = router.classifier(plan)
        uses = () if isinstance(classifier, Finding) else columns_used(classifier.model)
        for has, rows in kinds:
            used = tuple(dict.fromkeys([*plan.readings, *(n for n in uses if n in has)]))
            findings = router.findings(plan, classifier, has, uses)
            own = samples.take(rows)
            if DISTRICT in baseline.features and DISTRICT not in has and own.districts:
                findings += (Finding("context.new_district"),) * bool(own.districts[0])
            yield Route(rows, own, classifier, used, findings, bool(plan.readings and used))


def _by_columns(baseline: Baseline, samples: WaterTable) -> Iterator[tuple[Names, Array]]:
    """The readable rows, in sets that have the same columns. A new district counts as none."""
    names = tuple(
        dict.fromkeys([*baseline.analytes, *(n for n in READINGS if n in samples.values)])
    )
    has = np.isfinite(samples.matrix(names))
    # For a whole analysis, readings that the baseline does not use make no difference.
    own = len(baseline.analytes)
    has[np.isfinite(samples.matrix(baseline.classifier.core)).all(axis=1), own:] = False
    kinds = has
    if DISTRICT in names:
        at, named = names.index(DISTRICT), np.isfinite(samples.column(DISTRICT))
        has[:, at] = np.isin(samples.column(DISTRICT), baseline.table.column(DISTRICT))
        kinds = np.column_stack([has, named])
    readable = np.delete(np.arange(len(samples)), list(samples.broken))
    packed = np.packbits(kinds[readable], axis=1)
    keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    for number, row in enumerate(readable[first]):
        yield tuple(itertools.compress(names, has[row])), readable[kind == number]


def _if_possible(fit: Callable[[], Classifier]) -> Classifier | None:
    try:
        return fit()
    except DataError:
        return None


@attrs.frozen(eq=False)
class _Router:
    baseline: Baseline
    field: Field

    def plan(self, has: Names) -> _Plan:
        whole = self.baseline.classifier
        needed = {*whole.core, *self.baseline.tracers}
        absent = {name for name in needed if name not in has}
        # The recipe bridges a gap among the further analytes, but not the lack of them all.
        for family in (FURTHER, (DISTRICT,), POSITION, *zip(LEVELS)):
            offered = [name for name in whole.optional if name in family]
            telling = [name for name in offered if name in self.baseline.used] or offered
            if not any(name in has for name in telling):
                absent.update(name for name in offered if name not in needed)
        lacking = tuple(name for name in self.baseline.analytes if name in absent)

        telling = [*(conserved(whole.core) or whole.core)]
        left = [name for name in telling if name in has]
        is_enough = len(left) >= len(telling) / 2 and rests_on_ions(left) == rests_on_ions(telling)
        # A kit may give three ions, but they are no analysis, and its EC and hardness add to them.
        is_kit = len(absent & {*MAJOR_IONS}) > 1 and any(name in has for name in SUMS)
        if is_enough and not is_kit:
            return _Plan(lacking)
        read, only = [name for name in READINGS if name in has], self.baseline.recipe.data.only
        readings = self.field.comparable([name for name in read if not only or name in only])
        # No kit gives sodium: beside it, a few ions are a broken analysis and no field readings.
        read = [name for name in read if "Na+K" not in has or name not in MAJOR_IONS]
        if len(read) < FEWEST_READINGS or not readings:
            return _Plan(lacking, is_possible=is_enough)
        beside = [name for name in whole.optional if name not in (*FURTHER, *absent)]
        return _Plan(tuple(n for n in self.baseline.analytes if n not in beside), readings)

    def refit(self, plans: list[_Plan]) -> None:
        """Fit and validate the recipe again for each plan that the baseline's rows can serve."""
        baseline = self.baseline
        fits = {plan: fit for plan in plans if (fit := self._fit_for(plan))}
        if fits:
            title = tr("Refitting for gaps")
            found = share_fits(baseline.recipe, _if_possible, [*fits.values()], title)
            for plan, classifier in zip(fits, found, strict=True):
                if classifier:
                    baseline.refits[plan] = classifier.knowing(baseline.knowledge)

    def _fit_for(self, plan: _Plan) -> Callable[[], Classifier] | None:
        """None if some source has no row with the columns that are left."""
        baseline = self.baseline
        features, tracers, optional = (
            tuple(name for name in names if name not in plan.lacking)
            for names in (baseline.features, baseline.tracers, baseline.classifier.optional)
        )
        table = baseline.table
        if plan.readings:
            table = self.field.table(plan.readings, optional, baseline.recipe.seed)
            features, tracers = (*plan.readings, *optional), conserved(plan.readings)
        table = with_values(table, [name for name in features if name not in optional])
        if set(table.sources) != set(baseline.table.sources):
            return None
        rivals = baseline.aside, baseline.classifier.chemistry.odds
        return partial(Classifier.fit, baseline.recipe, table, features, tracers, optional, *rivals)

    def classifier(self, plan: _Plan) -> Classifier | Finding:
        """The one that was fitted on what a sample has, or why none could be."""
        missed = {"names": self._missed(set(plan.lacking) - set(plan.readings))}
        if not plan.is_possible:
            return Finding("verdict.too_little", missed)
        if not plan.lacking:
            return self.baseline.classifier
        return self.baseline.refits.get(plan) or Finding("verdict.baseline_lacks", missed)

    def findings(
        self, plan: _Plan, classifier: Classifier | Finding, has: Names, uses: Names
    ) -> tuple[Finding, ...]:
        """What a sample lacked, and how good the answer is without it."""
        if isinstance(classifier, Finding):
            return ()
        validation = classifier.validation
        if plan.readings:
            return self.field.findings(plan.readings, has, validation)
        found = []
        if missed := self._missed(plan.lacking):
            code = "verdict.refitted" if validation.beats_guessing else "verdict.refitted_weak"
            found.append(Finding(code, {"names": missed, **validation.figures()}))
        if bridged := tuple(label(name) for name in uses if name in FURTHER and name not in has):
            found.append(Finding("context.bridged", {"names": bridged}))
        return tuple(found)

    def _missed(self, lacking: Collection[str]) -> Names:
        wanted = dict.fromkeys([*self.baseline.used, *self.baseline.tracers])
        return tuple(label(name) for name in wanted if name in lacking)
