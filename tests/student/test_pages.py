"""Whatever a student prints, raises or names a file stays text."""

import re
from html.parser import HTMLParser

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.formats import by_name, svg
from grader.formats.code import excerpt
from grader.model.calls import Place
from grader.model.report import Listing, Report
from support import failures, part

PIECES = [
    *("<script>alert(1)</script>", "<img src=x>", "</pre>", "[a](http://b)", "![a](b)", "&lt;"),
    *("`", "``", "```", "\n```\n", "\n# h\n", "|", "*b*", "\\", "\x1b[2J", "\r", "\u202e", " "),
]


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        if tag not in ("code", "i"):  # these mark code between backticks, and its tokens
            self.tags.append(tag)


def rendered(graded, text):
    code = f"def predict(theta, X):\n    print('.', {text!r})\n    raise ValueError('.' + {text!r})"
    report = graded("ex2", {f"{text.replace('/', '')}.py": code})
    markdown = MarkdownIt().enable("table").render(by_name.render(report, "markdown"))
    return by_name.render(report, "html"), markdown, by_name.render(report, "text")


@settings(max_examples=12)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_a_students_text_adds_no_markup(graded, text):
    (*pages, terminal), (*plain, _) = rendered(graded, text), rendered(graded, "plain")
    assert [Tags(page).tags for page in pages] == [Tags(page).tags for page in plain]
    assert not {"\x1b", "\r", "\u202e"} & set(terminal)


def test_the_page_stands_alone_and_shows_both_plots(graded):
    page = by_name.render(graded.over("ex2", "def plotData(X, y): plt.scatter(*X.T)"), "html")
    tags = Tags(page).tags
    assert (tags.count("figure"), tags.count("use")) == (2, 26)
    assert not {"script", "link", "img"} & set(tags)


def plotted(graded, body):
    return graded.over("ex2", f"def plotData(X, y):\n    {body}")


def test_a_plot_of_the_wrong_size_does_not_look_like_the_right_one(graded):
    figures = part(plotted(graded, "plt.scatter(*X.T / 2)"), "plot").figures
    yours, expected = svg.plots(figures).values()
    assert yours.x_ticks == expected.x_ticks and len(yours.x_ticks) > 2
    (small,) = yours.shapes
    assert max(small.points) < max(expected.shapes[0].points)


def test_a_plot_keeps_its_lines_legend_and_axis_labels(graded):
    report = plotted(
        graded,
        "a, = plt.plot(*X[y == 1].T, 'r+-'); b = plt.scatter(*X[y == 0].T, c='b'); "
        "plt.legend([b, a], ['no', '<yes>']); plt.xlabel('Exam 1')",
    )
    assert report.passed and not failures(report)
    plot = svg.plots(part(report, "plot").figures)["yours"]
    assert [bool(shape.line) for shape in plot.shapes] == [True, False]
    assert [(s.label, s.edge) for s in plot.legend] == [("no", "#0000ffff"), ("<yes>", "#ff0000ff")]
    page = by_name.render(report, "html")
    assert "&lt;yes&gt;" in page and "Exam 1" in page


@pytest.mark.slow
@pytest.mark.parametrize(("body", "bars"), [("plt.bar(*X.T)", 13), ("plt.imshow(X)", 0)])
def test_bars_and_images_are_not_nothing(graded, body, bars):
    report = plotted(graded, body)
    assert failures(report) == {"plot": "no-points"}
    shapes = svg.plots(part(report, "plot").figures)["yours"].shapes
    assert "".join(shape.bars for shape in shapes).count("Z") == bars


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(450): plt.plot(np.arange(500), 'o', marker=(499, 0, 0))",
        "plt.plot(np.arange(10**5), 'o-', label='x' * 10**5); plt.xlabel('y' * 10**6)",
        "plt.plot([np.nan, np.inf, -1e308, 1e308], [1e-320, 0, 1, 2], 'o-')",
        "print('<' * 10**7); raise ValueError('&' * 10**7)",
        "return 1 / 0\ndef predict(theta, X): return np.zeros((2,) * 19)",
        "return 1 / 0" + "\n    X = '<<<<<<<<' + '&&&&&&&&'" * 10**4,
        "return 1 / 0  # " + "<" * 10**6,
    ],
    ids=lambda body: body[:30],
)
def test_no_report_is_large(graded, body):
    report = plotted(graded, body)
    sizes = [len(by_name.render(report, format)) for format in by_name.FORMATS]
    assert max(*sizes, len(msgspec.json.encode(report))) < 1.5 * 2**20


@pytest.mark.parametrize(
    ("language", "code", "cited", "shown"),
    [
        ("python", "x = 1\ndef f(\n  a,\n):\n  '''\ndoc\n'''\n# c\n  return 1\n\nf(1)", 9, (2, 9)),
        ("python", "def f():\n  def g():\n    pass\n  g(\ndef h(): pass", 3, (1, 4)),
        ("python", "class A:\n  def f(s):\n    pass\n  def g(s):\n    pass", 5, (4, 5)),
        ("python", "x = 1\n" * 20, 10, (7, 13)),
        ("octave", "1;\nfunction a = f(x)\na = x';\nend\nfunction g()\n", 3, (2, 4)),
    ],
)
def test_an_excerpt_is_the_function_around_the_line(language, code, cited, shown):
    report = Report(exercise="", title="", seed=0, score=0, max_score=0, parts=[])
    report.language, report.listings = language, [Listing("file", None, code)]
    html = excerpt(report, Place("file", cited)).html
    numbers = list(map(int, re.findall(r'data-line="(\d+)"', html)))
    assert numbers == list(range(shown[0], shown[1] + 1))
    assert f'<mark data-line="{cited}"' in html and '<i class="' in html
