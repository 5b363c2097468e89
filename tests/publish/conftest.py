import pytest

from publish.courses import copy, copy_ex2, succeed
from support import ROOT


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """ex2, and the exercise that `grade new` makes. Tests that change it take a copy."""
    root = copy_ex2(tmp_path_factory.mktemp("course"))
    succeed("new", "stats", cwd=root)
    return root


@pytest.fixture(scope="session")
def release(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    succeed("release", folder, cwd=course)
    return folder


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """This project's source, with ex2 as its whole course."""
    root = copy_ex2(tmp_path_factory.mktemp("project"))
    copy(ROOT / "grader", root / "grader")
    for name in ("pyproject.toml", "README.md", "LICENSE", "action.yml", ".gitignore"):
        (root / name).write_bytes((ROOT / name).read_bytes())
    return root
