"""What the reusable workflows in .github/ and ci/ call."""

import json
from pathlib import Path

import typer

from jetforge.building.rounds import run_round
from jetforge.cli import report
from jetforge.cli.all_builds import Builds, Run, plan_all, work_of
from jetforge.cli.build import show
from jetforge.cli.flags import GATHERING, takes_spec
from jetforge.cli.progress import Progress
from jetforge.cli.spec_options import SpecOptions
from jetforge.delivery.prebuilt import Prebuilt
from jetforge.rendering.gitlab import Job, pipeline
from jetforge.support.errors import BadInput

MOST_ROUNDS = 20


def _print_matrix(builds: Builds, _: Run) -> None:
    plan_all(builds)
    jobs: dict[object, Job] = {}
    for name, options in builds.items():
        plan = options.plan()
        host = Prebuilt(plan, options.how, Progress()).remote.host or ""
        # Cross compilers run on x86-64.
        is_native = plan.builder_architecture == "arm64" and not plan.contents.builder
        runner = "arm64" if is_native else "amd64"
        jobs.setdefault(work_of(options), Job(name, plan.tag, runner, host))
    chosen = next(iter(builds.values())).invocation.options
    if rounds := chosen.get("gitlab_rounds"):
        print(pipeline(list(jobs.values()), rounds), end="")
    else:
        print(json.dumps({"include": [job._asdict() for job in jobs.values()]}))


@takes_spec("repository", "registry", for_all=_print_matrix, all_by_default=True)
def ci_matrix(
    options: SpecOptions,
    gitlab_rounds: int | None = typer.Option(
        None, min=1, max=MOST_ROUNDS, help="Print a GitLab pipeline with so many rounds instead."
    ),
) -> None:
    """Print the project's different builds as a matrix for GitHub, with the runner of each."""
    if not options.build:
        raise BadInput("a matrix needs a jetforge.toml with [builds.NAME] tables")
    _print_matrix({options.build: options}, print)


@takes_spec(*GATHERING, "out", "repository", "registry", "disk_check")
def ci_round(
    options: SpecOptions,
    minutes: float = typer.Option(270, min=0.01, max=1e6, help="How long to build for."),
) -> None:
    """Take the registry's wheels, or build for a limited time and push. Repeat it to carry on."""
    report.warn(plan := options.plan())
    how = options.how.model_copy(update={"cache_dir": options.how.cache_dir or Path("build/cache")})
    show(lambda progress: run_round(Prebuilt(plan, how, progress), minutes, options.command_with))
