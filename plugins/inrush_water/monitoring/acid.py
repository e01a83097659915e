"""Water that turns acid, which points to old workings whatever the baseline holds."""

import numpy as np

from inrush_core import Array
from inrush_water.chemistry.soundness import ACID_PH, is_acid_drainage
from inrush_water.monitoring.batches import NONE
from inrush_water.monitoring.series import Series
from inrush_water.monitoring.states import ALARM, LEARNING, WATCH
from inrush_water.samples.table import WaterTable

NEUTRAL_PH = 6.0
NEUTRAL_BICARBONATE = 30.0


def acid_states(table: WaterTable, series: Series) -> Array:
    """Watch at one acid sample and alarm at two, unless the site began as acid water.

    Like any alarm, it ends only at two samples in a row that are not acid.
    """
    ph = table.column("pH")
    acid = (ph < ACID_PH) | is_acid_drainage(table)
    neutral = np.where(np.isnan(ph), table.column("HCO3") > NEUTRAL_BICARBONATE, ph > NEUTRAL_PH)
    telling = (acid | neutral | ~np.isnan(ph)) & ~series.is_repeat
    before = series.previous(telling)
    began = series.last_of(telling & (before == NONE))
    # With no earlier pH or bicarbonate, any sample but the site's first counts as having turned.
    was_sweet = neutral[began] | (acid[began] & (began > series.starts[series.stretch]))
    turned, follows_acid = acid & was_sweet & telling, acid[before] & (before != NONE)
    raised = series.last_of(turned & follows_acid)
    ended = series.last_of(telling & ~acid & ~follows_acid)
    last = series.last_of(telling)
    return np.select([raised > ended, turned[last] & (last != NONE)], [ALARM, WATCH], LEARNING)
