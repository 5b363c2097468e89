"""Small exercises for what the examples do not show: stubs, lossless data and carried credit."""

import textwrap

import pytest

import support
from grader.authoring import load, stub
from grader.authoring.key.build import build
from grader.errors import ExerciseError, GradeError
from grader.languages.backends import Backends
from grader.model import key_file
from grader.model.key import Key
from support import ROOT, run, run_json, slow, write

HEAD = "from grader import *\nimport numpy as np\nfrom . import own\n"


def course_with(folder, solution, declarations, **others):
    files = {
        "solutions/own/own.py": solution,
        "solutions/own/exercise.py": HEAD + textwrap.dedent(declarations),
        "exercises/own/README.md": "# Own",
    }
    files |= {f"solutions/own/{name}.py": text for name, text in others.items()}
    return write(folder, files)


def one_part(options="", exercise="", function="own.f", cases="[(19,)]"):
    return (
        f"exercise = Exercise('Own', {exercise})\n"
        f"exercise.part('f', 'F', 10, {function}, lambda rng: {cases}, {options})"
    )


@pytest.fixture
def grader_of(graded, tmp_path):
    def make(solution, declarations, **others):
        course = course_with(tmp_path, solution, declarations, **others)
        grader = support.Grader(graded.backends)
        grader.keys["own", 0] = build(load.exercise(course / "solutions/own"), 0)
        return grader

    return make


def returning(expression):
    return f"import math\nimport numpy as np\ndef f(x):\n    return {expression}\n"


TABLE = "__import__('pandas').DataFrame([[1, 2]], columns=list({!r}))"


@pytest.mark.parametrize(
    ("argument", "right", "wrong"),
    [
        ("(1, 2)", "x + (3,)", "x + [3]"),
        ("{0: 1.5}", "x[0]", "x['0']"),
        ("np.ones(2, 'f4')", "x.itemsize", "8"),
        ("1 + 2j", "isinstance(x, complex) * x", "x.conjugate()"),
        ("19", "math.factorial(x)", "math.factorial(x) + 1"),
        ("{1, 2}", "x | {3}", "x"),
        ("1", "{0: x}", "{'0': x}"),
        slow("1", TABLE.format("ab"), TABLE.format("ba")),
    ],
)
def test_data_arrives_as_it_was(grader_of, argument, right, wrong):
    grade = grader_of(returning(right), one_part("compare=Exact()", cases=f"[({argument},)]"))
    assert [grade("own", returning(code)).score for code in (right, wrong)] == [10, 0]


# Stubs

MARKED = """
import numpy as np
SECRET = 41

class Model:
    '''A model.'''
    rate = 0.5

    def __init__(self):
        self.secret = SECRET

    @staticmethod
    def scale(x): return x * SECRET

    def _secret(self):
        return 1

    def fit(self, x):
        given = x + 1
        ### BEGIN SOLUTION
        # a secret remark
        if given:
            return self._secret() + SECRET
        ### END SOLUTION
"""
FITS = "def fits(x):\n    return own.Model().fit(x)\n" + one_part(function="fits")


def stub_of(folder, solution, declarations=FITS, **others):
    course = course_with(folder, solution, declarations, **others)
    return stub.generate(load.exercise(course / "solutions/own"))


def test_a_stub_keeps_the_class_and_its_starter_code(tmp_path):
    text = stub_of(tmp_path, MARKED)
    assert "secret" not in text.lower() and text.count("raise NotImplementedError") == 3
    assert all(kept in text for kept in ("A model.", "rate = 0.5", "@staticmethod", "given = x"))


