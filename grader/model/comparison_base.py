"""What all comparisons share: going through containers and tables, down to arrays of numbers."""

from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.model import tables
from grader.model.calls import Source
from grader.model.finding import Finding
from grader.model.kinds import Opaque, Table
from grader.model.numeric import SEQUENCES, nearest_rows, numbers, shaped
from grader.model.values import holds

EXACT_FLOATS = 2**53  # past this, floats cannot tell neighbouring whole numbers apart
MAX_LISTED = 4  # labels in a finding


class Comparison(Struct, frozen=True, tag=True, kw_only=True):
    """Numbers are compared by `agree`; containers item by item; anything else must be equal.

    With `exact_shape`, axes of length 1 count too. With `any_order`, the items of a list, the rows
    of an array and the rows and columns of a table may come in any order. With `ignore_index`, the
    row labels of a table do not count.
    """

    source: ClassVar[Source] = "returned"  # what it looks at

    exact_shape: bool = False
    any_order: bool = False
    ignore_index: bool = False

    def matches(self, got: Any, answer: Any) -> bool:
        """Whether a student's value passes. `answer` is what `accepting` made."""
        if not self.any_order and _are_alike_floats(got, answer):  # by far the commonest values
            with np.errstate(all="ignore"):
                return self.agree(np.asarray(got), np.asarray(answer))
        if isinstance(answer, Table):
            return self._table_difference(got, answer) is None
        if self.any_order and not isinstance(answer, dict):
            return replace(self, any_order=False).matches(self.in_order(got, answer), answer)
        expected = self._as_one_array(answer)
        if expected is not None:
            actual = self._shaped(got, expected)
            if actual is None:
                return False
            with np.errstate(all="ignore"):
                agree = not actual.size or self.agree(actual, expected)
            return agree and self._agree_in_full(got, answer, expected)
        got, answer = _without_numpy(got), _without_numpy(answer)
        if isinstance(answer, str):
            return isinstance(got, str) and got.strip() == answer.strip()
        if isinstance(answer, dict):
            same_keys = isinstance(got, dict) and got.keys() == answer.keys()
            return same_keys and all(self.matches(got[key], answer[key]) for key in answer)
        if isinstance(answer, SEQUENCES):
            if isinstance(got, Table) and got.is_series:
                got = tables.cells(got.columns[0])
            same_length = isinstance(got, SEQUENCES) and len(got) == len(answer)
            return same_length and all(map(self.matches, got, answer))
        if isinstance(answer, set | frozenset):
            return isinstance(got, set | frozenset) and got == answer
        return type(got) is type(answer) and not isinstance(got, Opaque) and bool(got == answer)

    def in_order(self, got: Any, answer: Any) -> Any:
        """A student's value in the answer's order, if the order is free."""
        if not self.any_order:
            return got
        if isinstance(got, Table) and isinstance(answer, Table):
            return tables.in_order_of(got, answer, by_labels=not self.ignore_index)
        if isinstance(got, set | frozenset) and not isinstance(answer, set | frozenset):
            got = list(got)
        expected = self._as_one_array(answer)
        if expected is not None and (np.abs(expected) < EXACT_FLOATS).all():
            actual = self._shaped(got, expected)
            if actual is None or not actual.ndim or not actual.size:
                return got
            rows = actual.reshape(len(actual), -1)
            return actual[nearest_rows(rows, expected.reshape(rows.shape))]
        got, answer = _without_numpy(got), _without_numpy(answer)
        if not isinstance(got, SEQUENCES) or not isinstance(answer, SEQUENCES):
            return got
        strict = replace(self, any_order=False)
        left, ordered = list(got), []
        for item in answer[: len(got)]:
            partner = next((n for n, own in enumerate(left) if strict.matches(own, item)), 0)
            ordered.append(left.pop(partner))
        return ordered + left

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        """Whether two arrays of one shape match."""
        raise NotImplementedError

    def same(self, got: Any, other: Any) -> bool:
        """Whether a student's value is the one that another version, such as a mistake, gives."""
        return self.matches(got, other)

    def difference(self, got: Any, expected: Any) -> Finding | None:
        """How a wrong value differs in its form from the reference's, if it does."""
        if isinstance(expected, Table):
            return self._table_difference(got, expected)
        if isinstance(expected, dict):
            return _key_difference(got, expected)
        right, yours = numbers(expected), numbers(got)
        if right is None:
            return None
        if yours is None:
            return Finding("not-numbers", {"kind": _kind(got)})
        if self._shaped(yours, right) is None:
            id = "wrong-shape" if shaped(yours, right) is None else "axis-of-one"
            return Finding(id, {"yours": yours.shape, "wanted": right.shape})
        if not np.isfinite(yours).all():
            return Finding("not-finite")
        return None

    def accepting(self, expected: Any, call: Callable[[Any], Any]) -> Any:
        """The answer to store for a right value. `call` runs an author's function on the case."""
        return expected

    def stored(self) -> Self:
        """This comparison as a key holds it: without any function of the author's."""
        return self

    def allowed_range(self, answer: Any) -> tuple[Any, Any] | None:
        """The lowest and highest values that pass, if a report should show them."""
        return None

    def _agree_in_full(self, got: Any, answer: Any, as_floats: np.ndarray) -> bool:
        """Whether numbers that agree as floats still do with all their digits."""
        return True

    def _shaped(self, got: Any, like: np.ndarray) -> np.ndarray | None:
        if not self.exact_shape:
            return shaped(got, like)
        array = numbers(got)
        return array if array is not None and array.shape == like.shape else None

    def _as_one_array(self, answer: Any) -> np.ndarray | None:
        """None for a list whose items each have labels, or a shape of their own, that count."""
        if isinstance(answer, list | tuple):
            has_arrays = any(isinstance(item, np.ndarray | Struct) for item in answer)
            if holds(answer, Table) or (self.exact_shape and has_arrays):
                return None
        return numbers(answer)

    def _table_difference(self, got: Any, answer: Table) -> Finding | None:
        if not isinstance(got, Table) or got.is_series != answer.is_series:
            return Finding("not-a-table", {"kind": _kind(got), "wanted": _kind(answer)})
        got = self.in_order(got, answer)
        labels = _label_difference(tables.column_labels(got), tables.column_labels(answer))
        if labels:
            return Finding("table-columns", labels)
        counts = {"count": tables.row_count(got), "wanted_count": tables.row_count(answer)}
        rows = tables.row_labels(answer)
        labels = {} if self.ignore_index else _label_difference(tables.row_labels(got), rows)
        if labels or counts["count"] != counts["wanted_count"]:
            return Finding("table-rows", {"labels": labels} | counts)

        by_cell = replace(self, any_order=False)
        for yours, right in zip(got.columns, answer.columns, strict=True):
            own, wanted = tables.comparable(yours), tables.comparable(right)
            if by_cell.matches(own, wanted):
                continue
            wrong = [n for n in range(len(rows)) if not by_cell.matches(own[n], wanted[n])] or [0]
            facts = {
                "column": None if answer.is_series else right.name,
                "row": tables.row_labels(got)[wrong[0]],
                "cell": tables.cells(yours)[wrong[0]],
                "wanted": tables.cells(right)[wrong[0]],
                "count": len(wrong),
            }
            return Finding("table-cell", facts)
        return None


