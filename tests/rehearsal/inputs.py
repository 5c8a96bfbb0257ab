"""The rehearsal's inputs: a catalog folder and a spec file, such as any user could write."""

import tomli_w

from jetforge.catalog.loading import load_catalog
from jetforge.catalog.versions import series, within
from tests.rehearsal.addons import addons_archive
from tests.rehearsal.archives import dist_zip, tarball, workspace
from tests.rehearsal.base import ARM64, base_image
from tests.rehearsal.host_compilers import host_compilers
from tests.rehearsal.official_bazel import official_bazel

WRAPPER = "build_deps/crosstool_wrapper_driver_is_not_gcc.tpl"
CATALOG = load_catalog()
LIBRARIES = {
    "bullseye": {"glibc": "2.31", "glibcxx": "3.4.28"},
    "bookworm": {"glibc": "2.36", "glibcxx": "3.4.30"},
}
XAVIER = CATALOG.platforms["jp5.1.2"]


class Inputs:
    """Change the attributes to break or vary the build, then `write`."""

    def __init__(self, testbed, base, version="2.8.0"):
        self.testbed, self.base, self.version = testbed, base, version
        self.image = base_image(testbed, base)
        self.bazel = dist_zip(workspace("bazel"))
        self.tensorflow = workspace("rules", "tensorflow")
        self.addons = workspace("rules", "addons")
        self.dependency = b"a dependency\n"
        self.more_tables = {}
        self.spec = {"jetpack": "rehearsal"}

    def write(self, folder):
        """Returns the make variables that build it."""
        (folder / "catalog").mkdir(parents=True, exist_ok=True)
        for name, tables in {"1-rehearsal": self._tables(), "2-more": self.more_tables}.items():
            (folder / f"catalog/{name}.toml").write_text(tomli_w.dumps(tables))
        (folder / "spec.toml").write_text(tomli_w.dumps(self.spec | {"catalog": "catalog"}))
        return {
            "SPEC": folder / "spec.toml",
            "TF": self.version,
            "REPOSITORY": f"{self.testbed.registry}/jetforge-{self.base.architecture}",
            "CA_BUNDLE": self.testbed.ca_bundle,
            "NETWORK": "host",
        }

    def _tables(self):
        base, publish = self.base, self.testbed.publish
        debians_bazel = {"bazel": base.bazel, "bazel_range": [base.bazel, base.bazel]}
        entry = {
            **debians_bazel,
            "python": ["3.6", base.python],
            "build": {"releases": {self.version: publish("tensorflow.tar.gz", self._source())}},
        }
        sibling = publish("sibling.tar.gz", tarball({"README": "A stand-in.\n"}))
        addons = {"0.16.1", "0.20.0", CATALOG.tensorflow[series(self.version)].addons} - {None}
        forks = [
            name for name, fork in CATALOG.forks.items() if self.version in fork.build.releases
        ]
        binaries = {"amd64": official_bazel(self.testbed, base.bazel)} if base == ARM64 else {}
        return {
            "platforms": {"rehearsal": self._platform()},
            "bazel": {
                base.bazel: {
                    "dist": publish("bazel-dist.zip", self.bazel),
                    "jdk": f"openjdk-{base.jdk}-jdk-headless",
                    "arguments": ["--host_javabase=@local_jdk//:jdk"],
                    "binaries": binaries,
                }
            },
            "tensorflow": {"2.12": debians_bazel, series(self.version): entry},
            "forks": {
                name: entry | {"build": entry["build"] | {"siblings": siblings}}
                for name in forks
                for siblings in [dict.fromkeys(CATALOG.forks[name].build.siblings, sibling)]
            },
            "addons": {name: self._addons(name) for name in sorted(addons)},
        }

    def _source(self):
        dependency = self.testbed.publish("dependency.txt", self.dependency)
        fetched = self.testbed.publish("fetched.tar.gz", tarball(workspace("fetched")))
        return tarball(
            self.tensorflow,
            VERSION=self.version,
            NEWEST_TENSORRT="80" if within(self.version, ("2.7", "2.13")) else "89",
            DEPENDENCY_URL=dependency["url"],
            DEPENDENCY_SHA256=dependency["sha256"],
            FETCHED_URL=fetched["url"],
            FETCHED_SHA256=fetched["sha256"],
        )

    def _addons(self, version):
        archive = self.testbed.publish(
            "addons.tar.gz", addons_archive(self.testbed, self.addons, version)
        )
        return {"archive": archive, "oldest_bazel": self.base.bazel}

    def _platform(self):
        is_emulated = self.base.architecture == "arm64"
        return {
            **({"host_compilers": host_compilers(self.testbed, self.base)} if is_emulated else {}),
            "jetpacks": {"rehearsal": []},
            "label": "rehearsal",
            "boards": ["agx-xavier"],
            "architecture": self.base.architecture,
            "base_image": self.image,
            "python": self.base.python,
            "cuda": self.base.cuda,
            **LIBRARIES[self.base.suite],
            "cudnn": "8.6.0",
            "tensorrt": "8.5.2",
            "compute_capabilities": ["3.5", "8.6"],
            "compiler": f"/usr/bin/gcc-{self.base.gcc}",
            "flags": XAVIER.flags if is_emulated else (),
            "source": "tests/rehearsal/base.py",
        }


def make_command(target, variables):
    return ["make", target, *(f"{name}={value}" for name, value in variables.items())]
