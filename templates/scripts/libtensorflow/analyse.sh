#!/bin/bash
# Usage: analyse.sh TARGET...
# shellcheck source=../compile/bazel.sh
source "$(dirname "$0")/../compile/bazel.sh"

for target; do
    bazel_analyse preflight "$target"
done
record_repositories
