"""Sorts a search's candidates into those that can share arrays."""

import operator
from collections.abc import Collection, Sequence
from typing import Any

import attrs


def alike(learners: Sequence[Any], *, apart_from: Collection[str]) -> list[list[int]]:
    """The positions of learners whose settings are equal, apart from those named."""
    names = [name for name in attrs.fields_dict(type(learners[0])) if name not in apart_from]
    settings = operator.attrgetter(*names)
    groups: dict[object, list[int]] = {}
    for position, learner in enumerate(learners):
        groups.setdefault(settings(learner), []).append(position)
    return list(groups.values())
