"""Nobody is dropped or merged, however the files arrive."""

import os
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import SubmissionError, UsageError
from grader.formats.catalogue import say_error
from grader.instructor.classroom import lms, roster, source
from grader.submission import is_code
from support import write

CODE = "def sigmoid(z): ..."


def entries_in(path):
    return roster.entries(source.items(path), ["sigmoid"])


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path, zipped):
    def entries(files):
        if request.param == "folder":
            return entries_in(write(tmp_path, files))
        return entries_in(write(tmp_path, {"class.zip": zipped(files)}) / "class.zip")

    return entries


def contents(entries):
    def names(entry):
        try:
            return sorted(filter(is_code, entry.read()))
        except SubmissionError as error:
            return re.sub(r"^There is no code.*: ", "", say_error(error))

    return {entry.student: names(entry) for entry in entries}


def test_a_file_a_folder_or_a_zip_for_each_student(read, zipped):
    files = {
        "ann.lee.py": CODE,
        "bo/src/ex2.py": CODE,
        "bo/.ipynb_checkpoints/ex2.py": CODE,
        "cy.zip": zipped({"ex2.py": CODE, "__MACOSX/._ex2.py": "x"}),
        "di-checkpoint.ipynb": "{}",
        "ed.pdf": "x",
        ".DS_Store": "x",
        "__MACOSX/._ann.lee.py": "x",
    }
    assert contents(read(files)) == {
        "ann.lee": ["ann.lee.py"],
        "bo": ["src/ex2.py"],
        "cy": ["cy/ex2.py"],
        "di-checkpoint": "There are no files, or only hidden ones and checkpoints.",
        "ed": "only ed.pdf.",
    }


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_canvas(read, zipped, wrapper):
    files = {
        "leeann_11_901_ex2-1.py": CODE,
        "leeann_11_902_helper-2.py": CODE,
        "leeann_LATE_12_903_my_2_3_work.py": CODE,
        "शर्माराम_13_904_ex2.zip": zipped({"a/ex2.py": CODE}),
        "o_neilbo_14_text.html": "<p>def sigmoid(z):</p>",
        "sly_15_905_Ann Lee_7_assignsubmission_file_ex2.py": CODE,
        "_16_906_ex2.py": CODE,
        "notes.txt": "x",
    }
    entries = read({wrapper + name: content for name, content in files.items()})
    assert contents(entries) == {
        "leeann (11)": ["ex2.py", "helper.py"],
        "leeann (12)": ["my_2_3_work.py"],
        "शर्माराम": ["ex2/a/ex2.py"],
        "o_neilbo": "only text.html.",
        "sly": ["Ann Lee_7_assignsubmission_file_ex2.py"],
        "16": ["ex2.py"],
        "notes": "only notes.txt.",
    }
    assert [entry.student for entry in entries if entry.late] == ["leeann (12)"]


@pytest.mark.parametrize("suffix", ["1", "3f2b8c1e-9a4d-4e6f-8b21-0c5d7e9f1a23"])
def test_the_last_canvas_upload_takes_the_name(read, suffix):
    (entry,) = read({f"bo_1_100_ex2-{suffix}.py": f"{CODE} # new", "bo_1_99_ex2.py": CODE})
    assert entry.read() == {"ex2.py": f"{CODE} # new".encode(), "old/1/ex2.py": CODE.encode()}
    assert not entry.doubts


def test_anonymous_canvas(read):
    entries = read({"anon_aB3xY_5_ex2.py": CODE, "LATE_anon_ab3xy_6_ex2.py": CODE})
    assert {e.student: e.late for e in entries} == {"anon (aB3xY)": False, "anon (ab3xy)": True}
    assert len({entry.id.casefold() for entry in entries}) == 2


