"""A figure that was made before the fork gives the same report as a new one."""

import pytest

from grader.languages.backends import Backends
from support import COURSE, Grader, part

POINTS = "axes.plot(*X[y == 1].T, '+'); axes.plot(*X[y == 0].T, 'o', label='no'); axes.legend()"

OPENINGS = [
    "axes = plt.gca()",
    "axes = plt.figure(figsize=(3, 2)).add_subplot(111)",
    "axes = plt.subplots(figsize=[3, 2])[1]; assert list(plt.gcf().get_size_inches()) == [3, 2]",
    "axes = plt.subplots(1, 2, sharey=True)[1][0]; assert axes.get_position().x1 < 0.5",
    "plt.figure(7); assert plt.gcf().number == 7 and not plt.gcf().axes; axes = plt.subplot()",
    "plt.figure('scores', dpi=50); assert plt.gcf().dpi == 50; axes = plt.axes()",
    "plt.figure(); plt.rc('axes', prop_cycle=plt.cycler(color='kg')); axes = plt.gca()",
    "plt.gca(); plt.clf(); plt.gca().set_xlabel('x'); axes = plt.gca()",
    "axes = plt.subplot(projection='polar'); assert axes.name == 'polar'",
    "axes = plt.figure(figsize=(-1, 2)).gca()",
]


@pytest.fixture(scope="module")
def warm():
    with Backends(COURSE.secrets(), ["matplotlib.pyplot"]) as backends:
        backends.get_ready()  # as between two saves
        yield Grader(backends)


def plot(grader, opening):
    code = f"import matplotlib.pyplot as plt\ndef plotData(X, y): {opening}; {POINTS}"
    return part(grader("ex2", code), "plot")


@pytest.mark.parametrize("opening", OPENINGS)
def test_every_way_to_open_a_figure(warm, opening):
    spare = plot(warm, opening)
    new = plot(warm, f"plt.close(plt.figure()); {opening}")  # this uses up the spare one
    assert spare.status == new.status == ("error" if "-1" in opening else "passed")
    assert spare.figures == new.figures


def test_each_worker_has_a_spare_figure_that_nobody_has_drawn_on(warm):
    opening = "axes = plt.gca(); assert type(plt.gcf()) is not plt.Figure and not axes.lines"
    assert [plot(warm, opening).status for _ in range(2)] == ["passed", "passed"]


def test_a_wrong_figure_with_no_known_cause_is_not_to_be_computed_by_hand(warm):
    code = "import matplotlib.pyplot as plt\ndef plotData(X, y): plt.plot([7, 9], [-3, 80], 'k+')"
    hint = part(warm("ex2", code), "plot").hint
    assert "Compare your figure" in hint and "by hand" not in hint
