"""Sentences for the user, in English and Chinese. The texts are data, in `messages/`."""

import locale
import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any

import attrs
import tomli

from inrush_core import DataError


@cache
def _catalogue(area: str) -> dict[str, dict[str, str]]:
    return tomli.loads(
        (resources.files("inrush_water") / f"messages/{area}.toml").read_text("utf-8")
    )


def say(key: str, language: str = "en", /, **values: Any) -> str:
    """The sentence `area.name`: table `[name]` of `messages/area.toml`, with its values put in."""
    area, name = key.split(".", 1)
    # Advice names `--{prefix}units`, which for a table of samples is `--samples-units`.
    return _catalogue(area)[name][language].format(**{"prefix": ""} | values)


@attrs.frozen
class Message:
    """A sentence whose language is chosen when it is shown. Its values are plain JSON data."""

    key: str
    values: Mapping[str, Any] = attrs.field(factory=dict)

    def text(self, language: str = "en") -> str:
        return say(self.key, language, **self.values)


class Refusal(DataError):
    """A refusal that can be given in either language. Its arguments are messages."""

    def text(self, language: str) -> str:
        return "\n".join(message.text(language) for message in self.args)

    def __str__(self) -> str:
        return self.text(choose_language())


def refuse(name: str, /, **values: Any) -> Refusal:
    """The refusal `[name]` of `messages/refusals.toml`."""
    return Refusal(Message(f"refusals.{name}", values))


def choose_language(asked: str | None = None) -> str:
    """The language asked for, or else the locale's."""
    if asked:
        return asked
    names = [os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        names.append(locale.getlocale()[0])
    name = next(filter(None, names), "").lower()
    return "zh" if name.startswith(("zh", "chinese")) else "en"
