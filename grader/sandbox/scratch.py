"""The one folder in which a worker may write."""

import os
import shutil
import subprocess
from pathlib import Path

MAX_FILES = 200
MAX_BYTES = 64 * 2**20


def overfull(folder: Path) -> bool:
    count = size = 0
    pending = [str(folder)]
    try:
        while pending:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if count > MAX_FILES or size > MAX_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
    except FileNotFoundError:  # removed while we looked
        return False
    except OSError:  # a folder that hides its contents
        return True
    return False


def empty(folder: Path) -> None:
    for entry in list(folder.iterdir()):
        if not entry.is_dir() or entry.is_symlink():
            entry.unlink()
        elif os.name == "posix":  # shutil cannot remove folders that are locked or very deep
            subprocess.run(["chmod", "-R", "u+rwx", entry], check=False)
            subprocess.run(["rm", "-rf", entry], check=True)
        else:
            shutil.rmtree(entry)
