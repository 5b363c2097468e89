"""`grader.grade` and `grader.run` in a real kernel, and the notebooks that are handed out."""

import ast
import json

import pytest

from support import ROOT, notebook, run, run_json, solution, write

pytestmark = pytest.mark.slow

SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"


class Kernel:
    def __init__(self, folder):
        pytest.importorskip("ipykernel")
        from jupyter_client.manager import start_new_kernel

        self.manager, self.client = start_new_kernel(cwd=str(folder))

    def run(self, code):
        """The contents of every output of a cell."""
        outputs = []
        self.client.execute_interactive(code, output_hook=outputs.append, timeout=200)
        kinds = ("stream", "display_data", "execute_result", "error")
        return [output["content"] for output in outputs if output["msg_type"] in kinds]

    def value(self, expression):
        last = self.run(expression)[-1]
        assert "data" in last, last
        return ast.literal_eval(last["data"]["text/plain"])

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    assert run("init", folder, "--notebooks").returncode == 0
    return folder


@pytest.fixture
def start():
    kernels = []

    def start_in(folder):
        kernels.append(Kernel(folder))
        return kernels[-1]

    yield start_in
    for kernel in kernels:
        kernel.close()


def test_a_mistyped_call_gets_one_line_and_no_traceback(start, tmp_path):
    kernel = start(tmp_path)
    kernel.run("import grader")
    for call, words in (("grade('2')", "Did you mean ex2?"), ("grade(len)", "in quotes")):
        (error,) = kernel.run(f"grader.{call}")
        (line,) = error["traceback"]
        assert words in line


def test_the_cells_that_were_run_are_graded_from_any_folder(start, tmp_path):
    kernel = start(write(tmp_path, {"my helpers.py": "ONE = 1"}))
    kernel.run('import numpy as np, grader\n%matplotlib inline\n%run "my helpers.py"')
    kernel.run("!echo never again\nopen('count', 'a').write('x')")
    kernel.run("def sigmoid(z):\n    return ONE / (1 + exp(-z))")
    (shown,) = kernel.run("grader.grade('ex2', parts=['sigmoid'])")
    for form in ("text/html", "text/plain"):
        assert "this notebook, cell [3], line 2" in shown["data"][form]

    children = "[child.pid for child in __import__('psutil').Process().children()]"
    warm = kernel.value(children)
    kernel.run(SIGMOID)
    assert kernel.value("grader.grade('ex2').score") == 5
    assert kernel.value(children) == warm
    assert (tmp_path / "count").read_text() == "x"

    kernel.run("%reset -f")
    kernel.run("import grader\ndef sigmoid(z): return missing")
    assert kernel.value("grader.grade('ex2').parts[0].place.cell") == 10


def test_the_folder_is_graded_until_the_kernel_defines_a_function(start, workspace):
    write(workspace, {"exercises/ex3/mine.py": solution("ex3")})
    kernel = start(workspace / "exercises/ex3")
    kernel.run("import grader\nfrom mine import *")
    assert kernel.value("grader.grade('ex3').score") == 100
    kernel.run("def predict(Theta1, Theta2, X):\n    return X[:, 0] * 2")
    failed = "[p.id for p in grader.grade('ex3').parts if p.status != 'passed']"
    assert kernel.value(failed) == ["network"]

    kernel.run("%cd /")
    assert kernel.value("grader.grade('ex3').course") == str(workspace)


def test_a_stale_save_is_pointed_out(start, tmp_path):
    kernel = start(write(tmp_path, {"my.ipynb": notebook("import numpy as np", SIGMOID)}))
    kernel.run("import grader")
    kernel.run(SIGMOID)
    assert kernel.value("grader.grade('ex2', 'my.ipynb').attention") == []
    kernel.run(SIGMOID.replace("1 /", "1.0 /"))
    (warning,) = kernel.value("grader.grade('ex2', 'my.ipynb').attention")
    assert "as it was last saved" in warning and "sigmoid" in warning


