"""What the overview counts. How it looks and behaves is in test_browser.py."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.instructor.classroom.overview import percent
from grader.instructor.classroom.store import Store
from support import solution

RIGHT = solution("ex2")
GRADIENT = "X.T @ (h - y) / m"
PENALIZED = RIGHT.replace("theta[1:] ** 2", "theta**2").replace("grad[1:] +=", "grad +=")
PENALIZED = PENALIZED.replace("m * theta[1:]", "m * theta")
ODD = RIGHT.replace("J = -(y @ np.log(h) +", "J = np.cos(np.sin(y @ h) * np.tanh(y @ h) *")


def sections(classroom):
    page = (classroom.out / "overview.html").read_text("utf-8")
    return dict(re.findall(r'(?s)<section id="(\w+)"(.*?)</section>', page)) | {"all": page}


def linked(html):
    return re.findall(r'href="feedback/[^"]*">([^<]*)</a>', html)


def groups(html):
    return [linked(article) for article in html.split("<article")[1:]]


@pytest.mark.slow
def test_students_are_counted_once_for_each_cause(classroom):
    classroom.hand_in(
        {
            "Zoe.py": PENALIZED,  # in the cost and in the gradient
            "Émile.py": PENALIZED,
            "seven.py": RIGHT.replace(GRADIENT, f"7 * {GRADIENT}"),
            "ninth.py": RIGHT.replace(GRADIENT, f"{GRADIENT} / 9"),
            "odd1.py": ODD,
            "odd2.py": ODD,
            "right.py": RIGHT,
        }
    )
    classroom.grade()
    page = sections(classroom)
    with Store(classroom.out) as store:
        assert store.report("seven").parts[3].mistake == store.report("ninth").parts[3].mistake
    assert groups(page["mistakes"]) == [["Émile", "Zoe"], ["ninth"], ["seven"]]
    assert groups(page["unexplained"]) == [["odd1", "odd2"]]
    assert linked(page["everyone"]) == ["Émile", "ninth", "odd1", "odd2", "right", "seven", "Zoe"]
    rates = re.findall(r'"number">(\d+)%', page["all"])
    assert rates == ["100", "100", "71", "71", "100", "43", "43"]  # 3 of 7 is 42.9%


@pytest.mark.slow
def test_the_instructor_is_not_addressed_as_the_student(classroom):
    classroom.hand_in(
        {
            "ann.py": "import absent\n" + RIGHT.replace("len(y)", "absent.f(y)"),
            "bo/ex2.py": PENALIZED,
            "bo/ex2_final.py": RIGHT,
            "cy.py": RIGHT + "\nfrom math import sqrt as sigmoid\n",
            "di/ex2.py": PENALIZED,
            "di/work.tar.gz": "",
        }
    )
    classroom.grade()
    notes = {row["id"]: row["note"] for row in classroom.sheet("grades.csv")}
    assert "`absent`" in notes["ann"] and "install it" in notes["ann"]
    assert "ex2_final.py would score higher" in notes["bo"]
    assert "a later import replaces it (cy.py, line" in notes["cy"]
    assert "work.tar.gz was not opened" in notes["di"]
    overview = sections(classroom)["attention"]
    assert "install it" in overview
    for text in (*notes.values(), overview.replace("Needs your attention", "")):
        assert not re.search(r"(?i)\bhand in\b|\byour\b|\byou (are|mean|define)", text)
    assert "Hand in that file" in classroom.page("ann")


def test_a_page_that_is_handed_back_shows_the_official_mark_and_no_seed(classroom):
    classroom.hand_in({"ann.py": PENALIZED, "bo.py": RIGHT, "bo/ex2.py": RIGHT, "cy.py": RIGHT})
    classroom.adjust("ann,reg-cost,10,Nearly <right>", "ann,,-5,Late")
    rows = classroom.grade(seed=987654321)
    ann = classroom.page("ann")
    assert "<title>ann " in ann and "987654321" not in ann and "not final" not in ann
    for words in ("75 / 100", "10 / 15", "The grader gave 0.", "Nearly &lt;right&gt;", "-5"):
        assert words in ann
    assert rows["ann"].marking.fingerprint in ann
    assert "This score is not final." in classroom.page("bo")
    assert 'href="grades.csv"' in sections(classroom)["all"]


@given(st.integers(1, 2000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_a_rate_is_0_or_100_only_when_it_is_exact(pair):
    count, total = pair
    assert (percent(count, total) == 100) == (count == total)
    assert (percent(count, total) == 0) == (count == 0)
    assert abs(percent(count, total) - 100 * count / total) < 1
