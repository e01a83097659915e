"""`Mine`: a mine file, with its imports, its fitted baseline and its record of answers."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

import attrs

from inrush_core import DataError, ReadOptions, choose_language, tr, write_file
from inrush_water.api.mine_answers import recall
from inrush_water.api.mine_baselines import MineBaselines
from inrush_water.api.results import FittedBaseline, Identification
from inrush_water.mine import database
from inrush_water.mine.importing import Import, compare
from inrush_water.mine.ledger import Decision
from inrush_water.present import mine as present
from inrush_water.present.mine_workbook import mine_workbook
from inrush_water.samples.as_json import table_to_json
from inrush_water.samples.table import WaterTable
from inrush_water.sheets import ColumnMapping, TableLike, Upload, read_mapping, recognise
from inrush_water.sheets.any_table import open_cells
from inrush_water.sheets.files.source import load
from inrush_water.storage.mine_file import MineFile, decide
from inrush_water.verdict.knowledge import Groups, Knowledge, Names, Priors

Changes = Literal["take", "keep", "add"]
Record = Mapping[str, Any] | None
MOST_SHOWN = 20


class Mine(MineFile):
    """A mine file. It, or its path, serves as the baseline of any function."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self.baselines = MineBaselines(self)

    @classmethod
    def create(
        cls,
        path: str | Path,
        table: TableLike | None = None,
        options: ReadOptions | None = None,
        *,
        name: str = "",
        simulated: bool = False,
    ) -> Self:
        """Start a mine file, with a first table if one is given. It replaces no file."""
        database.check_free(path := Path(path))
        sheet = None if table is None else _Sheet.read(table, options, [])
        database.create(path, name.strip() or path.stem, simulated)
        mine = cls(path)
        if sheet:
            mine._save(sheet, None)
        return mine

    def mappings(self) -> list[ColumnMapping]:
        """How each lab's sheets were last read, the latest first."""
        standing = [
            each for each in self.state().decisions if each.kind == "import" and not each.undone
        ]
        with database.opened(self._file) as file:
            texts = dict(
                file.execute("SELECT id, mapping FROM sheets WHERE mapping NOTNULL").fetchall()
            )
        latest: dict[str, ColumnMapping] = {}
        for text in filter(None, (texts.get(each.details["sheet"]) for each in reversed(standing))):
            mapping = ColumnMapping.from_json(json.loads(text))
            latest.setdefault(mapping.signature, mapping)
        return list(latest.values())

    def preview(self, table: TableLike, options: ReadOptions | None = None) -> Import:
        """What `add` would do. Nothing is saved."""
        sheet = _Sheet.read(table, options, self.mappings())
        with database.opened(self._file) as file:
            return self._compare(file, sheet)

    def add(
        self,
        table: TableLike,
        options: ReadOptions | None = None,
        *,
        changes: Changes | None = None,
    ) -> Import:
        """Import a sheet, and keep it as it came. Samples that the mine has are not added again.

        A sheet with the headers of an earlier one is read as that was, unless `options` say
        otherwise. If it has other values for known samples, it is refused until `changes` says
        whether to "take" them, "keep" the mine's, or "add" those rows as other samples.
        """
        return self._save(_Sheet.read(table, options, self.mappings()), changes)

    def set_knowledge(
        self, groups: Groups = (), hazards: Names = (), priors: Priors = (), reason: str = ""
    ) -> Decision:
        """Replace the mine's groups, hazards and priors, all three. They are as for `fit`."""
        knowledge = Knowledge.of(groups, hazards, priors)
        with self._deciding() as (state, decide):
            if knowledge:
                sources = sorted(set(filter(None, state.table.sources)))
                if len(sources) < 2:
                    text = tr("first import samples of two or more sources")
                    raise DataError(text, code="too_few_sources")
                knowledge = knowledge.grouping(sources).knowledge(knowledge)
            return decide("knowledge", knowledge.to_json(), reason)

    def baseline(self) -> FittedBaseline:
        """Its labelled samples, fitted. Only a change to them or its knowledge refits it."""
        return self.baselines.fitted(self.state())

    def record(self, revision: int | None = None) -> Record:
        """The baseline's validated record, now or after a decision; None if it has none."""
        return self.baselines.record(revision)

    def effect(self, decision: int) -> tuple[Record, Record]:
        """The record before a decision and after it. The first call may fit both."""
        return self.record(decision - 1), self.record(decision)

    def recall(self, run: int) -> Identification:
        """A past run of verdicts, on the baseline of its day, and not recorded again."""
        if not (entries := self.verdicts(1, run=run)):
            raise DataError(tr("nothing was chosen"), code="no_such_run")
        baseline = self.baselines.fitted_at(entries[0].revision)
        knowledge = Knowledge.from_json(entries[0].settings["knowledge"])
        same = knowledge == baseline.knowledge
        return recall(self, run, baseline if same else baseline.knowing(knowledge))

    def workbook(self, language: str | None = None) -> bytes:
        """The whole mine as an .xlsx file."""
        return mine_workbook(self, self.mappings(), choose_language(language))

    def export(self, path: str | Path, language: str | None = None, *, force: bool = False) -> None:
        """Save the `workbook`."""
        if Path(path).suffix.lower() != ".xlsx":
            text = tr("cannot write {file}: a mine is exported as .xlsx", file=path)
            raise DataError(text, code="table_suffix")
        write_file(path, self.workbook(language), [self.path], force=force)

    def _compare(self, file: sqlite3.Connection, sheet: "_Sheet") -> Import:
        found = compare(sheet.table, self._state(file), partial(self._sheet_table, file))
        return attrs.evolve(found, mapping=sheet.mapping, remembered=sheet.remembered)

    def _save(self, sheet: "_Sheet", changes: Changes | None) -> Import:
        with database.opened(self._file, to_write=True) as file:
            found = self._compare(file, sheet)
            if found.changes and changes not in ("take", "keep", "add"):
                raise _undecided(found)
            taken = found.changes if changes == "take" else ()
            apart = found.changed_keys if changes == "add" else ()
            if not (found.new or taken or apart):
                return found
            name = Path(sheet.table.origin).name
            number = database.insert(
                file,
                "sheets",
                name=name,
                content=sheet.content,
                mapping=sheet.mapping and sheet.mapping.to_json(),
                analyses=table_to_json(sheet.table),
            )
            details = {"sheet": number, "name": name, "added": found.new + len(apart)}
            details |= {"changes": taken, "apart": apart}
            return attrs.evolve(found, decision=decide(file, "import", details, ""))


