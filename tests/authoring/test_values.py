"""Every supported value arrives, and pastes, as what it was."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.languages.python.literals import literal
from grader.model import codec, values
from grader.model.kinds import SPARSE_CLASSES, Opaque

DTYPES = ["?", "i1", "i8", "u8", "f2", "f4", "f8", "c8", "c16", "U3", "S2", "M8[s]", "m8[ms]"]
SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3)
ARRAYS = st.sampled_from(DTYPES).flatmap(lambda dtype: arrays.arrays(dtype, SHAPES))
KEYS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**30), 10**30),
    st.floats(allow_nan=False),
    st.text(max_size=3),
    st.binary(max_size=3),
    st.tuples(st.integers(), st.text(max_size=2)),
)
LEAVES = st.one_of(
    KEYS,
    ARRAYS,
    st.floats(),
    st.complex_numbers(),
    st.builds(range, st.integers(-9, 9), st.integers(-9, 9)),
    st.builds(np.float32, st.floats(width=32)),
    st.builds(np.uint8, st.integers(0, 255)),
    st.sets(KEYS, max_size=3),
    st.frozensets(KEYS, max_size=3),
)


def containers(items):
    lists = st.lists(items, max_size=3)
    return lists | lists.map(tuple) | st.dictionaries(KEYS, items, max_size=3)


CELLS = {
    "float64": st.floats(),
    "float32": st.floats(width=32),
    "int64": st.integers(-99, 99),
    "Int64": st.none() | st.integers(-99, 99),
    "bool": st.booleans(),
    "str": st.none() | st.text("abc", max_size=2),
    "object": st.integers() | st.text("abc", max_size=2),
    "category": st.sampled_from("abc"),
    "datetime64[ns]": st.none() | st.just("2020-02-29 12:30"),
    "datetime64[ns, Europe/Paris]": st.none() | st.just("2020-02-29 12:30"),
    "timedelta64[ns]": st.none() | st.integers(0, 10**12),
    "period[M]": st.just("2020-02"),
}


@st.composite
def tables(draw):
    rows = draw(st.integers(1, 3))

    def column(name):
        dtype = draw(st.sampled_from(sorted(CELLS)))
        cells = draw(st.lists(CELLS[dtype], min_size=rows, max_size=rows))
        return pd.Series(cells, dtype=dtype, name=name)

    names = draw(st.lists(st.sampled_from("abc"), min_size=1, max_size=3))
    table = pd.concat([column(name) for name in names], axis=1)
    levels = draw(st.integers(0, 2))
    if levels == 1:
        table.index = pd.Index(column("label"))
    if levels == 2:
        table.index = pd.MultiIndex.from_arrays([list("xyx")[:rows], range(rows)], names=["p", "q"])
    return table.iloc[:, 0] if draw(st.booleans()) else table


def travelled_and_pasted(value):
    """The value as a student's function gets it, and as its failing case gives it."""
    plain = codec.unpack(codec.pack(values.to_plain(value, exact=True)), object)
    names = {"np": np, "pd": pd, "scipy": scipy}
    return values.from_plain(plain), eval(literal(plain), names)


def assert_same(got, value):
    assert type(got) is type(value)
    if isinstance(value, np.ndarray | np.generic):
        np.testing.assert_array_equal(got, value, strict=True)
    elif isinstance(value, dict):
        assert_same(list(got.items()), list(value.items()))
    elif isinstance(value, list | tuple):
        for own, item in zip(got, value, strict=True):
            assert_same(own, item)
    elif isinstance(value, float | complex):
        np.testing.assert_array_equal([got.real, got.imag], [value.real, value.imag])
    else:
        assert got == value


@settings(max_examples=150)
@given(st.recursive(LEAVES, containers, max_leaves=5))
def test_plain_values(value):
    for got in travelled_and_pasted(value):
        assert_same(got, value)


@settings(max_examples=60)
@given(tables())
def test_tables(table):
    same = pd.testing.assert_series_equal if table.ndim == 1 else pd.testing.assert_frame_equal
    for got in travelled_and_pasted(table):
        same(got, table, check_exact=True)


@pytest.mark.parametrize("kind", SPARSE_CLASSES)
def test_sparse_matrices(kind):
    matrix = getattr(scipy.sparse, kind)(np.array([[0, 1.5, 0], [2, 0, 0]], np.float32))
    for got in travelled_and_pasted(matrix):
        assert type(got) is type(matrix)
        np.testing.assert_array_equal(got.toarray(), matrix.toarray(), strict=True)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["float32", "float64", "bfloat16", "complex64", "int32", "bool"])
@pytest.mark.parametrize("shape", [(), (0, 2), (2, 3)])
def test_tensors(dtype, shape):
    torch = pytest.importorskip("torch")
    tensor = (3 * torch.randn(shape, generator=torch.manual_seed(0))).to(getattr(torch, dtype))
    tensor.requires_grad = tensor.is_floating_point()
    plain = codec.unpack(codec.pack(values.to_plain(tensor, exact=True)), object)
    for got in (values.from_plain(plain), eval(literal(plain), {"torch": torch, "np": np})):
        assert (got.dtype, got.requires_grad) == (tensor.dtype, tensor.requires_grad)
        assert torch.equal(got, tensor)


def test_what_would_not_come_back_is_refused_by_name():
    found = values.to_plain([Counter("ab"), Fraction(1, 3), len], exact=True)
    assert found == [Opaque("Counter"), Opaque("Fraction"), Opaque("builtin_function_or_method")]
