"""The result of `inrush check`."""

from collections.abc import Mapping

import attrs

from inrush_core import Array
from inrush_water.language import Message
from inrush_water.table import WaterTable


@attrs.frozen(eq=False)
class Check:
    """What was read from a table, and what is wrong with it."""

    table: WaterTable
    """With `readings` (how each column was read), `notes` and `broken`."""
    meq: Mapping[str, Array]
    charge_balance: Array
    """Percent; NaN where a major ion is missing."""
    water_types: tuple[str | None, ...]
    flags: Mapping[int, tuple[Message, ...]]
    """Everything said of a sample, by row number: in reading it, and of its chemistry."""
    findings: tuple[Message, ...]
    """What is wrong with the table as a whole: duplicates, conflicting labels, small sources."""
    source_counts: Mapping[str, int]
    features: tuple[str, ...]
    correlation: Array | None
    """Pearson's r between the features; None with fewer than three complete samples."""
    pca_variance: Array | None
    """Each principal component's share of the standardised features' variance."""