@attrs.frozen(eq=False)
class _Sheet:
    table: WaterTable
    content: bytes | None = None
    mapping: ColumnMapping | None = None
    remembered: bool = False

    @classmethod
    def read(
        cls, source: TableLike, options: ReadOptions | None, saved: list[ColumnMapping]
    ) -> "_Sheet":
        """A sample with a bad cell keeps its other values, to be corrected in the mine."""
        options = options or ReadOptions()
        if not isinstance(source, str | Path | Upload):
            return cls(open_cells(source, options, False))
        upload = source if isinstance(source, Upload) else load(Path(source))
        told = [each for each in saved if each.options() != ReadOptions()]
        if known := recognise(
            upload, [attrs.evolve(m, sheet=options.sheet or m.sheet) for m in told]
        ):
            options = attrs.evolve(
                known.options(options.columns), units=options.units or known.units
            )
        table, mapping = open_cells(upload, options, False), None
        with suppress(DataError):  # a plugin's reader gives no mapping
            mapping = read_mapping(upload, options)
        return cls(table, upload.data, mapping, known is not None)


def _undecided(found: Import) -> DataError:
    shown = [present.change_sentence(change) for change in found.changes[:MOST_SHOWN]]
    more = len(found.changes) - len(shown)
    return DataError(
        tr(
            "{file} has other values for samples that the mine has, so nothing was saved:",
            file=found.table.origin,
        ),
        *shown,
        *[tr("and {count:,} more, not listed here", count=more)] * bool(more),
        tr(
            "Add --changes take to take them, --changes keep to keep the mine's, or --changes add "
            "if they are other samples."
        ),
        code="changed_values",
    )
