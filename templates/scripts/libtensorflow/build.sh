#!/bin/bash
# Leaves the C library and its headers in /tree.
# shellcheck source=../compile/bazel.sh
source "$(dirname "$0")/../compile/bazel.sh"

bazel_build tensorflow //tensorflow/tools/lib_package:libtensorflow
mkdir /tree
tar --extract --file bazel-bin/tensorflow/tools/lib_package/libtensorflow.tar.gz --directory /tree
