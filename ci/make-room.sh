#!/bin/bash
# Frees disk on a GitHub-hosted runner, keeps Docker from evicting bazel's cache, and adds emulation.
set -euo pipefail

# Never on a runner of your own, which outlives the job.
[[ $RUNNER_ENVIRONMENT == github-hosted ]] || exit 0
sudo rm -rf /usr/share/dotnet /usr/share/swift /usr/local/lib/android /usr/local/.ghcup
settings=$(sudo cat /etc/docker/daemon.json 2>/dev/null || echo '{}')
jq '.builder.gc = {enabled: false}' <<<"$settings" | sudo tee /etc/docker/daemon.json
sudo systemctl restart docker
df -h /
if [[ $RUNNER_ARCH == X64 ]]; then
    sudo apt-get update
    sudo apt-get install -y qemu-user-static
fi
