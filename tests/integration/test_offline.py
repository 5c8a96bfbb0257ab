"""A folder that one engine fetched builds on another, for each kind of engine and of recipe."""

import json
import shutil
from functools import partial

import pytest

from tests.integration.projects import NO_NETWORK, build_offline, team, with_what_floats
from tests.rehearsal import engines
from tests.rehearsal.boards import pi_inputs

pytestmark = pytest.mark.slow

classic = partial(engines.newest_docker, containerd_store=False)
containerd = partial(engines.newest_docker, containerd_store=True)


def built_offline(testbed, user, start=engines.engine_without_network):
    """The names of the wheels."""
    with start(testbed) as empty:
        assert "could not be" not in build_offline(user, empty)
    shutil.rmtree(user.folder / "kept")
    return sorted(wheel.name.partition("-")[0] for wheel in user.folder.glob("offline/*.whl"))


@pytest.mark.parametrize(
    ("fetcher", "builder"),
    [
        pytest.param(containerd, partial(classic, launcher=NO_NETWORK), id="containerd-classic"),
        # Podman has no daemon, and so has the network of its caller.
        pytest.param(classic, engines.podman, id="classic-podman"),
        pytest.param(
            engines.podman, partial(containerd, launcher=NO_NETWORK), id="podman-containerd"
        ),
    ],
)
def test_locked_and_fetched_on_one_engine_and_built_on_another(
    testbed, inputs, tmp_path, nonce, fetcher, builder
):
    with_what_floats(testbed, inputs, nonce)
    user = team(inputs, tmp_path, testbed.environment, one={"addons": False})
    with fetcher(testbed) as engine:
        user.environment = engine.environment
        assert "not pinned" not in user("lock")
        user("fetch", "--out=kept")
    assert built_offline(testbed, user, builder) == ["tensorflow"]


def test_cross_build_for_a_pi(testbed, tmp_path):
    user = team(pi_inputs(testbed), tmp_path, testbed.environment, one={"jobs": 2})
    user("lock")
    user("fetch", "--out=kept")
    assert built_offline(testbed, user) == ["tensorflow"]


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
    user = team(inputs, tmp_path, testbed.environment, one={key: supplied[key]})
    user("lock")
    user("fetch", "--out=kept")
    assert built_offline(testbed, user) == wheels
