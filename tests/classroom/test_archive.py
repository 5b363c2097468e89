"""A student's zip is read within limits, or refused with the reason."""

import contextlib
import io
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import SubmissionError
from grader.formats.catalogue import say_error
from grader.submission import archive
from grader.submission.files import MAX_BYTES, MAX_ENTRIES, MAX_FILES, Member, collect


@contextlib.contextmanager
def refused(words):
    with pytest.raises(SubmissionError) as raised:
        yield
    assert words in say_error(raised.value)


def read(data):
    return collect(archive.unpacked([Member("a.zip", len(data), lambda: data)]))


@pytest.mark.parametrize(
    "path", ["../x.py", "b/../../x.py", "/tmp/x.py", "..\\x.py", "C:/x.py", "C:x.py", "../x.zip"]
)
def test_a_path_cannot_lead_outside(zipped, path):
    with refused("leads outside"):
        read(zipped({"ex2.py": "", path: ""}))


def test_a_link_is_refused(zipped):
    link = zipfile.ZipInfo("ex2.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with refused("is a link"):
        read(zipped({link: "../solution.py"}))


def test_depth(zipped):
    data = zipped({"b.zip": zipped({"c.zip": zipped({"ex2.py": "1"})})})
    assert read(data) == {"a/b/c/ex2.py": b"1"}
    with refused("more than 3 levels deep"):
        read(zipped({"z.zip": data}))


@pytest.mark.parametrize("name", ["ex2.py", "inner.zip"])
def test_size(zipped, name):
    data = bytearray(zipped({name: "1"}))
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = (MAX_BYTES + 1).to_bytes(4, "little")
    with refused("limit of 100 MB"):
        read(bytes(data))


def test_a_file_larger_than_it_claims_is_refused(zipped):
    data = bytearray(zipped({"ex2.py": bytes(2**20)}))
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = (10).to_bytes(4, "little")
    with refused("cannot be unzipped"):
        read(bytes(data))


def test_count(zipped):
    with refused("the limit is 2,000"):
        read(zipped({f"{n}.py": "" for n in range(MAX_FILES + 1)}))
    inner = zipped({f"{n}.txt": "" for n in range(MAX_ENTRIES // 50)})
    with refused("limit of 50,000 files"):
        read(zipped({f"{n}.zip": inner for n in range(51)}))


def test_other_refusals_name_the_cause(zipped):
    locked = bytearray(zipped({"ex2.py": "1"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    for data, reason in [
        (bytes(locked), "needs a password"),
        (zipped({"ex2.py": "1"}, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped({"ex2.py": "1"})[:-10], "not a valid zip"),
        (zipped([("ex2.py", "1"), ("ex2.py", "2")]), "two different files"),
        (zipped({"a/" * 500 + "ex2.py": "1"}), "longer than 1,000"),
    ]:
        with refused(reason):
            read(data)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_that_do_not_say_their_encoding(zipped, encoding):
    name = "Zoë.py".encode(encoding)
    data = zipped({"x" * len(name): ""}).replace(b"x" * len(name), name)
    assert [member.name for member in archive.members(io.BytesIO(data), "a.zip")] == ["Zoë.py"]


@given(st.lists(st.tuples(st.integers(0, 111), st.integers(0, 255)), max_size=4))
def test_damage_never_crashes_or_changes_the_code(zipped, changes):
    data = bytearray(zipped({zipfile.ZipInfo("ex2.py"): "x = 12"}))
    for at, byte in changes:
        data[at] = byte
    with contextlib.suppress(SubmissionError):
        assert list(read(bytes(data)).values()) == [b"x = 12"]
