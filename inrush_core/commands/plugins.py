"""`inrush plugins`."""

from typing import Annotated

import typer

from inrush_core import Register, cli, hookimpl


def plugins_command(
    name: Annotated[
        str | None, typer.Argument(help="A plugin to show in full, as NAME or KIND.NAME.")
    ] = None,
    as_json: cli.JsonOption = False,
) -> None:
    """List the installed plugins, show one's keys, or check that it keeps the contract."""
    if name is None:
        _list(as_json)
    else:
        _describe(name, as_json)


def _list(as_json: bool) -> None:
    from inrush_core.catalog import list_plugins
    from inrush_core.registry import default_registry

    registry, listed = default_registry(), list_plugins()
    lines, notes = [], registry.misnamed()
    for kind, names in listed.items():
        by_package: dict[str, list[str]] = {}
        for name in names:
            providers = registry.providers(kind, name)
            packages = " and ".join(map(str, providers))
            by_package.setdefault(packages, []).append(name)
            if len(providers) > 1:
                notes.append(f"the {kind} '{name}' is claimed by {packages}")
        lines += [f"{kind:<13} {', '.join(each)}  ({by})" for by, each in by_package.items()]
    if as_json:
        cli.print_json(listed)
    else:
        print("\n".join(lines))
        print("\n`inrush plugins NAME` shows one's keys; `inrush plugins --check` tests them all.")
    cli.print_notes(f"warning: {note}" for note in notes)


def _describe(name: str, as_json: bool) -> None:
    import textwrap

    from inrush_core.catalog import describe_plugin

    plugin = describe_plugin(name)
    if as_json:
        cli.print_json(plugin.to_json())
        return
    heading = "; ".join([f"{plugin.kind}.{plugin.name}, from {plugin.provider}", *plugin.traits])
    keys = [
        f"{key.name} ({key.takes}; {'' if key.default is None else 'default '}{key.shown_default})"
        + "".join(f"\n    {line}" for line in textwrap.wrap(key.help, 92))
        for key in plugin.keys
    ]
    blocks = [heading, plugin.summary, plugin.details, "\n".join(keys) or "It has no keys."]
    print("\n\n".join(filter(None, blocks)))


@hookimpl
def inrush_commands(register: Register) -> None:
    register("plugins", plugins_command)
