import re

import pytest

from support import ROOT, run, write


@pytest.fixture
def quad(tmp_path):
    """A course made of the files in the author's guide."""
    guide = (ROOT / "docs/authors.md").read_text("utf-8")
    files = re.findall(r"(?ms)^`(\w+/quad/[\w.]+)`\n```\w+\n(.*?)^```", guide)
    write(tmp_path, dict(files))
    assert len(files) == 6 and run("stubs", cwd=tmp_path).returncode == 0
    return tmp_path
