"""C and C++ libraries beside the wheel. Each is delivered as an archive that has been tried."""

from collections.abc import Iterator, Sequence

from jetforge.planning.plan import Plan
from jetforge.planning.recipe import Conflict, Stage

# By the option that asks for it: its title, and its part of the tag.
LIBRARIES = {"libtensorflow": ("C library", "clib"), "libtensorflow_cc": ("C++ library", "cclib")}
C_TARGET = "//tensorflow/tools/lib_package:libtensorflow"


def tag_parts(plan: Plan) -> Iterator[str]:
    """Only of those that are built: a recipe's choices may overrule the spec."""
    for option, (_, part) in LIBRARIES.items():
        if plan.contents.choices.get(option, getattr(plan.spec, option)):
            yield part


def is_not_asked_for(plan: Plan, option: str, why: str) -> Iterator[Conflict]:
    if getattr(plan.spec, option):
        title = LIBRARIES[option][0]
        problem = f"This build has no {title} to deliver beside its wheel. {why}"
        yield Conflict(title, problem, {option: False}, can_be_forced=option == "libtensorflow")


def bazel_stages(
    plan: Plan, cc_targets: Sequence[str], standard: str, wheel: str
) -> Iterator[Stage]:
    """They follow the wheel's compile, and share its cache."""
    spec = plan.spec
    if targets := [C_TARGET] * spec.libtensorflow + [*cc_targets] * spec.libtensorflow_cc:
        name = "libtensorflow-preflight"
        yield Stage(name, ("libtensorflow",), {"targets": targets}, analysis=name)
    if spec.libtensorflow:
        yield Stage("libtensorflow", phase="compile", way_round={"libtensorflow": False})
        yield _archive(plan, "tensorflow")
    yield from cc_stages(plan, cc_targets, standard, wheel)


def cc_stages(plan: Plan, targets: Sequence[str], standard: str, wheel: str) -> Iterator[Stage]:
    """Without targets for bazel, the wheel has all of it."""
    if plan.spec.libtensorflow_cc:
        name, values = "libtensorflow_cc", {"targets": targets, "wheel": wheel}
        yield Stage(name, (name,), values, "compile", way_round={name: False})
        yield _archive(plan, "tensorflow_cc", standard)


def lite_stages(plan: Plan) -> Iterator[Stage]:
    if plan.spec.libtensorflow:
        way_round = {"libtensorflow": False}
        yield Stage("libtensorflowlite_c", ("lite-library",), {}, "compile", way_round=way_round)
        yield _archive(plan, "tensorflowlite_c")


def _archive(plan: Plan, name: str, standard: str | None = None) -> Stage:
    target = plan.target
    file = f"lib{name}-{plan.tensorflow}+{target.local_version}-linux_{target.machine}.tar.gz"
    values = {"name": name, "file": file, "standard": standard}
    outputs = {f"lib{name}": f"from=lib{name}-archive,source=/library"}
    return Stage("library", ("library",), values, "compile", outputs=outputs)
