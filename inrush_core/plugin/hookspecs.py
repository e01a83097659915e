"""The pluggy hooks. An entry point `<kind>.<name>` in the group `inrush` leads to them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import pluggy

if TYPE_CHECKING:
    from pathlib import Path

    from inrush_core.data.dataset import Dataset, ReadOptions

hookspec = pluggy.HookspecMarker("inrush")
hookimpl = pluggy.HookimplMarker("inrush")
"""Marks a function as one of the hooks, such as `inrush_learners`."""

Register: TypeAlias = Callable[[str, Any], None]
"""The callback that a hook is given: `register(name, plugin class)`."""


@hookspec
def inrush_preprocessors(register: Register) -> None:
    """Call `register(name, cls)` with a subclass of `Preprocessor`."""


@hookspec
def inrush_learners(register: Register) -> None:
    """Call `register(name, cls)` with a subclass of `FeatureLearner` or `TrainedLearner`."""


@hookspec
def inrush_readouts(register: Register) -> None:
    """Call `register(name, cls)` with a subclass of `Readout`."""


@hookspec
def inrush_optimizers(register: Register) -> None:
    """Call `register(name, cls)` with a subclass of `Optimizer`."""


@hookspec
def inrush_splits(register: Register) -> None:
    """Call `register(name, cls)` with a subclass of `Splitter`."""


@hookspec
def inrush_commands(register: Register) -> None:
    """Call `register(name, function)` with a Typer command function."""


@hookspec(firstresult=True)
def inrush_read_table(path: Path, options: ReadOptions) -> Dataset | None:
    """Read a table, or return None to leave it to another reader. Entry points: `reader.*`."""


@hookspec(firstresult=True)
def inrush_read_frame(frame: object, options: ReadOptions) -> Dataset | None:
    """Read a table that is already in memory, such as a DataFrame, or return None."""


@hookspec(firstresult=True)
def inrush_read_header(header: str) -> tuple[str, float] | None:
    """The name that this reader gives a column, and the factor to its unit; or None."""


@hookspec(firstresult=True)
def inrush_write_report(kind: str, result: object, path: Path, language: str | None) -> bool | None:
    """Write a report and return True, or return None. Entry points: `report.*`.

    `kind` is "run" for a `Validation` and "study" for a study's results.
    """


@hookspec(firstresult=True)
def inrush_paper_files(kind: str, result: object, language: str) -> Mapping[str, object] | None:
    """Files for a "run", "study" or "learning-curve": by file name, bytes or a Sheet."""
