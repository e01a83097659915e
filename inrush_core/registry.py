"""Finds plugins by their entry points, and imports each only when it is asked for."""

import inspect
from collections.abc import Iterable
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import attrs
import pluggy

from inrush_core import hookspecs
from inrush_core.errors import PluginError, suggest

ALGORITHM_KINDS = ("preprocessor", "learner", "readout", "optimizer", "split")
LOCAL = "this program"


@attrs.frozen
class Provider:
    """The distribution that a plugin comes from."""

    package: str = LOCAL
    version: str = ""

    @classmethod
    def of(cls, entry: EntryPoint) -> "Provider":
        if entry.dist is None:
            return cls(entry.module)
        metadata = entry.dist.metadata
        return cls(metadata["Name"], metadata["Version"])

    def __str__(self) -> str:
        return f"{self.package} {self.version}".strip()


@attrs.frozen
class Offer:
    """A plugin's class, or a command's function, and where it is from."""

    target: Any
    route: EntryPoint | None = None

    @property
    def provider(self) -> Provider:
        return Provider() if self.route is None else _provider(self.route, self.route.dist)


@cache
def _provider(entry: EntryPoint, _distribution: object) -> Provider:
    return Provider.of(entry)


def kind_of(cls: object) -> str | None:
    """The kind whose contract a class follows."""
    from inrush_core import contracts as c

    bases = (
        c.Preprocessor,
        (c.FeatureLearner, c.TrainedLearner),
        c.Readout,
        c.Optimizer,
        c.Splitter,
    )
    pairs = zip(ALGORITHM_KINDS, bases, strict=True)
    return next(
        (kind for kind, base in pairs if isinstance(cls, type) and issubclass(cls, base)), None
    )


def _check_class(kind: str, cls: Any) -> None:
    from inrush_core.contracts import API_VERSION

    if kind_of(cls) != kind:
        raise TypeError(f"{cls!r} is not a class under one of inrush_core's {kind} base classes")
    if cls.api_version != API_VERSION:
        raise TypeError(f"it needs plugin API {cls.api_version}, and this inrush has {API_VERSION}")
    if inspect.isabstract(cls):
        raise TypeError(f"{cls.__name__} lacks {', '.join(sorted(cls.__abstractmethods__))}")
    if any(
        hasattr(value, "metadata") and hasattr(value, "validator") for value in vars(cls).values()
    ):
        raise TypeError(f"{cls.__name__} has settings, so it needs the decorator @attrs.frozen")


