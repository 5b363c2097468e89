"""A low mark that is not the student's doing never goes out in silence."""

import sys

import pytest
from msgspec.structs import replace

from grader import submission
from grader.authoring.key.find import key_for
from grader.errors import GradeError
from grader.grading import grade_files
from grader.languages.python.loading.newer_syntax import version_needed
from support import COURSE, ROOT, failures, notebook, part, solution, write

RIGHT = solution("ex2")
STUB = (ROOT / "exercises/ex2/ex2.py").read_text("utf-8")
WRONG_SIGMOID = "import numpy as np\ndef sigmoid(z): return 1 / (1 + np.exp(z))\n"
WRONG = f"{RIGHT}\n{WRONG_SIGMOID}"
CONFLICT = notebook(RIGHT).replace('"cells"', '\n<<<<<<< HEAD\n=======\n>>>>>>> main\n"cells"')


@pytest.fixture
def on_disk(graded, tmp_path):
    def grade(files):
        folder = write(tmp_path, files)
        return grade_files(key_for(COURSE, "ex2"), lambda: submission.read(folder), graded.backends)

    return grade


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("mine.py", f"{RIGHT}# 逻辑".encode("gbk"), "not UTF-8"),
        ("mine.ipynb", CONFLICT, "merge conflict"),
        ("ex2.py.txt", RIGHT, "how its name ends"),
        ("ex2.ipynb (1).json", notebook(RIGHT), "how its name ends"),
        ("work.tar.gz", b"\x1f\x8b", "only zip files"),
        ("week/work.RAR", b"Rar!", "only zip files"),
        ("ex2.pdf", b"%PDF", "is not code"),
    ],
)
def test_a_stub_beside_work_that_was_not_read(on_disk, file, content, cause):
    (reason,) = on_disk({"ex2.py": STUB, file: content}).attention
    assert file in reason and cause in reason


@pytest.mark.parametrize(
    "files",
    [
        {"ex2.py": STUB, "README.md": "", "data.txt": "", "digits.csv.gz": "", "weights.mat": ""},
        {"ex2.py": WRONG, "report.pdf": ""},
        {"ex2.py": STUB, "ex2_Handout.pdf": "", "week3/lecture-slides.pdf": ""},
        {"ex2.py": RIGHT, "backup.tar.gz": "", "notes.py": "# 逻辑".encode("gbk")},
        {"ex2.py": WRONG, "ex2 (1).py": WRONG},
        {"ex2.py": RIGHT, "draft.py": WRONG},
    ],
)
def test_files_that_change_nothing_need_no_attention(on_disk, files):
    assert on_disk(files).attention == []


@pytest.mark.parametrize("other", ["ex2 (1).py", "ex2_final.py", "old/ex2.py"])
def test_a_wrong_file_beside_a_right_one(graded, other):
    report = graded("ex2", {"ex2.py": WRONG, other: RIGHT})
    assert f"the one in {other} would score higher" in report.attention[0]


def test_a_file_that_nothing_imports_any_more_is_not_graded(graded):
    main = "from helpers import sigmoid\n" + RIGHT.replace("def sigmoid", "def unused")
    helpers = WRONG_SIGMOID.replace("(z))", "(-z))")
    report = graded("ex2", {"main.py": main, "helpers.py": helpers, "sigmoid.py": WRONG_SIGMOID})
    assert (report.score, report.attention) == (100, [])
    assert report.notes == [
        "sigmoid was graded from helpers.py, not from sigmoid.py: your other files import it."
    ]


def test_the_stub_of_another_template_never_displaces_work(graded):
    stub = "def sigmoid(z):\n    g = np.zeros(z.shape)\n    return g"
    assert graded("ex2", {"sigmoid.py": stub, "mine.py": RIGHT}).score == 100


def test_syntax_of_a_newer_python_passes_or_is_flagged(graded):
    code = 'def predict(theta, X):\n    d = {"J": 1}\n    print(f"{d["J"]}")\n'
    report = graded.over("ex2", f"{code}    return X @ theta >= 0")
    if sys.version_info >= (3, 12):
        assert failures(report) == {}
    else:
        assert failures(report) == {"predict": "newer-python"}
        assert "needs Python 3.12 or later" in report.attention[0]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python accepts some of these")
@pytest.mark.parametrize(
    ("code", "version"),
    [
        ('f"{", ".join(names)!r:>{width}}"', "3.12"),
        ("f'{'\\n'.join(f'{k}' for k in {1, 2})}'", "3.12"),
        ('f"{\n    1 + 2\n}"', "3.12"),
        ("def first[T](items: list[T]) -> T: pass", "3.12"),
        ("type Vector = list[float]", "3.12"),
        ("try: pass\nexcept KeyError, ValueError: pass", "3.14"),
        ('t"{x}"', "3.14"),
        ('f"{d["J"}"', None),
        ('f"{1 +}"', None),
        ('print(f"{d["J"]}"', None),
        ('print "t"', None),
        ("x = {1: 2 3}", None),
        ("try: pass\nexcept KeyError, error: pass", None),
    ],
)
def test_newer_syntax_is_told_from_wrong_syntax(code, version):
    assert version_needed(code, code.split("\n")[0]) == version


def test_a_package_that_the_exercise_needs_is_the_machines_fault(graded):
    key = key_for(COURSE, "ex2")
    assert key.support.packages == ["matplotlib", "numpy"]
    files = {"ex2.py": f"{RIGHT}\nimport absent\ndef sigmoid(z): return absent.f(z)".encode()}
    assert (
        failures(grade_files(key, lambda: files, graded.backends))["sigmoid"] == "missing-package"
    )

    needs_it = replace(key, support=replace(key.support, packages=["absent"]))
    with pytest.raises(GradeError, match="ex2 needs the Python package absent") as raised:
        grade_files(needs_it, lambda: files, graded.backends)
    assert raised.value.exit_code == 3


@pytest.mark.parametrize("call", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_breakpoint_points_to_the_debugger(graded, call):
    report = graded.over("ex2", f"def predict(theta, X):\n    {call}\n    return X @ theta >= 0")
    assert failures(report) == {"predict": "breakpoint"}
    assert "grade ex2 --debug" in part(report, "predict").hint
