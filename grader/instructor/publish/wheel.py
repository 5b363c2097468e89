"""A wheel of this very grader, with no solution in it, so that it need not be on any index."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata

from grader import DISTRIBUTION, __version__
from grader.course import PACKAGE
from grader.instructor.publish import contents

NAME = f"{DISTRIBUTION}-{__version__}-py3-none-any.whl"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: grade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build() -> bytes:
    files = {
        name: data
        for name, data in contents.below(PACKAGE.parent, PACKAGE.name).items()
        if not {PACKAGE / "bundled", contents.SAMPLE} & set((PACKAGE.parent / name).parents)
    }
    info, installed = f"{DISTRIBUTION}-{__version__}.dist-info", metadata.distribution(DISTRIBUTION)
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    # The headers alone: the rest is the project's README, whose examples show students' code.
    files[f"{info}/METADATA"] = files[f"{info}/METADATA"].partition(b"\n\n")[0] + b"\n"
    files[f"{info}/WHEEL"] = _WHEEL
    record = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(files)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
