"""Results as data that strict JSON can hold."""

import math
from typing import Any


def json_ready(value: Any) -> Any:
    """Plain lists, dicts and numbers, with null for NaN and infinity."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    return json_ready(value.tolist()) if hasattr(value, "tolist") else value
