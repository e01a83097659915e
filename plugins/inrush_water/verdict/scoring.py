"""How the verdicts fared on samples that came with labels of their own."""

import attrs
import numpy as np

from inrush_core import site_interval
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.baseline import Baseline
from inrush_water.verdict.deciding import Decision
from inrush_water.verdict.rules import IDENTIFIED, UNLIKELY
from inrush_water.verdict.sites import with_sites

MOST_GROUPED = 3000
"""The interval counts the sites of only so many samples, which can only widen it."""


@attrs.frozen
class Score:
    """Counts of samples. An unknown or unusable one is neither right nor covered."""

    learned: int
    """Not scored, because the baseline has the same site or the same analysis."""
    other_labels: int
    """Not scored, because the baseline has no source of that name."""
    other_labels_identified: int
    samples: int
    right: int
    interval: tuple[float, float] | None
    largest_class: float | None
    covered: int
    identified: int
    identified_right: int
    hazard_samples: int
    hazards_missed: int
    """Those of a hazard's water for which it was called unlikely."""


def score(baseline: Baseline, samples: WaterTable, answers: Decision) -> Score | None:
    """None if no sample has a label."""
    if not any(samples.sources):
        return None
    grouping = baseline.grouping
    numbers = {name: at for at, name in enumerate(grouping.names)}
    numbers |= dict(zip(grouping.members, grouping.group_of.tolist(), strict=True))
    labels = np.array([numbers.get(source or "", -1) for source in samples.sources])
    is_labelled = np.array([bool(source) for source in samples.sources])
    is_learned, said = is_labelled & _is_learned(baseline, samples), answers.status == IDENTIFIED
    is_other, rows = (
        is_labelled & ~is_learned & (labels < 0),
        np.flatnonzero(~is_learned & (labels >= 0)),
    )
    labels, core = labels[rows], baseline.classifier.core
    right, interval = answers.source[rows] == labels, None
    if len(rows):
        groups = with_sites(samples.take(rows[:MOST_GROUPED]), core).as_given(core).groups
        interval = site_interval(float(right.mean()), groups)
    is_hazard = labels[:, None] == np.array(grouping.hazards, dtype=int)
    return Score(
        int(is_learned.sum()),
        int(is_other.sum()),
        int((is_other & said).sum()),
        len(rows),
        int(right.sum()),
        interval,
        float(np.bincount(labels).max() / len(rows)) if len(rows) else None,
        int(answers.candidates[rows, labels].sum()),
        int(said[rows].sum()),
        int((said[rows] & right).sum()),
        int(is_hazard.sum()),
        int((is_hazard & (answers.calls[rows] == UNLIKELY)).sum()),
    )


def _is_learned(baseline: Baseline, samples: WaterTable) -> np.ndarray:
    def analyses(table: WaterTable) -> list[bytes]:
        return [
            row.tobytes() for row in np.nan_to_num(table.matrix(baseline.classifier.core)) + 0.0
        ]

    known, sites = set(analyses(baseline.table)), set(baseline.table.sites or ()) - {None}
    pairs = zip(analyses(samples), samples.sites or (None,) * len(samples), strict=True)
    return np.array([analysis in known or site in sites for analysis, site in pairs])
