"""`inrush check`."""

from pathlib import Path
from typing import Annotated

import typer

from inrush_core import Register, cli, hookimpl


def check(
    table: Annotated[Path, typer.Argument(help="A lab's sheet: .csv, .txt, .xlsx, .xls or .ods.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="Also write every sample: .csv, .xlsx, .json."),
    ] = None,
    report: cli.ReportOption = None,
    as_json: cli.JsonOption = False,
    sheet: cli.SheetOption = None,
    column: cli.ColumnOption = None,
    units: cli.UnitsOption = None,
    use: cli.UseOption = None,
    lang: cli.LanguageOption = None,
) -> None:
    """Show what was read from a table, and what is wrong with it."""
    from inrush_core import DataError, check_output
    from inrush_water import checking
    from inrush_water.check_text import print_check
    from inrush_water.language import choose_language
    from inrush_water.sheets.ledger import SheetError
    from inrush_water.writing import check_table_path

    language = choose_language(lang)
    if out:
        check_table_path(out, [table])
    if report:
        check_output(report, [table])
    try:
        result = checking.check(table, cli.read_options(sheet, column, units, use))
    except SheetError as error:
        raise DataError(error.text(language)) from error
    if as_json:
        cli.print_json(result.to_json(language))
    else:
        print_check(result, language)
    if out:
        result.write(out, language, [table])
    if report:
        from inrush_water.reports import write_report

        write_report(result, report, language)


@hookimpl
def inrush_commands(register: Register) -> None:
    register("check", check)
