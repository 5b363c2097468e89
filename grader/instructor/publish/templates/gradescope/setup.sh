#!/usr/bin/env bash
# Installs the grader, once, when Gradescope builds the image.
set -euo pipefail
cd "$(dirname "$0")"
home=$(dirname "$PWD")
umask 022  # student code runs as nobody, who must be able to read all that is installed

# The image's Python is older than most students'. uv fetches a newer one.
if ! python3 -Im pip --version > /dev/null 2>&1; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -qy python3-pip
fi
python3 -Im pip install -q --target "$home/uv" uv
uv=$home/uv/bin/uv
export UV_PYTHON_INSTALL_DIR=$home/python
if ! "$uv" venv -q --python @PYTHON@ "$home/venv"; then
    echo "Python @PYTHON@ could not be fetched. Looking for 3.11 or later in the image." >&2
    "$uv" venv -q --python ">=3.11" --no-python-downloads "$home/venv"
fi

# For work in Octave. If your students hand in only Python, you may delete these lines.
if ! command -v octave-cli > /dev/null; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends octave
fi

# Add to this line any other package that students may use.
"$uv" pip install -q --python "$home/venv" --compile-bytecode -r vendor/requirements.txt
"$home/venv/bin/python" -Ic 'import matplotlib.pyplot'  # builds the font cache

# If the solution loses points in this image, the build fails here, before a student loses them.
if [ "$(id -u)" = 0 ]; then export GRADE_USER=nobody; fi
GRADE_COURSE=course "$home/venv/bin/grade" @EXERCISE@ course/solutions/@EXERCISE@/@EXERCISE@.py
