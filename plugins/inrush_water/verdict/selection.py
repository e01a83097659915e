"""Which rows and analytes of a table make its baseline, with a note on all that is left out."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence

import attrs
import numpy as np

from inrush_core import DataError, Recipe, sparse_columns, suggest
from inrush_water.language import Message
from inrush_water.sheets import choose_features
from inrush_water.sheets.ledger import listing, refuse_all
from inrush_water.table import WaterTable
from inrush_water.verdict.screen import NOT_CONSERVED, conserved

MAX_SOURCES = 60
MAX_ANALYTES = 60


def select_baseline(
    table: WaterTable, recipe: Recipe, sources: Sequence[str], tracers: Sequence[str]
) -> tuple[WaterTable, tuple[str, ...], tuple[str, ...]]:
    """The rows to learn from, the features and the tracers."""
    table = _labelled(table, sources)
    features = choose_features(table, recipe.data.use, recipe.data.only)
    tracers = choose_features(table, only=tracers) if tracers else ()
    if sparse := _sparse(table, (*features, *tracers)):
        if set(tracers) & set(sparse) or set(features) <= set(sparse):
            raise DataError(
                f"{table.origin}: cannot use {listing(sparse)}, which most samples lack, or "
                "all the samples of one source"
            )
        table = noted(table, Message("verdict.left_out_sparse", {"names": listing(sparse)}))
        features = tuple(name for name in features if name not in sparse)
    tracers = tracers or conserved(features)
    _check_analytes(table, features, tracers)
    table = with_values(table, features)
    _check_sources(table)
    return table, features, tracers


def split_names(given: Sequence[str], known: Collection[str] = ()) -> list[str]:
    """Names given one by one or with commas between them. A known name may hold a comma."""
    given = [given] if isinstance(given, str) else given
    pieces = ([text] if text in known else re.split("[,，、]", text) for text in given)
    return [name.strip() for names in pieces for name in names if name.strip()]


def noted(table: WaterTable, note: Message) -> WaterTable:
    return attrs.evolve(table, notes=(*table.notes, note))


def _keep(table: WaterTable, kept: Sequence[bool], why: str, names: Sequence[str]) -> WaterTable:
    if all(kept):
        return table
    note = Message(f"verdict.left_out_{why}", {"names": listing(names)})
    return noted(table.take(np.array(kept, dtype=bool)), note)


def _labelled(table: WaterTable, sources: Sequence[str]) -> WaterTable:
    """The rows of the wanted sources. A bad one is refused, as it would taint every answer."""
    unlabelled = [name for name, source in zip(table.ids, table.sources, strict=True) if not source]
    table = _keep(table, [bool(source) for source in table.sources], "unlabelled", unlabelled)
    known = {source for source in table.sources if source}
    sources = split_names(sources, known)
    for name in sources:
        if name not in known:
            raise DataError(f"{table.origin}: there is no source '{name}'; {suggest(name, known)}")
    if sources:
        others = sorted(known - set(sources))
        table = _keep(table, [source in sources for source in table.sources], "sources", others)
    if table.broken:
        raise refuse_all(list(table.broken.values()))
    _check_sources(table)
    return table


def _sparse(table: WaterTable, names: Sequence[str]) -> list[str]:
    """The analytes that most samples lack, or that a whole source of three or more lacks.

    A recipe would learn such a source from the gap, which a new sample of it does not have.
    """
    values, sources = table.matrix(names), np.array(table.sources)
    sparse = sparse_columns(values)
    for source, count in Counter(table.sources).items():
        if count >= 3:
            sparse |= np.isnan(values[sources == source]).all(axis=0)
    return list(dict.fromkeys(itertools.compress(names, sparse)))


def with_values(table: WaterTable, features: Sequence[str]) -> WaterTable:
    empty = np.isnan(table.matrix(features)).sum(axis=1) == len(features)
    names = [table.ids[row] for row in np.flatnonzero(empty)]
    return _keep(table, (~empty).tolist(), "empty", names)


def _check_sources(table: WaterTable) -> None:
    names = sorted(map(str, set(table.sources)))
    if len(names) < 2:
        found = f"only '{names[0]}'" if names else "none; is there a source column?"
        raise DataError(
            f"{table.origin}: a baseline needs samples of two or more sources, and has {found}"
        )
    if len(names) > MAX_SOURCES:
        raise DataError(
            f"{table.origin}: {len(names):,} sources are over the limit of {MAX_SOURCES}; "
            "is the right column being read as the source?"
        )


def _check_analytes(table: WaterTable, features: Sequence[str], tracers: Sequence[str]) -> None:
    analytes = dict.fromkeys([*features, *tracers])
    if len(analytes) > MAX_ANALYTES:
        raise DataError(f"{len(analytes)} analytes are over the limit of {MAX_ANALYTES}")
    for name in tracers:
        if name in NOT_CONSERVED:
            raise DataError(f"{name} cannot be a tracer, because it does not mix in proportion")
