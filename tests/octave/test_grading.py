"""Octave submissions, graded by a real Octave."""

import re
import subprocess

import pytest

from support import failures, part

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("octave_cli")]

EXERCISES = [f"ex{n}" for n in range(1, 9)]
PREDICT = "p = sigmoid(X * theta) >= 0.5;"
PENALTY = "sum(theta(2:end) .^ 2)"


@pytest.mark.parametrize("name", EXERCISES)
def test_our_solutions_pass_on_twenty_seeds(graded, solution, name):
    for seed in range(20):
        assert failures(graded(name, solution(name), seed)) == {}, seed


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("ex2", "/ m * theta(2:end);", "/ m * theta(2:end); grad = grad';"),  # a row
        ("ex2", PREDICT, "clear -global; close all; clc; pause; pkg load statistics;" + PREDICT),
        ("ex2", PENALTY, "sum(theta(2:end) .^ 2, 'all')"),
        ("ex2", PENALTY, "sumsqr(theta(2:end))"),
        ("ex2", 'plot(X(y == 1, 1), X(y == 1, 2), "k+")', "scatter(X(y > 0, 1), X(y > 0, 2), 9)"),
        ("ex3", "fmincg(", "fminunc("),
        ("ex4", ", epsilon_init = 0.12)", ")\n  epsilon_init = sqrt(6 / (L_in + L_out));"),
        ("ex6", "positions(known)'", "nonzeros(positions)"),
        ("ex7", "distances = sumsq", "distances = pdist2(X, centroids); % "),
    ],
)
def test_other_right_ways_pass(graded, solution, name, old, new):
    assert failures(graded(name, solution(name, old, new))) == {}


def test_one_function_cannot_make_another_fail(graded, solution):
    files = solution("ex2", PREDICT, f"global spoilt; {PREDICT} if spoilt, p = !p; end;")
    files["plotData.m"] = "function plotData(X, y)\n  global spoilt; spoilt = true;\nend"
    assert list(failures(graded("ex2", files))) == ["plot"]


@pytest.mark.parametrize(
    ("name", "id", "old", "new", "mistake", "words"),
    [
        ("ex2", "reg-cost", PENALTY, "sumsq(theta)", "penalized-intercept", "`theta(1)`"),
        ("ex2", "reg-cost", PENALTY, "sum(pow2(theta(2:end)))", "power-reversed", "`pow2`"),
        ("ex2", "reg-cost", "lambda / (2 * m)", "3 / (2 * m)", "wrong-factor", "`lambda`"),
        ("ex2", "cost", "y .* log(h)", "y * log(h)", "missing-dot", "`y * log(h)` on line 4"),
        ("ex2", "sigmoid", "1 ./ (1", "1 / (1", "matrix-division", "`./`"),
        ("ex2", "reg-cost", ".^ 2", "^ 2", "matrix-power", "`.^`"),
        ("ex2", "reg-cost", "J = J + l", "J = J + theta(0) + l", "index-zero", "from 1"),
        ("ex2", "predict", PREDICT, "q = X * theta >= 0;", "undefined-name", "`p` has no value"),
        ("ex2", "predict", PREDICT, "p = X[1] + 1;", "square-brackets", "`X[1]`"),
        ("ex2", "predict", PREDICT, "<<<<<<< HEAD", "merge-conflict", "git"),
        ("ex2", "plot", "  hold on;\n", "", "one-class", "Only"),
        ("ex3", "classify", "size(X, 1)", "length(X)", "length-of-matrix", "`length(X)` on line 2"),
        ("ex6", "search", "errors, price,", "errors, [price; 7; 9],", "wrong-shape", "`find`"),
        (
            "ex6",
            "email",
            "word_indices = positions(known)';",
            "word_indices = [];\n  for word = emailWords(email_contents)(:)'\n"
            "    word_indices = [word_indices find(strcmp(getVocabList(), word))];\n  end",
            "joined-empty",
            "`isempty`",
        ),
        ("ex7", "means", "k, :), 1)", "k, :))", "missing-dimension", "on line 4"),
        ("ex7", "closest", "[], 2);", "[], 2); idx += 1;", "counts-from-one", "from 1 to"),
        (
            "ex1",
            "descent",
            "    J_history(step) = computeCost(X, y, theta);\n  end",
            "  end\n  J_history(step) = computeCost(X, y, theta);",
            "after-block",
            "on line 7",
        ),
    ],
)
def test_a_mistake_is_named_in_octave(graded, solution, name, id, old, new, mistake, words):
    result = part(graded(name, solution(name, old, new)), id)
    assert (result.mistake, words in result.hint) == (mistake, True), result.hint
    assert not re.search(r"lambda_|np\.|Python|\w\[0\]", result.hint)