@pytest.mark.parametrize(
    "text",
    [
        MARKED.replace("\n", "\r\n"),
        "\ufeff" + MARKED,
        MARKED.replace("    ", "\t"),
        MARKED.replace("        ### BEGIN SOLUTION", "#begin solution  "),
        MARKED.rstrip(),
    ],
)
def test_markers_are_found_however_the_file_is_saved(tmp_path, text):
    def tidy(code):
        return code.replace("\t", "    ").rpartition("# Generated")[0]

    assert tidy(stub_of(tmp_path / "a", text.encode())) == tidy(stub_of(tmp_path / "b", MARKED))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("### END SOLUTION", "", "`# END SOLUTION` is missing"),
        ("BEGIN SOLUTION", "BEGIN SOLUTON", "`# BEGIN SOLUTION` is missing"),
        ("x + 1\n", "x + 1  # SOLUTION\n", "hides nothing"),
        ("x + 1\n        ###", "x + 1  #", "a line of its own"),
        ("x + 1\n", "self._secret()\n", "the stub needs Model._secret"),
        ("    rate = 0.5", "    # BEGIN SOLUTION\n    rate = 0.5\n    # END SOLUTION", "is marked"),
        ("import numpy as np", "import mistakes", "students do not get mistakes.py"),
        ("import numpy as np", "from . import mistakes", "relative import"),
    ],
)
def test_a_stub_that_might_leak_is_refused(tmp_path, old, new, words):
    with pytest.raises(ExerciseError, match=words):
        stub_of(tmp_path, MARKED.replace(old, new), mistakes="")


def test_starter_code_is_not_started_until_it_changes(grader_of):
    grade = grader_of(MARKED, FITS)
    text = grade.keys["own", 0].support.stub
    changes = ("x + 1", "x + 1  # a note", "x + 2")
    statuses = [grade("own", text.replace("x + 1", new)).parts[0].status for new in changes]
    assert statuses == ["not-started", "not-started", "error"]


@pytest.mark.slow
@pytest.mark.parametrize("needed", ["class Box:\n    size = 2", "def Box(): pass\nBox.size = 2"])
def test_check_finds_what_the_stub_lacks(tmp_path, needed):
    solution = f"{needed}\ndef f(x):\n    return x * Box.size\n"
    for supplied, code in (("", 3), ("supplied=[own.Box]", 0)):
        course_with(tmp_path, solution, one_part(exercise=supplied))
        run("stubs", cwd=tmp_path)
        result = run("check", "--seeds", 1, cwd=tmp_path)
        assert result.returncode == code, result.stdout
        assert ("needs Box, which the stub lacks" in result.stdout) == bool(code)


@pytest.mark.parametrize(
    ("declarations", "words"),
    [
        (one_part(function="own.Model"), "Give the part a scenario"),
        (one_part(function="own.Model.fit"), "Give the part a scenario"),
        ("N = 2\ndef s(x):\n    return own.f(N)\n" + one_part(function="s"), "there is no N"),
        ("def s(x):\n    return x\n" + one_part(function="s"), "or call what is there"),
        (one_part("forbid=['np.linalg.slove']"), "to forbid"),
        (one_part("changes=['y']"), "no parameter 'y'"),
        (one_part(cases="[Case(1, y=2)]"), "cannot pass 'y' by name"),
        (one_part(cases="[Case(1, raises=KeyError)]"), "does not raise KeyError"),
        (one_part(cases="[Case(None, raises=TypeError)]"), "every case expects an exception"),
        (one_part(cases="[Case(None, raises=TypeError), ('a',)]"), "own.py, line 2: TypeError"),
        (one_part(exercise="data=['../solutions/own/own.py']"), "inside the course's data"),
        (one_part(exercise="data=['absent.csv']"), "absent.csv, which is missing"),
        (one_part(exercise="packages=['--index-url x']"), "name of a package"),
        (one_part(exercise="packages=['not-on-this-machine']"), "not installed on this machine"),
        (one_part(exercise="supplied=['RATE']"), "`supplied` has RATE"),
    ],
)
def test_an_authors_slip_is_explained(grader_of, declarations, words):
    with pytest.raises(ExerciseError, match=words):
        grader_of("def f(x):\n    return x + 1\nclass Model:\n    def fit(self): ...", declarations)


def test_a_loop_in_a_method_that_is_not_called_is_allowed(grader_of):
    solution = "class A:\n    def twice(self, x): return 2 * x\n"
    declared = "def s(x):\n    return own.A().twice(x)\n" + one_part("forbid='loops'", function="s")
    with_repr = solution + "    def __repr__(self): return str([n for n in 'a'])\n"
    assert grader_of(solution, declared)("own", with_repr).score == 10


