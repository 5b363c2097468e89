"""A student's own runs skip the functions that have not changed, and give the same reports."""

import json
import random

import pytest

from grader.authoring.key.find import key_for
from grader.formats import json_formats
from grader.grading import grade_files
from grader.languages.earlier import EarlierReplies
from grader.languages.python.backend import PythonBackend
from support import COURSE, notebook, run, run_json, seeds, solution, write

# The pieces of a submission, in order, each with the versions that a student may switch between.
PIECES = [
    ["", "# a comment\n\n", '"""Notes."""'],
    ["import numpy as np", "import numpy as np\nimport math", "import numpy"],
    ["import matplotlib.pyplot as plt", "from matplotlib import pyplot as plt", ""],
    ["HALF = 0.5", "HALF = 0.75", "HALF = 1 / 2", "HALF = missing", "HALF = [0.5][0]"],
    [
        "def exp(z):\n    return np.exp(z)",
        "def exp(z):\n    return np.exp2(z)",
        "exp = np.exp",
        "from numpy import exp",
        "from numpy import expm1 as exp",
        "def exp(z, seen=[]):\n    seen.append(1)\n    return np.exp(z) + (len(seen) > 20)",
    ],
    [
        "def sigmoid(z):\n    return 1 / (1 + exp(-z))",
        "def sigmoid(z):\n    # the textbook's\n\n    return 1 / (1 + exp(-z))",
        "def sigmoid(z):\n    return 1 / (1 + exp(z))",
        "def sigmoid(z):\n    global HALF\n    HALF = 0.5\n    return 1 / (1 + exp(-z))",
        "def sigmoid(z)\n    return z",
    ],
    [
        "def plotData(X, y):\n    plt.plot(*X[y == 1].T, 'k+')\n    plt.plot(*X[y == 0].T, 'yo')",
        "def plotData(X, y):\n    plt.plot(*X.T, 'k+')",
        "def plotData(X, y):\n    raise NotImplementedError",
        "def plotData(X, y):\n    plt.plot(X[0], y)",
    ],
    [
        "def predict(theta, X):\n    return sigmoid(X @ theta) >= HALF",
        "def predict(theta, X):\n    return sigmoid(X @ theta) >= HALF  # at least",
        "def predict(X, theta):\n    return sigmoid(X @ theta) >= HALF",
        "def predict(theta, X):\n    print('here')\n    return sigmoid(theta @ X) >= HALF",
        "def predict(theta, X):\n    theta *= 2\n    return sigmoid(X @ theta) >= HALF",
    ],
    ["", "HALF = 0.5", "np.exp = np.exp2", "sigmoid = 3", "def exp(z):\n    return np.e**z"],
]
PARTS = ["sigmoid", "plot", "predict"]


def as_script(pieces):
    return {"ex2.py": "\n".join(pieces)}


def as_notebook(pieces):
    return {"ex2.ipynb": notebook(*pieces)}


def as_two_files(pieces):
    own_import = "from helpers import *"
    return {"helpers.py": "\n".join(pieces[:5]), "ex2.py": "\n".join([own_import, *pieces[5:]])}


@pytest.fixture
def report(graded):
    """The JSON report of some files, with or without earlier replies."""
    key = key_for(COURSE, "ex2")

    def report(files, earlier=None):
        encoded = {name: text.encode() for name, text in files.items()}
        with graded.backends.reusing(earlier):
            return json.loads(
                json_formats.json(grade_files(key, lambda: encoded, graded.backends, PARTS))
            )

    return report


@pytest.fixture
def earlier(tmp_path):
    return EarlierReplies(tmp_path / "replies", "this software")


@pytest.fixture
def called(monkeypatch):
    """The functions that a worker has been asked to call."""
    names, call = set(), PythonBackend.call

    def recording(backend, calls, seconds):
        names.add(calls.function)
        return call(backend, calls, seconds)

    monkeypatch.setattr(PythonBackend, "call", recording)
    return names


def editing_session(seed, saves):
    """The files after each save. Most pieces are right at any time, as in real work."""
    rng = random.Random(seed)
    arrange = [as_script, as_notebook, as_two_files][seed % 3]
    pieces = [versions[0] for versions in PIECES]
    for _ in range(saves):
        yield arrange(pieces)
        for position in rng.sample(range(len(PIECES)), 2):
            pieces[position] = PIECES[position][0]
        position = rng.randrange(len(PIECES))
        pieces[position] = rng.choice(PIECES[position])


