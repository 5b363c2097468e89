"""Small courses, students' work, and the machines that they are published to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT, run, solution

UV = str(Path(sys.executable).with_name("uv"))
RIGHT = solution("ex2")
WRONG = RIGHT.replace("np.sum(theta[1:] ** 2)", "np.sum(theta**2)")  # 85 points


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def call(*command, cwd=None, env=None):
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy(source, target):
    return shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))


def copy_ex2(root):
    for folder in ("solutions/ex2", "exercises/ex2"):
        copy(ROOT / folder, root / folder)
    (root / "data").mkdir()
    for file in ROOT.glob("data/*ex2*"):
        shutil.copy(file, root / "data")
    return root


def snapshot(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    plain = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return call("git", *identity, *arguments, cwd=folder, env=os.environ | plain).strip()


def commit(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "-b", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "Change files")
    return git(folder, "rev-parse", "HEAD")


def script(file, body):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)


def quick_python(file, real=sys.executable):
    """Writes a `python` whose `-m venv DIR` and DIR/bin/pip use uv, which saves many seconds."""
    pip = file.with_name("pip-by-uv")
    script(pip, f'VIRTUAL_ENV="$(dirname "$0")/.." exec "{UV}" pip "$@"')
    script(
        file,
        f"""case "$*" in
        *"m venv "*) for venv; do :; done
            "{UV}" venv -q --allow-existing --python "{real}" "$venv" &&
            cp "{pip}" "$venv/bin/pip" ;;
        *) exec "{real}" "$@" ;;
        esac""",
    )


def trespasser(*paths):
    """A submission whose failing `predict` tells which of these files it could open."""
    return f"""{RIGHT}

def predict(theta, X):
    import os
    reached = []
    for path in {[str(path) for path in paths]!r}:
        for mode in "ra":
            try:
                open(path, mode).close()
                reached.append(mode + ":" + os.path.basename(path))
            except OSError:
                pass
    reached += [name for name in os.environ if name.startswith("GITHUB")]
    raise ValueError(f"user={{os.getuid()}} reached=({{','.join(reached)}})")
"""
