"""Jinja for templates that may come from anywhere, such as the hints in a key."""

from typing import Any

import numpy as np
from jinja2.sandbox import ImmutableSandboxedEnvironment

PLAIN_TYPES = (str, bytes, int, float, complex, list, tuple, dict, set, frozenset)
ARRAY_ATTRIBUTES = """
    T shape size ndim dtype real imag item tolist astype ravel flatten reshape transpose round
    all any min max argmin argmax sum prod cumsum mean std var dot diagonal trace
"""


class SafeEnvironment(ImmutableSandboxedEnvironment):
    """Jinja's sandbox alone allows every public method, and an array's `tofile` writes a file."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if not super().is_safe_attribute(obj, attr, value):
            return False
        if isinstance(obj, np.ndarray | np.generic):
            return attr in ARRAY_ATTRIBUTES.split()
        return type(obj) in PLAIN_TYPES or not callable(value)
