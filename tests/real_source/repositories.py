"""A replacement for each repository that TensorFlow would download.

Their macros and targets are read off TensorFlow's own build files. All but a few are empty: enough
for bazel to analyse what depends on them, and not to compile it.
"""

import re
from pathlib import Path

from tests.real_source.archives import below, read_tar
from tests.real_source.libraries import SKYLIB, SYSTEM_LIBRARIES, libraries, protobuf
from tests.real_source.references import BUILD_FILE, References

SIBLING = "repositories"
# Those of bazel and of TensorFlow's own rules, as are all whose names start with local_.
NOT_DOWNLOADED = {"bazel_tools", "org_tensorflow", "platforms", "python_version_repo"}
# rules_cc, rules_java, rules_proto and rules_python only pass these on to bazel.
NATIVE_RULES = {
    *("cc_binary", "cc_import", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"),
    *("java_binary", "java_import", "java_library", "java_runtime", "java_toolchain"),
    *("proto_library", "py_binary", "py_library", "py_runtime", "py_test"),
}
CONSTANTS = {
    "DEFAULT_FLATC_ARGS": [],
    "flatc_path": "@flatbuffers//:flatc",
    "interpreter": "/opt/venv/bin/python",
}
PLAIN_FILE = re.compile(r"BUILD$|LICENSE|COPYING|PKG-INFO")
LOAD_EMPTY = 'load("@empty//:empty.bzl", "empty")\n'
PACKAGE_FILES = """
filegroup(name = "srcs", srcs = glob(["**/*.cc"]))
filegroup(name = "hdrs", srcs = glob(["**"], exclude = ["**/*.cc", "*.bzl", "BUILD", "WORKSPACE"]))
"""
TARGET_MACRO = """
def {}(name = None, *args, **kwargs):
    if name:
        empty(name = name, visibility = ["//visibility:public"])
    return []
"""


def repositories(downloads, python):
    """The files of each, by its name."""
    build_files = read_tar(downloads.tensorflow_source(), BUILD_FILE)
    references, real = References(build_files), libraries(downloads, python)
    # Bazel's own repositories load these.
    for language in ("cc", "java"):
        rules = [f'"{name}"' for name in NATIVE_RULES if name.startswith(language)]
        references.add("BUILD", f'load("@rules_{language}//{language}:defs.bzl", {rules})')
    kept = {*NOT_DOWNLOADED, *SYSTEM_LIBRARIES, "bazel_skylib"}
    names = [name for name in references.targets.keys() - kept if not name.startswith("local_")]
    rule = Path(__file__).with_name("empty.bzl").read_text()
    return {
        **{name: replacement(name, references, real.get(name)) for name in names},
        "com_google_protobuf": protobuf(build_files),
        "empty": {"WORKSPACE": "", "BUILD": "", "empty.bzl": rule},
    }


def as_one_tree(repositories):
    trees = (below(name, files) for name, files in repositories.items())
    return {path: content for tree in trees for path, content in tree.items()}


def bazelrc(repositories):
    """As `common` options, which yield to the override of a repository that jetforge patches."""
    folders = {name: f"/src/{SIBLING}/{name}" for name in repositories} | {"bazel_skylib": SKYLIB}
    overrides = [f"--override_repository={name}={folders[name]}" for name in sorted(folders)]
    options = ["--experimental_repository_disable_download", *overrides]
    return "".join(f"common {option}\n" for option in options)


def replacement(name, references, library):
    files = {"WORKSPACE": "", "BUILD": build_file([], library)}
    for package, targets in references.targets[name].items():
        files[str(Path(package, "BUILD"))] = build_file(targets, library)
    for (package, file), symbols in references.symbols[name].items():
        macros = (macro(symbol, references) for symbol in sorted(symbols))
        files[str(Path(package, file))] = LOAD_EMPTY + "".join(macros)
    if library:
        files["BUILD"] += cc_library(library, {"", *references.targets[name]})
        files |= library.files
    return files


def build_file(targets, library):
    lines = [LOAD_EMPTY, 'package(default_visibility = ["//visibility:public"])\n']
    deps = '["//:library"]' if library else "[]"
    if library:
        lines.append(PACKAGE_FILES)
    for name in sorted(targets):
        if PLAIN_FILE.match(name):
            lines.append(f'exports_files(["{name}"])\n')
        elif name == "friends":
            lines.append('package_group(name = "friends", packages = ["//..."])\n')
        else:
            lines.append(f'empty(name = "{name}", deps = {deps})\n')
    return "".join(lines)


def cc_library(library, packages):
    """A glob stops at the next package, so the library gathers the files of each."""
    rules = []
    for kind in ("srcs", "hdrs"):
        labels = [f"//{package}:{kind}" for package in sorted(packages)]
        rules.append(f'filegroup(name = "all_{kind}", srcs = {labels})')
    has_sources = any(name.endswith(".cc") for name in library.files)
    files = f'srcs = {["all_srcs"] if has_sources else []}, textual_hdrs = ["all_hdrs"]'
    return "\n".join([*rules, f'cc_library(name = "library", {files}, {library.attributes})\n'])


def macro(name, references):
    if name in CONSTANTS:
        return f"{name} = {CONSTANTS[name]!r}\n"
    if name in NATIVE_RULES:
        return f"def {name}(**kwargs):\n    native.{name}(**kwargs)\n"
    if name in references.workspace_symbols:
        return f"def {name}(*args, **kwargs):\n    return []\n"
    return TARGET_MACRO.format(name)
