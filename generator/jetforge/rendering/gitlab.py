"""The child pipeline that ci/gitlab.yml starts. GitLab cannot compute a matrix by itself."""

import json
from typing import NamedTuple

from jetforge.rendering.context import environment


class Job(NamedTuple):
    build: str
    tag: str
    # Its processor: arm64 or amd64.
    runner: str
    registry_host: str


def pipeline(jobs: list[Job], rounds: int) -> str:
    template = environment().get_template("gitlab-pipeline.yml.j2")
    # A string of JSON is one of YAML too.
    return template.render(jobs=jobs, rounds=rounds, text=json.dumps) + "\n"
