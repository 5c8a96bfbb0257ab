"""Runs the line that `index` printed, with a real installer."""

import os
import shlex
import subprocess
import sys
from pathlib import Path


def install(installer, line, generic_index, folder):
    """Each module's text, which tells where it came from."""
    arguments = [*shlex.split(line)[1:], f"--index-url={generic_index}", f"--target={folder}"]
    command = [sys.executable, "-m", "pip", *arguments, "--no-cache-dir"]
    if installer == "uv":
        arguments.remove("--prefer-binary")
        uv = Path(sys.executable).with_name("uv")
        command = [uv, "--no-config", "--no-cache", "pip", *arguments, f"--python={sys.executable}"]
    own = {name: x for name, x in os.environ.items() if not name.startswith(("PIP_", "UV_"))}
    done = subprocess.run(command, env=own | {"PIP_CONFIG_FILE": os.devnull}, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return {path.stem: path.read_text().split("'")[1] for path in folder.glob("*.py")}
