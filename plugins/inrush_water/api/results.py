"""What `fit` and `identify` return: the plain records, with ways to word and to save them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs

from inrush_core import Array, atomic_write, translate, write_file
from inrush_water.present.outputs import check_model_path, check_table_path
from inrush_water.present.tables import render_table
from inrush_water.present.verdict import baseline as about
from inrush_water.present.verdict import exports, sentences, terminal
from inrush_water.samples.table import WaterTable
from inrush_water.storage.models import save_baseline
from inrush_water.verdict import verdict
from inrush_water.verdict.assessment import Assessment
from inrush_water.verdict.baseline import CONFIDENCE, Baseline


@attrs.frozen(eq=False, slots=False, repr=False)
class FittedBaseline(Baseline):
    """What `fit` returns. `identify` takes it, or the file that it saves, in place of a table."""

    inputs: tuple[Path, ...] = ()
    """The files that were read, which no output may replace."""
    written: WaterTable | None = None
    """The table as it was read, before rows were left out. A saved model does not keep it."""

    def __repr__(self) -> str:
        return f"<FittedBaseline {self.table.origin}, recipe {self.recipe.name}>"

    def notes(self, language: str = "en") -> list[str]:
        """What was assumed or left out in reading the table and fitting the recipe."""
        return [translate(note, language) for note in about.baseline_notes(self)]

    def text(self, language: str = "en") -> str:
        """What `inrush fit` prints."""
        return terminal.baseline_text(self, language)

    __str__ = text

    def to_json(self, language: str = "en", confidence: float = CONFIDENCE) -> dict[str, Any]:
        """What `inrush fit --json` prints."""
        return exports.baseline_json(self, confidence, language)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write one file, which holds the baseline, the model and its calibration."""
        check_model_path(path, self.inputs, force=force)
        save_baseline(self, path, force=force)


class Verdict(verdict.Verdict):
    """The answer for one sample."""

    def __repr__(self) -> str:
        return f"<Verdict {self.sentence()}>"

    def sentence(self, language: str = "en") -> str:
        """The verdict in one plain sentence, which starts with the sample's id."""
        return sentences.headline(self).text(language)

    def evidence(self, language: str = "en") -> list[str]:
        """Brief lines on the mixture, the analytes, the nearest samples and the flags."""
        return [line.text(language) for line in sentences.evidence(self)]

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """Its entry in what `inrush identify --json` prints."""
        return exports.verdict_json(self, language)


@attrs.frozen(eq=False, slots=False, repr=False)
class Identification(Assessment):
    """What `identify` returns. Iterate over it for the verdicts, or index it by position or id."""

    inputs: tuple[Path, ...] = ()
    """The files that were read, which no output may replace."""
    run: int | None = None
    """Its number in the mine file's history, if it was recorded in one."""

    def __iter__(self) -> Iterator[Verdict]:
        return (Verdict(self, row) for row in range(len(self)))

    def __getitem__(self, sample: int | str) -> Verdict:
        if not isinstance(sample, str):
            return Verdict(self, range(len(self))[sample])
        if sample not in self.samples.ids:
            raise KeyError(sample)
        return Verdict(self, self.samples.ids.index(sample))

    def __repr__(self) -> str:
        return f"<Identification {sentences.tally(self)}>"

    def caution(self, language: str = "en") -> str | None:
        """The first thing to say, if the baseline only guesses or its water has changed."""
        return weak.text(language) if (weak := about.caution(self.track_record)) else None

    def notes(self, language: str = "en") -> list[str]:
        """What was assumed or left out in reading the tables and fitting the recipe."""
        return [translate(note, language) for note in about.notes(self)]

    def text(self, language: str = "en", *, full: bool = False) -> str:
        """What the command prints. A long list of samples is cut short unless `full` is set."""
        return terminal.identification_text(self, language, full=full)

    __str__ = text

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `inrush identify --json` prints."""
        return exports.identification_json(self, language)

    def columns(self, language: str = "en") -> dict[str, Sequence[Any] | Array]:
        """A table with a row for each sample, as `write` saves it. `pandas.DataFrame` takes it."""
        return exports.columns(self, language)

    def write(self, path: str | Path, language: str = "en", *, force: bool = False) -> None:
        """Save the verdicts as .csv, .xlsx or .json."""
        check_table_path(path, self.inputs, force=force)
        if Path(path).suffix.lower() == ".json":
            lines = exports.json_lines(self, language)
            with atomic_write(path, force=force) as scratch, scratch.open("wb") as file:
                file.writelines(line.encode(errors="replace") for line in lines)
        else:
            write_file(path, render_table(self.columns(language), path), force=force)
