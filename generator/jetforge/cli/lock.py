from contextlib import closing

import typer

from jetforge.building.locking import drop_unused, lock_build
from jetforge.cli import report
from jetforge.cli.all_builds import Builds, Run, in_turn
from jetforge.cli.flags import GATHERING, takes_spec
from jetforge.cli.progress import Progress
from jetforge.cli.spec_options import SpecOptions
from jetforge.delivery.prebuilt import Prebuilt


def _lock_each(builds: Builds, run: Run) -> None:
    in_turn(builds, run)
    first = next(iter(builds.values()))
    if first.lock and not first.changes_the_project:
        drop_unused(first.lock, [options.plan() for options in builds.values()])


@takes_spec(*GATHERING, for_all=_lock_each, all_by_default=True, obeys_lock=False)
def lock(
    options: SpecOptions,
    update: bool = typer.Option(False, "--update", help="Also renew the pins that still fit."),
) -> None:
    """Pin the base image, downloads and packages in jetforge.lock. Takes a preflight's time."""
    report.warn(plan := options.plan())
    assert options.lock
    with closing(Progress()) as progress:
        prebuilt = Prebuilt(plan, options.how, progress)
        name = options.name_in_lock(plan)
        result = lock_build(prebuilt, options.lock, name, update, options.command_with)
    report.say(result)
