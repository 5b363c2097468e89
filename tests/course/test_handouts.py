"""The handouts have one structure, and their examples print what they say."""

import re
import runpy
import textwrap

import matplotlib.pyplot as plt
import pytest

from grader.authoring.key.find import key_for
from support import COURSE, ROOT, run, solution, write

TEXTBOOK_EX2 = """
    def sigmoid(z):
        return 1 / (1 + np.exp(-z))
    def costFunction(theta, X, y):
        h = sigmoid(X @ theta)
        return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)), X.T @ (h - y) / len(y)
"""


def handout(name):
    return (ROOT / "exercises" / name / "README.md").read_text("utf-8")


def words_and_numbers(text):
    return re.findall(r"[-\w.]+", text)


def assert_examples_hold(name, code, monkeypatch, tmp_path):
    examples = "\n".join(re.findall(r"```python\n(.*?)```", handout(name), re.DOTALL))
    printed = []
    monkeypatch.chdir(ROOT / "exercises" / name)
    monkeypatch.setattr(plt, "show", plt.close)
    script = write(tmp_path, {"examples.py": code + examples}) / "examples.py"
    runpy.run_path(str(script), {"print": lambda *values: printed.append(values)})

    got = [words_and_numbers(" ".join(map(str, values))) for values in printed]
    promised = re.findall(r"(?m)^print\(.*\)  # (.*)", examples)
    assert got == [words_and_numbers(comment) for comment in promised]


@pytest.mark.parametrize("name", COURSE.names)
def test_there_is_one_numbered_section_for_each_function(name):
    sections = re.findall(r"(?m)^## (\d+)\. .*: `(\w+)`$", handout(name))
    assert [int(number) for number, _ in sections] == list(range(1, len(sections) + 1))
    stub = (ROOT / "exercises" / name / f"{name}.py").read_text("utf-8")
    in_stub = re.findall(r"(?m)^def (\w+)", stub)
    graded = [function for function in in_stub if function in key_for(COURSE, name).functions]
    assert [function for _, function in sections] == graded


@pytest.mark.slow
@pytest.mark.parametrize("name", COURSE.names)
def test_the_examples_print_what_their_comments_say(name, monkeypatch, tmp_path):
    assert_examples_hold(name, solution(name), monkeypatch, tmp_path)


@pytest.mark.slow
def test_the_textbook_formulas_of_ex2_give_the_same_results(monkeypatch, tmp_path):
    code = solution("ex2") + textwrap.dedent(TEXTBOOK_EX2)
    assert_examples_hold("ex2", code, monkeypatch, tmp_path)

    write(tmp_path, {"work/ex2.py": code})
    result = run("run", "ex2", tmp_path / "work", "--out", tmp_path)
    assert (result.returncode, "close enough" in result.stdout) == (0, False)


@pytest.mark.slow
def test_ex8_recommends_science_fiction_to_someone_who_likes_it(tmp_path):
    result = run("run", "ex8", "solutions/ex8", "--out", tmp_path)
    assert result.stdout.split("recommends these most")[1].count("(science fiction)") == 5
