"""The one folder in which a worker may write."""

import contextlib
import itertools
import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from grader.sandbox.settings import MAX_FILE_BYTES

MAX_FILES = 200
MAX_BYTES = 64 * 2**20


def overfull(folder: Path, pid: int) -> bool:
    """Whether the worker with this folder keeps too many files, or too many bytes, on disk."""
    try:
        sizes = list(itertools.islice(_sizes(folder), MAX_FILES + 1))
    except FileNotFoundError:  # removed while we looked
        sizes = []
    except OSError:
        # A folder that hides its contents. On Windows, it is a file that is being deleted.
        return sys.platform != "win32"
    if sys.platform == "linux":
        sizes += _deleted_sizes(folder, pid)
    return len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES


def _sizes(folder: Path) -> Iterator[int]:
    pending = [folder]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                status = os.lstat(entry)  # on Windows, the entry's own size is out of date
                yield status.st_size
                if stat.S_ISDIR(status.st_mode):
                    pending.append(Path(entry))


def _deleted_sizes(folder: Path, pid: int) -> list[int]:
    """A deleted file takes up the disk for as long as it is open, or mapped into memory."""
    sizes: dict[int, int] = {}  # by inode
    with contextlib.suppress(OSError):  # the worker has ended
        for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
            if line.endswith(b" (deleted)") and bytes(folder) in line:
                sizes[int(line.split()[4])] = MAX_FILE_BYTES  # unless it is open, it has no size
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):  # closed while we looked
                status = descriptor.stat()
                if status.st_nlink == 0 and descriptor.readlink().is_relative_to(folder):
                    sizes[status.st_ino] = status.st_size
    return list(sizes.values())


def empty(folder: Path) -> None:
    """Remove all that a worker has left in its folder."""
    for entry in list(folder.iterdir()):
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        elif sys.platform == "win32":
            shutil.rmtree(entry)
        else:  # shutil cannot remove folders that are locked or very deep
            subprocess.run(["chmod", "-R", "u+rwx", entry], check=False)
            subprocess.run(["rm", "-rf", entry], check=True)


def remove(folder: Path) -> None:
    """Remove a folder that no worker will use again, unless another program holds it open."""
    with contextlib.suppress(OSError):
        empty(folder)
        folder.rmdir()
