#!/usr/bin/env bash
# Installs the grader, once, when Gradescope builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv=$(dirname "$source")/venv
umask 022

# Student code runs as nobody, who must be able to use this Python too.
find_python() {
    local as=() check='import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'
    if [ "$(id -u)" = 0 ]; then as=(runuser -u nobody --); fi
    for python in $(type -ap python3 python3.13 python3.12 python3.11); do
        if "${as[@]}" "$python" -Ic "$check" 2>/dev/null; then return; fi
    done
    return 1
}
if ! find_python; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -q
    apt-get install -qy python3.11-venv || apt-get install -qy python3-venv
    find_python || { echo "grade needs Python 3.11 or later: choose a newer base image." >&2; exit 1; }
fi

"$python" -Im venv "$venv"
"$venv/bin/pip" install -q "$source"/*.whl  # add here any other package that students may use
"$venv/bin/python" -Ic 'import matplotlib.pyplot'  # builds the font cache
