"""A build that is broken on purpose, entered, and mended through its spec."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.integration.test_resuming import with_steps
from tests.rehearsal.machine import run
from tests.rehearsal.testbed import CHECKOUT

TYPED = """
repeat; echo "first: $?"
sed -i /#error/d tensorflow/stand_in.cc
bazel build //tensorflow:libtensorflow_framework.so.2; echo "by hand: $?"
repeat; echo "second: $?"
"""


def enter(testbed, typed, *variables):
    command = ["make", "--silent", "shell", *variables]
    options = {"cwd": CHECKOUT, "env": testbed.environment, "capture_output": True, "text": True}
    done = subprocess.run(command, input=typed, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_failed_build_is_entered_patched_and_finished_without_repeating_work(
    testbed, inputs, make, nonce
):
    with_steps(inputs, nonce)
    (gates := testbed.state / "www" / nonce).mkdir()
    for number in (2, 4, 5):
        (gates / f"go{number}").touch()
    # The broken file is compiled after the five counted steps.
    inputs.tensorflow["tensorflow/stand_in.cc"] += "#error broken on purpose\n"
    inputs.tensorflow["tensorflow/BUILD"] = (
        inputs.tensorflow["tensorflow/BUILD"].replace('"stand_in.cc",', '"stand_in.cc", ":late",')
        + 'genrule(name = "late", srcs = [":step5"], outs = ["late.h"], cmd = "touch $@")\n'
    )
    output = make("image", inputs, ADDONS=0, exit_code=5)
    name = re.search(r"make shell (NAME=\S+)", output)[1]

    seen = enter(testbed, TYPED, name)
    assert "You are in /src/tensorflow" in seen
    assert "bash /jetforge/tensorflow/build.sh" in seen
    assert re.findall(r"(?m)^(?:first|by hand|second): (\d+)", seen) == ["1", "0", "0"], seen
    assert "broken on purpose" in seen
    patch = Path(re.search(r"PATCHES=(\S+\.patch)", seen)[1])
    assert re.findall(r"(?m)^[+-].{9}", patch.read_text()) == [
        "--- a/tens",
        "+++ b/tens",
        "-#error br",
    ]
    assert "shell-" not in testbed.docker("images", "--format={{.Tag}}")
    assert "hold.sh" not in json.dumps(
        testbed.docker("system", "df", "--verbose", "--format={{json .}}")
    )

    (make.folder / "my fix.patch").write_bytes(patch.read_bytes())
    patch.unlink()
    inputs.spec["patches"] = ["my fix.patch"]
    make("image", inputs, ADDONS=0)
    assert [testbed.requests().count(f"/{nonce}/ran{n}") for n in range(1, 6)] == [1] * 5
    assert "my_fix" in json.loads((make.out / "manifest.json").read_text())["plan"]["patches"]


@pytest.mark.slow
def test_flags_packages_and_the_c_library(testbed, inputs, make, nonce):
    text = """a b#c 'd' $(e) `f` \\\\ {g}""" + nonce
    inputs.tensorflow["tensorflow/stand_in.cc"] += (
        '#include <sys/capability.h>\nextern "C" const char* words() { return WORDS; }\n'
    )
    op = "tensorflow_addons/custom_ops/image/resampler.cc"
    inputs.addons[op] += "#ifndef ONLY_ADDONS\n#error no flag\n#endif\n"
    inputs.spec |= {
        "bazel_flags": [
            f'--per_file_copt=stand_in.cc@-DWORDS="{text}"',
            "addons:--copt=-DONLY_ADDONS",
        ],
        "apt_packages": ["libcap-dev"],
    }
    output = make("image", inputs, LIBTENSORFLOW=1)
    manifest = json.loads((make.out / "manifest.json").read_text())
    image = f"{testbed.registry}/jetforge-amd64:{manifest['plan']['tag']}"
    script = (
        "import ctypes, os, tensorflow as tf; os.stat('/usr/include/sys/capability.h')"
        "; tf.library.words.restype = ctypes.c_char_p; print(tf.library.words().decode())"
    )
    printed = testbed.docker("run", "--rm", "--network=none", image, "python", "-c", script)
    assert printed == text.replace("\\\\", "\\") + "\n"

    (archive,) = manifest["archives"]
    assert archive["file"] == "libtensorflow-2.8.0+rehearsal.sm72-linux_x86_64.tar.gz"
    assert archive["sha256"] in output
    assert "./include/tensorflow/c/c_api.h" in run("tar", "-tf", make.out / archive["file"])
    # The wheel's build compiled all of it, so only the packing is left to do.
    log = make.log.read_text()
    step = re.search(r"(#\d+) \[libtensorflow 2/2\]", log)[1]
    assert re.search(rf"{step} \S+ INFO: \d+ processes: (\d+ internal, )?1 local\.", log)


def test_patch_that_does_not_fit_stops_the_build_before_any_compile(inputs, make, tmp_path):
    (tmp_path / "old.diff").write_text("--- a/BUILD\n+++ b/BUILD\n@@ -1 +1 @@\n-gone\n+new\n")
    output = make("image", inputs, PATCHES=f"addons:{tmp_path}/old.diff", exit_code=5)
    assert "in step addons-source" in output
    assert "patch 001-old.patch does not apply" in output