def _are_alike_floats(got: Any, answer: Any) -> bool:
    """Whether they are two floats, or two arrays of floats with one shape and some entries."""
    if type(got) is not type(answer):
        return False
    if type(got) is not np.ndarray:
        return type(got) is float
    return bool(got.dtype == answer.dtype == float and got.shape == answer.shape and got.size)


def _kind(value: Any) -> str:
    """The name of a value's type, as its student knows it."""
    if isinstance(value, Table):
        return "Series" if value.is_series else "DataFrame"
    return value.kind if isinstance(value, Opaque) else type(value).__name__


def _key_difference(got: Any, expected: dict[Any, Any]) -> Finding | None:
    if not isinstance(got, dict):
        return Finding("not-a-dict", {"kind": _kind(got), "keys": list(expected)[:MAX_LISTED]})
    missing = [key for key in expected if key not in got][:MAX_LISTED]
    extra = [key for key in got if key not in expected][:MAX_LISTED]
    return Finding("wrong-keys", {"missing": missing, "extra": extra}) if missing or extra else None


def _label_difference(yours: list[Any], right: list[Any]) -> dict[str, Any]:
    """Empty if the labels are the same. If only their order differs, `missing` and `extra` are."""
    own = [tables.identity(label) for label in yours]
    wanted = [tables.identity(label) for label in right]
    if own == wanted:
        return {}
    return {
        "missing": list(Counter(wanted) - Counter(own))[:MAX_LISTED],
        "extra": list(Counter(own) - Counter(wanted))[:MAX_LISTED],
        "first": right[:MAX_LISTED],
    }


def _without_numpy(value: Any) -> Any:
    """An array of text or times as a list. Times become text in ISO form."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "Mm":
            return value.astype(f"{value.dtype.kind}8[us]").astype(str).tolist()
        return value.tolist()
    return value