def test_a_part_that_uses_an_operator_waits_for_its_method(grader_of):
    solution = "class A:\n    def __call__(_, x): return x\n    def __add__(_, x): return 2 * x"
    declared = (
        "def called(x):\n    return own.A()(x)\ndef added(x):\n    return own.A() + x\n"
        + one_part(function="called")
        + "\nexercise.part('add', 'Add', 10, added, lambda rng: [(3,)])"
    )
    report = grader_of(solution, declared)("own", solution.replace("return 2 * x", "pass"))
    assert [part.status for part in report.parts] == ["passed", "not-started"]


@pytest.mark.slow
def test_a_torch_optimizer_starts_within_the_time_limit(grader_of):
    pytest.importorskip("torch")
    solution = """
        import torch
        def f(x):
            w = torch.tensor(1.0 * x, requires_grad=True)
            (w * w).backward()
            torch.optim.SGD([w], lr=0.25).step()
            return w
    """
    grade = grader_of(solution, one_part(exercise="time_limit=0.5"))
    with Backends([]) as grade.backends:  # torch would slow the shared one down
        assert grade("own", solution).score == 10


def test_a_scenarios_missing_package_is_the_machines_fault(grader_of):
    declared = "import parso\ndef s(x):\n    return own.f(bool(parso))\n" + one_part(function="s")
    grade = grader_of(returning("x"), declared)
    key = grade.keys["own", 0]  # as it would be on a machine that lacks the package
    scenario = key.functions["s"].scenario
    scenario.source = scenario.source.replace("parso", "absent")
    key.support.packages = [name.replace("parso", "absent") for name in key.support.packages]
    with pytest.raises(GradeError, match="needs the Python package absent"):
        grade("own", returning("x"))


# Calls


def test_keywords_may_skip_a_parameter(grader_of):
    solution = "def f(x, g=abs, times=1, *, plus=0):\n    return g(x) * times + plus\n"
    grade = grader_of(solution, one_part(cases="[(-1,), Case(-2, times=3), Case(2, plus=1)]"))
    assert grade("own", solution.replace("g=abs, times=1", "times=1, g=abs")).score == 10
    (part,) = grade("own", solution.replace("* times", "")).parts
    assert part.example.call.endswith("f(x, times=times)")


SOLVES = "import numpy as np\ndef f(x):\n    return 1 / x\n"
ONE_BY_ONE = "([[x]], [1])[0]"


@pytest.mark.parametrize(
    ("code", "score"),
    [
        (f"from numpy.linalg import solve as s\ndef f(x): return s{ONE_BY_ONE}", 0),
        (f"import numpy\ns = numpy.linalg.solve\ndef f(x): return s{ONE_BY_ONE}", 0),
        (f"def f(x):\n    from numpy import linalg\n    return linalg.solve{ONE_BY_ONE}", 0),
        ("import mine\ndef f(x): return mine.Solver().go(x)", 0),
        ("def g(x): return [1 / x for _ in 'a'][0]\ndef f(x): return g(x)", 0),
        ("import numpy as np\ndef f(x): return np.vectorize(lambda v: 1 / v)(x)", 0),
        ("def solve(x): return 1 / x\ndef f(x): return solve(x)  # not np.linalg.solve", 10),
        ("import mine\ndef f(x): return 1 / x\ndef unused():\n    while True: pass", 10),
        ("import helpers\ndef f(x): return helpers.inverse(x)", 10),
    ],
)
def test_what_is_forbidden_is_found_through_helpers(grader_of, code, score):
    helpers = "def inverse(x):\n    for _ in 'a':\n        return 1 / x\n"
    declared = one_part("forbid=['np.linalg.solve', 'loops']")
    grade = grader_of(f"import helpers\n{SOLVES}", declared, helpers=helpers)
    mine = f"from numpy import *\nclass Solver:\n    def go(_, x): return linalg.solve{ONE_BY_ONE}"
    (part,) = grade("own", {"own.py": code, "mine.py": mine}).parts
    assert (part.score, part.mistake) == (score, None if score else "forbidden")


@pytest.mark.slow
def test_a_property_is_worked_out_away_from_the_students_code(grader_of):
    square = "def square(x, result):\n    return result * result - x\n"
    grade = grader_of(returning("x**0.5"), square + one_part("properties=square"))
    liar = """
        class Root:
            def __mul__(self, other): return 19
        def f(x): return Root()
    """
    code = "import sys\ndef f(x): return sys.modules['grader.model.kinds'].Code('19 ** 0.5')"
    scores = [grade("own", work).score for work in (returning("-math.sqrt(x)"), liar, code)]
    assert scores == [10, 0, 0]