def test_moodle(read, zipped):
    files = {
        "Ann Lee_1_assignsubmission_file/ex2.py": CODE,
        "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html": "x",
        "Ann Lee_2_assignsubmission_file_/work.zip": zipped({"ex2.py": CODE}),
        unicodedata.normalize("NFD", "Zoë Ñu_3_assignsubmission_file_ex2.py"): CODE,
        ". Sari_4_assignsubmission_file/ex2.py": CODE,
        "Sly_5_assignsubmission_file_Ann Lee_1_assignsubmission_file_a.py": CODE,
        "group_1_6_assignsubmission_file/ex2.py": CODE,
        "Text Only_7_assignsubmission_onlinetext_/onlinetext.html": "x",
        "._Text Only_7_assignsubmission_onlinetext_": "x",
    }
    assert contents(read(files)) == {
        "Ann Lee (1)": ["ex2.py"],
        "Ann Lee (2)": ["work/ex2.py"],
        "Zoë Ñu": ["ex2.py"],
        ". Sari": ["ex2.py"],
        "Sly": ["Ann Lee_1_assignsubmission_file_a.py"],
        "group_1": ["ex2.py"],
        "Text Only": "only onlinetext.html.",
    }


def test_namesakes_outside_a_download_are_in_doubt(read):
    entries = read({"ann.py": CODE, "ann/ex2.py": CODE, "bo.py": CODE})
    assert {e.student: bool(e.doubts) for e in entries} == {
        "ann": True,
        "ann.py": True,
        "bo": False,
    }


def test_files_that_only_look_like_one_canvas_student_are_in_doubt(read):
    (entry,) = read({"hw_2_1001_ann.py": CODE, "hw_2_1002_bo.py": CODE})
    assert "several students' work: hw_2_1001_ann.py and hw_2_1002_bo.py" in entry.doubts[0]


def test_numbered_files_are_not_one_students_re_uploads(read):
    files = {f"cs229_2024_{number}_ex2.py": CODE for number in range(1001, 1006)}
    assert {f"{e.student}.py": e.doubts for e in read(files)} == {name: [] for name in files}


def test_such_files_within_a_real_download_are_in_doubt(read):
    files = {f"s{number}_{number}_90{number}_ex2.py": CODE for number in range(1, 5)}
    files |= {"cs229_2024_1001_ex2.py": CODE, "cs229_2024_1002_ex2.py": CODE}
    assert [entry.student for entry in read(files) if entry.doubts] == ["cs229"]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["team_2_3145_207801_ex2.py", "alpha_3150_207790_ex2.py"], ["alpha_3150", "team_2_3145"]),
        (["team_1_31_207801_ex2.py", "team_2_32_207802_ex2.py"], ["team_1_31", "team_2_32"]),
        (["ann_31_207801_20240001_ex2.py", "bo_32_207802_ex2.py"], ["ann_31", "bo_32"]),
        (["ann_31_207801_20240001_a.py", "bo_32_207802_20240002_a.py"], ["ann_31", "bo_32"]),
        (["team_2_LATE_3145_207801_ex2.py"], ["team_2_3145"]),
    ],
)
def test_a_number_in_a_groups_name_or_a_files_name_is_not_the_user(read, names, ids):
    assert [entry.id for entry in read(dict.fromkeys(names, CODE))] == ids


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["secA/ann/a.py", "secA/bo/a.py", "secB/cy/a.py", "secB/di/a.py"], "ann bo cy di"),
        (["secA/ann_1_11_a.py", "secA/bo_2_12_a.py", "secB/cy_3_13_a.py"], "ann bo cy"),
        (["ann/ex2/a.py", "ann/ex3/a.py", "bo/ex2/a.py", "bo/ex3/a.py"], "ann bo"),
        (["ann/ann_1.py", "ann/ann_2.py", "bo/bo.py", "bo/bo.ipynb"], "ann bo"),
        (["ann/main.py", "ann/work.py", "bo/ex2.py", "cy/ex2.py"], "ann bo cy"),
    ],
)
def test_sections_are_opened_and_students_folders_are_not(read, names, students):
    entries = read(dict.fromkeys(names, CODE))
    assert [(e.student, e.doubts) for e in entries] == [(name, []) for name in students.split()]


