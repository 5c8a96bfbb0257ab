#!/bin/bash
# Usage: wheel.sh REQUIREMENT TOOL...
# shellcheck source=../compile/quietly.sh
source "$(dirname "$0")/../compile/quietly.sh"

mkdir -p /out
step+=-${1%%[^[:alnum:]_.-]*}
pip_install --constraint "$(dirname "$0")/constraints.txt" --find-links /out "${@:2}"
export GRPC_PYTHON_BUILD_EXT_COMPILER_JOBS=$JOBS NPY_NUM_BUILD_JOBS=$JOBS

step+=-source
# Without isolation, which would bring tools that are too new for these sources.
options=(--no-cache-dir --no-deps --no-binary :all: --no-build-isolation)
if [[ -n $offline ]]; then
    options+=(--no-index --find-links "$offline/wheelhouse/$step" "$1")
elif [[ -f $pins/$step.python ]]; then
    options+=(--require-hashes --requirement "$pins/$step.python")
else
    options+=("$1")
fi
[[ -z $gather ]] || python -m pip download --dest "$gather/wheelhouse/$step" "${options[@]}"
echo "Compiling $1"
quietly dependencies python -m pip wheel --wheel-dir /out "${options[@]}"
