"""`inrush mine`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from inrush_core import Register, cli, hookimpl, tr
from inrush_water.commands.knowledge import GroupOption, HazardOption, PriorOption
from inrush_water.commands.options import write_outputs

if TYPE_CHECKING:
    from inrush_water import Mine
    from inrush_water.mine.ledger import Decision
    from inrush_water.samples.table import WaterTable

MOST_LISTED = 50
MineArgument = Annotated[Path, typer.Argument(metavar="FILE.mine", help="The mine file.")]
ReasonOption = Annotated[str, typer.Option("--reason", help="Why, for the record.")]

program = typer.Typer(
    help="Keep a mine's samples, decisions and verdicts in one file.", no_args_is_help=True
)


@program.command("new", help="Start a mine file.")
def new(
    file: MineArgument,
    table: Annotated[Path | None, typer.Argument(help="A first sheet to import.")] = None,
    name: Annotated[str, typer.Option("--name", help="The mine's name, for its reports.")] = "",
    sheet: cli.SheetOption = None,
    column: cli.ColumnOption = None,
    units: cli.UnitsOption = None,
) -> None:
    from inrush_water import Mine
    from inrush_water.present.mine import decision_sentence

    mine = Mine.create(file, table, cli.read_options(sheet, column, units), name=name)
    cli.print_lines(
        tr("Started {path}.", path=file), *map(decision_sentence, mine.state().decisions)
    )
    if table:
        _print_reading(mine.sheet_table(1))


@program.command("add", help="Import a lab's sheet. Samples that the mine has are not added again.")
def add(
    file: MineArgument,
    table: Annotated[Path, typer.Argument(help="The sheet to import.")],
    changes: Annotated[
        Literal["take", "keep", "add"] | None,
        typer.Option(
            "--changes",
            help="Where known samples have other values: take them, keep the mine's, or "
            "add those rows as other samples.",
        ),
    ] = None,
    sheet: cli.SheetOption = None,
    column: cli.ColumnOption = None,
    units: cli.UnitsOption = None,
) -> None:
    from inrush_water import Mine
    from inrush_water.present.mine import import_sentences

    found = Mine(file).add(table, cli.read_options(sheet, column, units), changes=changes)
    cli.print_lines(*import_sentences(found))
    if found.decision:
        _print_reading(found.table)


@program.command("set", help="Set the mine's groups, hazards or priors. Those not given stay.")
def set_knowledge(
    file: MineArgument,
    group: GroupOption = None,
    hazard: HazardOption = None,
    prior: PriorOption = None,
    reason: ReasonOption = "",
) -> None:
    from inrush_water import Mine
    from inrush_water.present.mine import knowledge_sentence

    mine = Mine(file)
    known = mine.state().knowledge
    if not (group or hazard or prior):
        return cli.print_lines(knowledge_sentence(known))
    given = group or known["groups"], hazard or known["hazards"], prior or known["priors"]
    return _print_decision(mine, mine.set_knowledge(*given, reason))


@program.command("undo", help="Take back a decision or an import. Both stay on record.")
def undo(
    file: MineArgument,
    number: Annotated[int, typer.Argument(help="Its number, as the history gives it.")],
    reason: ReasonOption = "",
) -> None:
    from inrush_water import Mine

    mine = Mine(file)
    _print_decision(mine, mine.undo(number, reason))


@program.command("history", help="Show the alarms, verdicts and decisions, as they were made.")
def history(
    file: MineArgument,
    full: Annotated[bool, typer.Option("--full", help="Show all, with their evidence.")] = False,
    as_json: cli.JsonOption = False,
) -> None:
    from inrush_core import choose_language
    from inrush_water import Mine
    from inrush_water.present.mine import history_json, history_lines

    mine, language = Mine(file), choose_language()
    if as_json:
        # A program reads this through a pipe, whose encoding on Windows is not UTF-8.
        sys.stdout.writelines(history_json(mine, language, ascii_only=not sys.stdout.isatty()))
    else:
        cli.print_lines(*history_lines(mine, language, None if full else MOST_LISTED))


@program.command("export", help="Write the whole mine as a workbook.")
def export(
    file: MineArgument,
    out: Annotated[Path, typer.Option("--out", metavar="FILE.xlsx", help="The workbook to write.")],
    force: cli.ForceOption = False,
) -> None:
    from inrush_water import Mine

    mine = Mine(file)
    write_outputs((out, lambda path: mine.export(path, force=force)))


def _print_reading(table: "WaterTable") -> None:
    from inrush_water.present.mine import reading_notes

    cli.print_notes(reading_notes(table))


def _print_decision(mine: "Mine", decision: "Decision") -> None:
    from inrush_water.present.mine import decision_sentence, effect_sentence

    cli.print_lines(decision_sentence(decision))
    cli.print_lines(effect_sentence(*mine.effect(decision.id)))


@hookimpl
def inrush_commands(register: Register) -> None:
    register("mine", program)
