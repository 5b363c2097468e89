import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader import Between, Close, Exact, SameDistribution, UpToSign
from grader.model import codec, values
from support import run, run_json, write

NUMBERS = st.floats(0.5, 1e6)
VECTORS = arrays.arrays(float, st.integers(2, 6), elements=NUMBERS)
MATRICES = arrays.arrays(float, st.tuples(*[st.integers(2, 4)] * 2), elements=NUMBERS, unique=True)


def crossed(value):
    """As it arrives from a worker."""
    return codec.unpack(codec.pack(values.to_plain(value)), object)


@given(VECTORS, st.sampled_from([list, tuple, np.atleast_2d, np.vstack, np.ma.array]))
def test_the_container_does_not_matter(vector, container):
    assert Close().matches(crossed(container(vector)), vector)


@given(MATRICES)
def test_nothing_is_transposed_flattened_or_broadcast(matrix):
    assert Close().matches(crossed(matrix.tolist()), matrix)
    assert not any(Exact().matches(wrong, matrix) for wrong in (matrix.T, matrix.ravel()))
    assert not Close().matches(1.0, np.ones_like(matrix))


@given(MATRICES)
def test_signs_are_free_by_column_only(matrix):
    flipped = matrix * np.resize([1, -1], matrix.shape[1])
    assert UpToSign().matches(flipped, matrix) and not Close().matches(flipped, matrix)


@given(st.binary(max_size=60))
def test_arbitrary_bytes_are_plain_data_or_refused(data):
    try:
        value = codec.unpack(data, list[float])
    except ValueError:
        return
    assert all(isinstance(item, float) for item in value)


@pytest.mark.parametrize("comparison", [Close(), Exact(), UpToSign()])
def test_nan_matches_no_answer(comparison):
    assert not comparison.matches(np.array([np.nan, 1]), np.ones(2))


def test_ranges_text_and_distributions():
    assert [Between().matches(x, [1.0, 2.0]) for x in (1, 2, 2.1)] == [True, True, False]
    assert Exact().matches(" spam\n", "spam") and not Exact().matches("Spam", "spam")
    first, second = np.random.default_rng(0).normal(size=(2, 4000))
    assert SameDistribution().matches(first, second)
    assert not SameDistribution().matches(first + 0.5, second)


def test_an_exact_shape_holds_inside_containers():
    column, exact = np.ones((3, 1)), Close(exact_shape=True)
    for wrap in (lambda b: b, lambda b: {"b": b}, lambda b: [b, column]):
        assert Close().matches(wrap(column.ravel()), wrap(column))
        assert not exact.matches(wrap(column.ravel()), wrap(column))
        assert exact.matches(wrap(column.tolist()), wrap(column))


@given(MATRICES, st.randoms())
def test_any_order_moves_whole_rows_only(matrix, random):
    rows = random.sample(range(len(matrix)), len(matrix))
    free = Exact(any_order=True)
    assert free.matches(matrix[rows], matrix) and free.matches(matrix[rows, 0], matrix[:, 0])
    assert not free.matches(matrix[:, ::-1], matrix)
    assert not free.matches(matrix[[0] * len(matrix)], matrix)


def test_any_order_counts_repeats_and_pairs_complex_roots():
    free = Close(any_order=True)
    assert free.matches(["b", "a", "a"], ["a", "b", "a"])
    assert not free.matches(["b", "b", "a"], ["a", "b", "a"])
    assert free.matches([1 + 1e-12 - 1j, 1 + 1j], np.array([1 + 1e-12 + 1j, 1 - 1j]))


TABLE = pd.DataFrame({"city": ["a", "b", None, "b"], "x": [1.5, np.nan, 3, 4], "n": [1, 2, 3, 2]})
FREE, NO_INDEX = Close(any_order=True), Close(any_order=True, ignore_index=True)


@pytest.mark.parametrize(
    ("table", "comparison", "difference"),
    [
        (TABLE.convert_dtypes(), Close(), None),
        (TABLE.astype(object), Close(), None),
        (TABLE.astype({"city": "category", "n": float}), Close(), None),
        (TABLE.iloc[::-1, ::-1], FREE, None),
        (TABLE[::-1].reset_index(drop=True), NO_INDEX, None),
        (TABLE[::-1].reset_index(drop=True), FREE, "table-cell"),
        (TABLE.assign(x=TABLE.x.to_numpy()[::-1]), NO_INDEX, "table-cell"),
        (TABLE[::-1], Close(), "table-rows"),
        (TABLE[1:], NO_INDEX, "table-rows"),
        (TABLE.iloc[:, ::-1], Close(), "table-columns"),
        (TABLE.rename(columns={"x": "n", "n": "x"}), FREE, "table-cell"),
        (TABLE.fillna({"x": 0}), Close(), "table-cell"),
        (TABLE.astype({"n": str}), Close(), "table-cell"),
        (TABLE.x, Close(), "not-a-table"),
    ],
)
def test_tables(table, comparison, difference):
    found = comparison.difference(crossed(table), crossed(TABLE))
    assert (found and found.id) == difference
    assert comparison.matches(crossed(table), crossed(TABLE)) == (difference is None)


def test_an_exercise_with_randomness_text_and_an_optional_part(tmp_path):
    code = """
        import numpy as np
        def draw(rng, n): return rng.normal(size=n)
        def noise(n): return np.random.rand(n)
        def greet(name): return f"Hello, {name}"
    """
    exercise = """
        from grader import Code
        from grader import Exercise
        from grader import SameDistribution
        from . import dice
        exercise = Exercise("Dice")
        exercise.part("draw", "Draw", 1, dice.draw,
                      lambda rng: [(Code(f"np.random.default_rng({rng.integers(99)})"), 3)])
        exercise.part("noise", "Noise", 1, dice.noise, lambda rng: [(4000,)],
                      compare=SameDistribution())
        exercise.part("greet", "Greet", 0, dice.greet, lambda rng: [("Ada",)])
    """
    work = code.replace("random.rand(n)", "random.default_rng().random(n)").replace("Hello", "Hi")
    files = {"solutions/dice/dice.py": code, "solutions/dice/exercise.py": exercise, "w.py": work}
    report = run_json("dice", "w.py", cwd=write(tmp_path, files))
    assert [part["status"] for part in report["parts"]] == ["passed", "passed", "failed"]
    assert run("dice", "w.py", cwd=tmp_path).returncode == 0
