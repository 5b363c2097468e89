"""The worked example of docs/authors.md, and what `grade check` says when it is spoiled."""

import re

import pytest

from grader.authoring.key.find import key_for
from grader.course import Course
from support import ROOT, run, run_json, write


def edit(course, file, old, new):
    path = course / "solutions/quad" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def graded(course, old, new):
    code = (course / "solutions/quad/quad.py").read_text().replace(old, new)
    return run_json("quad", write(course, {"work/quad.py": code}) / "work", cwd=course)


def test_the_guide_quotes_the_examples_as_they_are():
    guide = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/authors/*.md"))
    quotes = re.findall(r"(?ms)^From \[(examples/.*?)\].*?^```python\n(.*?)^```", guide)
    assert len(quotes) > 10
    assert [file for file, code in quotes if code not in (ROOT / file).read_text("utf-8")] == []


def test_the_example_is_valid_and_short(quad):
    result = run("check", "quad", cwd=quad)
    assert result.returncode == 0, result.stdout + result.stderr
    assert len((quad / "solutions/quad/exercise.py").read_text().splitlines()) < 30


def test_it_names_mistakes_with_and_without_a_written_hint(quad):
    assert "is h times too small" in graded(quad, "(b - a) / n *", "")["parts"][0]["hint"]
    assert "have the same weight" in graded(quad, "- (y[0] + y[-1]) / 2", "")["parts"][0]["hint"]


@pytest.mark.slow
def test_its_walkthrough_passes_a_function(quad):
    result = run("run", "quad", "solutions/quad", cwd=quad)
    assert result.returncode == 0 and "area: 2.0003" in result.stdout


@pytest.mark.slow
def test_credit_by_case(quad):
    assert graded(quad, "return value,", "return value * (n > 4),")["parts"][2]["score"] == 20


@pytest.mark.slow
def test_a_cached_key_follows_the_solution_and_gives_the_same_hints(quad):
    edit(quad, "hints.toml", "{{ n + 1 }}", "{{ range(n + 1) | length }}")
    fresh, cached = (graded(quad, "- (y[0] + y[-1]) / 2", "") for _ in range(2))
    assert fresh == cached
    edit(quad, "quad.py", " - (y[0] + y[-1]) / 2)", " + 0 * len(str(print('noise'))))")
    assert run_json("quad", "work", cwd=quad)["score"] == 100


@pytest.mark.slow
def test_regenerating_a_stub_keeps_a_students_work(quad):
    stub = quad / "exercises/quad/quad.py"
    edit(quad, "quad.py", "n is even", "n must be even")
    assert "does not match the solution" in run("check", cwd=quad).stdout
    run("stubs", cwd=quad)
    assert "must be even" in stub.read_text() and "linspace" not in stub.read_text()
    stub.write_text(work := stub.read_text().replace("raise NotImplementedError", "return 1", 1))
    run("stubs", cwd=quad)
    assert stub.read_text() == work


@pytest.mark.slow
def test_a_hole_in_the_cases_shows_as_a_surviving_mutant(quad):
    assert "b - a  ->  b + a" not in run("check", cwd=quad).stdout
    edit(quad, "exercise.py", "round(rng.uniform(-1, 0), 1)", "0")
    assert "b - a  ->  b + a" in run("check", cwd=quad).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("exercise.py", "rng.uniform(1, 2)", "rng.unifrom(1, 2)", "exercise.py, line 11"),
        ("exercise.py", "def integrals(rng):", "def integrals(rng)", "exercise.py, line 8"),
        ("exercise.py", '"simpson", "Simp', '"trapezoid", "Simp', "line 15: ValueError: there is"),
        (
            "exercise.py",
            "rng.uniform(1, 2)",
            "__import__('time').time_ns() % 999 / 99",
            "same seed",
        ),
        ("exercise.py", "from . import quad", "import quad", "with `from . import quad`"),
        ("exercise.py", "(2, 4, 6,", "(0, 4, 6,", "ZeroDivisionError"),
        ("exercise.py", "np.exp(", "np.log(", "not finite"),
        ("mistakes.py", "f, a, b, n, h:", "f, a, b, m, h:", "there is no argument 'm'"),
        ("mistakes.py", ".sum())", ".sum() - h * (f(a) + f(b)) / 2)", "gets full marks"),
        ("exercise.py", "yield f,", "yield abs,", "as text, as in Code"),
        ("walkthrough.py", 'Code("np.sin")', "np.sin", "as text, as in Code"),
        ("quad.py", "return value, change", "return value, change / 1e12", "`value 2` is at most"),
        ("hints.toml", "n + 1", "points", "'points' is undefined"),
        ("hints.toml", "full-ends", "full-end", "neither a mistake"),
        ("hints.toml", '= """', '= "', "hints.toml"),
    ],
)
def test_an_authors_error_is_located_and_exits_3(quad, file, old, new, words):
    edit(quad, file, old, new)
    result = run("check", "--seeds", 2, cwd=quad)
    output = " ".join((result.stdout + result.stderr).split())
    assert result.returncode == 3 and words in output and "Traceback" not in output


@pytest.mark.slow
def test_two_mistakes_that_cannot_be_told_apart(quad):
    with (quad / "solutions/quad/mistakes.py").open("a") as file:
        file.write('trapezoid.mistake("twin", trapezoid.mistakes[0].function)\n')
    assert "gives the same results as full-ends" in " ".join(run("check", cwd=quad).stdout.split())


def test_a_broken_exercise_never_gives_a_score(quad):
    edit(quad, "quad.py", "y.sum()", "y.total()")
    result = run("quad", cwd=quad)
    assert (result.returncode, result.stdout) == (3, "") and "quad.py, line 9" in result.stderr


@pytest.mark.parametrize("generator", ["np.random", "random"])
def test_cases_from_a_global_generator_follow_the_seed(quad, generator):
    edit(quad, "exercise.py", "rng.uniform", f"{generator}.uniform")
    edit(
        quad, "exercise.py", "from . import quad", "import random, numpy as np\nfrom . import quad"
    )

    def ends(seed):
        cases = key_for(Course(quad), "quad", seed).functions["simpson"].cases
        return [tuple(case.arguments[1:3]) for case in cases]

    first, second = ends(1), ends(2)
    assert first == ends(1)
    assert first[1:] != second[1:] and len(set(first)) > 2


@pytest.mark.slow
def test_check_warns_about_cases_that_ignore_the_seed(quad):
    assert "same cases" not in run("check", "--seeds", 2, "--no-mutants", cwd=quad).stdout
    edit(
        quad, "exercise.py", "(rng):", "(rng):\n    rng = __import__('numpy').random.default_rng(4)"
    )
    result = run("check", "--seeds", 2, "--no-mutants", cwd=quad)
    assert result.returncode == 0
    assert "same cases on every seed: trapezoid, simpson, refine." in result.stdout