# Credit that is carried forward

CHAIN = """
def double(x):
    return 2 * x
def plus(x):
    return double(x) + 1
def many(x):
    for _ in range(299):
        x = plus(x) % 7
    return x
"""
CHAIN_PARTS = """
exercise = Exercise("Own", carry_forward=True)
for points, f in ((1, own.double), (10, own.plus), (100, own.many)):
    exercise.part(f.__name__, "Part", points, f, lambda rng: [(1.5,), (2.25,), (4.0,)])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "score"),
    [
        ({"2 * x": "-2 * x"}, 110),
        ({"2 * x": "2 * y"}, 110),
        ({"2 * x": "-2 * x", "double(x) + 1": "double(x=x) + 1"}, 110),
        ({"2 * x": "-2 * x", "+ 1": "+ 2"}, 100),
        ({"2 * x": "-2 * x", "% 7": "% 5"}, 10),
        ({"return 2 * x": "raise NotImplementedError"}, 0),
        ({"return 2 * x": "return 0"}, 0),
        ({"return 2 * x": "pass"}, 0),
        ({"2 * x": "plus(x) - 1"}, 110),  # `double` gains nothing from `plus`
    ],
)
def test_a_wrong_helper_costs_points_once(grader_of, changes, score):
    code = CHAIN
    for old, new in changes.items():
        code = code.replace(old, new)
    assert grader_of(CHAIN, CHAIN_PARTS)("own", code).score == score


@pytest.mark.slow
def test_a_keys_file_has_no_reference(grader_of, tmp_path):
    grade = grader_of(CHAIN, CHAIN_PARTS)
    (tmp_path / "key.bin").write_bytes(key_file.encode(grade.keys["own", 0]))
    grade.keys["own", 0] = key_file.read(tmp_path / "key.bin", Key)
    report = grade("own", CHAIN.replace("2 * x", "-2 * x"))
    assert report.score == 0 and "official score may be higher" in report.notes[0]


@pytest.mark.slow
def test_the_examples_are_released_without_their_solutions(tmp_path):
    names = ["knn", "layers", "linear", "network", "rides", "updates"]
    made = run("release", tmp_path, *names, env={"GRADE_COURSE": str(ROOT / "examples")})
    assert made.returncode == 0, made.stderr
    released = b"".join(file.read_bytes() for file in tmp_path.glob("[ek]*/*/*.*"))
    for secret in ("bincount", "np.exp(-z)", "svd", "keepdims=True) /", "groupby", "np.outer"):
        assert secret.encode() not in released
    assert "pandas" in (tmp_path / "vendor/requirements.txt").read_text()
    assert (tmp_path / "data/stations.csv").is_file()
    assert (tmp_path / "exercises/network/activations.py").is_file()
    for name in names:
        work = ROOT / "tests/authoring/other_styles" / f"{name}.py"
        assert run_json(name, work, cwd=tmp_path)["score"] == 100


def test_the_reference_may_have_a_decorator(grader_of):
    solution = "import functools\n@functools.cache\ndef f(n):\n    return n * n\n"
    grade = grader_of(solution, one_part())
    assert grade("own", solution).score == 10
    assert grade("own", "def f(n):\n    return n + n\n").score == 0


@pytest.mark.slow
def test_importing_every_public_name_prints_no_warning(tmp_path):
    course = course_with(tmp_path, "def f(n):\n    return n\n", one_part())
    result = run("stubs", cwd=course)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("right", "mine", "score"),
    [
        ("7**n", "7**n + (n > 9)", 0),
        ("7**n", "np.exp(n * np.log(7))", 10),
        ("np.array([1, 7**n])", "[1, 7**n + (n > 9)]", 0),
        ("7 ** (3 * n)", "7 ** (3 * n) + (n > 9)", 0),
        ("7.0**n", "7**n + (n > 9)", 10),
    ],
)
def test_the_default_tolerance_tells_large_integers_apart(grader_of, right, mine, score):
    code = "import numpy as np\ndef f(n):\n    return {}\n"
    grade = grader_of(code.format(right), one_part(cases="[(2,), (12,)]"))
    assert grade("own", code.format(mine)).score == score
