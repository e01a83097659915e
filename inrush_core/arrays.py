"""Names for the array types that the contracts use, and for nesting named arrays."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from numpy.typing import NDArray

# Left open so that plugin authors need no casts around ordinary NumPy arithmetic.
Array: TypeAlias = NDArray[Any]
State: TypeAlias = Mapping[str, Array]


def nest(prefix: str, state: State) -> dict[str, Array]:
    """Put a part's arrays under `prefix/`, to keep them among others."""
    return {f"{prefix}/{name}": array for name, array in state.items()}


def unnest(prefix: str, state: State) -> dict[str, Array]:
    """The arrays that `nest` put under `prefix/`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): state[name] for name in state if name.startswith(start)}
