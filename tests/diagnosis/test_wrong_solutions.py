"""Wrong solutions of ex2 that were written without sight of the hints."""

import tomllib
from pathlib import Path

import pytest

import support

FILE = Path(__file__).with_name("wrong_solutions.toml")
SOLUTIONS = tomllib.loads(FILE.read_text("utf-8"))["solution"]


@pytest.mark.slow
@pytest.mark.parametrize("wrong", SOLUTIONS, ids=lambda wrong: wrong["cause"][:40])
def test_it_gets_a_cause_and_a_line_of_its_own(graded, wrong):
    result = support.part(graded.over("ex2", wrong["code"]), wrong["part"])
    assert result.status != "passed" and result.mistake, result.hint
    assert result.place.text in wrong["code"] and not result.place.text.startswith("def ")
