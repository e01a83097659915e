"""The `inrush` program. Every command is a plugin, and only the one that is named is loaded."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from inrush_core.cli import LanguageOption, print_notes
from inrush_core.cli.streams import guarded_streams
from inrush_core.errors import InrushError, PluginError
from inrush_core.messages import LANGUAGES, choose_language, speaking, tr
from inrush_core.plugin.registry import default_registry
from inrush_core.progress import show_progress
from inrush_core.workers import using_cores

# The last collection would only free what the system is about to take back.
atexit.register(gc.freeze)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("inrush", version("inrush"))
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
    language: LanguageOption = None,
) -> None:
    pass


def _build(command: str | None) -> Any:
    app = typer.Typer(
        callback=_program,
        help="Tells a coal mine which aquifer its water is coming from. Start with: inrush demo",
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    registry = default_registry()
    names = registry.names("command")
    for name in [command] if command and command in names else names:
        try:
            target = registry.get("command", name).target
        except PluginError as error:
            if name == command:
                raise
            print_notes([tr("warning: {cause}", cause=error)])
            continue
        if isinstance(target, typer.Typer):
            app.add_typer(target, name=name)
        else:
            app.command(name)(target)
    program: Any = typer.main.get_command(app)
    [language] = [each for each in program.params if "--lang" in each.opts]
    language.expose_value = False
    _offer(program, language)
    if choose_language() != "en":
        from inrush_core.cli.usage import translate_help

        translate_help(program)
    return program


def _offer(command: Any, option: Any) -> None:
    """Give an option to each command that does not declare it."""
    if not any(each.opts == option.opts for each in command.params):
        command.params.append(option)
    for each in getattr(command, "commands", {}).values():
        _offer(each, option)


def _language_and_command(arguments: Sequence[str]) -> tuple[str | None, str | None]:
    """Read ahead of Typer, since help and usage errors need the language too."""
    language, others, words = None, [], iter(arguments)
    for word in words:
        option, equals, value = word.partition("=")
        if option == "--lang":
            language = value if equals else next(words, None)
        else:
            others.append(word)
    return language if language in LANGUAGES else None, next(iter(others), None)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    # The matrices are small, so starting and waking BLAS threads costs more than they give.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and long tables make many objects and few cycles, so collect less often.
    gc.set_threshold(100_000)
    language, command = _language_and_command(arguments)
    with guarded_streams() as out, speaking(choose_language(language)):
        status = _run(command, [] if language and not command else arguments)
        out.flush()
        if out.failure:
            print_notes([tr("error: cannot print the result: {cause}", cause=out.failure.strerror)])
        return 2 if out.failure else status


def _run(command: str | None, arguments: list[str]) -> int:
    try:
        with show_progress(), using_cores():
            status = _build(command)(arguments, prog_name="inrush", standalone_mode=False)
    except InrushError as error:
        print_notes([tr("error: {cause}", cause=error)])
        return 2
    except typer.TyperException as error:
        from inrush_core.cli.usage import reworded

        error.show(shown := io.StringIO())  # type: ignore[attr-defined]
        print(reworded(shown.getvalue()), end="", file=sys.stderr)
        return error.exit_code
    except typer.Abort:
        return 1
    except SystemExit as stop:
        return int(stop.code or 0)
    return status if isinstance(status, int) else 0
