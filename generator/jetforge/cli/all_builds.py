"""--all: every build of a project is planned first, and then each has its turn."""

from collections.abc import Callable, Mapping
from functools import cache

from jetforge.catalog.loading import load_catalog
from jetforge.cli import report
from jetforge.cli.spec_options import SpecOptions
from jetforge.rendering.context import render_context
from jetforge.support.errors import BadInput, Interrupted, JetforgeError, exit_code_of

Builds = Mapping[str, SpecOptions]
Run = Callable[[SpecOptions], None]


def plan_all(builds: Builds) -> None:
    """Raises one error for all that are refused."""
    load, errors = cache(load_catalog), {}
    for name, options in builds.items():
        try:
            options.plan(load)
        except JetforgeError as error:
            errors[name] = error
    if errors:
        lines = (line for name, error in errors.items() for line in f"{name}: {error}".split("\n"))
        problem = f"{len(errors)} of {len(builds)} builds cannot be planned, so none was started"
        raise _failure(problem, exit_code_of(next(iter(errors.values()))), *lines)


def in_turn(builds: Builds, run: Run) -> None:
    """One failure does not stop the others. The exit code is that of the first."""
    if any(options.how.detach for options in builds.values()):
        raise BadInput("all builds would run at once if detached", "Start it under nohup or tmux.")
    plan_all(builds)
    codes: dict[str, int] = {}
    summary = dict.fromkeys(builds, "not started")
    firsts: dict[object, str] = {}
    try:
        for name, options in builds.items():
            first = firsts.setdefault(work_of(options), name)
            summary[name] = "interrupted"
            if first != name and (codes[first] or builds[first].how.out == options.how.out):
                codes[name] = codes[first]
            else:
                report.note(f"== {name}")
                # A second folder is filled from the first one's image.
                if first != name:
                    options.how = options.how.model_copy(update={"rebuild": False})
                codes[name] = _exit_code(run, options)
            summary[name] = f"failed with exit code {codes[name]}" if codes[name] else "done"
            summary[name] += f", the same as {first}" * (first != name)
    finally:
        width = max(map(len, builds))
        report.note("\n".join(["== Summary", *(f"{x:<{width}}  {summary[x]}" for x in builds)]))
    if failed := [name for name in builds if codes[name]]:
        problem = f"{len(failed)} of {len(builds)} builds failed: {', '.join(failed)}"
        raise _failure(problem, codes[failed[0]])


def work_of(options: SpecOptions) -> object:
    """Equal for two builds of which one is enough."""
    how = options.how.model_copy(update={"out": None, "log": None, "jobs": None})
    return render_context(options.plan()).digest, how


def _exit_code(run: Run, options: SpecOptions) -> int:
    try:
        run(options)
    except Interrupted:
        raise
    except (JetforgeError, OSError) as error:
        report.note(f"error: {error}")
        return exit_code_of(error)
    except SystemExit as end:
        # That of a running build, which this one has attached to.
        return int(end.code or 0)
    return 0


def _failure(problem: str, exit_code: int, *details: str) -> JetforgeError:
    error = JetforgeError(problem, *details)
    error.exit_code = exit_code
    return error
