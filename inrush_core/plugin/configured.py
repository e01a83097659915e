"""A plugin as configured in a recipe, and the checks that name it when it goes wrong."""

from types import TracebackType
from typing import Any, Generic, TypeVar

import attrs
import numpy as np

from inrush_core.data.arrays import Array, State
from inrush_core.errors import InrushError, PluginError, located
from inrush_core.messages import Message, tr
from inrush_core.plugin.contracts import Facts, Plugin
from inrush_core.plugin.registry import Provider, cause
from inrush_core.plugin.requirements import kind_name
from inrush_core.plugin.settings import fields_of, to_table

P = TypeVar("P", bound=Plugin, covariant=True)


@attrs.frozen
class Part(Generic[P]):
    """One part of a recipe: a plugin with its settings, its name and who provides it.

    `with part as plugin:` turns whatever the plugin raises into an error that names it.
    """

    kind: str
    name: str
    plugin: P
    provider: Provider = attrs.field(factory=Provider)

    @property
    def label(self) -> Message:
        """What an error calls it."""
        kind, provider = kind_name(self.kind), self.provider.label
        return tr(
            "the {kind} '{name}' from {provider}", kind=kind, name=self.name, provider=provider
        )

    def __str__(self) -> str:
        return str(self.label)

    def fault(self, what: str) -> PluginError:
        """The error for a breach of its contract."""
        return PluginError(located(self.label, what), code="broken_contract")

    def __enter__(self) -> P:
        return self.plugin

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if (
            kind
            and isinstance(error, Exception | SystemExit)
            and not isinstance(error, InrushError)
        ):
            raise PluginError(
                tr("{part} failed: {cause}", part=self.label, cause=cause(error)),
                code="plugin_failed",
            ) from error

    def to_table(self) -> dict[str, Any]:
        settings = {name: getattr(self.plugin, name) for name in fields_of(type(self.plugin))}
        return {"use": self.name, **to_table(settings)}

    def shaped(self, method: str, value: object, *shape: int | None) -> Array:
        """What a method returned, if it has this shape; None stands for any length."""
        if isinstance(value, np.ndarray) and value.ndim == len(shape):
            if value.dtype.kind not in "fiub":
                raise self.fault(
                    tr(
                        "{method} returned {dtype}, not real numbers",
                        method=method,
                        dtype=value.dtype,
                    )
                )
            for size, length in zip(shape, value.shape, strict=True):
                if size is not None and size != length:
                    break
            else:
                return value
        found = (
            tr("shape {shape}", shape=str(value.shape))
            if isinstance(value, np.ndarray)
            else type(value).__name__
        )
        wanted = ", ".join("any" if length is None else str(length) for length in shape)
        raise self.fault(
            tr(
                "{method} returned {found}, not an array of shape ({wanted})",
                method=method,
                found=found,
                wanted=wanted,
            )
        )

    def finite(self, method: str, value: object, *shape: int | None) -> Array:
        array = self.shaped(method, value, *shape)
        if not np.isfinite(array).all():
            raise self.fault(tr("{method} returned NaN or infinity", method=method))
        return array

    def state(self, method: str, value: Any) -> State:
        """What a method learned, if it is named arrays that can be saved."""
        if not hasattr(value, "items"):
            raise self.fault(
                tr("{method} returned {name}, not a dict", method=method, name=type(value).__name__)
            )
        arrays = {name: np.asarray(array) for name, array in value.items()}
        for name, array in arrays.items():
            if not isinstance(name, str) or array.dtype.hasobject:
                raise self.fault(
                    tr(
                        "{method} returned '{name}', which is not a plain array",
                        method=method,
                        name=name,
                    )
                )
        return arrays

    def facts(self, state: State) -> Facts:
        with self as plugin:
            facts = {name: np.asarray(fact) for name, fact in plugin.facts(state).items()}
        for name, fact in facts.items():
            if fact.dtype.kind not in "fiub" or fact.ndim > 1:
                raise self.fault(
                    tr("the fact '{name}' is not a number or a list of them", name=name)
                )
        return {name: fact.tolist() for name, fact in facts.items()}

    def notes(self, state: State) -> list[str]:
        with self as plugin:
            notes = plugin.notes(state)
        if not isinstance(notes, list | tuple) or not all(isinstance(n, str) for n in notes):
            raise self.fault(
                tr("notes returned {notes}, not a list of sentences", notes=repr(notes))
            )
        return list(notes)
