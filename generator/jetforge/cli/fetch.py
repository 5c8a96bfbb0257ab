from contextlib import closing

import typer

from jetforge.building import offline
from jetforge.cli import report
from jetforge.cli.all_builds import in_turn
from jetforge.cli.flags import GATHERING, takes_spec
from jetforge.cli.progress import Progress
from jetforge.cli.spec_options import SpecOptions
from jetforge.delivery.prebuilt import Prebuilt
from jetforge.support.paths import user_path


@takes_spec(*GATHERING, for_all=in_turn)
def fetch(
    options: SpecOptions,
    out: str | None = typer.Option(None, metavar="DIR", help="By default offline."),
) -> None:
    """Gather all that a build downloads into one folder, for `build --offline`."""
    report.warn(plan := options.plan())
    with closing(Progress()) as progress:
        prebuilt = Prebuilt(plan, options.how, progress)
        result = offline.fetch(prebuilt, user_path(out or "offline"), options.command_with)
    report.say(result)
