"""Settings: declared once as attrs fields, and read strictly from TOML tables."""

import types
import typing
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import reduce
from typing import Any, Literal, TypeAlias, TypeVar

import attrs

from inrush_core.errors import reason, suggest
from inrush_core.messages import Message, Template, tr, tr_in

T = TypeVar("T")
Problems: TypeAlias = list[tuple[str, str]]
Readers: TypeAlias = Mapping[Any, Callable[[Any, str], Any]]
"""How to read the types that are not plain data: (value, key) in, object or INVALID out."""

INVALID: Any = object()
_NAMES = {
    bool: tr("true or false"),
    int: tr("an integer"),
    float: tr("a number"),
    str: tr_in("type", "text"),
    date: tr("a date, as 2010-01-31"),
}


@attrs.frozen
class Limits:
    low: float | None = None
    high: float | None = None
    above: float | None = None
    below: float | None = None

    @property
    def description(self) -> str:
        words = (tr("at least {limit:,}"), tr("at most {limit:,}"))
        pairs = zip(
            (*words, tr("above {limit:,}"), tr("below {limit:,}")), attrs.astuple(self), strict=True
        )
        limits: list[str] = [word.filled(limit=limit) for word, limit in pairs if limit is not None]
        return reduce(
            lambda a, b: tr_in("limits", "{one} and {other}", one=a, other=b), limits or [""]
        )

    def breach(self, value: object) -> str | None:
        """What is wrong with a number, or with any number in a tuple."""
        if isinstance(value, tuple):
            return next(filter(None, map(self.breach, value)), None)
        if isinstance(value, (int, float)) and not (
            (self.low is None or value >= self.low)
            and (self.high is None or value <= self.high)
            and (self.above is None or value > self.above)
            and (self.below is None or value < self.below)
        ):
            return tr("must be {limits}, not {value}", limits=self.description, value=value)
        return None

    def __call__(self, instance: object, field: "attrs.Attribute[Any]", value: object) -> None:
        if breach := self.breach(value):
            raise ValueError(tr("{name} {breach}", name=field.name, breach=breach))


def setting(
    default: Any = attrs.NOTHING,
    *,
    help: str,
    low: float | None = None,
    high: float | None = None,
    above: float | None = None,
    below: float | None = None,
) -> Any:
    """A recipe key with its default, help and limits; `low` and `high` are inclusive.

    The annotation gives the type: bool, int, float, str, date, a Literal, `tuple[X, ...]`, a
    nested `Recipe` or attrs class, or a union of those. To refuse a combination of settings, raise
    ValueError in `__attrs_post_init__`.
    """
    limits = Limits(low, high, above, below)
    help = help if isinstance(help, Message) else Message(Template(help), {})
    return attrs.field(
        default=default, validator=limits, kw_only=True, metadata={"help": help, "limits": limits}
    )


def join(path: str, key: str | int) -> str:
    return f"{path}.{key}" if path else str(key)


def fields_of(cls: type) -> dict[str, "attrs.Attribute[Any]"]:
    """The settings of a class, with their annotations resolved."""
    if not attrs.has(cls):
        return {}
    return {field.name: field for field in attrs.fields(attrs.resolve_types(cls)) if field.init}


def _either(choices: Iterable[str]) -> str:
    return reduce(lambda a, b: tr_in("types", "{one} or {other}", one=a, other=b), choices)


def describe_type(kind: Any) -> str:
    origin, members = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        return _either(f'"{each}"' if isinstance(each, str) else str(each) for each in members)
    if origin in (types.UnionType, typing.Union):
        return _either(describe_type(each) for each in members if each is not type(None))
    if origin is tuple:
        return tr("a list, each item {item}", item=describe_type(members[0]))
    return _NAMES.get(kind, tr_in("type", "a table"))


def read_value(kind: Any, value: Any, path: str, problems: Problems, readers: Readers) -> Any:
    """The value as `kind`, never coerced; or INVALID, with the reason added to `problems`."""
    origin, members = typing.get_origin(kind), typing.get_args(kind)
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's, from a grid search
    if origin in (types.UnionType, typing.Union):
        members = tuple(member for member in members if member is not type(None))
        if len(members) == 1:
            return read_value(members[0], value, path, problems, readers)
        for member in members:
            if (read := read_value(member, value, path, [], readers)) is not INVALID:
                return read
    elif kind in readers:
        return readers[kind](value, path)
    elif origin is tuple:
        if isinstance(value, list | tuple):
            items = tuple(
                read_value(members[0], item, join(path, index), problems, readers)
                for index, item in enumerate(value)
            )
            return INVALID if any(item is INVALID for item in items) else items
    elif origin is Literal:
        if any(type(value) is type(each) and value == each for each in members):
            return value
    elif attrs.has(kind):
        return read_settings(kind, value, path, problems, readers)
    elif kind is date and isinstance(value, str):
        with suppress(ValueError):
            return date.fromisoformat(value)
    elif kind is float:
        if type(value) in (int, float) and abs(value) < 1e300:  # which NaN is not
            return float(value)
    elif kind is Any or type(value) is (origin or kind):
        return value
    problems.append(
        (path, tr("must be {wanted}, not {value}", wanted=describe_type(kind), value=repr(value)))
    )
    return INVALID


def read_field(
    field: "attrs.Attribute[Any]", value: Any, path: str, problems: Problems, readers: Readers
) -> Any:
    read = read_value(field.type or Any, value, path, problems, readers)
    if breach := field.metadata.get("limits", Limits()).breach(read):
        problems.append((path, breach))
        return INVALID
    return read


def read_fields(
    cls: type, table: Any, path: str, problems: Problems, readers: Readers
) -> dict[str, Any]:
    """The value, or INVALID, of each of a class's settings that the table gives."""
    if not isinstance(table, Mapping):
        problems.append((path, tr("must be a table, not {table}", table=repr(table))))
        return {}
    fields, values = fields_of(cls), {}
    for key, value in table.items():
        if key in fields:
            values[key] = read_field(fields[key], value, join(path, key), problems, readers)
        else:
            problems.append(
                (join(path, key), tr("unknown key; {hint}", hint=suggest(str(key), fields)))
            )
    for key, field in fields.items():
        if field.default is attrs.NOTHING and key not in table:
            problems.append((join(path, key), tr("is required")))
    return values


def read_settings(
    cls: type[T], table: Any, path: str, problems: Problems, readers: Readers | None = None
) -> T:
    """An attrs class from a table; or INVALID, with every mistake added to `problems`."""
    before = len(problems)
    values = read_fields(cls, table, path, problems, readers or {})
    if len(problems) == before and not any(value is INVALID for value in values.values()):
        try:
            return cls(**values)
        except Exception as error:  # a plugin's own check of its settings
            problems.append((path, reason(error) if len(error.args) < 2 else str(error.args[0])))
    return typing.cast(T, INVALID)


def to_table(value: Any) -> Any:
    """Settings as plain TOML data, with defaults filled in. TOML has no None, so it is left out."""
    if own_form := getattr(value, "to_nested_table", None) or getattr(value, "to_table", None):
        return own_form()
    if attrs.has(type(value)):
        value = {name: getattr(value, name) for name in fields_of(type(value))}
    if isinstance(value, Mapping):
        return {key: to_table(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [to_table(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value
