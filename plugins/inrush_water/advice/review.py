"""All the advice on one baseline."""

import itertools

import numpy as np

from inrush_core import task, tr
from inrush_water.advice.analytes import suggest_fewer
from inrush_water.advice.bench import Bench
from inrush_water.advice.groups import suggest_groups
from inrush_water.advice.records import Review, Suggestion
from inrush_water.advice.sampling import suggest_repeats, suggest_sampling
from inrush_water.advice.spellings import look_alike, suggest_spellings
from inrush_water.chemistry import soundness
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.baseline import Baseline
from inrush_water.verdict.selection import no_aquifers
from inrush_water.verdict.sites import with_sites


def review(baseline: Baseline, written: WaterTable) -> Review:
    """`written` is the table as it was read, with the rows that the baseline leaves out."""
    dataset, table = baseline.classifier.dataset, baseline.table
    with task(tr("Trying changes to the baseline"), 4) as advance:
        bench = Bench.of(baseline.recipe, dataset, baseline.knowledge, baseline.classifier.folds)
        advance()
        found = _slips(baseline, written)
        spellings = [each.sources for each in found if each.code == "advice.spelling"]
        misspelt = [name for names in spellings for name in names[1:]]
        doubted = [each.id for each in baseline.track_record().mislabelled]
        doubted = [name for name in doubted if not any(name in each.samples for each in found)]
        found += suggest_repeats("advice.relabel", bench, table.take(np.isin(table.ids, doubted)))
        advance()
        groups = suggest_groups(bench)
        found += [each for each in groups if {*each.sources} not in map(set, spellings)]
        found += suggest_sampling(bench, misspelt)
        advance()
        found += suggest_fewer(bench)
        advance()
    accuracy = float(bench.right.mean())
    return Review(written.origin, len(dataset), len(bench.dataset), accuracy, tuple(found))


def _slips(baseline: Baseline, written: WaterTable) -> list[Suggestion]:
    """Slips in the labels and the analyses, measured with the rows that they spoil kept in."""
    labels = {source for source in written.sources if source}
    wanted = labels - {*baseline.aside.excluded, *no_aquifers(labels)} | {
        *baseline.grouping.members
    }
    written = written.take(np.array([source in wanted for source in written.sources], dtype=bool))
    faulty = written.take(np.array(sorted(soundness.faults(written, ())), dtype=int))
    if not faulty and not any(itertools.starmap(look_alike, itertools.combinations(wanted, 2))):
        return []
    dataset = with_sites(written, baseline.classifier.core).as_given(baseline.features)
    bench = Bench.of(baseline.recipe, dataset, baseline.knowledge)
    return suggest_spellings(bench) + suggest_repeats("advice.repeat", bench, faulty)
