"""Builds a user's program against a delivered archive alone, with CMake or with pkg-config."""

from pathlib import Path

from tests.rehearsal.base import AMD64, base_image
from tests.rehearsal.machine import run

PROGRAMS = Path(__file__).with_name("programs")
TOOLS = "cmake g++ g++-aarch64-linux-gnu g++-arm-linux-gnueabihf make pkg-config"
TRIPLES = {"aarch64": "aarch64-linux-gnu", "armv7l": "arm-linux-gnueabihf"}
WITH_CMAKE = """
cmake -S {programs} -B /build -DLIBRARY={name} '-DCMAKE_PREFIX_PATH=/work/un packed' \
    -DCMAKE_C_COMPILER={triple}-gcc -DCMAKE_CXX_COMPILER={triple}-g++ && make -C /build &&
    cp /build/program /work
"""
WITH_PKG_CONFIG = """
export PKG_CONFIG_PATH='/work/un packed/lib/pkgconfig'
eval {triple}-{compiler} {programs}/{name}.c* -o /work/program $(pkg-config --cflags --libs {name})
"""


def build_against(testbed, archive, work, recipe=WITH_CMAKE):
    """Leaves `program` in the folder, which must be mounted on /work for it to run."""
    name, machine = archive.name[3:].partition("-")[0], archive.name.partition("-linux_")[2][:-7]
    (work / "un packed").mkdir(parents=True, exist_ok=True)
    run("tar", "-xf", archive, "-C", work / "un packed")
    install = f"apt-get update && apt-get install -y --no-install-recommends {TOOLS}"
    dockerfile = f"FROM {base_image(testbed, AMD64)}\nRUN {install}\n"
    image = testbed.derive("consumer", dockerfile, network="host")
    script = recipe.format(
        programs="/programs",
        name=name,
        triple=TRIPLES.get(machine, "x86_64-linux-gnu"),
        compiler="g++" if name.endswith("_cc") else "gcc",
    )
    run_in(testbed, image, work, f"--volume={PROGRAMS}:/programs:ro", command=("sh", "-ec", script))


def run_in(testbed, image, work, *options, command):
    volume = f"--volume={work}:/work"
    return testbed.docker("run", "--rm", "--network=none", volume, *options, image, *command)
