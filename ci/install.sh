#!/bin/bash
# Usage: [PASSWORD=... USERNAME=... REGISTRY_HOST=...] install.sh PYTHON
# Puts this checkout's jetforge on the PATH of a GitHub job's later steps, and logs in.
set -euo pipefail

"$1" -m venv "$RUNNER_TEMP/jetforge"
"$RUNNER_TEMP/jetforge/bin/pip" install --quiet "$(dirname "$0")/.."
# Alone in its folder, so that the job's own Python stays as it is.
mkdir -p "$RUNNER_TEMP/jetforge/alone"
ln -sf ../bin/jetforge "$RUNNER_TEMP/jetforge/alone"
echo "$RUNNER_TEMP/jetforge/alone" >>"$GITHUB_PATH"
if [[ -n ${PASSWORD:-} ]]; then
    docker login "$REGISTRY_HOST" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
fi
