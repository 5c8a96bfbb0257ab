#!/bin/bash
# Usage: apt.sh PACKAGE...
# shellcheck source=../common/setup.sh
source "$(dirname "$0")/../common/setup.sh"

prepare_apt
options+=(-q -y -o Acquire::Retries=5)
if [[ -n $offline ]]; then
    echo "deb [trusted=yes] file:$offline/apt/$step ./" >"$scratch/offline.list"
    options+=(-o "Dir::Etc::SourceList=$scratch/offline.list" -o Dir::Etc::SourceParts=/dev/null)
    options+=(-o APT::Sandbox::User=root)
fi

export DEBIAN_FRONTEND=noninteractive
apt-get "${options[@]}" update
apt-get "${options[@]}" install --no-install-recommends -- "$@"
record_debs
rm -rf /var/lib/apt/lists/*
