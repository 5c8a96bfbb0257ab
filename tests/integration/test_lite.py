"""Real code through the product: Lite's wheel and C library for a Pi, from Debian's sources."""

import json
import shutil
import sys
import zipfile

import pytest

from tests.integration.consumers import build_against, run_in
from tests.rehearsal.archives import tarball
from tests.rehearsal.base import BOOKWORM_ARM64, base_image, unpack
from tests.rehearsal.boards import pi_inputs
from tests.rehearsal.machine import Apt, debian_mirror, run
from tests.rehearsal.pi_base import pi_image

pytestmark = pytest.mark.slow

# What CMake would clone, by its name there, and the Debian source package in its place.
SOURCES = {
    "abseil-cpp": ("bookworm", "abseil"),
    "cpuinfo": ("sid", "cpuinfo"),
    "eigen": ("bookworm", "eigen3"),
    "farmhash": ("sid", "farmhash"),
    "fft2d": ("sid", "oourafft"),
    "flatbuffers": ("sid", "flatbuffers"),
    "fxdiv": ("sid", "fxdiv"),
    "gemmlowp": ("sid", "gemmlowp"),
    "pthreadpool": ("trixie", "pthreadpool"),
}
COMPILED_RUY = """
file(GLOB archives "${CMAKE_CURRENT_SOURCE_DIR}/usr/lib/*/libruy_*.a")
add_library(ruy INTERFACE)
add_library(ruy::ruy ALIAS ruy)
target_include_directories(ruy INTERFACE usr/include)
# It was compiled for a glibc that has another name for this.
file(WRITE "${CMAKE_BINARY_DIR}/strtol.c" "#include <stdlib.h>
long __isoc23_strtol(const char* text, char** end, int base) { return strtol(text, end, base); }")
add_library(newer_glibc "${CMAKE_BINARY_DIR}/strtol.c")
target_link_libraries(ruy INTERFACE ${archives} cpuinfo newer_glibc)
"""
MODEL = "mediapipe/modules/face_detection/face_detection_short_range.tflite"
DETECT = """
import json, platform, numpy, tflite_runtime
from tflite_runtime.interpreter import Interpreter, OpResolverType
kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
model = Interpreter("/model.tflite", experimental_op_resolver_type=kernels)
model.allocate_tensors()
(image,) = model.get_input_details()
pixels = numpy.random.RandomState(1).uniform(-1, 1, image["shape"]).astype("float32")
pixels.tofile("/work/pixels")
model.set_tensor(image["index"], pixels)
model.invoke()
outputs = [model.get_tensor(out["index"]).ravel().tolist() for out in model.get_output_details()]
print(json.dumps([platform.machine(), tflite_runtime.__version__, sum(outputs, [])]))
"""


def download(testbed, requirement, platform):
    folder = testbed.state / "downloads" / requirement
    options = ("--no-deps", f"--platform={platform}", "--python-version=3.11", "--dest", folder)
    run(sys.executable, "-m", "pip", "download", *options, requirement)
    return zipfile.ZipFile(next(folder.glob("*.whl")))


def compiled_ruy(folder, architecture):
    """Debian's binary package, since the mirror here may lack its source."""
    unpack(
        Apt(folder / "apt", "deb", "trixie", architecture).download("libruy-dev"), folder / "ruy"
    )
    (folder / "ruy/CMakeLists.txt").write_text(COMPILED_RUY)
    (folder / "ruy/LICENSE").symlink_to("usr/share/doc/libruy-dev/copyright")
    # Debian compiles it without NEON, so its headers must not promise those kernels.
    header = folder / "ruy/usr/include/ruy/platform.h"
    if architecture == "armhf":
        header.write_text(header.read_text().replace("RUY_PLATFORM_NEON 1", "RUY_PLATFORM_NEON 0"))
    steady = ("--sort=name", "--mtime=@0", "--owner=0", "--group=0")
    run("tar", *steady, "-cf", folder / "ruy.tar", "-C", folder, "ruy")
    return (folder / "ruy.tar").read_bytes()


