import re

import pytest

from support import ROOT, run, write


@pytest.fixture
def quad(tmp_path):
    """A course made of the files in the author's guide."""
    pages = ("authors.md", "authors/walkthroughs.md")
    guide = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    files = re.findall(r"(?ms)^`(\w+/quad/[\w.]+)`\n```\w+\n(.*?)^```", guide)
    write(tmp_path, dict(files))
    assert len(files) == 6 and run("stubs", cwd=tmp_path).returncode == 0
    return tmp_path
