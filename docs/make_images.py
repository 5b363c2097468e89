"""Remakes the pictures in docs/images, from real runs of `grade` on a made-up class.

Run `python docs/make_images.py`. It needs the `test` extra, and `chromium` on the PATH. The
picture of a notebook also needs `jupyter-lab` there, in a Python that has `grade`.
"""

import html
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pyte
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from grader import grade
from grader.formats import text

ROOT = Path(__file__).parents[1]
GRADE = [sys.executable, "-m", "grader"]
SOLUTION = (ROOT / "solutions/ex2/ex2.py").read_text("utf-8")
# Each is the right code, the wrong code, and the share of the class that writes it.
MISTAKES = [
    ("np.sum(theta[1:] ** 2)", "np.sum(theta**2)", 0.35),
    ("grad[1:] += lambda_ / m * theta[1:]", "grad += lambda_ / m * theta", 0.2),
    (">= 0.5", "> 0.5", 0.2),
    ("X.T @ (h - y) / m", "X.T @ (h - y)", 0.12),
    ("X[y == 0, 0], X[y == 0, 1]", "X[y == 0, 1], X[y == 0, 0]", 0.1),
]
COLOURS = {"red": "#ff8b84", "green": "#62d082", "brown": "#e8bb55", "cyan": "#79cfe0"}


def make_class(folder: Path, size: int) -> None:
    chance = random.Random(0)
    assert all(right in SOLUTION for right, _, _ in MISTAKES)
    folder.mkdir()
    for number in range(size):
        code = SOLUTION
        for right, wrong, share in MISTAKES:
            if chance.random() < share:
                code = code.replace(right, wrong)
        (folder / f"s{1001 + number}.py").write_text(code, "utf-8")


def terminal_page(work: Path) -> str:
    """What a terminal shows for `grade ex2`, down to the checkpoints, as HTML."""
    output = text.render(grade("ex2", work), colour=True).partition("\n\n\x1b[1mCheckpoints")[0]
    lines = ["$ grade ex2", *output.splitlines()]
    screen = pyte.Screen(80, len(lines))
    pyte.Stream(screen).feed("\r\n".join(lines))
    page = '<body style="margin: 0"><pre style="margin: 0; padding: 20px; width: 80ch; '
    page += 'font: 14px/1.35 monospace; background: #14171c; color: #e4e9ef">'
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            style = f"color: {COLOURS.get(cell.fg, 'inherit')}"
            style += "; font-weight: bold" if cell.bold else ""
            page += f'<span style="{style}">{html.escape(cell.data)}</span>'
        page += "\n"
    return page


def write_notebook(file: Path) -> None:
    """The section on `predict` of a generated notebook, filled in with a common mistake."""
    notebook = json.loads(file.read_text("utf-8"))
    cells = notebook["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    position = next(n for n, source in enumerate(sources) if source.startswith("def predict"))
    body = "return sigmoid(X @ theta) > 0.5"
    cells[position]["source"] = re.sub("raise NotImplementedError.*", body, sources[position])
    set_up = next(cell for cell in cells if cell["cell_type"] == "code")
    set_up["source"] += ["\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))"]
    notebook["cells"] = [set_up, *cells[position - 1 : position + 2]]
    file.write_text(json.dumps(notebook), "utf-8")


def photograph_notebook(page: Page, work: Path) -> None:
    """Run that section in JupyterLab, and save the picture."""
    subprocess.run([*GRADE, "init", str(work), "--notebooks"], check=True)
    shutil.rmtree(work / "keys")  # so that the report names the bundled course, not this folder
    write_notebook(work / "exercises/ex2/ex2.ipynb")
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    options += [f"--LabApp.workspaces_dir={work}", "--LabApp.news_url=None"]
    server = subprocess.Popen(
        ["jupyter-lab", *options], cwd=work, stderr=subprocess.PIPE, text=True
    )
    try:
        assert server.stderr
        address = next(line for line in server.stderr if "/lab?token=" in line).split()[-1]
        page.set_viewport_size({"width": 1350, "height": 1700})
        page.goto(address.replace("/lab?", "/lab/tree/exercises/ex2/ex2.ipynb?"))
        page.get_by_text("| Idle").wait_for()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        page.get_by_text("What to fix").wait_for()
        page.locator(".jp-InputPrompt").first.click()  # the selected cell is not in the picture
        page.wait_for_timeout(1000)  # for the formulas
        top = page.locator(".jp-Cell").nth(1).bounding_box()
        bottom = page.locator(".jp-Cell").nth(3).bounding_box()
        assert top and bottom
        top["y"] += 4  # below the frame of the selected cell
        top["height"] = bottom["y"] + bottom["height"] - top["y"]
        page.screenshot(path="docs/images/notebook.png", clip=top)
    finally:
        server.terminate()
        server.communicate()


def main() -> None:
    os.chdir(ROOT)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page()

        right, wrong, _ = MISTAKES[0]
        (folder / "ex2.py").write_text(SOLUTION.replace(right, wrong), "utf-8")
        page.set_content(terminal_page(folder / "ex2.py"))
        page.locator("pre").screenshot(path="docs/images/terminal.png")

        make_class(folder / "class", 48)
        options = ["--out", str(folder / "results"), "--seed", "1"]
        subprocess.run([*GRADE, "class", "ex2", str(folder / "class"), *options], check=True)
        page.set_viewport_size({"width": 1000, "height": 1080})
        page.goto((folder / "results/overview.html").as_uri())
        page.screenshot(path="docs/images/overview.png")

        photograph_notebook(page, folder / "work")

    for file in Path("docs/images").glob("*.png"):  # fewer colours make a much smaller file
        Image.open(file).convert("RGB").quantize(128).save(file, optimize=True)


if __name__ == "__main__":
    main()