def test_an_operator_of_older_versions_works_or_is_named(graded, solution):
    report = graded("ex2", solution("ex2", PENALTY, "sum(theta(2:end) .** 2)"))
    assert set(failures(report).values()) <= {"dropped-operator"}


def test_a_wrong_step_is_found_by_substitution(graded, solution):
    files = solution("ex2", "h = sigmoid(X * theta);", "h = sigmoid(tanh(X * theta) + 0.123);")
    result = part(graded("ex2", files), "cost")
    assert (result.mistake, result.place.line) == ("step-value", 3), result.hint


def test_a_known_mistake_gets_its_line(graded, solution):
    result = part(graded("ex2", solution("ex2", PENALTY, "sumsq(theta)")), "reg-cost")
    assert (result.mistake, result.place.line) == ("penalized-intercept", 4)


def test_an_error_has_its_file_and_line(graded, solution):
    files = solution("ex2", PREDICT, "p = helper(X);")
    files["more/helper.m"] = "function p = helper(X)\n% a comment\n  p = unknown(X);\nend"
    place = part(graded("ex2", files), "predict").place
    assert (place.file, place.line, place.text) == ("more/helper.m", 3, "p = unknown(X);")


def test_the_failing_case_pastes_into_octave(graded, solution, octave_cli, tmp_path):
    files = solution("ex4", "lambda / 2 * sumsq", "lambda * sumsq")
    example = part(graded("ex4", files), "reg-cost").example
    files["sigmoid.m"] = "function g = sigmoid(z)\n  g = 1 ./ (1 + exp(-z));\nend"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    code = f'{example.call};\nprintf("J = %.6g", J)'
    command = [octave_cli, "--norc", "--eval", code]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode() == example.got


def test_the_cost_earns_its_points_before_there_is_a_gradient(graded, solution):
    report = graded("ex2", solution("ex2", "  grad(2:end) = grad", "  clear grad; % "))
    assert list(failures(report)) == ["reg-gradient"]


def test_a_file_named_like_a_built_in_breaks_nothing(graded, solution):
    files = solution("ex2", PREDICT, "p = numel(X * theta);")
    files["numel.m"] = "function p = numel(z)\n  p = z >= 0;\nend"
    assert failures(graded("ex2", files)) == {}


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("while true, end", "timeout"),
        ("while true, disp(X), end", "timeout"),
        ("exit(1);", "exit"),
        ("builtin('exit', 0);", "exit"),
        ("keyboard;", "input"),
        ("p = input('p? ');", "input"),
        ("system('ls');", "file-access"),
        ("p = (1 + ;", "syntax"),
        ("p = predict(theta, X);", "recursion"),
        ("p = ones(1e5);", "memory"),
        ("p = 1:1e9;", "too-large"),
    ],
)
def test_one_failure_costs_one_function(graded, solution, code, mistake):
    assert failures(graded("ex2", solution("ex2", PREDICT, code))) == {"predict": mistake}


def test_octave_is_confined(graded, solution, tmp_path):
    if graded.backends.why_unconfined():
        pytest.skip("this system cannot confine a process")
    (tmp_path / "diary").write_text("private")
    code = f"""
        assert(fopen("{tmp_path}/diary") < 0);
        assert(fopen("{tmp_path}/new", "w") < 0);
        started = true;
        try, started = builtin("system", "true") == 0; catch, started = false; end
        assert(~started);
    """
    assert failures(graded("ex2", solution("ex2", PREDICT, code + PREDICT))) == {}
    assert not (tmp_path / "new").exists()
