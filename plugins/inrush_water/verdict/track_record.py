"""How far a baseline can be trusted, from samples held out of both fitting and calibration."""

from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from inrush_core import Array, Dataset, json_ready, site_interval
from inrush_water.verdict.held_out import HeldOut
from inrush_water.verdict.rules import IDENTIFIED, MIXED, UNKNOWN, Rules

CONFUSED_SHARE = 0.15
MISLABELLED_CHANCE = 0.8


@attrs.frozen
class Accuracy:
    """The recipe's cross-validated figures."""

    accuracy: float
    interval: tuple[float, float]
    balanced_accuracy: float
    largest_class: float

    @property
    def beats_guessing(self) -> bool:
        return self.interval[0] > self.largest_class

    def figures(self) -> dict[str, float]:
        """The values that a sentence on accuracy takes."""
        low, high = self.interval
        return {"accuracy": self.accuracy, "low": low, "high": high, "largest": self.largest_class}

    def to_json(self) -> dict[str, Any]:
        return attrs.asdict(self) | {"interval": list(self.interval)}


@attrs.frozen
class SourceRecord:
    name: str
    samples: int
    sites: int
    recall: float
    """How often it was the likeliest source of its own samples."""
    coverage: float
    """How often it was among their candidates."""


@attrs.frozen
class Confusion:
    source: str
    taken_for: str
    share: float


@attrs.frozen
class Mislabelled:
    id: str
    source: str
    looks_like: str
    probability: float


@attrs.frozen(eq=False)
class TrackRecord:
    """Shares are of held-out baseline samples."""

    validation: Accuracy
    identified: float
    identified_right: float | None
    """How often `identified` was right; None if it was never said."""
    identified_interval: tuple[float, float] | None
    coverage: float
    unknown: float
    mixed: float
    sources: tuple[SourceRecord, ...]
    confusion: Array
    """(true source, likeliest source) samples, averaged over the repeats."""
    confused: tuple[Confusion, ...]
    """The commonest mistakes, worst first."""
    mislabelled: tuple[Mislabelled, ...]

    @classmethod
    def measure(
        cls,
        dataset: Dataset,
        validation: Accuracy,
        held_out: HeldOut,
        calibrate: Callable[[HeldOut], Rules],
    ) -> "TrackRecord":
        """Each fold is decided by rules that were set from the other folds."""
        names, labels, logits = dataset.sources, held_out.labels, held_out.logits
        status = np.empty(logits.shape[:2], dtype=int)
        chances, candidates = np.empty(logits.shape), np.empty(logits.shape, dtype=bool)
        for fold in set(held_out.folds.tolist()):
            rows = held_out.folds == fold
            rules, likeness = calibrate(held_out.take(~rows)), held_out.likeness.take(rows)
            for repeat, each in enumerate(logits):
                decision = rules.decide(each[rows], likeness)
                status[repeat, rows] = decision.status
                chances[repeat, rows] = decision.probabilities
                candidates[repeat, rows] = decision.candidates

        likeliest, said = logits.argmax(axis=2), status == IDENTIFIED
        covered = candidates[:, np.arange(len(labels)), labels]
        right = float((likeliest == labels)[said].mean()) if said.any() else None
        confusion = np.zeros((len(names), len(names)))
        np.add.at(confusion, (np.broadcast_to(labels, likeliest.shape), likeliest), 1 / len(logits))
        shares = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
        sites = held_out.sites()
        return cls(
            validation,
            float(said.mean()),
            right,
            None if right is None else site_interval(right, held_out.groups[_typical(said)]),
            float(covered.mean()),
            float((status == UNKNOWN).mean()),
            float((status == MIXED).mean()),
            tuple(
                SourceRecord(
                    name,
                    int((labels == at).sum()),
                    int(sites[at]),
                    float(shares[at, at]),
                    float(covered[:, labels == at].sum() / max(covered[:, labels == at].size, 1)),
                )
                for at, name in enumerate(names)
            ),
            confusion,
            _confused(names, shares, sites),
            _mislabelled(dataset, held_out, chances.mean(axis=0), covered),
        )

    def to_json(self) -> dict[str, Any]:
        fields = attrs.asdict(self)
        del fields["validation"]
        plain: dict[str, Any] = json_ready(fields | {"confusion": self.confusion.round(3)})
        return plain

    @classmethod
    def from_json(cls, data: dict[str, Any], validation: Accuracy) -> "TrackRecord":
        kinds = {"sources": SourceRecord, "confused": Confusion, "mislabelled": Mislabelled}
        fields: dict[str, Any] = data | {
            key: tuple(kinds[key](**each) for each in data[key]) for key in kinds
        }
        fields["confusion"] = np.array(data["confusion"])
        return cls(validation, **fields)


def _typical(said: Array) -> Array:
    """As many rows as one repeat identifies on average, the most often identified first."""
    count = max(1, round(said.sum() / len(said)))
    return np.argsort(-said.sum(axis=0), kind="stable")[:count]


def _confused(names: tuple[str, ...], shares: Array, sites: Array) -> tuple[Confusion, ...]:
    found = [
        Confusion(names[true], names[taken], float(shares[true, taken]))
        for true, taken in np.argwhere(shares >= CONFUSED_SHARE)
        if true != taken and sites[true] > 1
    ]
    return tuple(sorted(found, key=lambda each: -each.share))


def _mislabelled(
    dataset: Dataset, held_out: HeldOut, chances: Array, covered: Array
) -> tuple[Mislabelled, ...]:
    """Samples whose own source was always ruled out, while another was very likely."""
    other, chance = chances.argmax(axis=1), chances.max(axis=1)
    odd = (other != held_out.labels) & (chance >= MISLABELLED_CHANCE)
    rows = np.flatnonzero(odd & ~covered.any(axis=0) & held_out.learnable.all(axis=0))
    names = dataset.sources
    return tuple(
        Mislabelled(
            dataset.ids[held_out.rows[row]],
            names[held_out.labels[row]],
            names[other[row]],
            float(chance[row]),
        )
        for row in rows[np.argsort(-chance[rows], kind="stable")]
    )
