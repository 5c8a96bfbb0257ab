#!/bin/bash
# Usage: python.sh EXECUTABLE PIP-REQUIREMENT REQUIREMENT...
# shellcheck source=../common/setup.sh
source "$(dirname "$0")/../common/setup.sh"

if [[ $1 == /opt/venv/* ]]; then
    pip_install --upgrade "${@:2}"
    exit
fi
[[ ! -e /opt/venv ]] || die "the image has an /opt/venv, and its TensorFlow is not in there"
"$1" -m pip --version >/dev/null || die "the image's $1 has no pip"

# The image's pip is run by the image's Python: Debian's finds its parts only from there.
pip_python=$1 pip_install --target "$scratch/pip" "$2"
"$1" -m venv --without-pip /opt/venv
PYTHONPATH=$scratch/pip pip_install --ignore-installed "${@:2}"
# Not --system-site-packages: the image's Python may itself be in a virtual environment.
"$1" -c 'import sys; print("\n".join(path for path in sys.path if path.endswith("-packages")))' \
    >"$(python -c 'import site; print(site.getsitepackages()[0])')/image.pth"
