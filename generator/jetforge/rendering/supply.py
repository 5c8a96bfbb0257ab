"""Gives the steps that download their pins, or the folder that `fetch` fills or has filled."""

import re

from jetforge.planning.plan import Plan
from jetforge.rendering.mounts import FETCHED_MOUNT, SETTINGS_MOUNT
from jetforge.spec.lock import Pins

# The stages whose scripts name steps of their own, by the first word of those names.
STAGES = {"dependencies": "dependencies", "host": "host-compilers-download"}
# Above every source's own, and below that at which apt would downgrade.
APT_PRIORITY = 999


def from_arguments(plan: Plan) -> dict[str, str]:
    """What follows FROM, for the base image and any builder."""
    return {
        role: f"--platform={image.platform} {image.pinned}"
        for role, image in plan.base_images.items()
    }


def pin_files(pins: Pins) -> dict[str, bytes]:
    """pip's requirements with hashes, and apt's preferences."""
    texts = {}
    for step, packages in pins.python.items():
        lines = (f"{name} --hash=sha256:{sha256}\n" for name, sha256 in sorted(packages.items()))
        texts[f"{_folder(step)}/{step}.python"] = "".join(lines)
    for step, packages in pins.apt.items():
        texts[f"{_folder(step)}/{step}.apt"] = "".join(
            f"Package: {name}\nPin: version {version}\nPin-Priority: {APT_PRIORITY}\n\n"
            for name, version in sorted(packages.items())
        )
    return {name: text.encode() for name, text in texts.items()}


def with_supplies(stages: str, plan: Plan) -> str:
    folders = set(map(_folder, [*plan.pins.python, *plan.pins.apt])) if plan.pins else set()

    def supplied(stage: re.Match[str]) -> str:
        start, name, steps = stage.groups()
        mounts = [f"--mount=source=pins-{name},target=/run/pins"] * (f"pins-{name}" in folders)
        mounts += [FETCHED_MOUNT] * bool(plan.store)
        if not (mounts and SETTINGS_MOUNT in steps):
            return stage[0]
        variables = {"JETFORGE_STEP": name, **(plan.store.variables if plan.store else {})}
        arguments = "".join(f"ARG {key}={value}\n" for key, value in variables.items())
        steps = steps.replace(SETTINGS_MOUNT, " \\\n    ".join([*mounts, SETTINGS_MOUNT]))
        return start + arguments + steps

    text = re.sub(r"(?m)^(FROM .* AS (\S+)\n)((?:(?!FROM ).*\n?)*)", supplied, stages)
    for role, local in (plan.store.images if plan.store else {}).items():
        stage = "system" if role == "base" else role
        text = re.sub(rf"(?m)^FROM .* AS {stage}$", f"FROM {local} AS {stage}", text)
    return text


def _folder(step: str) -> str:
    """One for each stage, so that a changed pin repeats no earlier stage."""
    return f"pins-{STAGES.get(step.partition('-')[0], step)}"
