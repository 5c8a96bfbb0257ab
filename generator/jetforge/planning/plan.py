"""Every choice of a build, made."""

from typing import Any, NamedTuple

from jetforge.catalog import model
from jetforge.catalog.versions import series
from jetforge.planning.recipe import Contents, Download, Recipe
from jetforge.planning.supplied import Diff, ExistingWheel
from jetforge.planning.target import Target
from jetforge.spec.lock import Pins
from jetforge.spec.model import Spec, split_project


class BaseImage(NamedTuple):
    name: str
    # None for that of the machine that builds.
    architecture: model.Architecture | None
    digest: str | None

    @property
    def platform(self) -> str:
        return f"linux/{self.architecture}" if self.architecture else "$BUILDPLATFORM"

    @property
    def pinned(self) -> str:
        return f"{self.name}@{self.digest}" if self.digest and "@" not in self.name else self.name


class Store(NamedTuple):
    """For the run that `fetch` makes, or for one from its folder. It changes no result."""

    # By role, what follows FROM for the engine's own copy of each base image.
    images: dict[str, str]
    # For the steps that download. See templates/scripts/common/setup.sh.
    variables: dict[str, str]


class Plan(NamedTuple):
    spec: Spec
    catalog: model.Catalog
    tensorflow: str
    target: Target
    recipe: Recipe
    diffs: tuple[Diff, ...] = ()
    # The options that were filled in from this machine.
    detected: tuple[str, ...] = ()
    # What follows from the choices above.
    toolchain: model.Toolchain | None = None
    downloads: dict[str, Download] = {}
    patches: dict[str, model.Patch] = {}
    dependencies: tuple[model.Dependency, ...] = ()
    existing_wheels: tuple[ExistingWheel, ...] = ()
    reasons: dict[str, str] = {}
    warnings: tuple[str, ...] = ()
    tag: str = ""
    evidence: str = "derived"
    pins: Pins | None = None
    store: Store | None = None

    @property
    def contents(self) -> Contents:
        return self.recipe.contents

    @property
    def title(self) -> str:
        return f"{self.contents.title} {series(self.tensorflow)}"

    def reason_for(self, option: str, otherwise: str) -> str:
        if option in self.detected:
            return "this machine's"
        return otherwise if getattr(self.spec, option) in (None, ()) else "asked for"

    @property
    def apt_packages(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.spec.apt_packages)))

    def flags_for(self, project: model.Project) -> list[str]:
        pairs = map(split_project, self.spec.bazel_flags)
        return [flag for named, flag in pairs if (named or self.contents.compiled[0]) == project]

    def diffs_for(self, project: model.Project) -> list[Diff]:
        main = self.contents.compiled[0]
        return [diff for diff in self.diffs if (diff.project or main) == project]

    def patch_flags(self, project: model.Project) -> list[str]:
        patches = (patch for patch in self.patches.values() if patch.project == project)
        return [flag for patch in patches for flag in patch.flags]

    @property
    def base_images(self) -> dict[str, BaseImage]:
        """By role: `base`, and any `builder`."""
        digests = self.pins.images if self.pins else {}
        images: dict[str, tuple[str, model.Architecture | None]] = {
            "base": (self.target.base_image, self.target.platform.architecture)
        }
        if builder := self.contents.builder:
            images["builder"] = (builder.base_image, builder.architecture)
        return {role: BaseImage(*image, digests.get(image[0])) for role, image in images.items()}

    @property
    def builder_architecture(self) -> model.Architecture:
        builder = self.contents.builder
        return (builder and builder.architecture) or self.target.platform.architecture

    @property
    def host_compilers(self) -> model.HostCompilers | None:
        compiles_here = (self.contents.compiled or self.dependencies) and not self.contents.builder
        return self.target.platform.host_compilers if compiles_here else None

    @property
    def compiler(self) -> str:
        return (self.toolchain or self.target.platform).compiler

    @property
    def tensorflow_constraints(self) -> list[str]:
        compiled = (dependency.requirement for dependency in self.dependencies)
        return sorted({*self.contents.constraints, *compiled})

    @property
    def constraints(self) -> list[str]:
        return sorted({*self.tensorflow_constraints, *self.contents.addons_constraints})

    @property
    def board_packages(self) -> list[str]:
        """From apt: what the wheels need in order to run."""
        names = (name for item in self.dependencies for name in item.runtime_packages)
        pythons = self.target.platform.python_packages
        return sorted({*names, *pythons, *self.contents.board_packages})

    def choices(self) -> dict[str, Any]:
        """What shapes the wheels: the same for every board that shares them."""
        target = self.target
        shared = {
            "tensorflow": self.tensorflow,
            "fork": None,
            "tf_wheel": None,
            "tf_from_image": None,
            "libtensorflow": self.spec.libtensorflow,
            "libtensorflow_cc": self.spec.libtensorflow_cc,
            "addons": self.contents.releases.get("addons"),
            "addons_is_forced": False,
            "lite": False,
            "bazel": self.contents.releases.get("bazel"),
            "python": target.python,
            "cuda": target.cuda,
            "cudnn": target.cudnn,
            "tensorrt": target.tensorrt,
            "compute_capabilities": list(target.compute_capabilities),
            "march": target.march,
            "architecture": target.platform.architecture,
            "base_image": target.base_image,
            "patches": [*self.patches, *(diff.name for diff in self.diffs)],
            "bazel_flags": list(self.spec.bazel_flags),
            "apt_packages": list(self.apt_packages),
            "compiled_dependencies": [item.requirement for item in self.dependencies],
            "board_packages": self.board_packages,
            "tag": self.tag,
        }
        return {key: self.contents.choices.get(key, value) for key, value in shared.items()}

    def summary(self) -> dict[str, Any]:
        return {
            "board": self.target.board,
            "jetpack": self.target.jetpack,
            "os": self.target.platform.os,
            "system": self.target.system,
            **self.choices(),
            "cxx11_abi": None,
            "bazel_binary": False,
            **self.contents.choices,
            "downloads": {
                name: {"url": item.url, "sha256": item.sha256, "file": item.file}
                for name, item in self.downloads.items()
            },
            "constraints": self.constraints,
            "evidence": self.evidence,
            "locked": bool(self.pins),
            "existing_wheels": [wheel.summary() for wheel in self.existing_wheels],
            "reasons": self.reasons,
            "warnings": list(self.warnings),
        }
