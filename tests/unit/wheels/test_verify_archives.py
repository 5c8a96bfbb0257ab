"""A C or C++ library's archive is judged like a wheel."""

import gzip
import io
import json

import pytest

from tests.rehearsal.made_up import link, write_tar
from tests.unit.binaries import LIBRARY, assert_says, elf, fatbin, findings, wheel

NAME = "libtensorflow-2.8.0+jp5.1.sm72-linux_aarch64.tar.gz"


def archive(folder, library):
    plain = io.BytesIO()
    write_tar(plain, {"./lib/libtensorflow.so.2": library, "./lib/libtensorflow.so": link("x")})
    (folder / NAME).write_bytes(gzip.compress(plain.getvalue()))
    return folder / NAME


@pytest.mark.parametrize(
    ("check", "library", "expected"),
    [
        ("architecture", elf("x86_64"), "error: Code for x86_64"),
        ("architecture", b"text", "error: is not an ELF file"),
        ("glibc", elf(versions=[("libc.so.6", "GLIBC_2.34", 0)]), "error: GLIBC_2.34"),
        ("gpu-code", elf(dot_nv_fatbin=fatbin([53])), "error: No kernel in lib/libtensorflow.so.2"),
        ("cuda-libraries", elf(links=["libcudart.so.10.2"]), "error: libcudart.so.10.2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_library_for_another_target_fails(tmp_path, check, library, expected):
    assert_says(findings(check, archive(tmp_path, library)), expected)


@pytest.mark.parametrize("keep", [0, 40, -3])
def test_archive_that_is_cut_short_fails(tmp_path, keep):
    path = archive(tmp_path, elf())
    path.write_bytes(path.read_bytes()[:keep])
    assert_says(findings("record", path), "error: The archive cannot be read")


def test_folders_archive_is_found_and_listed_apart(jetforge, tmp_path):
    wheel(tmp_path, {LIBRARY: elf(dot_nv_fatbin=fatbin([72]))})
    archive(tmp_path, elf(dot_nv_fatbin=fatbin([72])))
    report = json.loads(jetforge("verify", ".", "--json").stdout)
    assert (report["ok"], len(report["wheels"])) == (True, 1)
    assert [(item["file"], item["cubin"]) for item in report["archives"]] == [(NAME, ["7.2"])]
