"""A wheel of this very grader, with no solution in it, so that it need not be on any index."""

import base64
import hashlib
from collections.abc import Iterable
from importlib import metadata

from grader import DISTRIBUTION, __version__
from grader.course import PACKAGE
from grader.instructor.publish import contents
from grader.instructor.publish.contents import Contents

_NAME = f"{DISTRIBUTION}-{__version__}"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: grade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The bundled course, and the exercise that `grade new` starts from.
_WITH_SOLUTIONS = ("grader/bundled/", "grader/instructor/publish/templates/exercise/")


def vendor_folder(packages: Iterable[str]) -> Contents:
    """The wheel, and the file that installs it and `packages`: `pip install -r` takes it."""
    wheel = f"vendor/{_NAME}-py3-none-any.whl"
    requirements = "".join(f"{line}\n" for line in [f"./{wheel}", *sorted(set(packages))])
    return {wheel: _build(), "vendor/requirements.txt": requirements.encode()}


def _build() -> bytes:
    files = {}
    for name in contents.names_below(PACKAGE.parent, PACKAGE.name):
        if not name.startswith(_WITH_SOLUTIONS):
            files[name] = (PACKAGE.parent / name).read_bytes()

    info = f"{_NAME}.dist-info"
    # The headers alone: the rest is the project's README, whose examples show students' code.
    headers, _, _ = _installed_file("METADATA").partition(b"\n\n")
    files[f"{info}/METADATA"] = headers + b"\n"
    files[f"{info}/entry_points.txt"] = _installed_file("entry_points.txt")
    files[f"{info}/licenses/LICENSE"] = _installed_file("licenses/LICENSE")
    files[f"{info}/WHEEL"] = _WHEEL

    record = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items()]
    record.append(f"{info}/RECORD,,\n")
    files[f"{info}/RECORD"] = "".join(record).encode()
    return contents.zipped(files)


def _installed_file(name: str) -> bytes:
    return (metadata.distribution(DISTRIBUTION).read_text(name) or "").encode()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
