#!/bin/bash
# Usage: probe.sh WHEEL-TARGET PROBE...
# shellcheck source=../compile/bazel.sh
source "$(dirname "$0")/../compile/bazel.sh"

bazel_analyse preflight "$1"

# The wheel's own graph is sound, so a label that bazel lacks is the catalog's fault alone.
probes=()
for probe in "${@:2}"; do
    if ! bazel_here preflight --nobuild "$probe" >"$scratch/analysis" &&
        grep -qE "no such (target|package)|not declared" "$scratch/analysis"; then
        echo "jetforge: warning: preflight skips $probe, which this source does not have."
    else
        probes+=("$probe")
    fi
done
# Only each target's own files, and not the libraries beneath it.
bazel_build preflight --output_groups=compilation_outputs "${probes[@]}"
record_repositories
