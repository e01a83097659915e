"""A mine's fitted baseline, which is kept in its file until what it rests on changes."""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import attrs
import numpy as np

from inrush_core import DataError, InrushError, listed, load_recipe, tr
from inrush_water.api.opening import fit_table, paths
from inrush_water.api.results import FittedBaseline
from inrush_water.findings import Finding
from inrush_water.mine.database import MineFileError, insert, opened
from inrush_water.mine.ledger import MineState
from inrush_water.samples.as_json import table_to_json
from inrush_water.samples.table import WaterTable
from inrush_water.storage.mine_file import MineFile
from inrush_water.storage.models import load_baseline, save_baseline
from inrush_water.verdict.baseline import Baseline
from inrush_water.verdict.knowledge import Knowledge


def labelled_samples(state: MineState) -> WaterTable:
    """Those with a source and no fault. A column that only other samples have is left out."""
    table = state.table
    labelled = np.array([bool(source) for source in table.sources], dtype=bool)
    faulty = labelled & np.array([bool(fault) for fault in table.faults], dtype=bool)
    names = listed(
        [table.ids[row] for row in np.flatnonzero(faulty)], most=8, counted=tr("samples")
    )
    table = table.take(labelled & ~faulty)
    values = {name: each for name, each in table.values.items() if not np.isnan(each).all()}
    return attrs.evolve(
        table,
        values=values,
        origin=Path(table.origin).name,
        sites=table.sites if any(table.sites or ()) else None,
        districts=table.districts if any(table.districts or ()) else None,
        times=None if table.times is None or np.isnat(table.times).all() else table.times,
        texts={header: cells for header, cells in table.texts.items() if any(cells)},
        readings=tuple(
            {each.meaning: each for each in table.readings[::-1] if each.meaning in values}.values()
        ),
        notes=(Finding("mine.faulty", {"names": names}),) * bool(faulty.any()),
    )


def validated_record(baseline: Baseline) -> dict[str, Any]:
    record = baseline.track_record()
    sizes = {"samples": len(baseline.table), "sources": len(baseline.sources)}
    shares = {"identified": record.identified, "identified_right": record.identified_right}
    return sizes | record.validation.to_json() | shares


class MineBaselines:
    def __init__(self, mine: MineFile) -> None:
        self._mine, self._lock = mine, Lock()
        self._fitted: tuple[str, FittedBaseline] | None = None
        self._digests: dict[int, str] = {}
        self._revision = -1

    def fitted(self, state: MineState) -> FittedBaseline:
        with self._lock:  # so that two requests do not both fit
            if self._fitted is None or self._revision != state.revision:
                digest = self.digest(state)
                if self._fitted is None or self._fitted[0] != digest:
                    fitted = self._stored(digest, state) or self._store(digest, self._fit(state))
                    self._fitted = digest, fitted
                self._revision = state.revision
                self._keep(state.revision, validated_record(self._fitted[1]))
            return self._fitted[1]

    def fitted_at(self, revision: int) -> FittedBaseline:
        """An earlier one is fitted afresh, unless nothing that it rests on has changed since."""
        latest = self._mine.state()
        then = self._digests.get(revision) or self.digest(self._mine.state(revision))
        is_same = then == self.digest(latest)
        return self.fitted(latest) if is_same else self._fit(self._mine.state(revision))

    def known_records(self) -> dict[int, dict[str, Any] | None]:
        """The records that need no fit, by revision."""
        with opened(Path(self._mine)) as file:
            return {at: json.loads(text) for at, text in file.execute("SELECT * FROM records")}

    def record(self, revision: int | None) -> dict[str, Any] | None:
        latest, known = self._mine.state(), self.known_records()
        revision = latest.revision if revision is None else revision
        if revision not in known:
            try:
                known[revision] = validated_record(self.fitted_at(revision))
            except MineFileError:
                raise
            except DataError:
                known[revision] = None  # too few sources, as yet
            self._keep(revision, known[revision])
        return known[revision]

    def digest(self, state: MineState) -> str:
        """Of all that a fit rests on."""
        if state.revision not in self._digests:
            # The headers are left out, as a sheet with no labelled sample adds to them too.
            data = table_to_json(attrs.evolve(labelled_samples(state), readings=()))
            rests_on = json.dumps([version("inrush"), state.knowledge, data])
            self._digests[state.revision] = hashlib.sha256(rests_on.encode()).hexdigest()
        return self._digests[state.revision]

    def _fit(self, state: MineState) -> FittedBaseline:
        table, knowledge = labelled_samples(state), Knowledge.from_json(state.knowledge)
        return fit_table(table, load_recipe("default"), paths(self._mine), knowledge)

    def _stored(self, digest: str, state: MineState) -> FittedBaseline | None:
        with opened(Path(self._mine)) as file:
            row = file.execute("SELECT content FROM model WHERE digest = ?", [digest]).fetchone()
        # One that no longer opens, or no longer gives its answers, is simply fitted again.
        with suppress(InrushError, OSError), TemporaryDirectory() as folder:
            if row:
                Path(folder, "mine.inrush").write_bytes(row["content"])
                saved = load_baseline(Path(folder, "mine.inrush"), FittedBaseline)
                return attrs.evolve(
                    saved, inputs=paths(self._mine), written=labelled_samples(state)
                )
        return None

    def _store(self, digest: str, fitted: FittedBaseline) -> FittedBaseline:
        # A mine that cannot be written to still answers.
        with suppress(InrushError, OSError), TemporaryDirectory() as folder:
            save_baseline(fitted, path := Path(folder, "mine.inrush"))
            with opened(Path(self._mine), to_write=True) as file:
                insert(file, "model", id=1, digest=digest, content=path.read_bytes())
        return fitted

    def _keep(self, revision: int, record: dict[str, Any] | None) -> None:
        with opened(Path(self._mine)) as file:
            if file.execute("SELECT 1 FROM records WHERE revision = ?", [revision]).fetchone():
                return
        with suppress(MineFileError), opened(Path(self._mine), to_write=True) as file:
            insert(file, "records", revision=revision, record=record or "null")
