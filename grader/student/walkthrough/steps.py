"""What a running walkthrough tells the grader, as plain data."""

from typing import Any, Literal

import numpy as np
from msgspec import Struct


class Unavailable(Exception):
    """A student's function gave no usable result."""


class Shown(Struct):
    """A value to print beside the reference's."""

    label: str
    value: Any
    digits: int
    unit: str
    tolerance: float

    def __post_init__(self) -> None:
        self.value = np.array(self.value, float)


class Interruption(Struct):
    """Why a step did not reach its end."""

    kind: Literal["unavailable", "needs-earlier-step", "error"]
    message: str
    blamed: str  # the same with the author's file and line, in case the fault is theirs


class FinishedStep(Struct, tag=True):
    """A step to print. It needs no answer."""

    title: str
    lines: list[Shown | str]
    called: list[str]  # the graded functions that it used
    images: dict[str, bytes]  # its figures as PNG, by name
    stop: Interruption | None


class FunctionCall(Struct, tag=True):
    """Its answer is a pair: the result, and why there is none."""

    name: str
    arguments: list[Any]
