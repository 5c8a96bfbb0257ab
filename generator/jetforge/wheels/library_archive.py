"""The binaries of a C or C++ library's archive, read for the checks that a wheel's get."""

import gzip
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path

from jetforge.wheels import elf
from jetforge.wheels.archive import LARGEST_UNPACKED, MIB, MOST_MEMBERS
from jetforge.wheels.contents import LARGEST_IN_MEMORY, Wheel, add_binary, temporary_files
from jetforge.wheels.damage import Damaged
from jetforge.wheels.dist_info import DistInfo

SUFFIX = ".tar.gz"


def is_library_archive(path: Path) -> bool:
    return path.name.endswith(SUFFIX)


def read_library_archive(path: Path) -> Wheel:
    found = Wheel(path, DistInfo("", None, None, None, (), None), [], {}, {}, "", "")
    with temporary_files(path):
        try:
            with gzip.open(path) as plain, tarfile.open(fileobj=plain, mode="r|") as archive:
                for count, member in enumerate(archive, 1):
                    if count > MOST_MEMBERS or archive.offset > LARGEST_UNPACKED:
                        raise Damaged("it has more files or bytes than a wheel may have")
                    _add(found, archive, member)
                # gzip's own checksum comes last.
                plain.read(MIB)
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise Damaged(f"it is cut short, or is not a {SUFFIX} file ({error})") from error
    if not (found.binaries or found.damaged):
        raise Damaged("it holds no library")
    return found


def _add(found: Wheel, archive: tarfile.TarFile, member: tarfile.TarInfo) -> None:
    if member.isfile() and (content := archive.extractfile(member)):
        with tempfile.SpooledTemporaryFile(LARGEST_IN_MEMORY) as copy:
            if content.read(len(elf.MAGIC)) == elf.MAGIC:
                copy.write(elf.MAGIC)
                shutil.copyfileobj(content, copy)
                copy.flush()
            add_binary(found, member.name.removeprefix("./"), copy)