@pytest.fixture
def inputs(testbed, tmp_path, system):
    apts = {
        suite: Apt(tmp_path / suite, "deb-src", suite) for suite in ("bookworm", "trixie", "sid")
    }
    source = apts["sid"].source("tensorflow")
    assert source.name.startswith("tensorflow_2.14.1")
    archives = {
        name: apts[suite].source(package).read_bytes() for name, (suite, package) in SOURCES.items()
    }
    archives["ruy"] = compiled_ruy(tmp_path, "arm64" if system.endswith("-64") else "armhf")
    # CMake asks for it, and no file of Lite includes it.
    archives["ml-dtypes"] = tarball({"ml_dtypes/README": "", "LICENSE": "There is no code here."})
    options = [
        f"-DFETCHCONTENT_SOURCE_DIR_{name.replace('ml-', 'ml_').upper()}=/src/{name}"
        for name in archives
    ]
    inputs = pi_inputs(testbed, "2.14.1")
    inputs.more_tables["lite"] |= {
        "siblings": {name: testbed.publish(name, content) for name, content in archives.items()},
        "options": [
            *options,
            "-DPTHREADPOOL_SOURCE_DIR=/src/pthreadpool",
            "-DFXDIV_SOURCE_DIR=/src/fxdiv",
        ],
    }
    release = testbed.publish(source.name, source.read_bytes())
    inputs.more_tables["tensorflow"] = {"2.14": {"build": {"releases": {"2.14.1": release}}}}
    return inputs


@pytest.mark.parametrize("system", ["bookworm", "bookworm-64", "trixie"])
def test_lite_runs_a_real_model_as_pypis_does(testbed, inputs, make, tmp_path, system):
    python, machine = "313" if system == "trixie" else "311", "armv7l"
    if system == "bookworm-64":
        machine, stand_in = "aarch64", {"base_image": base_image(testbed, BOOKWORM_ARM64)}
        inputs.more_tables["platforms"]["bookworm-arm64"] = stand_in | {"label": "rehearsal"}
        # Its source cannot be had at the commit that Lite needs.
        inputs.more_tables["lite"]["options"].append("-DTFLITE_ENABLE_XNNPACK=OFF")
    if system == "trixie":
        sources = [f"deb {debian_mirror()} trixie main"]
        stand_in = {"base_image": pi_image(testbed, system), "apt_lines": sources}
        inputs.more_tables["platforms"]["trixie-armv7"] = stand_in | {"label": "rehearsal"}
        inputs.spec = {"board": "pi5"}
    make("image", inputs, LITE=1, OS=system, LIBTENSORFLOW=1)
    manifest = json.loads((make.out / "manifest.json").read_text())
    assert [wheel["file"] for wheel in manifest["wheels"]] == [
        f"tflite_runtime-2.14.1+rehearsal.cpu-cp{python}-cp{python}-linux_{machine}.whl"
    ]
    image = f"{testbed.registry}/jetforge-amd64:{manifest['plan']['tag']}"

    # Google's own face detector: BlazeFace.
    model = download(testbed, "mediapipe==0.10.9", "manylinux2014_x86_64").extract(MODEL, tmp_path)
    pypis = download(testbed, "tflite-runtime==2.14.0", "manylinux_2_34_armv7l")
    pypis.extractall(tmp_path / "pypi")

    work = tmp_path / "work"
    work.mkdir()

    def detect(image, *options):
        volumes = (f"--volume={model}:/model.tflite:ro", f"--volume={tmp_path}/pypi:/pypi:ro")
        command = ("python3", "-c", DETECT)
        return json.loads(run_in(testbed, image, work, *volumes, *options, command=command))

    *ours, found = detect(image)
    *theirs, expected = detect(pi_image(testbed), "--env=PYTHONPATH=/pypi")
    assert (ours, theirs) == ([machine, "2.14.1"], ["armv7l", "2.14.0"])
    assert len(set(expected)) > 10_000
    worst = max(abs(a - b) for a, b in zip(found, expected, strict=True))
    print(
        f"{len(found)} numbers up to {max(map(abs, expected))}; the largest difference is {worst}"
    )
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-3)

    # The cross compiler for a user's program is bookworm's, whose glibc is too old for trixie's.
    if system != "trixie":
        build_against(testbed, make.out / manifest["archives"][0]["file"], work)
        shutil.copy(model, work / "model")
        bare = manifest["plan"]["base_image"]
        printed = run_in(
            testbed, bare, work, command=["/work/program", "/work/model", "/work/pixels"]
        )
        assert list(map(float, printed.split())) == pytest.approx(expected, rel=1e-4, abs=1e-3)
