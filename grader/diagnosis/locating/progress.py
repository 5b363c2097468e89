"""How far a run got: which of the reference's steps turn up among its values."""

from collections.abc import Collection

import numpy as np

from grader.diagnosis.locating.traced import Traced
from grader.diagnosis.locating.versions import magnitude
from grader.model.traces import Trace

TOLERANCE = 1e-7


class Milestones:
    """The steps that code cannot have by chance, on the first case of a traced function.

    Each is known by its magnitude, which is the same in every layout and with either sign.
    """

    def __init__(self, traced: Traced) -> None:
        self.named: set[float] = set()  # by the author; and the answer
        every = set()
        for right in traced.right_values:
            array = right.arrays[traced.first]
            if not right.is_given and (array % 1).any():
                size = float(f"{magnitude(array):.9g}")
                every.add(size)
                if right.name or right is traced.answer:
                    self.named.add(size)
        self._every = np.array(sorted(every))

    def at(self, array: np.ndarray) -> set[float]:
        """Those that this value is: one or none."""
        size = magnitude(array)
        return set(self._every[np.abs(self._every - size) < TOLERANCE * size].tolist())

    def reached(self, trace: Trace, positions: Collection[int] | None = None) -> set[float]:
        """Those that are among the values of a run, or of these expressions in it."""
        found: set[float] = set()
        for position, value in trace.items():
            if value.size and (positions is None or position in positions):
                found |= self.at(value.stack())
        return found
