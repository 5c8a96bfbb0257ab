"""From what was typed, and the files that it names, to a plan or to a refusal with ways out."""

import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from pydantic.fields import FieldInfo

from jetforge.building.offline import restore_image
from jetforge.catalog.loading import load_catalog
from jetforge.cli import report
from jetforge.inputs.planning import CatalogLoader, plan_for
from jetforge.planning.pins import fits, misfits, with_pins
from jetforge.planning.plan import Plan
from jetforge.planning.resolve import Refusal
from jetforge.planning.supplied import ExistingWheel
from jetforge.spec.commands import SPLIT, Invocation
from jetforge.spec.layers import Layer, merged, of_options, of_spec_file, spec_of
from jetforge.spec.lock import Lock
from jetforge.spec.model import Spec, split_project
from jetforge.spec.options import BuildOptions, option, switch
from jetforge.spec.project import Project
from jetforge.support.documents import validate
from jetforge.support.errors import BadInput, Incompatible, listed
from jetforge.support.paths import user_path

SPEC_FIELDS: dict[str, FieldInfo] = {
    "spec": option("FILE", "A TOML file of these options. Later files and options beat it."),
    **Spec.model_fields,
    "no_addons": switch("Leave Addons out."),
}
LACKS = {
    "tensorflow": "the release that you asked for",
    "cuda": "GPU code for this target",
    "tensorrt": "TensorRT",
    "addons": "Addons",
    "libtensorflow": "the C library",
    "libtensorflow_cc": "the C++ library as an archive",
    "bazel_flags": "your flags",
    "patches": "your patches",
}


class SpecOptions:
    """What was typed, over the project's keys. `how` holds the build options."""

    def __init__(
        self,
        values: dict[str, Any],
        invocation: Invocation | None = None,
        project: Project | None = None,
        build: str | None = None,
        is_one_of_all: bool = False,
        lock: Lock | None = None,
        obeys_lock: bool = True,
    ) -> None:
        typed = {name: value for name, value in values.items() if value not in (None, [])}
        self._typed = {name: typed.pop(name) for name in SPEC_FIELDS if name in typed}
        self.names_a_build = bool(self._typed or build)
        if project and len(project.builds) == 1:
            build = build or next(iter(project.builds))
        self._project, self.build = project, build
        self.lock, self._obeys_lock = lock, obeys_lock
        # Whether the options make it another build than any of the project's.
        self.changes_the_project = bool(self._typed or not project)
        self._stored = project.layers(build) if project else ()
        # Beneath a folder that was typed for all.
        self.subfolder = build if build and is_one_of_all else ""
        if "out" in typed:
            typed["out"] = user_path(typed["out"]) / self.subfolder
        taken = values.keys() & BuildOptions.model_fields
        how = {name: value for name, value in merged(self._stored).items() if name in taken} | typed
        self.how = validate(BuildOptions, how, "option")
        self.invocation = invocation or Invocation("plan", {})
        if project:
            # A way out spells the whole spec, and may lack one of the project's keys.
            options = self.invocation.options | how | {"no_project": True}
            self.invocation = self.invocation._replace(options=options)
        self._plan: Plan | None = None

    def spec(self) -> Spec:
        return spec_of([*self._stored, *self._given])

    def origins(self) -> dict[str, str]:
        """Of each key that is set: its file, or the options."""
        layers = (*self._stored, *self._given)
        return {key: layer.origin for layer in layers for key in layer.values}

    @cached_property
    def _given(self) -> list[Layer]:
        """Read once, since a spec file may be a pipe."""
        options = dict(self._typed)
        if options.pop("no_addons", False):
            if "addons" in options:
                raise BadInput("--addons and --no-addons contradict each other")
            options["addons"] = False
        if "sha256" in options:
            pins = (pin for text in options["sha256"] for pin in text.split(","))
            options["sha256"] = dict(pin.strip().partition("=")[::2] for pin in pins)
        for name in options.keys() & SPLIT:
            options[name] = [word for text in options[name] for word in _split(text)]
        files = map(user_path, options.pop("spec", []))
        return [*map(of_spec_file, files), of_options(options)]

    def plan(self, load: CatalogLoader = load_catalog) -> Plan:
        project = self._project
        is_chosen = self.build or spec_of(self._given).names_tensorflow
        if project and project.builds and not is_chosen:
            choose = "Name one with BUILD=NAME or --build NAME."
            raise BadInput(f"{project.file} has several builds", choose, listed(project.builds))
        if self._plan:
            return self._plan
        spec = self.spec()
        if self.how.offline and spec.tf_from_image:
            restore_image(self.how.offline, spec.tf_from_image)
        try:
            self._plan = self._locked(plan_for(spec, report.note, load))
        except Refusal as refusal:
            ways_out = []
            for title, spec in refusal.alternatives:
                ways_out += [f"{title}:", f"  {self.invocation.with_spec(spec)}"]
            ways_out += self.offers(refusal.existing)
            if refusal.can_force:
                ways_out.append("FORCE=1 or --force turns this into warnings.")
            raise Incompatible(str(refusal), *ways_out) from refusal
        return self._plan

    def name_in_lock(self, plan: Plan) -> str:
        return plan.tag if self.changes_the_project else self.build or plan.tag

    def _locked(self, plan: Plan) -> Plan:
        if not (self.lock and self._obeys_lock) or (builds := self.lock.builds) is None:
            return plan
        name = self.name_in_lock(plan)
        for pins in (builds.get(name), *builds.values()):
            if pins and fits(plan, pins):
                return with_pins(plan, pins)
        if self.changes_the_project:
            warning = f"{self.lock.file} has no build with these options, so nothing is pinned."
            return plan._replace(warnings=(*plan.warnings, warning))
        problems = misfits(plan, builds[name]) if name in builds else ["It lacks that build."]
        way_out = "Run `make lock` to update it. That keeps the pins of the other builds."
        raise BadInput(f"{self.lock.file} no longer fits the build {name}", *problems, way_out)

    def offers(self, wheels: Iterable[ExistingWheel]) -> Iterator[str]:
        for wheel in wheels:
            lacks = ", ".join(LACKS[key] for key in wheel.lacks)
            but = f", which lacks {lacks}" if lacks else ""
            yield f"{wheel.publisher} publishes {wheel.version}{but}. {wheel.note or ''}".strip()
            yield f"To install it:  {wheel.install}"
            if wheel.lacks == ("addons",):
                if not wheel.url:
                    download = wheel.install.replace(" install ", " download --no-deps ")
                    yield f"To fetch it:  {download}"
                changes = {"tf": None, "tensorrt": None, "tf_wheel": wheel.url or "FILE"}
                yield f"To build only Addons for it, in minutes:  {self.command_with(changes)}"

    def command_with(self, changes: Mapping[str, object]) -> str:
        return self.invocation.with_spec(self.spec().model_copy(update=changes))


def _split(text: str) -> list[str]:
    """As a shell would, unless it is the name of one file."""
    if os.path.isfile(split_project(text)[1]):
        return [text]
    try:
        return shlex.split(text)
    except ValueError as error:
        raise BadInput(f"cannot split {text!r} into words: {error}") from error
