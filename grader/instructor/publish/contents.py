"""Files to publish, by their relative paths."""

from pathlib import Path

from grader.submission.files import is_ignored

TEMPLATES = Path(__file__).resolve().with_name("templates")
SAMPLE = TEMPLATES / "exercise"  # what `grade new` starts from


def below(root: Path, folder: str) -> dict[str, bytes]:
    """Every file under `root/folder` but caches and hidden files."""
    return {
        file.relative_to(root).as_posix(): file.read_bytes()
        for file in sorted((root / folder).rglob("*"))
        if file.is_file() and not any(map(is_ignored, file.relative_to(root).parts))
    }


def write(root: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
