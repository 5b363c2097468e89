"""Messages and keys as bytes: MessagePack, with an extension type for each kind that it lacks.

Nothing is pickled. Struct fields must be declared as lists, not as tuples or sets.
"""

import functools
import re
from collections.abc import Hashable
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from msgspec import Struct, msgpack, structs

from grader.model.kinds import Code, Drawing, Opaque, Raised, Sparse, Table, Tensor
from grader.model.values import ARRAY_KINDS, MAX_BYTES

T = TypeVar("T")

# These numbers are in stored keys, so they never change.
_ARRAY, _CODE, _OPAQUE, _MATRIX, _SCALAR, _BIG_INTEGER, _COMPLEX, _RANGE, _DICT = range(9)
_CONTAINERS: dict[int, type] = {9: tuple, 10: set, 11: frozenset}
_KINDS: dict[int, type] = {12: Table, 13: Sparse, 14: Tensor, 15: Drawing, 16: Raised}
_NUMBER_OF = {kind: number for number, kind in (_CONTAINERS | _KINDS).items()}

_NATIVE = {type(None), bool, float, str, bytes}
_DTYPE = re.compile(rf"[<>|][{ARRAY_KINDS}]\d{{1,7}}(\[\w{{1,12}}\])?")
_ARRAY_DECODER = msgpack.Decoder(tuple[str, list[int], bytes])


def pack(value: object) -> bytes:
    """Plain data, or a Struct that holds it. Equal values give equal bytes."""
    return msgpack.encode(_prepared(value))


def unpack(data: bytes | memoryview, kind: type[T]) -> T:
    """Decode and validate bytes from anywhere. Raises ValueError unless they hold a `kind`."""
    try:
        value: T = _decoder(cast(Hashable, kind)).decode(data)
    except (msgspec.DecodeError, RecursionError, TypeError, KeyError, OverflowError) as error:
        raise ValueError(str(error)) from error
    return value


@functools.cache
def _decoder(kind: Any) -> msgpack.Decoder[Any]:
    return msgpack.Decoder(kind, ext_hook=_extension)


def _prepared(value: Any) -> Any:
    """The value in those types alone that MessagePack gives back unchanged."""
    kind = type(value)
    if kind in _NATIVE:
        return value
    if kind is list:
        return [_prepared(item) for item in value] if value else value
    if kind is np.ndarray:
        return _array(_ARRAY, value)
    if kind is int:
        return value if abs(value) < 2**63 else msgpack.Ext(_BIG_INTEGER, b"%x" % value)
    if isinstance(value, Struct) and kind not in _NUMBER_OF and kind not in (Code, Opaque):
        return _fields(value)
    if kind is dict:
        if all(type(key) is str for key in value):
            return {key: _prepared(item) for key, item in value.items()}
        return msgpack.Ext(_DICT, pack([list(pair) for pair in value.items()]))
    if kind in _CONTAINERS.values():
        items = list(value) if kind is tuple else sorted(value, key=pack)
        return msgpack.Ext(_NUMBER_OF[kind], pack(items))
    if kind in _KINDS.values():
        return msgpack.Ext(_NUMBER_OF[kind], msgpack.encode(_fields(value)))
    if kind is Code:
        return msgpack.Ext(_CODE, value.source.encode())
    if kind is Opaque:
        return msgpack.Ext(_OPAQUE, value.kind.encode())
    if kind is complex:
        return msgpack.Ext(_COMPLEX, pack([value.real, value.imag]))
    if kind is range:
        return msgpack.Ext(_RANGE, pack([value.start, value.stop, value.step]))
    if isinstance(value, np.matrix | np.generic):
        return _array(_MATRIX if kind is np.matrix else _SCALAR, np.asarray(value))
    raise TypeError(f"a {kind.__name__} is not plain data")


def _fields(record: Struct) -> dict[str, Any]:
    config = record.__struct_config__
    fields = {config.tag_field: config.tag} if config.tag_field else {}
    for name, field in structs.asdict(record).items():
        fields[name] = field if type(field) in _NATIVE else _prepared(field)
    return fields


def _array(number: int, array: np.ndarray) -> msgpack.Ext:
    return msgpack.Ext(number, msgpack.encode((array.dtype.str, array.shape, array.tobytes())))


def _extension(number: int, data: memoryview) -> Any:
    if number == _ARRAY:
        return _read_array(data)
    if number == _MATRIX:
        return _read_array(data).view(np.matrix)
    if number == _SCALAR:
        return _read_array(data).reshape(())[()]
    if number == _CODE:
        return Code(str(data, "utf-8"))
    if number == _OPAQUE:
        return Opaque(str(data, "utf-8"))
    if number == _BIG_INTEGER:
        return int(bytes(data), 16)
    if number == _COMPLEX:
        return complex(*unpack(data, tuple[float, float]))
    if number == _RANGE:
        return range(*unpack(data, list[Any]))
    if number == _DICT:
        return dict(unpack(data, list[tuple[Any, Any]]))
    if number in _CONTAINERS:
        return _CONTAINERS[number](unpack(data, list[Any]))
    return unpack(data, _KINDS[number])


def _read_array(data: memoryview) -> np.ndarray:
    dtype, shape, raw = _ARRAY_DECODER.decode(data)
    if not _DTYPE.fullmatch(dtype) or max([0, *shape]) > MAX_BYTES:
        raise ValueError("not an array of plain data")
    return np.frombuffer(raw, dtype).reshape(shape)
