"""The course in examples/: right work in another style passes, and wrong work is explained."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

import support
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.languages.backends import Backends
from support import ROOT, run, slow

EXAMPLES = Course(ROOT / "examples")
LIGHT = ("knn", "layers", "network", "updates")  # these need only NumPy
HAS_TORCH = bool(importlib.util.find_spec("torch"))


def of(name, *values):
    """A row of `parametrize`, in the tier that its exercise belongs to."""
    marks = [] if name in LIGHT else [pytest.mark.slow]
    if name == "tensors":
        marks.append(pytest.mark.skipif(not HAS_TORCH, reason="needs torch"))
    return pytest.param(name, *values, marks=marks)


EVERY = [of(name) for name in EXAMPLES.names]


def text(folder, name):
    return (EXAMPLES.root / folder / name / f"{name}.py").read_text("utf-8")


@pytest.fixture(scope="module")
def grade():
    with Backends(EXAMPLES.secrets()) as backends:
        grader = support.Grader(backends)

        def grade(name, code):
            if (name, 0) not in grader.keys:
                grader.keys[name, 0] = key_for(EXAMPLES, name, seed=1)
            return grader(name, code)

        yield grade


@pytest.mark.parametrize("name", EVERY)
def test_right_work_in_another_style_passes(grade, name):
    code = (Path(__file__).with_name("other_styles") / f"{name}.py").read_text("utf-8")
    files = {f"{name}.py": text("exercises", name), "mine.py": code}  # the stub is still there
    report = grade(name, files)
    assert [part.hint for part in report.parts if part.hint] == []
    assert report.score == 100 and not report.attention


@pytest.mark.parametrize("name", EVERY)
def test_the_stub_is_not_started(grade, name):
    report = grade(name, text("exercises", name))
    assert {part.status for part in report.parts} == {"not-started"}
    exercise = EXAMPLES.folder(name) / "exercise.py"
    assert len(exercise.read_text("utf-8").splitlines()) < 40


# The exercise, a change to its solution, the part that fails, its mistake, and words of its hint.
WRONG = [
    of("knn", "np.sqrt((gaps**2).sum(axis=2))", "abs(gaps).sum(2)", "distances", "manhattan", ""),
    of("knn", "np.sqrt((gaps**2).sum(axis=2))", "(gaps**2).sum(2)", "distances", "", "square"),
    of("knn", ".argmax()", ".argmin()", "predict", "", "argmin"),
    of("knn", "def predict", "def guess", "predict", "scenario-stopped", "no attribute 'predict'"),
    of("knn", "class NearestNeighbours", "class Model", "predict", "", "Nearest"),
    of("knn", "self._y = X, y", "self._y = X, y y", "predict", "", "line"),
    of("knn", "= X, y", "= np.array([row for row in X]), y", "distances", "forbidden", "loops"),
    of("layers", " * out * (1 - out)", "", "backward", "no-slope", "slope"),
    of("layers", "dz.sum(axis=0)", "dz.mean(axis=0)", "backward", "", "`db` is m times too small"),
    of("layers", "cache = (x, W, out)", "cache = x, W", "backward", "", "unpack"),
    of("updates", 'config["velocity"] = velocity', "pass", "momentum", "unchanged-argument", ""),
    of("updates", '"] * dw', '"] * dw; dw *= 2', "momentum", "changed-arguments", "`dw`"),
    of("updates", "    for k", "    A = A.copy()\n    for k", "lu", "unchanged-argument", "`A`"),
    of("updates", "-= np.outer", "+= np.outer", "lu", "", "+="),
    of("network", ", keepdims=True", "", "gradients", "axis-of-one", "`result['db']` has shape"),
    of("network", "X.T / m", "X.T", "gradients", "wrong-factor", "['dW']` is m times too large"),
    of("network", '"dW": dZ', '"W": dZ', "gradients", "wrong-keys", "lacks 'dW'"),
    of("rides", "ascending=False", "ascending=True", "longest", "table-rows", "row"),
    of("rides", 'mean="mean"', 'mean="median"', "districts", "", "of column 'mean'"),
    of("rides", 'mean="mean")', 'mean="mean").reset_index()', "districts", "", "'district'"),
    of("linear", "raise ValueError(", "print(", "substitute", "should-raise", "ValueError"),
    of("linear", "raise ValueError(", "raise TypeError(", "substitute", "should-raise", "TypeE"),
    of("linear", "    return x", "    return -x", "substitute", "", "sign"),
    of("linear", "*, lower=False", "low=False", "substitute", "", "lower"),
    of(
        "linear", "    return x", "    return null_vector(T) * 0 + x", "substitute", "forbidden", ""
    ),
    of("linear", "Vh[-1]", "Vh[-1] * 0", "null", "wrong-property", "`length` is 0"),
    of("linear", "Vh[-1]", "Vh[0]", "null", "wrong-property", "`product`"),
    of("linear", "sparse.eye_array", "np.eye", "laplacian", "wrong-truth", "is_sparse"),
    of("tensors", ".mean()", ".sum()", "loss", "", "line 10"),
    of("tensors", ".mean()", ".mean().detach()", "loss", "scenario-stopped", "grad"),
    of("tensors", "x + torch.relu(", "torch.relu(x + ", "block", "relu-last", "whole sum"),
    of("tensors", "x + torch.relu(", "x - torch.relu(", "block", "", "line"),
]


@pytest.mark.parametrize(("name", "old", "new", "id", "mistake", "words"), WRONG)
def test_wrong_work_gets_a_useful_hint(grade, name, old, new, id, mistake, words):
    assert old in text("solutions", name)
    part = support.part(grade(name, text("solutions", name).replace(old, new)), id)
    assert part.score == 0 and words in part.hint
    assert part.mistake == mistake or (not mistake and part.mistake != "unexplained")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        of("knn", "gaps**2", "gaps**4"),
        of("network", "/ m}", "}"),
        of("rides", '"size"', '"max"'),
        of("linear", "if lower else", "if True else"),
        of("linear", "if lower else", "if False else"),
        of("tensors", ".mean()", ".sum()"),
    ],
)
def test_the_failing_case_can_be_pasted(grade, tmp_path, name, old, new):
    code = text("solutions", name).replace(old, new)
    call = next(part.example.call for part in grade(name, code).parts if part.example)
    files = {f"exercises/{name}/{name}.py": code}
    for file in (*EXAMPLES.root.glob("data/*"), *EXAMPLES.root.glob("exercises/*/activations.py")):
        files[file.relative_to(EXAMPLES.root)] = file.read_bytes()
    folder = support.write(tmp_path, files) / "exercises" / name
    pasted = subprocess.run([sys.executable, "-c", call], cwd=folder, capture_output=True)
    assert pasted.returncode == 0, pasted.stderr


@pytest.mark.parametrize("name", [slow(name) for name in EXAMPLES.names if name != "tensors"])
def test_it_is_valid(name):
    result = run("check", name, "--seeds", 3, env={"GRADE_COURSE": str(EXAMPLES.root)})
    assert result.returncode == 0 and " 0 of 0 " not in result.stdout, result.stdout
