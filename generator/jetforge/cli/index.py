import re
from contextlib import closing

import typer

from jetforge.cli import report
from jetforge.cli.progress import Progress
from jetforge.publishing.index import publish
from jetforge.publishing.pages import install_command
from jetforge.publishing.sources import offers
from jetforge.spec.options import BuildOptions
from jetforge.support.documents import validate
from jetforge.support.errors import BadInput
from jetforge.support.paths import user_path

SOURCES = typer.Argument(help="Folders of wheels, or HOST/NAME:TAG. Without a tag, every tag.")


def index(
    sources: list[str] = SOURCES,
    out: str = typer.Option(metavar="DIR", help="The index. What is there is kept."),
    url: str | None = typer.Option(None, "--url", metavar="URL", help="Where it will be served."),
    ca_bundle: str | None = typer.Option(None, metavar="FILE", help="More certificates to trust."),
) -> None:
    """Add wheels to a static pip index, with one for each target. Needs no engine."""
    folder, options = user_path(out), validate(BuildOptions, {"ca_bundle": ca_bundle}, "option")
    if url and not re.fullmatch(r"(https?|file)://[!-~]+", url):
        raise BadInput(f"{url!r} is not a URL, such as https://wheels.example/tensorflow")
    address = (url or folder.resolve().as_uri()).rstrip("/")
    with closing(Progress()) as progress:
        for offer in (offer for source in sources for offer in offers(source, options, progress)):
            wheels, new = publish(offer, folder)
            report.note(f"{offer.target}: {new} new of {len(wheels)} wheel(s). On that target:")
            print(install_command(f"{address}/{offer.target}", wheels), flush=True)
