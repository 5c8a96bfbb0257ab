"""A folder that one engine fetched builds on another, for each kind of engine and of recipe."""

import json
import shutil
import subprocess
from functools import partial

import pytest

from tests.integration.projects import team, with_what_floats
from tests.rehearsal import engines
from tests.rehearsal.boards import pi_inputs
from tests.unit.conftest import JETFORGE

pytestmark = pytest.mark.slow

NO_NETWORK = ("unshare", "--net")
# Each with a network, and without. Podman has no daemon, and so has the network of its caller.
ENGINES = {
    "20.10": (engines.spare_engine, engines.engine_without_network),
    "podman": (engines.podman, engines.podman),
    **{
        name: (start, partial(start, launcher=NO_NETWORK))
        for name in ("newest-classic", "newest-containerd")
        for start in [partial(engines.newest_docker, containerd_store="containerd" in name)]
    },
}


def jetforge(engine, folder, *arguments, launcher=()):
    command = [*launcher, JETFORGE, *arguments]
    done = subprocess.run(
        command, cwd=folder, env=engine.environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


def built_offline(testbed, folder, engine="20.10"):
    """The names of the wheels."""
    project = folder / "jetforge.toml"
    project.write_text(project.read_text().replace('network = "host"', ""))
    with ENGINES[engine][1](testbed) as empty:
        output = jetforge(
            empty, folder, "build", "--offline=kept", "--out=out", launcher=NO_NETWORK
        )
    assert "could not be" not in output
    shutil.rmtree(folder / "kept")
    return sorted(wheel.name.partition("-")[0] for wheel in (folder / "out").glob("*.whl"))


@pytest.mark.parametrize(
    ("fetcher", "builder"),
    [
        ("newest-containerd", "newest-classic"),
        ("newest-classic", "podman"),
        ("podman", "newest-containerd"),
    ],
)
def test_locked_and_fetched_on_one_engine_and_built_on_another(
    testbed, inputs, tmp_path, nonce, fetcher, builder
):
    with_what_floats(testbed, inputs, nonce)
    folder = team(inputs, tmp_path, testbed.environment, one={"addons": False}).folder
    with ENGINES[fetcher][0](testbed) as engine:
        assert "not pinned" not in jetforge(engine, folder, "lock")
        jetforge(engine, folder, "fetch", "--out=kept")
    assert built_offline(testbed, folder, builder) == ["tensorflow"]


def test_cross_build_for_a_pi(testbed, tmp_path):
    folder = team(pi_inputs(testbed), tmp_path, testbed.environment, one={"jobs": 2}).folder
    jetforge(testbed, folder, "lock")
    jetforge(testbed, folder, "fetch", "--out=kept")
    assert built_offline(testbed, folder) == ["tensorflow"]


@pytest.mark.parametrize(
    ("key", "wheels"),
    [("tf_wheel", ["tensorflow", "tensorflow_addons"]), ("tf_from_image", ["tensorflow_addons"])],
)
def test_addons_for_a_supplied_tensorflow(testbed, inputs, make, tmp_path, key, wheels):
    make("image", inputs, ADDONS=0)
    tag = json.loads((make.out / "manifest.json").read_text())["plan"]["tag"]
    supplied = {
        "tf_wheel": str(next(make.out.glob("*.whl"))),
        "tf_from_image": f"{testbed.registry}/jetforge-amd64:{tag}",
    }
    folder = team(inputs, tmp_path, testbed.environment, one={key: supplied[key]}).folder
    jetforge(testbed, folder, "lock")
    jetforge(testbed, folder, "fetch", "--out=kept")
    assert built_offline(testbed, folder) == wheels
