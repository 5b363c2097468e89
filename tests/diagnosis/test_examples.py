"""One example for each rule of diagnosis, from the TOML files in `examples/`.

To cover a new rule, add a table to one of those files, or add a file. A table's name is the id of
the hint that it must get. Its fields are:

right     The body of the reference, `f(X, y, w, k)`. X has shape (m, n), y has shape (m,), w has
          shape (n,), and k is a float. All their numbers are positive. The default is RIGHT.
wrong     The body of the student's `f`.
file      The student's whole file, in place of `wrong`; or a table of files by name.
says      Words that the hint or the advice must contain. Optional.
mistake   What the report names as the mistake, if that is not the hint's id; "" for nothing.
helpers   More functions for the reference's file.
declare   More lines for exercise.py, where `part` is the part that judges `f`.
options   More arguments for that part, such as "compare=Exact()".
exercise  An exercise of the real course, in place of `right`. It goes with `file` and `part`.
part      The id of the part to look at.
lists     true makes it `f(items, x)`, for a list of whole numbers and one such number.
slow      true moves the example to the slow tier.
"""

import textwrap
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import support
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.diagnosis.relations import RELATIONS
from grader.languages.python.editing.rewrites import RULES

CATALOGUE = support.ROOT / "grader/formats/catalogues/en"
NOT_HINTS = (
    "instructor.toml",
    "report*.toml",
    "notes*.toml",
    "submission.toml",
    "pieces.toml",
    "trust.toml",
)
FIELDS = "right wrong file says mistake helpers declare options exercise part lists slow"

RIGHT = "return X @ w - k * y"
EXERCISE = """
import numpy as np

from grader import Case, Close, Exact, Exercise, Figure

from . import tiny

exercise = Exercise("Tiny", sizes={{"m": lambda X: len(X), "n": lambda X: X.shape[1]}})


def cases(rng):
    for m, n in ((3, 2), (4, 3), (3, 3), (5, 2), (4, 5), (6, 4), (7, 3), (1, 2)):
        X, y, w = (rng.uniform(0.2, 3, shape).round(2) for shape in ((m, n), m, n))
        yield X, y, w, round(rng.uniform(1.1, 2.9), 2)


part = exercise.part("f", "The Function", 10, tiny.f, cases, {options})
{declare}
"""

LISTS_RIGHT = "return [item + x for item in items]"
LISTS_EXERCISE = """
from grader import Exercise

from . import tiny

exercise = Exercise("Tiny")


def cases(rng):
    yield [], 2
    for length in (1, 2, 3, 4, 5, 6, 7, 8):
        yield rng.integers(0, 9, length).tolist(), int(rng.integers(1, 6))
    yield [4, 1, 4, 7], 4
    yield [3, 2, 8], 2


part = exercise.part("f", "The Function", 10, tiny.f, cases, {options})
{declare}
"""


def read_examples():
    """Every example, as the hint's id and the fields."""
    examples = []
    for file in sorted(Path(__file__).with_name("examples").glob("*.toml")):
        for hint, rows in tomllib.loads(file.read_text("utf-8")).items():
            for row in rows:
                assert set(row) <= set(FIELDS.split()), f"{file.name}: unknown field in {hint}"
                examples.append((hint, row))
    return examples


EXAMPLES = read_examples()


def as_parameter(hint, example):
    marks = [pytest.mark.slow] if example.get("slow") else []
    return pytest.param(hint, example, id=hint, marks=marks)


def module_with(body, example):
    parameters = "items, x" if example.get("lists") else "X, y, w, k"
    return f"import numpy as np\n\n\ndef f({parameters}):\n{textwrap.indent(body, '    ')}\n"


@pytest.fixture(scope="module")
def grader_for(graded, tmp_path_factory):
    """Gives a grader that knows an example's reference as the exercise `tiny`."""
    graders = {}

    def find(example):
        right, template = (
            (LISTS_RIGHT, LISTS_EXERCISE) if example.get("lists") else (RIGHT, EXERCISE)
        )
        solution = module_with(example.get("right", right), example) + example.get("helpers", "")
        exercise = template.format(
            options=example.get("options", ""), declare=example.get("declare", "")
        )
        if (solution, exercise) not in graders:
            files = {"solutions/tiny/tiny.py": solution, "solutions/tiny/exercise.py": exercise}
            course = Course(support.write(tmp_path_factory.mktemp("course"), files))
            grader = support.Grader(graded.backends)
            # Only the default seed's key is cached, and these keys are not worth keeping.
            grader.keys["tiny", 0] = key_for(course, "tiny", seed=1)
            graders[solution, exercise] = grader
        return graders[solution, exercise]

    return find


@pytest.mark.parametrize(("hint", "example"), [as_parameter(*pair) for pair in EXAMPLES])
def test_the_example_gets_its_hint(graded, grader_for, hint, example):
    code = example["file"] if "file" in example else module_with(example["wrong"], example)
    if "exercise" in example:
        report = graded(example["exercise"], code)
    else:
        report = grader_for(example)("tiny", code)
    result = support.part(report, example.get("part", "f"))
    words = result.hint or " ".join(result.advice)

    if hint in ("not-started", "missing-function"):
        assert result.status == "not-started", words
    else:
        assert (result.mistake or "") == example.get("mistake", hint), words
    assert words and example.get("says", "") in words


def test_every_general_hint_has_an_example():
    hints = set()
    for file in CATALOGUE.glob("*.toml"):
        if not any(file.match(pattern) for pattern in NOT_HINTS):
            hints.update(tomllib.loads(file.read_text("utf-8")))
    pieces = {hint for hint in hints if hint.startswith("_")}
    missing = hints - pieces - {hint for hint, _ in EXAMPLES}
    assert hints and not missing, f"add to tests/diagnosis/examples: {sorted(missing)}"


def test_every_edit_group_has_an_example():
    assert set(RULES) <= {hint for hint, _ in EXAMPLES}


def test_every_relation_has_an_example():
    """Several relations may share a hint. Each of them needs an example of its own."""
    needed = Counter(relation[0] for relation in RELATIONS)
    assert not needed - Counter(hint for hint, _ in EXAMPLES)


def test_an_example_that_is_not_known_by_its_mistake_quotes_its_hint():
    for hint, example in EXAMPLES:
        if "mistake" in example:
            assert example.get("says"), hint