@pytest.mark.parametrize(
    ("names", "doubted"),
    [
        (["secA/ann.py", "secA/bo.py", "secB/cy.py", "secB/di.py"], ["secA", "secB"]),
        (["late/ann/a.py", "late/bo/a.py", "cy/a.py", "di/a.py"], ["late"]),
        (["secA/ann/a.py", "secA/bo/a.py", "secB/cy/a.py"], ["secA"]),
    ],
)
def test_a_folder_that_may_be_a_section_is_in_doubt(read, names, doubted):
    assert [entry.student for entry in read(dict.fromkeys(names, CODE)) if entry.doubts] == doubted


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis"])
def test_a_zip_whose_names_are_not_utf8_is_refused(tmp_path, zipped, encoding):
    name = "山田".encode(encoding)
    write(tmp_path, {"a.zip": zipped({"xxxx/ex2.py": CODE}).replace(b"xxxx", name)})
    with pytest.raises(UsageError, match=r"not UTF-8.*Unzip it"):
        entries_in(tmp_path / "a.zip")


def test_a_zipped_folder_is_unwrapped(tmp_path, zipped):
    write(tmp_path, {"a.zip": zipped({"./class/": "", "./class/ann.py": CODE, "./class/bo/": ""})})
    assert [entry.student for entry in entries_in(tmp_path / "a.zip")] == ["ann", "bo"]


def test_a_lone_folder_is_one_student_unless_it_repeats_a_function(tmp_path):
    write(tmp_path, {"ann/sigmoid.py": CODE, "ann/predict.py": "def predict(theta, X): ..."})
    assert [(entry.student, entry.doubts) for entry in entries_in(tmp_path)] == [("ann", [])]
    write(tmp_path, {"ann/bo.py": CODE})
    assert "several students' work" in entries_in(tmp_path)[0].doubts[0]


def test_links_and_pipes_bring_nothing_in(tmp_path):
    write(tmp_path, {"secret/ex2.py": CODE, "class/bo/notes.txt": "x", "class/cy/real.py": CODE})
    source, secret = tmp_path / "class", tmp_path / "secret"
    (source / "ann").symlink_to(secret)
    (source / "bo/ex2.py").symlink_to(secret / "ex2.py")
    (source / "cy/more").symlink_to(secret)
    (source / "cy/ex2.py").symlink_to("real.py")
    os.mkfifo(source / "di.py")
    assert contents(entries_in(source)) == {
        "ann": "ann is a link to something outside the submission.",
        "bo": "ex2.py is a link to something outside the submission.",
        "cy": ["ex2.py", "real.py"],
        "di": "di.py is missing, or is not a regular file.",
    }


def test_a_source_with_nothing_to_grade(tmp_path):
    with pytest.raises(UsageError, match="holds no submissions"):
        entries_in(tmp_path)
    with pytest.raises(UsageError, match="not a valid zip"):
        entries_in(write(tmp_path, {"a.zip": "PK"}) / "a.zip")


NAMES = st.text("aA_-1 .éЖ=\u0301", min_size=1, max_size=4).filter(lambda name: name[0] != ".")


@given(st.sets(NAMES, min_size=2, max_size=8))
def test_each_file_gets_its_own_entry_and_file_name(tmp_path_factory, names):
    source = write(tmp_path_factory.mktemp("class"), {f"{name}.py": repr(name) for name in names})
    entries = entries_in(source)
    handed_in = sorted(data.decode() for entry in entries for data in entry.read().values())
    assert handed_in == sorted(map(repr, names))
    assert len({entry.id.casefold() for entry in entries}) == len(names)


@given(
    st.from_regex(r"[a-zéж\u093e]{1,8}", fullmatch=True),
    st.booleans(),
    st.integers(1, 10**17),
    st.integers(1, 10**17),
    st.from_regex(r"[a-zA-Z0-9_ -]{1,12}\.py", fullmatch=True),
)
def test_any_canvas_name_is_taken_apart(student, late, id, upload, file):
    name = f"{student}_{'LATE_' * late}{id}_{upload}_{file}"
    assert lms.readings(name)[0] == ("Canvas", student, str(id), late, upload, file)
