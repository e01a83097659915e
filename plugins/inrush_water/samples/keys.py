"""What tells one sample from another, whichever sheet and row it comes in."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from inrush_core import Array
from inrush_water.chemistry.analytes import ANALYTES


def sample_keys(
    names: Sequence[str | None],
    sites: Sequence[str | None] | None,
    times: Array | None,
    values: Mapping[str, Array],
) -> tuple[str, ...]:
    """`NAME|SITE|TIME`, each part empty where it is not known. A row number is not a name.

    A sample with neither a name nor a time, or with all three the same as another's, can be told
    only by its values, so a digest of them follows. Correcting such a sample changes its key.
    """
    blank = [""] * len(names)
    when = blank if times is None else np.where(np.isnat(times), "", times.astype(str)).tolist()
    parts = zip(names, sites or blank, when, strict=True)
    keys = [f"{name or ''}|{site or ''}|{time}" for name, site, time in parts]
    if all(names) and len(set(keys)) == len(keys):
        return tuple(keys)
    counts = Counter(keys)
    rows = [row for row, key in enumerate(keys) if counts[key] > 1 or not (names[row] or when[row])]
    copies: Counter[str] = Counter()
    for row, digest in zip(rows, _digests(values, rows), strict=True):
        key = f"{keys[row]}|{digest}"
        copies[key] += 1
        keys[row] = key if copies[key] == 1 else f"{key}|{copies[key]}"
    return tuple(keys)


def _digests(values: Mapping[str, Array], rows: list[int]) -> list[str]:
    """Of each row's analytes, whatever the order of the columns and whichever are empty."""
    names = sorted(values.keys() & ANALYTES.keys() or values)
    pairs = np.empty((len(rows), len(names), 2), "<f4")
    for at, name in enumerate(names if rows else ()):
        pairs[:, at, 0] = zlib.crc32(name.encode(errors="replace"))
        pairs[:, at, 1] = values[name][rows].clip(-1e30, 1e30) + 0.0
    known = ~np.isnan(pairs[:, :, 1])
    return [
        hashlib.blake2b(row[has].tobytes(), digest_size=8).hexdigest()
        for row, has in zip(pairs, known, strict=True)
    ]