@pytest.mark.parametrize("seed", seeds(7))
def test_after_any_edit_the_report_is_that_of_a_first_run(report, earlier, seed):
    for files in editing_session(seed, 12):
        assert report(files, earlier) == report(files), files


@pytest.mark.slow
def test_so_it_is_from_one_command_to_the_next(tmp_path):
    """Each command starts cold, and so leaves out the imports that it can."""
    for files in editing_session(3, 10):
        work = write(tmp_path / "work", files)
        reusing = run_json("ex2", ".", cwd=work, env={"CI": ""})
        assert reusing == run_json("ex2", ".", cwd=work, env={"CI": "true"}), files


def test_only_what_an_edit_reaches_is_called_again(report, earlier, called):
    first = as_script([versions[0] for versions in PIECES])["ex2.py"]

    def called_for(code):
        called.clear()
        report({"ex2.py": code}, earlier)
        return called

    assert called_for(first) == {"sigmoid", "plotData", "predict"}
    assert called_for(f"# moved down\n{first}") == set()
    assert called_for(first.replace(">= HALF", "> HALF")) == {"predict"}
    assert called_for(first.replace(">= HALF", "> HALF")) == set()  # nor for its diagnosis
    assert called_for(first.replace("np.exp(z)", "np.e**z")) == {"sigmoid", "predict"}


@pytest.mark.parametrize(
    "body",
    [
        "import time; time.time()",
        "np.random.default_rng().random()",
        "global last; last = z",
        "SEEN.append(z)",
        "np.seterr(all='ignore')",
        "exit()",
    ],
)
def test_a_function_that_may_differ_next_time_is_always_called(report, earlier, called, body):
    code = f"import numpy as np\nSEEN = []\ndef sigmoid(z):\n {body}\n return 1 / (1 + np.exp(-z))"
    report({"ex2.py": code}, earlier)
    called.clear()
    report({"ex2.py": code}, earlier)
    assert called == {"sigmoid"}


def test_replies_of_other_software_or_in_a_damaged_file_are_ignored(report, earlier, tmp_path):
    report({"ex2.py": "def sigmoid(z):\n    return z"}, earlier)
    earlier.save()
    file = tmp_path / "replies"
    assert EarlierReplies(file, "this software").functions()
    assert not EarlierReplies(file, "newer software").functions()
    file.write_bytes(file.read_bytes()[:-1])
    assert not EarlierReplies(file, "this software").functions()


@pytest.mark.slow
def test_the_command_imports_no_pyplot_for_an_unchanged_plot(tmp_path):
    """An import of pyplot makes its folder, so a missing folder shows that there was none."""
    code = solution("ex2")
    work = write(tmp_path / "work", {"ex2.py": code})

    def grade(code, *options, **env):
        settings = tmp_path / f"matplotlib-{len(list(tmp_path.iterdir()))}"
        env = {"CI": "", "MPLCONFIGDIR": str(settings)} | env
        write(work, {"ex2.py": code})
        report = run_json("ex2", ".", *options, cwd=work, env=env)
        return report, settings.exists()

    run("ex2")  # so that the key is built
    assert grade(code)[1]
    edited = code.replace("theta[1:] ** 2", "theta ** 2")
    report, has_imported = grade(edited)
    assert not has_imported
    assert grade(edited, CI="true") == (report, True)
    assert grade(edited, "--seed", "0") == (report, True)
    report, has_imported = grade(edited.replace("X[y == 0, 0], X[y == 0, 1]", "[], []"))
    assert has_imported and report["parts"][1]["status"] == "failed"


@pytest.mark.slow
def test_other_peoples_work_leaves_no_replies(tmp_path):
    work = write(tmp_path / "class" / "ada", {"ex2.py": solution("ex2")})
    env = {"CI": "", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert run("ex2", work, env=env).returncode == 0
    assert run("class", "ex2", work.parent, "--out", tmp_path / "out", env=env).returncode == 0
    assert not (tmp_path / "cache" / "grade" / "replies").exists()
    assert run("ex2", work, cwd=work, env=env).returncode == 0  # as Ada herself would
    assert (tmp_path / "cache" / "grade" / "replies").exists()
