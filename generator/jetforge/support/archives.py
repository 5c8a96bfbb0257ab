"""Unpacks what an engine sends."""

import shutil
import tarfile
from pathlib import Path, PurePosixPath


def unpack_folder(top: str, out: Path, archive: tarfile.TarFile) -> None:
    """Only the plain files inside the folder `top`: the archive may be a stranger's."""
    for member in archive:
        first, *parts = PurePosixPath(member.name).parts or [""]
        content = archive.extractfile(member) if member.isfile() else None
        if content and first == top and parts and ".." not in parts and member.name.isprintable():
            path = out.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
