"""Chooses the course's files that go to students with an exercise. Nothing goes unasked."""

import posixpath
from pathlib import Path

from grader.course import Course
from grader.instructor.publish import mentions
from grader.instructor.publish.contents import Contents

# A release has files of its own in these places, or must have none.
_RESERVED = ("solutions", "keys", "vendor", "readme.md")


class Materials:
    """The files that were added, and all that those link to, import or load."""

    def __init__(self, course: Course, name: str) -> None:
        self.files: Contents = {}
        self.broken_links: list[tuple[str, str]] = []  # a page, and its link to no released file
        self._root = course.root
        self._folder = f"exercises/{name}"
        # Each stub is generated, and a handout goes out only with its own exercise.
        self._stubs = {f"exercises/{other}/{other}.py" for other in course.names}
        self._other_handouts = {f"exercises/{other}/README.md" for other in course.names}
        self._other_handouts.discard(f"{self._folder}/README.md")

    def add(self, path: str) -> None:
        """Add a file, by its path from the course's root, if it exists and may go out."""
        if path in self.files or not self._may_go_out(path):
            return
        self.files[path] = (self._root / path).read_bytes()
        if path.endswith(".md"):
            self._add_for_page(path)
        elif path.endswith(".py"):
            self.add_for_code(self._text(path))

    def add_for_code(self, code: str) -> None:
        """Add the exercise's own modules that `code` imports, and the files that it names."""
        for module in mentions.imports(code):
            self.add(f"{self._folder}/{module}.py")
            for file in sorted((self._root / self._folder / module).rglob("*.py")):
                self.add(file.relative_to(self._root).as_posix())
        for text in mentions.strings(code):
            for start in (self._folder, "data", ""):
                path = posixpath.normpath(posixpath.join(start, text))
                if path.startswith((f"{self._folder}/", "data/")):
                    self.add(path)

    def _add_for_page(self, path: str) -> None:
        page = mentions.read_markdown(self._text(path))
        for link in page.links:
            # As on GitHub, a link that starts with / starts at the repository's root.
            start = "" if link.startswith("/") else posixpath.dirname(path)
            target = posixpath.normpath(posixpath.join(start, link.lstrip("/")))
            self.add(target)
            if target not in {*self.files, *self._stubs, *self._other_handouts, "README.md"}:
                self.broken_links.append((path, link))
        self.add_for_code(page.code)

    def _may_go_out(self, path: str) -> bool:
        top = path.split("/")[0].lower()
        if top in _RESERVED or top.startswith(".") or Path(path).anchor or "\\" in path:
            return False
        file = self._root / path
        try:
            if not file.is_file():
                return False
        except OSError:  # a string in code that cannot be a path
            return False
        # Compare real files: a symbolic link or another spelling may lead to the same one.
        real = file.resolve()
        if real.is_relative_to((self._root / "solutions").resolve()):
            return False
        for withheld in self._stubs | self._other_handouts:
            if (self._root / withheld).exists() and real.samefile(self._root / withheld):
                return False
        return True

    def _text(self, path: str) -> str:
        return self.files[path].decode("utf-8-sig", errors="replace")
