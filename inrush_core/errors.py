"""Errors that name a cause the user can mend. The command line prints them and exits 2."""

import difflib
from collections.abc import Iterable


class InrushError(Exception):
    """A mistake in what the user gave, or a fault in a plugin."""


class DataError(InrushError):
    """A table that cannot be read or used."""


class PluginError(InrushError):
    """A plugin that is missing, cannot load, or broke its contract."""


class ModelFileError(InrushError):
    """A saved model that cannot be opened."""


class RecipeError(InrushError):
    """Every mistake in a recipe or study file, each as (key, what is wrong)."""

    def __init__(self, origin: str, problems: Iterable[tuple[str, str]]) -> None:
        self.origin = origin
        self.problems = list(problems)
        super().__init__(origin, self.problems)

    def __str__(self) -> str:
        return "\n".join(": ".join(filter(None, [self.origin, *each])) for each in self.problems)


def suggest(name: str, known: Iterable[str]) -> str:
    """The tail of a message about an unknown name: the nearest known one, or all of them."""
    names = sorted(known)
    folded = {each.casefold(): each for each in names}
    if nearest := difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.5):
        return f"did you mean '{folded[nearest[0]]}'?"
    return "choose from " + ", ".join(names) if names else "there are none to choose from"
