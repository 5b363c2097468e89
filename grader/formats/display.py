"""Values and students' text, as people read them."""

import re
from typing import Any

import numpy as np

_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def harmless(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def literal(value: Any) -> str:
    """Python that gives the value exactly."""
    return f"np.array({value.tolist()!r})" if isinstance(value, np.ndarray) else repr(value)


def brief(value: Any, digits: int = 6, most: int = 12) -> str:
    """A value on one line, to so many significant digits, with long sequences cut."""
    if isinstance(value, np.ndarray):
        if not value.ndim:
            return brief(value.item(), digits)
        inner = most if value.ndim == 1 else max(3, most // len(value) if len(value) else 0)
        items = [brief(item, digits, inner) for item in value[: most if value.ndim == 1 else 4]]
    elif isinstance(value, list):
        items = [brief(item, digits, max(1, most // 2)) for item in value[:most]]
    elif isinstance(value, float | complex | np.inexact):
        return f"{value:.{digits}g}"
    else:
        text = repr(value.item() if isinstance(value, np.generic) else value)
        return text if len(text) < 300 else f"{text[:300]}..."
    return f"[{', '.join(items + ['...'] * (len(value) > len(items)))}]"


def in_prose(value: Any) -> Any:
    return brief(value) if isinstance(value, float | np.ndarray) else value
