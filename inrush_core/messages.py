"""Text for the user, whose language is chosen when it is shown.

The English stands in the code, and translations are gettext catalogues. A package offers its own
through an entry point in the group `inrush.catalogues` that names it, and keeps them as
`locale/LANGUAGE/LC_MESSAGES/inrush.mo`.
"""

import gettext
import locale
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, reduce
from pathlib import Path
from typing import Any, NamedTuple, Self

LANGUAGES = ("en", "zh")

_spoken: ContextVar[str | None] = ContextVar("language", default=None)


class Template(NamedTuple):
    """What a catalogue knows a message by."""

    english: str
    plural: str = ""
    """The English for a `count` other than one."""
    context: str = ""
    """Tells apart two meanings of the same English."""


class Message(str):
    """Reads as English wherever text is expected, and `text` gives it in another language.

    A value may itself have a `text(language)` method, and a tuple is a list with commas.
    """

    __slots__ = ("template", "values")
    template: Template
    values: Mapping[str, Any]

    def __new__(cls, template: Template, values: Mapping[str, Any], english: str = "") -> Self:
        plural = template.plural if values.get("count") != 1 else ""
        self = str.__new__(cls, english or _fill(plural or template.english, values, "en"))
        self.template, self.values = template, values
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.values, str(self))

    def filled(self, /, **values: Any) -> "Message":
        """A message that was declared without its values, with them."""
        return Message(self.template, values)

    def text(self, language: str | None = None) -> str:
        language = language or choose_language()
        if language == "en":
            return str(self)
        count = self.values.get("count", 1) if self.template.plural else 1
        translated = _look_up(self.template, count, language)
        return _fill(translated, self.values, language) if translated else str(self)


def tr(template: str, /, **values: Any) -> Message:
    """A translatable message. The template is a literal, with fields as for `str.format`."""
    return Message(_template(template), values)


_template = lru_cache(maxsize=4096)(Template)


def tr_plural(one: str, many: str, /, count: int, **values: Any) -> Message:
    """A message whose form depends on `count`."""
    return Message(Template(one, many), {"count": count, **values})


def tr_in(context: str, template: str, /, **values: Any) -> Message:
    """A message whose English has another translation elsewhere."""
    return Message(Template(template, context=context), values)


def listed(
    items: Iterable[Any], last: str = "", most: int | None = None, counted: str = ""
) -> Message:
    """Items in a row, with "and" or "or" before the `last`. Those past `most` are only counted.

    Chinese counts the whole list, and says what it counts: give that as `counted`.
    """
    items = tuple(items)
    if most is not None and len(items) > most + 1:
        return _AND_MORE.get(last, _AND_MORE[""]).filled(
            items=items[:most], count=len(items) - most, total=len(items), counted=counted
        )
    if len(items) < 2 or not last:
        return tr("{items}", items=items)
    pair = tr("{items} or {last}") if last == "or" else tr("{items} and {last}")
    return pair.filled(items=items[:-1], last=items[-1])


def joined(clauses: Iterable[Any]) -> Message:
    """Clauses with semicolons between them."""
    first, *rest = [*clauses] or [""]
    start = tr("{items}", items=first)
    return reduce(lambda one, other: tr("{one}; {other}", one=one, other=other), rest, start)


def translate(text: Any, language: str | None = None) -> str:
    """A message, finding or error in a language. Plain text stays as it was written."""
    return str(_worded(text, choose_language(language)))


def paragraphs(docstring: str) -> list[Message]:
    """A docstring as the catalogues hold it: a message for each paragraph, on one line."""
    lines = (" ".join(paragraph.split()) for paragraph in docstring.split("\n\n"))
    return [Message(Template(line), {}) for line in lines if line]


def choose_language(asked: str | None = None) -> str:
    """The language asked for, or else the one being spoken, or else the locale's."""
    if language := asked or _spoken.get():
        return language
    names = [os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        names.append(locale.getlocale()[0])
    name = next(filter(None, names), "").lower()
    return "zh" if name.startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Make this the language of errors, progress and `translate` in this thread."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def message_to_json(value: Any) -> Any:
    """A message, or any of its values, as JSON data from which it can still be translated."""
    value = getattr(value, "message", value)
    if isinstance(value, Message):
        values = {name: message_to_json(each) for name, each in value.values.items()}
        return {"text": str(value), "template": list(value.template), "values": values}
    if isinstance(value, tuple | list):
        return [message_to_json(each) for each in value]
    value = value.item() if hasattr(value, "item") else value
    return value if isinstance(value, int | float | None) else str(value)


def message_from_json(data: Any) -> Any:
    """The reverse. A message that no catalogue knows any longer keeps its stored English."""
    if isinstance(data, dict):
        values = {name: message_from_json(each) for name, each in data["values"].items()}
        return Message(Template(*data["template"]), values, data["text"] or " ")
    return tuple(map(message_from_json, data)) if isinstance(data, list) else data


def _fill(template: str, values: Mapping[str, Any], language: str) -> str:
    if not values:
        return template
    worded, ready = dict(values), _READY_IN_ENGLISH if language == "en" else _READY
    for name, each in values.items():
        if type(each) not in ready:
            worded[name] = _worded(each, language)
    return template.format_map(worded)


def _worded(value: Any, language: str) -> Any:
    if isinstance(value, (tuple, list)):
        return _COMMA.text(language).join([str(_worded(each, language)) for each in value])
    return text(language) if callable(text := getattr(value, "text", None)) else value


# These need no wording, and a table of verdicts has millions of them.
_READY = frozenset({str, int, float})
_READY_IN_ENGLISH = _READY | {Message}
_AND_MORE = {
    "or": tr("{items} or {count} more"),
    "and": tr("{items} and {count} more"),
    "": tr("{items}, {count} more"),
}
_COMMA = tr_in("between the items of a list", ", ")


@lru_cache(maxsize=4096)
def _look_up(template: Template, count: int, language: str) -> str:
    """Empty where no catalogue has it, so that a template from a file is never formatted."""
    catalogue, (english, plural, context) = _catalogue(language), template
    if plural:
        return catalogue.ngettext(english, plural, count)
    return (
        catalogue.pgettext(context, english) if context else english and catalogue.gettext(english)
    )


class _Untranslated(gettext.NullTranslations):
    def gettext(self, *args: Any, **kwargs: Any) -> str:
        return ""

    ngettext = pgettext = gettext


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    chain = gettext.NullTranslations()
    for entry in entry_points(group="inrush.catalogues"):
        package = find_spec(entry.module)
        for folder in (package and package.submodule_search_locations) or ():
            own = gettext.translation("inrush", Path(folder, "locale"), [language], fallback=True)
            chain.add_fallback(own)
    chain.add_fallback(_Untranslated())
    return chain
