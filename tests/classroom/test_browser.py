"""The pages in Chromium, opened from the disk as an instructor would."""

import dataclasses
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from grader.authoring.key.find import key_for
from grader.instructor.classroom import overview
from grader.instructor.classroom.store import Store
from support import COURSE, notebook, run, solution, write

pytestmark = pytest.mark.slow

RIGHT = solution("ex2")
PENALIZED = RIGHT.replace("theta[1:] ** 2", "theta**2")
CRASHES = f"""{RIGHT}
def plotData(X, y):
    plt.plot(X[:, 1] / 10, X[:, 0], "o-", label="{"long" * 30}")
    plt.legend()

def predict(theta, X):
    # {"wide" * 50}
    print("\\n".join(f"printed-{{n}}" for n in range(100)))
    return theta[99]
"""
CLASS = {
    "Zoe.py": PENALIZED,
    "Émile.py": CRASHES,
    "Łucja.ipynb": notebook("x = 1", PENALIZED),
    "Øystein #1 <b>.py": RIGHT,
    f"{'Wolfeschlegelstein' * 3}.py": "def sigmoid(z): return z",
    "essay.txt": "no code",
    **{f"s{n}.py": PENALIZED for n in range(4, 12)},
}
CONTRASTS = """() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((value) => value / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const found = [];
  for (const element of document.querySelectorAll("main *:not(svg *)")) {
    if (![...element.childNodes].some((node) => node.nodeType == 3 && node.data.trim())) continue;
    let behind = element;
    while (getComputedStyle(behind).backgroundColor == "rgba(0, 0, 0, 0)") {
      behind = behind.parentElement;
    }
    const ratio = luminance(getComputedStyle(element).color)
      / luminance(getComputedStyle(behind).backgroundColor);
    found.push([Math.max(ratio, 1 / ratio), element.outerHTML.slice(0, 80)]);
  }
  return found;
}"""


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def results(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    source = write(folder / "class", CLASS)
    result = run("class", "ex2", source, "--out", folder / "out", "--seed", 1, "--jobs", 1)
    assert result.returncode == 1, result.stderr
    return folder / "out"


@pytest.fixture
def visit(browser):
    """Opens a file. No page may report an error or fetch anything."""
    problems = []
    with browser.new_context() as context:

        def open_file(file, width=1100, **media):
            page = context.new_page()
            page.on("pageerror", problems.append)
            page.on("console", lambda message: message.type != "error" or problems.append(message))
            page.on("request", lambda r: r.url.startswith("file:") or problems.append(r))
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(**media)
            page.goto(file.as_uri())
            return page

        yield open_file
    assert problems == []


def names(page):
    return page.locator("#students tbody tr:not([hidden]) td:first-child a").all_text_contents()


def test_sorting_and_searching(results, visit):
    page = visit(results / "overview.html")
    assert [name[:3] for name in names(page)[:6]] == ["Émi", "ess", "Łuc", "Øys", "s4", "s5"]
    assert names(page)[-3::2] == ["s11", "Zoe"]
    score = page.get_by_role("button", name="Score")
    score.click()
    assert [name[:5] for name in names(page)[:2]] == ["essay", "Wolfe"]
    score.click()
    assert names(page)[:2] == ["Øystein #1 <b>", "Émile"]
    page.get_by_role("button", name="predict").click()
    assert [name[:5] for name in names(page)[:3]] == ["Wolfe", "Émile", "essay"]
    page.get_by_role("searchbox").fill("emile")
    assert names(page) == ["Émile"]
    page.get_by_role("searchbox").fill("penalized s1")
    assert names(page) == ["s10", "s11"]


def test_every_link_leads_somewhere(results, visit):
    links = visit(results / "overview.html").evaluate("[...document.links].map((a) => a.href)")
    assert len(links) > 2 * len(CLASS)
    page = visit(results / "overview.html")
    for link in dict.fromkeys(links):
        if link.endswith((".csv", "/")):  # a browser downloads these, or shows its own page
            assert (results / unquote(link.removeprefix(f"{results.as_uri()}/"))).exists(), link
            continue
        page.goto(link)
        assert "#" not in link or page.locator(":target").count() == 1, link


def test_stepping_through_those_who_share_a_mistake(results, visit):
    page = visit(results / "overview.html")
    page.locator("#mistakes .step").first.click()
    frame = page.frame_locator("dialog iframe")
    assert frame.locator(".student").inner_text() == "Łucja"
    assert "def costFunctionReg" in frame.locator(".card pre.code").inner_text()
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Next").click()
    assert frame.locator(".student").inner_text() == "s5"
    assert page.locator("#viewer-position").inner_text() == "3 / 10"
    page.keyboard.press("Escape")
    assert page.locator("dialog").is_hidden()


def test_a_page_marks_the_cited_line_and_leads_to_the_whole_file(results, visit):
    page = visit(results / "feedback/Émile.html")
    assert page.title().startswith("Émile")
    card = page.locator(".card", has=page.locator("#part-predict"))
    line = card.locator("mark")
    assert line.inner_text().strip() == "return theta[99]"
    assert int(line.get_attribute("data-line")) == CRASHES.count("\n")
    card.get_by_role("link", name="whole file").click()
    assert page.locator(":target").is_visible()
    assert "theta[99]" in page.locator(":target").inner_text()


@pytest.mark.parametrize("file", ["overview.html", "feedback/Émile.html"])
def test_a_phone_needs_no_sideways_scrolling(results, visit, file):
    page = visit(results / file, width=340)
    page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(results, visit, scheme):
    for file in ("overview.html", "feedback/Émile.html", "feedback/essay.html"):
        page = visit(results / file, color_scheme=scheme)
        ratio, element = min(page.evaluate(CONTRASTS))
        assert ratio >= 4.5, element
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (paper == "rgb(255, 255, 255)") == (scheme == "light")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_printing_keeps_what_is_folded_or_long(results, visit):
    def printed(file):
        pdf = visit(results / file, color_scheme="dark").pdf()
        command = ["pdftotext", "-", "-"]
        return subprocess.run(command, input=pdf, capture_output=True).stdout.decode()

    assert printed("overview.html").count("Zoe") == 2  # in a folded group, and in the list
    page = printed("feedback/Émile.html")
    assert "printed-99" in page and "def mapFeature" in page


def test_a_class_of_a_thousand(classroom, visit):
    classroom.hand_in({"right.py": RIGHT, "wrong.py": PENALIZED})
    real = classroom.grade(seed=1)
    rows = []
    for n in range(1000):
        row = real["wrong" if n % 100 == 99 else "right"]
        rows.append(row._replace(entry=dataclasses.replace(row.entry, student=f"s{n}")))
    with Store(classroom.out) as store:
        html = overview.render(rows, key_for(COURSE, "ex2", 1), "", store.report)
    assert len(html) < 2**20
    page = visit(write(classroom.out, {"large.html": html.encode()}) / "large.html")
    page.get_by_role("button", name="Score").click()
    assert len(names(page)) == 1000 and names(page)[:3] == ["s99", "s199", "s299"]
