"""The mounts of a RUN line, and the names of the caches among them."""

from jetforge.planning.plan import Plan
from jetforge.support.checksums import fingerprint

# Every cache mount's target starts with /jetforge-. Docker 20.10 lists a mount by its target and
# not by its id, so that is how `jetforge cache` tells ours from other projects'.
LOG_MOUNT = "--mount=type=cache,id=jetforge-logs,target=/jetforge-logs"
DOWNLOADS_MOUNT = "--mount=type=cache,id=jetforge-downloads,target=/jetforge-downloads"
FETCHED = "/jetforge-fetched"
FETCHED_MOUNT = f"--mount=type=cache,id=jetforge-fetched,target={FETCHED}"
# Every step that may download has it.
SETTINGS_MOUNT = "--mount=type=secret,id=settings"


def mount_groups(plan: Plan) -> dict[str, str]:
    network = [SETTINGS_MOUNT, "--mount=type=secret,id=ca-bundle"]
    remote = "--mount=type=secret,id=remote"
    scripts = [f"--mount=source={name},target=/mnt/{name}" for name in ("common", "runtime")]
    base = (plan.target.base_image, plan.target.platform.architecture)
    # pip keeps the wheels that it compiled, whichever glibc they need.
    pip = f"--mount=type=cache,id=jetforge-pip-{fingerprint(*base)},target=/jetforge-pip"
    compiling = [cache_mount(_compile_cache(plan)), LOG_MOUNT, *network]
    groups = {
        "network": network,
        "apt": [*scripts, *network],
        "pip": [pip, *network],
        "logged_pip": [pip, LOG_MOUNT, *network],
        "bootstrap": [cache_mount(_cache("bootstrap", plan)), LOG_MOUNT, *network],
        "bazel": [*compiling, remote, DOWNLOADS_MOUNT],
        "cmake": compiling,
        "logs": [LOG_MOUNT],
    }
    return {name: " \\\n    ".join(mounts) for name, mounts in groups.items()}


def carried_caches(plan: Plan) -> list[str]:
    """The mounts that hold compiled work."""
    bootstrap = [_cache("bootstrap", plan)] if "bazel" in plan.contents.compiled else []
    return [*bootstrap, _compile_cache(plan)]


def cache_mount(name: str) -> str:
    return f"--mount=type=cache,id={name},target=/{name},sharing=locked"


def _compile_cache(plan: Plan) -> str:
    key = plan.recipe.tools(plan).cache_key
    return _cache("compile", plan, plan.compiler, plan.target.python, *key)


def _cache(kind: str, plan: Plan, *toolchain: str) -> str:
    """Bazel hashes no part of the toolchain, so each has a cache of its own."""
    builder = (plan.contents.builder.base_image,) if plan.contents.builder else ()
    system = (plan.target.base_image, plan.target.platform.architecture, *builder)
    return f"jetforge-{kind}-{fingerprint(*system, *toolchain)}"
