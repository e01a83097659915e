"""Which rows of a table make its baseline, with a note on all that is left out."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.chemistry import soundness
from inrush_water.findings import Finding, refuse
from inrush_water.samples.table import WaterTable, concatenate
from inrush_water.sheets.ledger import choices, listing, refuse_all
from inrush_water.verdict.knowledge import split_names as split_names

MAX_SOURCES = 60
FAR_OUT_OF_BALANCE = 20.0
"""Percent. Less than this is common where nitrate or iron was not analysed."""
_NO_AQUIFER = re.compile(
    r".*混合水(样|源)?|混合|异常(水样?|值)?|(未知|不明|待定|待判|存疑)(水源?|水样)?|水源不明|.*[?？]"
    r"|(mixed|mix|mixture|blend|blended|abnormal|anomalous|anomaly|outlier|unknown|uncertain"
    r"|unidentified|undetermined)( (water|source|sample)s?)?",
    re.IGNORECASE,
)
_JOINED = re.compile(r"\s*(?:[+＋/、&和与或]|\band\b|\bor\b)\s*")


@attrs.frozen(eq=False)
class SetAside:
    """Sources that are never an answer, but whose water must not pass for another's."""

    table: WaterTable = attrs.field(factory=lambda: WaterTable((), (), {}))
    excluded: tuple[str, ...] = ()
    """Those that the user left out. The others have one site."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(map(str, set(self.table.sources))))

    def rows(self, analytes: Sequence[str]) -> tuple[Array, Array, Array]:
        """The values, and each row's source and site as numbers."""
        names, table = self.names, self.table
        labels = np.array([names.index(str(source)) for source in table.sources], dtype=int)
        groups = table.as_given(analytes).groups if len(table) else labels
        return table.matrix(analytes), labels, groups

    def adding(self, table: WaterTable, *, excluded: bool) -> "SetAside":
        if not len(table):
            return self
        names = sorted(map(str, set(table.sources))) if excluded else []
        rows = attrs.evolve(concatenate([table, self.table]), notes=())
        return SetAside(rows, (*self.excluded, *names))

    def without(self, names: Collection[str]) -> tuple["SetAside", WaterTable]:
        """What is left of it, and the rows of these sources."""
        named = _of(self.table, names)
        left = tuple(name for name in self.excluded if name not in names)
        return SetAside(self.table.take(~named), left), self.table.take(named)


def noted(table: WaterTable, note: Finding) -> WaterTable:
    return table if note in table.notes else attrs.evolve(table, notes=(*table.notes, note))


def _of(table: WaterTable, sources: Collection[str]) -> Array:
    return np.array([source in sources for source in table.sources], dtype=bool)


def _drop(table: WaterTable, dropped: Array, why: str, names: Sequence[str] = ()) -> WaterTable:
    """`names` are by default those of the samples."""
    if not dropped.any():
        return table
    names = names or [table.ids[row] for row in np.flatnonzero(dropped)]
    return noted(
        table.take(~dropped), Finding(f"verdict.left_out_{why}", {"names": listing(names)})
    )


def labelled_rows(table: WaterTable, sources: Sequence[str] = ()) -> WaterTable:
    """The rows of the wanted sources. A bad one is refused, as it would taint every answer."""
    table = _drop(table, ~_of(table, set(filter(None, table.sources))), "unlabelled")
    known = set(map(str, table.sources))
    sources = split_names(sources, known)
    for name in sources:
        if name not in known:
            raise refuse("no_such_source", file=table.origin, **choices(name, known))
    if sources:
        table = _drop(table, ~_of(table, sources), "sources", sorted(known - set(sources)))
    if table.broken:
        raise refuse_all(list(table.broken.values()))
    check_sources(table)
    return table


def excluded_rows(table: WaterTable, wanted: Collection[str]) -> WaterTable:
    """The readable rows of the aquifers that are not among the wanted."""
    known = set(filter(None, table.sources))
    rows = _of(table, known - set(wanted) - set(no_aquifers(known)))
    rows[list(table.broken)] = False
    return table.take(rows)


def no_aquifers(labels: Collection[str]) -> list[str]:
    """Labels of a mixture or a doubt, such as 混合水, 异常, or L2+L7 beside L2 and L7."""

    def is_joined(label: str) -> bool:
        parts = _JOINED.split(label)
        return len(parts) > 1 and all(part in labels for part in parts)

    return sorted(name for name in labels if _NO_AQUIFER.fullmatch(name) or is_joined(name))


def without_odd_labels(table: WaterTable, kept: Collection[str] = ()) -> WaterTable:
    """Less the rows whose labels name no aquifer, unless that leaves nothing to tell apart."""
    known = set(filter(None, table.sources))
    odd = [name for name in no_aquifers(known) if name not in kept]
    return _drop(table, _of(table, odd), "labels", odd) if len(known) - len(odd) > 1 else table


def without_unbalanced(table: WaterTable, features: Sequence[str]) -> WaterTable:
    """Less the analyses that are far out of balance, unless most of their source is.

    Then it is the water, with an ion that was not analysed, as acid drainage has its metals.
    """
    far = (soundness.imbalance(table) > FAR_OUT_OF_BALANCE) & ~soundness.is_acid_drainage(table)
    sizes, wrong = Counter(table.sources), Counter(table.take(far).sources)
    sound = [str(source) for source, size in sizes.items() if wrong[source] <= size / 2]
    return _drop(table, far & _of(table, sound) & soundness.rests_on_ions(features), "unbalanced")


def part_lone_sources(
    table: WaterTable, features: Sequence[str], kept: Collection[str]
) -> tuple[WaterTable, WaterTable]:
    """The table less its sources of one site, if two others are left; and their rows."""
    groups = table.as_given(features).groups.tolist()
    sites = Counter(str(source) for source, _ in set(zip(table.sources, groups, strict=True)))
    lone = sorted(name for name, count in sites.items() if count == 1 and name not in kept)
    rows = _of(table, lone if len(sites) - len(lone) > 1 else ())
    return _drop(table, rows, "lone", lone), table.take(rows)


def with_way_to_keep(table: WaterTable) -> WaterTable:
    """With a note on how to keep what was left out unasked, if anything was."""
    codes = {f"verdict.left_out_{why}" for why in ("labels", "unbalanced", "lone")}
    is_cut = any(note.code in codes for note in table.notes)
    return noted(table, Finding("verdict.keep_all")) if is_cut else table


def with_values(table: WaterTable, features: Sequence[str]) -> WaterTable:
    return _drop(table, np.isfinite(table.matrix(features)).sum(axis=1) == 0, "empty")


def check_sources(table: WaterTable) -> None:
    names = sorted(map(str, set(table.sources)))
    if not names:
        raise refuse("no_source", file=table.origin)
    if len(names) == 1:
        raise refuse("one_source", file=table.origin, name=names[0])
    if len(names) > MAX_SOURCES:
        raise refuse("many_sources", file=table.origin, count=len(names), limit=MAX_SOURCES)
