"""The folder that `fetch` fills, and that `build --offline` takes all its downloads from."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic_core import from_json

from jetforge.building.base_images import Held, local_name, platform_of
from jetforge.building.gathering import gathered
from jetforge.delivery.prebuilt import Prebuilt
from jetforge.diagnosis.wording import CommandFor
from jetforge.engine import oci
from jetforge.engine.buildkit import BuildKit
from jetforge.engine.connection import connect
from jetforge.engine.helpers import run_helper
from jetforge.engine.images import find_local
from jetforge.engine.output import Reporter
from jetforge.planning.pins import misfits
from jetforge.planning.plan import Plan, Store
from jetforge.rendering.context import render_helper
from jetforge.rendering.mounts import FETCHED
from jetforge.spec.lock import Pins
from jetforge.support.checksums import fingerprint, sha256_of
from jetforge.support.documents import Table, validate
from jetforge.support.errors import BadInput, listed
from jetforge.support.paths import read_small_file
from jetforge.support.shapes import Sha256, shaped
from jetforge.support.staging import staged

# The builds in one folder share this OCI layout, and each has a folder named by its tag.
LAYOUT, CONTENTS = "oci", "contents.json"
MOST_NAMED = 20
AGAIN = "Where there is a network, run `make fetch` for it again."
InnerPath = Annotated[str, shaped(r"\w[^/\0]*(/\w[^/\0]*)*", "a path inside the folder")]
Digest = Annotated[str, shaped(r"sha256:[0-9a-f]{64}", "a digest")]


class Contents(Table):
    format: Literal[1]
    pins: Pins
    # By role, the digest of each image's manifest in the layout.
    images: dict[str, Digest]
    # From the top folder.
    files: dict[InnerPath, Sha256]


def fetch(prebuilt: Prebuilt, folder: Path, command_for: CommandFor) -> str:
    """Returns a sentence that says what was done."""
    plan = prebuilt.plan
    with staged(folder), suppress(BadInput):
        require_whole(plan, folder, prebuilt.reporter)
        return f"{folder} already has all that {plan.tag} downloads."
    with gathered(prebuilt, command_for, update=False) as found:
        prebuilt.reporter.message(f"Copying it all to {folder}.")
        images: dict[str, str] = {}
        files: dict[str, str] = {}
        for role, image in found.images.items():
            images[role] = _save(image, folder / LAYOUT, plan.base_images[role].name)
            files |= _blobs(folder, images[role])
        with staged(folder) as staging:
            checksums = found.copy_to(staging / plan.tag)
            pins = found.pins(staging / plan.tag, checksums)
        files |= {f"{plan.tag}/{path}": sha256 for path, sha256 in checksums.items()}
        _replace_contents(folder, Contents(format=1, pins=pins, images=images, files=files))
    size = sum((folder / path).stat().st_size for path in files)
    return f"Fetched {len(files)} files for {plan.tag} into {folder}: {size / 1e6:,.0f} MB."


def require_whole(plan: Plan, folder: Path, reporter: Reporter) -> Contents:
    if not (folder / plan.tag / CONTENTS).exists():
        known = listed(sorted(file.parent.name for file in folder.glob(f"*/{CONTENTS}")))
        raise BadInput(f"{plan.tag} has not been fetched into {folder}", known, AGAIN)
    contents = _read(folder / plan.tag / CONTENTS)
    if problems := [*misfits(plan, contents.pins), *_other_than_locked(plan, contents.pins)]:
        raise BadInput(f"{folder / plan.tag} was not fetched for this build", *problems, AGAIN)
    reporter.message(f"Checking the {len(contents.files)} files in {folder}.")
    if problems := list(_damage(folder, contents.files)):
        more = [f"And {len(problems) - MOST_NAMED} more."] * (len(problems) > MOST_NAMED)
        raise BadInput(f"{folder} is not whole", *problems[:MOST_NAMED], *more, AGAIN)
    return contents


def supplied(plan: Plan, folder: Path, reporter: Reporter) -> Plan:
    """Brings the folder into the engine, and returns the plan that builds from it."""
    contents, images = require_whole(plan, folder, reporter), {}
    for role, manifest in contents.images.items():
        name = local_name(oci.digests_of(folder / LAYOUT, manifest)[1])
        with connect() as client:
            if not find_local(client, name):
                reporter.message(f"Loading the {role} image from {folder}.")
                oci.load(folder / LAYOUT, manifest, name)
            images[role] = Held(name, platform_of(client.images.get(name)), "").from_arguments
    copy = f"{FETCHED}/offline-{fingerprint(repr(contents.files))}"
    plan = plan._replace(store=Store(images, {"JETFORGE_OFFLINE": copy}))
    helper = render_helper("fetched", plan, task="supply", folder=copy)
    run_helper(BuildKit(), helper, folder / plan.tag)
    return plan


def restore_image(folder: Path, name: str) -> None:
    """For an image that must be looked into before there can be a plan."""
    with connect() as client:
        if not find_local(client, name) and (manifest := oci.find(folder / LAYOUT, name)):
            oci.load(folder / LAYOUT, manifest, name)


def _save(image: Held, layout: Path, name: str) -> str:
    """Unless another build, or an interrupted fetch, has saved it already."""
    with suppress(OSError, ValueError):
        manifest = oci.find(layout, name)
        is_same = manifest and local_name(oci.digests_of(layout, manifest)[1]) == image.local_name
        if (
            manifest
            and is_same
            and not any(_damage(layout.parent, _blobs(layout.parent, manifest)))
        ):
            return manifest
    return oci.save(image.local_name, layout, name)


def _blobs(folder: Path, manifest: str) -> dict[str, str]:
    digests = oci.digests_of(folder / LAYOUT, manifest)
    return {str(oci.blob(Path(LAYOUT), x)): x.removeprefix("sha256:") for x in digests}


def _replace_contents(folder: Path, contents: Contents) -> None:
    """An earlier fetch's packages must go, or pip might take them."""
    own = folder / contents.pins.tag
    with suppress(BadInput):
        for path in _read(own / CONTENTS).files.keys() - contents.files.keys():
            if (folder / path).is_relative_to(own):
                (folder / path).unlink(missing_ok=True)
    with staged(own) as staging:
        (staging / CONTENTS).write_text(contents.model_dump_json(indent=2), encoding="utf-8")


def _read(file: Path) -> Contents:
    try:
        document = from_json(read_small_file(file, "a list of fetched files", largest_mib=16))
    except ValueError as error:
        raise BadInput(f"{file} is damaged: {error}", AGAIN) from error
    return validate(Contents, document, str(file))


def _other_than_locked(plan: Plan, fetched: Pins) -> Iterator[str]:
    """Not apt's versions, which a fetch too can keep only as far as the archives allow."""
    if plan.pins and any(fetched.images.get(x) != y for x, y in plan.pins.images.items() if y):
        yield "The lock has another base image."
    if plan.pins and any(fetched.python.get(x) != y for x, y in plan.pins.python.items()):
        yield "The lock has other Python packages."


def _damage(folder: Path, files: dict[str, str]) -> Iterator[str]:
    for path, sha256 in files.items():
        if not (folder / path).is_file():
            yield f"missing: {path}"
        elif sha256_of(folder / path) != sha256:
            yield f"damaged: {path}"
