"""TOML files as people save them, and validation errors in plain words."""

import re
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import BaseModel, ConfigDict, ValidationError

from jetforge.support.errors import BadInput, suggest
from jetforge.support.paths import read_small_file
from jetforge.support.text import decode

Model = TypeVar("Model", bound=BaseModel)


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def read_toml(
    path: Path, kind: str = "a spec or catalog file", largest_mib: int = 1
) -> dict[str, Any]:
    text = decode(read_small_file(path, kind, largest_mib))
    # TOML takes neither a web page's no-break spaces nor an old Mac's line ends.
    text = re.sub("\r\n?", "\n", text.replace("\N{NO-BREAK SPACE}", " "))
    try:
        # Numbers stay as they were typed: as a float, 3.10 would be 3.1.
        return tomli.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path} is not valid TOML: {error}",
            'Write one key per line, with straight quotes: tf = "2.8.0"',
        ) from error


def validate(model: type[Model], data: dict[str, Any], origin: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [_describe(model, dict(problem)) for problem in error.errors()]
        raise BadInput(f"bad {origin}", *dict.fromkeys(problems)) from error


def _describe(model: type[BaseModel], problem: dict[str, Any]) -> str:
    key = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}"
    hint = suggest(key, model.model_fields) if len(problem["loc"]) == 1 else ""
    return f"unknown key {key!r}. {hint}".rstrip()
