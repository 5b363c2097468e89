"""Whatever a student prints, raises or names a file stays text."""

from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.formats import by_name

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
