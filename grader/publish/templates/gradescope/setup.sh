#!/usr/bin/env bash
# Installs the grader, once, when Gradescope builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv=$(dirname "$source")/venv
umask 022

# Student code runs as nobody, who must be able to use this Python too.
usable() {
    local as=()
    if [ "$(id -u)" = 0 ]; then as=(runuser -u nobody --); fi
    "${as[@]}" "$1" -Ic 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}
python=
for candidate in $(type -ap python3 python3.13 python3.12 python3.11); do
    if [ -z "$python" ] && usable "$candidate"; then python=$candidate; fi
done
if [ -z "$python" ]; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -q
    if apt-get install -qy python3.11-venv; then python=/usr/bin/python3.11; else
        apt-get install -qy python3-venv
        python=/usr/bin/python3
    fi
fi

"$python" -Im venv "$venv"
"$venv/bin/pip" install -q "$source"/*.whl  # add here any other package that students may use
"$venv/bin/python" -Ic 'import matplotlib.pyplot'  # builds the font cache