def functions_of(name):
    text = solution(name)
    nodes = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    return {node.name: ast.get_source_segment(text, node) for node in nodes}


def test_a_notebook_that_is_handed_out_can_be_done_from_top_to_bottom(start, workspace):
    file = workspace / "exercises/ex2/mine.ipynb"
    content = json.loads(file.with_name("ex2.ipynb").read_text("utf-8"))
    kernel = start(file.parent)
    solved = functions_of("ex2")
    for cell in content["cells"]:
        code = "".join(cell["source"])
        if cell["cell_type"] != "code":
            continue
        if "raise NotImplementedError" in code:
            code = cell["source"] = solved[ast.parse(code).body[0].name]
        outputs = kernel.run(code)
        assert not [output for output in outputs if "traceback" in output], code
        if code.startswith("grader.grade"):
            assert kernel.value("{part.status for part in _.parts}") == {"passed"}

    assert code == 'grader.run("ex2")'
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    assert not (file.parent / "figures").exists()
    file.write_text(json.dumps(content), "utf-8")
    report = run_json("ex2", cwd=workspace)
    assert (report["score"], report["notes"], report["attention"]) == (100, [], [])


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "exercises").iterdir()))
def test_each_notebook_is_valid_and_has_a_check_after_each_function(workspace, name):
    nbformat = pytest.importorskip("nbformat")
    content = nbformat.read(workspace / f"exercises/{name}/{name}.ipynb", as_version=4)
    nbformat.validate(content)
    sources = [cell.source for cell in content.cells]
    stubs = [n for n, source in enumerate(sources) if "raise NotImplementedError" in source]
    stub_file = (ROOT / f"exercises/{name}/{name}.py").read_text("utf-8")
    assert len(stubs) == stub_file.count("raise NotImplementedError")
    for position in stubs:
        assert sources[position + 1].startswith(f'grader.grade("{name}", parts=')
        headings = [text.split("\n")[0] for text in sources[:position] if text.startswith("## ")]
        assert f"`{ast.parse(sources[position]).body[0].name}`" in headings[-1]


def test_a_release_keeps_its_notebooks_when_the_next_week_is_added(tmp_path):
    assert run("release", tmp_path, "ex1", "--notebooks").returncode == 0
    assert run("release", tmp_path, "ex2").returncode == 0
    assert sorted(file.name for file in tmp_path.rglob("*.ipynb")) == ["ex1.ipynb", "ex2.ipynb"]


def test_a_class_is_handed_out_and_graded_like_a_function(start, tmp_path):
    course = ROOT / "examples"
    named = {"GRADE_COURSE": str(course)}
    assert run("release", tmp_path, "knn", "--notebooks", env=named).returncode == 0
    content = json.loads((tmp_path / "exercises/knn/knn.ipynb").read_text("utf-8"))
    sources = ["".join(cell["source"]) for cell in content["cells"]]
    position = next(n for n, source in enumerate(sources) if source.startswith("class "))

    kernel = start(tmp_path / "exercises/knn")
    kernel.run("import grader")
    kernel.run((course / "solutions/knn/knn.py").read_text("utf-8"))
    assert kernel.value(f"{sources[position + 1]}.passed")


def test_a_notebook_finds_data_by_the_path_of_the_stub(start, tmp_path):
    course = ROOT / "examples"
    named = {"GRADE_COURSE": str(course)}
    assert run("release", tmp_path, "rides", "--notebooks", env=named).returncode == 0
    cells = json.loads((tmp_path / "exercises/rides/rides.ipynb").read_text("utf-8"))["cells"]
    set_up = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")

    kernel = start(tmp_path / "exercises/rides")
    kernel.run(set_up)
    assert kernel.value("STATIONS.is_file()")
    solution = (course / "solutions/rides/rides.py").read_text("utf-8")
    kernel.run(solution[solution.index("def ") :])
    assert kernel.value("grader.grade('rides').passed")
