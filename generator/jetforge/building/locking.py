"""Finds out what a build downloads today, and writes that into the lock."""

from jetforge.building.gathering import gathered
from jetforge.delivery.prebuilt import Prebuilt
from jetforge.diagnosis.wording import CommandFor
from jetforge.planning.pins import fits
from jetforge.planning.plan import Plan
from jetforge.spec.lock import Lock
from jetforge.support.staging import scratch, staged


def lock_build(
    prebuilt: Prebuilt, lock: Lock, name: str, update: bool, command_for: CommandFor
) -> str:
    """Returns a sentence that says what was done."""
    plan, builds = prebuilt.plan, lock.builds or {}
    others = {key: pins for key, pins in builds.items() if not fits(plan, pins)}
    if others != builds and not update:
        return f"{lock.file} already has {name}. UPDATE=1 looks for newer versions."
    with staged(lock.file.parent):
        pass  # Proves now that it can be written.
    with gathered(prebuilt, command_for, update) as found, scratch() as folder:
        pins = found.pins(folder, found.copy_to(folder, only_lists=True))
        # Another build may have had this name, and still need its pins.
        if name in others:
            others[others[name].tag] = others[name]
        lock.write(others | {name: pins})
    for image in (image for image, digest in pins.images.items() if not digest):
        prebuilt.reporter.message(f"warning: {image} came from no registry, so it is not pinned.")
    python, apt = (sum(map(len, steps.values())) for steps in (pins.python, pins.apt))
    counts = f"{len(pins.downloads)} downloads, {python} Python packages and {apt} apt packages"
    return f"Locked {name} in {lock.file}: its base image, {counts}."


def drop_unused(lock: Lock, plans: list[Plan]) -> None:
    builds = lock.builds or {}
    used = {name: pins for name, pins in builds.items() if any(fits(x, pins) for x in plans)}
    if used != builds:
        lock.write(used)
