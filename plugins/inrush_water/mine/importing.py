"""What a sheet would add to a mine, and what it would change."""

from collections.abc import Callable
from typing import Any

import attrs

from inrush_water.mine.edits import Change, differences, value_at
from inrush_water.mine.ledger import Decision, MineState, replay
from inrush_water.samples.table import WaterTable


@attrs.frozen(eq=False)
class Import:
    """A sheet beside the mine."""

    table: WaterTable
    """The sheet as it was read."""
    new: int
    """How many of its samples the mine lacks."""
    changes: tuple[Change, ...]
    """Where it gives another value for a sample that the mine has."""
    mapping: Any = None
    """The `ColumnMapping` that it was read by; None if it was no file of a kind that we read."""
    remembered: bool = False
    """Whether that mapping came from an earlier sheet with the same headers."""
    decision: Decision | None = None
    """Set once it is saved. A sheet that adds and changes nothing is not saved."""

    @property
    def changed_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(change.key for change in self.changes))

    @property
    def unchanged(self) -> int:
        """How many of its samples the mine already has, with the same values."""
        return len(self.table) - self.new - len(self.changed_keys)


def compare(table: WaterTable, state: MineState, sheet: Callable[[int], WaterTable]) -> Import:
    """A value that the lab repeats is no change, even if the mine has corrected it since."""
    new = sum(key not in state.rows for key in table.keys)
    if new == len(table):
        return Import(table, new, ())
    imports = [each for each in state.decisions if each.kind == "import"]
    changes = list(differences(replay(imports, sheet, "").samples, table))
    # A name that an earlier sheet used again for another sample: it may be that sample.
    for details in (each.details for each in imports if not each.undone and each.details["apart"]):
        other = sheet(details["sheet"])
        same = {*details["apart"]} - {change.key for change in differences(other, table)}
        changes = [change for change in changes if change.key not in same]
    now = (value_at(state.samples, state.rows[each.key], each.field) for each in changes)
    shown = (each._replace(old=old) for each, old in zip(changes, now, strict=True))
    return Import(table, new, tuple(each for each in shown if each.old != each.new))
