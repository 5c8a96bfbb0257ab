"""Offers the fields of a spec, of a project and of the build options as a command's flags."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer
from pydantic.fields import FieldInfo

from jetforge.cli.all_builds import Builds, Run
from jetforge.cli.spec_options import SPEC_FIELDS, SpecOptions
from jetforge.spec.commands import SPLIT, Invocation
from jetforge.spec.lock import Lock
from jetforge.spec.options import BuildOptions, option, switch
from jetforge.spec.project import NAME, Project, find_project
from jetforge.support.errors import BadInput

Command = Callable[..., None]
PROJECT_FIELDS: dict[str, FieldInfo] = {
    "build": option("NAME", f"One of the builds in {NAME}."),
    "all": switch("Each of its builds."),
    "no_project": switch(f"Leave {NAME} unread."),
}
# The build options of the commands that run the first stages.
GATHERING = ("jobs", "ca_bundle", "network", "log", "cache_dir", "distdir", "host_compilers")
REPEATABLE = {*SPLIT, "sha256", "catalog", "spec"}


def takes_spec(
    *build_options: str,
    for_all: Callable[[Builds, Run], None] | None = None,
    all_by_default: bool = False,
    obeys_lock: bool = True,
) -> Callable[[Command], Command]:
    """The command's first parameter gets the spec's options, and these build options."""
    choosers = {name: field for name, field in PROJECT_FIELDS.items() if for_all or name != "all"}
    fields = SPEC_FIELDS | {name: BuildOptions.model_fields[name] for name in build_options}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**values: Any) -> None:
            chosen = {name: value for name in choosers if (value := values.pop(name))}
            typed = {name: values.pop(name) for name in fields}
            others = {name: typed[name] for name in build_options if typed[name] is not None}
            others |= {name.removeprefix("as_"): values[name] for name in values if values[name]}
            invocation = Invocation(command.__name__.replace("_", "-"), others)
            project = _project(chosen)
            lock = Lock(project.file.parent if project else Path())
            options = functools.partial(
                SpecOptions, typed, invocation, project, lock=lock, obeys_lock=obeys_lock
            )
            is_plain = not chosen and all(typed[name] in (None, []) for name in SPEC_FIELDS)
            is_all = "all" in chosen or (all_by_default and is_plain)
            if for_all and project and project.builds and is_all:
                builds = {name: options(name, is_one_of_all=True) for name in project.builds}
                for_all(builds, functools.partial(command, **values))
            else:
                command(options(chosen.get("build")), **values)

        own = list(inspect.signature(command).parameters.values())[1:]
        parameters = [*own, *(_parameter(*item) for item in (fields | choosers).items())]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapper

    return decorate


def _project(chosen: dict[str, Any]) -> Project | None:
    flags = [f"--{name.replace('_', '-')}" for name in chosen]
    if len(flags) > 1:
        raise BadInput(f"{' and '.join(flags)} contradict each other")
    if "no_project" in chosen:
        return None
    project = find_project()
    if flags and not project:
        raise BadInput(f"{flags[0]} needs a {NAME}, and there is none in this folder or above it")
    if flags and project and not project.builds:
        raise BadInput(f"{flags[0]} needs [builds.NAME] tables, and {project.file} has none")
    return project


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    flag = name.replace("_", "-")
    kind: Any = list[str] if name in REPEATABLE else str if field.title else bool
    is_two_way = kind is bool and not (flag.startswith("no-") or name in PROJECT_FIELDS)
    panel = "In a project" if name in PROJECT_FIELDS else "How to do it"
    typers_option = typer.Option(
        None,
        f"--{flag}/--no-{flag}" if is_two_way else f"--{flag}",
        metavar=field.title,
        help=field.description,
        show_default=False,
        rich_help_panel="What to build" if name in SPEC_FIELDS else panel,
    )
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, keyword, annotation=kind | None, default=typers_option)