class Registry:
    """The installed plugins, and any that the program registers itself."""

    def __init__(self, entries: Iterable[EntryPoint] | None = None) -> None:
        self._entries: dict[tuple[str, str], list[EntryPoint]] = {}
        for entry in entry_points(group="inrush") if entries is None else entries:
            kind, _, name = entry.name.partition(".")
            self._entries.setdefault((kind, name), []).append(entry)
        self._offers: dict[tuple[str, str], list[Offer]] = {}
        self._announced: list[tuple[str, str, Any]] = []
        self._manager = pluggy.PluginManager("inrush")
        self._manager.add_hookspecs(hookspecs)
        for kind in (*ALGORITHM_KINDS, "command"):
            hook = getattr(self._manager.hook, f"inrush_{kind}s")
            hook.call_historic(kwargs={"register": partial(self._announce, kind)})

    def names(self, kind: str) -> list[str]:
        """What is on offer, without importing any of it."""
        return sorted({name for each, name in (*self._entries, *self._offers) if each == kind})

    def get(self, kind: str, name: str) -> Offer:
        """Load one plugin, or say which package failed and why."""
        entries = self._entries.get((kind, name), [])
        faults = [fault for entry in entries if (fault := self._load(entry, kind, name))]
        if faults:
            rivals = " and ".join(str(Provider.of(entry)) for entry in entries)
            claim = [f"the name is claimed by {rivals}"] if len(entries) > 1 else []
            raise PluginError("; ".join(faults + claim))
        offers = self._offers.get((kind, name), [])
        if len(offers) > 1:
            rivals = " and ".join(str(offer.provider) for offer in offers)
            raise PluginError(f"the {kind} '{name}' is claimed by both {rivals}; remove one")
        if offers:
            return offers[0]
        if entries:
            raise PluginError(
                f"the {kind} '{name}' from {Provider.of(entries[0])}: {entries[0].value} does not "
                f"register it; give it a @hookimpl inrush_{kind}s(register) that registers '{name}'"
            )
        raise PluginError(f"no {kind} '{name}' is installed; {suggest(name, self.names(kind))}")

    def register(self, plugin: Any, name: str | None = None) -> None:
        """Add a plugin without packaging it: a class with its name, or an object with hooks.

        Registering a name again, as running a notebook's cell again does, replaces the first.
        """
        kind = kind_of(plugin)
        if kind and not name:
            raise PluginError(f"give {plugin.__name__} a name: register({plugin.__name__}, 'name')")
        try:
            self._admit(plugin, None, kind or "", name or "")
        except Exception as error:
            raise PluginError(f"cannot register {plugin!r}: {error}") from error

    def call(self, kind: str, hook: str, /, **arguments: Any) -> Any:
        """The first answer from the readers or report writers; None if there is none."""
        faults = [
            fault
            for (each, name), entries in self._entries.items()
            for entry in entries
            if each == kind and (fault := self._load(entry, kind, name))
        ]
        answer = getattr(self._manager.hook, hook)(**arguments)
        if answer is None and faults:
            raise PluginError("; ".join(faults))
        return answer

    def _announce(self, kind: str, name: str, target: Any) -> None:
        self._announced.append((kind, name, target))

    def _load(self, entry: EntryPoint, kind: str, name: str) -> str | None:
        try:
            self._admit(entry.load(), entry, kind, name)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            return f"the {kind} '{name}' from {Provider.of(entry)} failed to load: {cause}"
        return None

    def _admit(self, plugin: Any, route: EntryPoint | None, kind: str, name: str) -> None:
        """Take all that a plugin offers, or none of it."""
        if kind_of(type(plugin)):
            raise TypeError(f"it is an instance; give its class, {type(plugin).__name__}")
        self._announced.clear()
        if isinstance(plugin, type) or inspect.isfunction(plugin):
            self._announce(kind, name, plugin)
        elif self._manager.is_registered(plugin):
            return
        try:
            if not self._announced:
                self._manager.register(
                    plugin, f"{getattr(plugin, '__name__', 'plugin')}@{id(plugin)}"
                )
                self._manager.check_pending()
                if route is None and not self._manager.get_hookcallers(plugin):
                    raise TypeError("it is neither a plugin class nor an object with hooks")
            announced = list(self._announced)  # checking may load other plugins
            for offered in announced:
                self._check(*offered, route)
        except BaseException:
            if self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
            raise
        for each, offered_name, target in announced:
            offers = self._offers.setdefault((each, offered_name), [])
            if route is None:
                offers[:] = [offer for offer in offers if offer.route is not None]
            if all(offer.target is not target for offer in offers):
                offers.append(Offer(target, route))

    def _check(self, kind: str, name: str, target: Any, route: EntryPoint | None) -> None:
        if kind != "command":
            _check_class(kind, target)
        installed = route is None and (kind, name) in self._entries
        if installed and (offer := self.get(kind, name)).target is not target:
            raise TypeError(f"the {kind} '{name}' is already provided by {offer.provider}")


@cache
def default_registry() -> Registry:
    """The registry that every function uses unless it is given another."""
    return Registry()


def register(plugin: Any, name: str | None = None) -> None:
    """Add a plugin class, under a name, to the default registry; or an object with hooks."""
    default_registry().register(plugin, name)
