"""What a new Python prompt needs before a failing case can be pasted into it."""

import keyword
import re

_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "scipy": "import scipy.sparse",
    "torch": "import torch",
}


def imports(code: str, name: str, file: str) -> str:
    """The lines that go before `code`, which calls `name` from a student's file."""
    lines = ""
    for library, statement in _IMPORTS.items():
        if re.search(rf"\b{library}\.", code):
            lines += f"{statement}\n"
    module = file.removesuffix(".py")
    if module.isidentifier() and not keyword.iskeyword(module):  # not a notebook, or `my work.py`
        lines += f"from {module} import {name}\n"
    return lines
