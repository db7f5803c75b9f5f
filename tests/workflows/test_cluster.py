import importlib.util
import os
import socket
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import lexbridge as lb
from lexbridge.cli.main import main
from lexbridge.options.many import AlignAllOptions
from lexbridge.workflows import workers
from lexbridge.workflows.cluster import RayPool


@pytest.fixture(scope="module")
def address():
    """A Ray of one CPU that talks to nothing but loopback."""
    if importlib.util.find_spec("ray") is None:
        pytest.skip("the cluster extra is not installed")
    if os.name == "nt":
        pytest.skip("Ray's test cluster does not run on Windows")
    # Not tmp_path, which is too long for the names of Ray's sockets.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        # Without this file, Ray asks cloud metadata servers where it runs, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        for name in ("HOME", "USERPROFILE", "RAY_TMPDIR"):
            patch.setenv(name, home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this means loopback only
        patch.delenv("RAY_ADDRESS", raising=False)
        from ray.cluster_utils import Cluster
        from ray.util import get_node_ip_address

        assert get_node_ip_address() in ("127.0.0.1", "::1")
        node = {"num_cpus": 1, "num_gpus": 0, "include_dashboard": False, "object_store_memory": 100_000_000}
        cluster = Cluster(initialize_head=True, head_node_args=node)
        try:
            yield cluster.address
        finally:
            cluster.shutdown()


def test_pairs_are_aligned_on_ray(address, files, accuracy, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", address)
    inputs = [files[name] for name in ("en", "fr", "de")]
    assert main(["align-all", *inputs, "-o", str(tmp_path), "--hub", "en", "--ray"]) == 0
    assert accuracy(lb.load(tmp_path).pair("fr", "de")) > 0.98


def test_failures_on_ray_stop_no_other_job(address):
    def job(name):
        if name == "die":
            os._exit(9)
        return {"fine": 1}[name]

    with closing(RayPool(address, AlignAllOptions(), 3, 1000)) as pool:
        jobs = [(name, (name,)) for name in ("die", "raise", "fine")]
        found = {name: finished[:2] for name, finished in workers.completed(pool, job, jobs)}
    assert found == {"die": (None, workers.KILLED), "raise": (None, "KeyError: 'raise'"), "fine": (1, None)}


def test_an_address_where_nothing_listens_is_refused_at_once(address, files, tmp_path):
    with socket.socket() as silent, pytest.raises(lb.InputError, match="no Ray cluster answers"):
        silent.bind(("127.0.0.1", 0))
        lb.align_all(files, tmp_path, ray=f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_missing_extra_gives_the_command_that_installs_it(files, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(lb.InputError, match=r"pip install 'lexbridge\[cluster\]'"):
        lb.align_all(files, tmp_path, ray=True)
