"""written.html: everyone's answers to the written parts, question by question."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.formats import pages
from grader.instructor.classroom import answers
from grader.instructor.classroom.answers import Answers, Passage
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.rows import PartScore, Row
from grader.instructor.classroom.store import digest
from grader.model.key import Key, WrittenPart
from grader.submission import folder

FILE = "written.html"
MAX_CHARACTERS = 20_000  # of one student's answer to one question
MAX_UNREAD_FILES = 5


class Gathered(NamedTuple):
    """One student's answers, cut to what the page shows."""

    answers: Answers
    digests: dict[str, str]  # by part, of the whole answer


class Answer(NamedTuple):
    """What the page shows of one student, under one question."""

    id: str
    student: str
    mark: PartScore
    note: str  # why the student needs attention
    passages: list[Passage]
    unread: list[str]


class Question(NamedTuple):
    """A written part, with everyone's answers to it."""

    part: WrittenPart
    answers: list[Answer]

    @property
    def marked(self) -> int:
        """How many of the answers have a score."""
        return sum(answer.mark.score is not None for answer in self.answers)


def gather(entries: list[Entry], parts: list[WrittenPart], handout: Path) -> dict[str, Gathered]:
    """Each student's answers, by id. `handout` is the folder that they started from."""
    given = None
    if handout.is_dir():
        given = answers.find([folder.member(file, handout) for file in folder.walk(handout)], parts)
    gathered = {}
    for entry in entries:
        try:
            found = answers.find(entry.latest_members(), parts, given)
        except Exception:  # files that cannot be read must not stop the class
            found = Answers({part.id: [] for part in parts}, [], [])
            found.unread.extend((item.name, 0) for item in entry.items)
        gathered[entry.id] = _cut(found)
    return gathered


def _cut(found: Answers) -> Gathered:
    digests = {}
    shown: dict[str, list[Passage]] = {}
    for id, passages in found.passages.items():
        texts = [passage.text for passage in passages]
        digests[id] = digest(texts or found.unread)  # with no text, it may be in a PDF
        shown[id] = []
        room = MAX_CHARACTERS
        for passage in passages:
            text = passage.text[:room]
            shown[id].append(passage._replace(text=text, left_out=len(passage.text) - len(text)))
            room -= len(text)
    return Gathered(Answers(shown, [], found.unread[:MAX_UNREAD_FILES]), digests)


def render(rows: list[Row], key: Key, gathered: Mapping[str, Gathered]) -> str:
    """The page that the instructor reads while marking."""
    questions = {part.id: Question(part, []) for part in key.written}
    for row in rows:
        entry = row.entry
        found = gathered[entry.id].answers
        unread = [name for name, _ in found.unread]
        for mark in row.marking.parts:
            if mark.written:
                may_be_outdated = row.status == "attention" and mark.score is not None
                note = row.note if may_be_outdated else ""
                answer = Answer(
                    entry.id, entry.student, mark, note, found.passages[mark.id], unread
                )
                questions[mark.id].answers.append(answer)
    course = rows[0].marking.course
    return pages.fill("written.html", key=key, course=course, questions=list(questions.values()))
