"""Whether what was locked or fetched is for this plan, and the plan with those pins."""

from collections.abc import Iterator

from jetforge.planning.plan import Plan
from jetforge.spec.lock import Pins


def misfits(plan: Plan, pins: Pins) -> Iterator[str]:
    if pins.tag != plan.tag:
        yield f"It has {pins.tag}, and the build is now {plan.tag}."
        return
    for image in plan.base_images.values():
        if image.name not in pins.images:
            yield f"It lacks the image {image.name}."
    for name, download in plan.downloads.items():
        if name not in pins.downloads:
            yield f"It lacks the download {name}."
        elif download.sha256 not in (None, pins.downloads[name]):
            yield f"It has another checksum of the download {name}."


def fits(plan: Plan, pins: Pins) -> bool:
    return not any(misfits(plan, pins))


def with_pins(plan: Plan, pins: Pins) -> Plan:
    downloads = {
        name: download._replace(sha256=pins.downloads[name])
        for name, download in plan.downloads.items()
    }
    return plan._replace(pins=pins, downloads=downloads)
