"""What the driver is asked to do: call one function on several lists of arguments.

A request is two lengths, an Octave expression, and the numbers of its matrices in base64. It is
all one line of ASCII, because Octave on Windows reads its input as text.
"""

import base64
from typing import Any, NamedTuple

import numpy as np

from grader.languages.octave import values

_NOT_RETURNED = "undefined in return list|side of assignment is undefined|too many outputs"


class Edited(NamedTuple):
    """Definitions that stand in for some of the student's files during one call."""

    code: list[str]
    names: list[str]
    trace: dict[str, Any] | None = None  # the settings of the probes, if the code has any


def encode(
    name: str,
    cases: list[list[Any]],
    outputs: list[str],
    draws: bool,
    edited: list[Edited | None],
) -> bytes:
    """`outputs` has a name for each result to ask for: the student's own, where there is one."""
    matrices = _Matrices()
    written = []
    for arguments in cases:
        written.append(_cells([values.expression(each, matrices.add) for each in arguments]))
    versions = []
    for version in edited:
        versions.append(values.expression(version._asdict(), matrices.add) if version else "[]")
    unset = f"^'({'|'.join(outputs)})' undefined|{_NOT_RETURNED}"

    fields = {
        "name": values.quoted(name),
        "results": str(len(outputs)),
        "unset": values.quoted(unset),
        "draws": values.literal(draws),
        "cases": "{" + _cells(written) + "}",
        "edited": "{" + _cells(versions) + "}",
    }
    pairs = ", ".join(f'"{field}", {value}' for field, value in fields.items())
    expression = f"struct({pairs})".encode("ascii")
    numbers = base64.b64encode(b"".join(matrices.data))
    return b"%12d%12d" % (len(expression), len(numbers)) + expression + numbers


def _cells(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}"


class _Matrices:
    """Collects the entries of all matrices, so that Octave need not parse them."""

    def __init__(self) -> None:
        self.data = [bytes(8)]  # Octave refuses to decode nothing
        self._count = 1
        self._known: dict[tuple[tuple[int, ...], bytes], str] = {}

    def add(self, array: np.ndarray) -> str:
        data = array.astype(float).tobytes(order="F")
        if (array.shape, data) not in self._known:
            entries = f"numbers({self._count + 1}:{self._count + array.size})"
            sizes = ", ".join(map(str, array.shape))
            self._known[array.shape, data] = f"reshape({entries}, {sizes})"
            self.data.append(data)
            self._count += array.size
        return self._known[array.shape, data]
