"""Turns a plan into the files of a build context. The same plan gives the same bytes."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from jetforge.planning.plan import Plan
from jetforge.planning.recipe import Stage
from jetforge.rendering import quoting
from jetforge.rendering.patches import as_json, patch_files
from jetforge.rendering.supply import pin_files, with_supplies
from jetforge.rendering.values import shared_values
from jetforge.support.checksums import sha256_of
from jetforge.support.resources import resource_folder

DIGEST_LABEL = "jetforge.recipe"
# The choices behind the digest, so that two images can be told apart without their layers.
PLAN_LABEL = "jetforge.plan"
MANIFEST_FORMAT = 1
# The stage that waits for all that can fail early.
CHECKED = "checked"
SCRIPTS = (".sh", ".py", ".c", ".cc", ".cu", ".java")

# A Path stands for a file that is too large to hold: the user's own wheel.
Files = dict[str, bytes | Path]


class Context(NamedTuple):
    files: Files
    digest: str
    stages: list[str]


class _Draft:
    """A context that is being put together."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.values = plan, shared_values(plan)
        self.files = _scripts("common", "runtime", "download", "devel", "compile")
        self.files |= pin_files(plan.pins) if plan.pins else {}
        self.texts: list[str] = []
        self.analyses: list[str] = []
        self.outputs: dict[str, str] = {}

    def add(self, *stages: Stage) -> None:
        for stage in stages:
            template = environment().get_template(f"stages/{stage.template}.j2")
            text = template.render(self.values, **stage.values)
            self.texts.append(re.sub(r"(?m) +$", "", text.rstrip()))
            self.outputs |= stage.outputs
            self.analyses += [stage.analysis] if stage.analysis else []
            self.files |= _scripts(*stage.scripts)
            for name, file in stage.files.items():
                self.files[name] = file if isinstance(file, Path) else _lines(file)
            if stage.patched:
                self.files |= patch_files(self.plan, stage.patched, stage.scripts[0])

    def names(self, pattern: str) -> list[str]:
        return re.findall(rf"(?m)^FROM .* AS {pattern}$", "\n".join(self.texts))


def render_context(plan: Plan) -> Context:
    draft, own = _Draft(plan), list(plan.recipe.stages(plan))
    inputs = [stage for stage in own if stage.phase == "input"]
    draft.add(*_system_stages(plan, inputs))
    after_devel = len(draft.texts)
    if plan.dependencies:
        pins = {"dependencies/constraints.txt": plan.tensorflow_constraints}
        outputs = {"dependencies": "from=dependencies,source=/out"}
        draft.add(Stage("dependencies", ("dependencies",), files=pins, outputs=outputs))
    draft.add(*(stage for stage in own if stage.phase == "early"))
    _add_checks(draft)
    draft.add(*(stage for stage in own if stage.phase == "compile"))

    # What follows changes no byte of the wheels, and so stays out of the digest.
    digest = _recipe_digest(plan, draft.texts, draft.files)
    if plan.host_compilers:
        draft.add(Stage("host-compilers", ("host-download", "host-compilers")))
        draft.texts.insert(after_devel, draft.texts.pop())
    _add_delivery(draft, digest)
    dockerfile = environment().get_template("Dockerfile.j2").render(stages=draft.texts)
    files = draft.files | {"Dockerfile": with_supplies(dockerfile, plan).encode()}
    return Context(dict(sorted(files.items())), digest, draft.names(r"(\S+)"))


def _system_stages(plan: Plan, inputs: list[Stage]) -> Iterator[Stage]:
    yield Stage("system")
    if plan.contents.builder:
        yield Stage("builder")
    for name, download in plan.downloads.items():
        yield Stage("download", values={"name": name, "download": download})
    yield from inputs
    if "python" in plan.downloads:
        yield Stage("python", ("python",))
    yield Stage("adopted", ("adopt",)) if plan.target.image_python else Stage("runtime")
    if plan.contents.builder:
        yield Stage("sysroot", ("sysroot",))
    yield Stage("devel")


def _add_checks(draft: _Draft) -> None:
    """The last things that can be tried before the compile, and the stage that waits for all."""
    files = {"final-base/constraints.txt": draft.plan.constraints}
    trials = {"trials": draft.names(r"(\S+)-trial")}
    draft.add(Stage("final-base", ("final-base",), trials, files=files))
    if draft.values["emulated_as"]:
        draft.add(Stage("emulator"))
    checks = draft.names("(final-base|emulator)") + draft.names(r"(\S*preflight)")[::-1]
    draft.add(Stage(CHECKED, values={"checks": checks}))


def _add_delivery(draft: _Draft, digest: str) -> None:
    plan = draft.plan
    urls = {name: {"url": download.url} for name, download in plan.downloads.items()}
    sources = {name: urls.get(name, {}) for name in draft.names(r"(\S+)-download")}
    sources.pop("host-compilers", None)
    manifest = {"format": MANIFEST_FORMAT, "recipe": digest, "plan": plan.choices()}
    draft.files["collect/manifest.json"] = as_json(manifest | {"sources": sources})
    draft.files["collect/inventory.json"] = as_json(_inventory(plan))
    values = {"sources": sorted(sources), "outputs": draft.outputs, "analyses": draft.analyses}
    files = {"collect/constraints.txt": plan.constraints}
    draft.add(Stage("collect", ("collect",), values, files=files))
    draft.add(Stage("final", ("final",), {"digest": digest, "digest_label": DIGEST_LABEL}))


def _inventory(plan: Plan) -> dict[str, object]:
    """What is known of it before the build. collect.py adds the rest."""
    patches: dict[str, object] = {name: {"urls": [x.report]} for name, x in plan.patches.items()}
    patches |= {diff.name: {"sha256": sha256_of(diff.content)} for diff in plan.diffs}
    return {"images": {role: x.pinned for role, x in plan.base_images.items()}, "patches": patches}


def render_helper(helper: str, plan: Plan, **values: object) -> str:
    """One of the small Dockerfiles that reach into a cache mount."""
    template = environment().get_template(f"{helper}.Dockerfile.j2")
    return template.render(shared_values(plan), **values)


@cache
def environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource_folder("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    for function in (quoting.quote, quoting.words, quoting.lines, quoting.assignments):
        environment.filters[function.__name__] = function
    return environment


def _scripts(*folders: str) -> Files:
    root = resource_folder("templates") / "scripts"
    return {
        f"{folder}/{path.name}": path.read_bytes()
        for folder in folders
        for path in (root / folder).iterdir()
        if path.suffix in SCRIPTS and not path.name.startswith(".")
    }


def _recipe_digest(plan: Plan, stages: list[str], files: Files) -> str:
    texts = ["\n".join(stages)]
    for name, content in sorted(files.items()):
        texts += [name, content.decode(errors="replace") if isinstance(content, bytes) else ""]
    texts += [sha256 or "" for sha256 in plan.contents.supplied.values()]
    # Whole, since what looks like a comment there is a line that must match.
    texts += [sha256_of(diff.content) for diff in plan.diffs]
    without_comments = [re.sub(r"(?m)^ *# .*\n", "", text) for text in texts]
    return f"sha256:{sha256_of(as_json(without_comments))}"


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
