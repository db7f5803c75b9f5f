import os
import time
from contextlib import closing

import pytest

import lexbridge as lb
from lexbridge.workflows import workers


@pytest.mark.parametrize(
    ("work", "cores", "fitting", "asked", "expected"),
    [
        (10, 8, 99, None, (8, 1)),
        (3, 8, 99, None, (3, 2)),
        (10, 8, 2, None, (2, 4)),
        (10, 8, 0, None, (1, 8)),
        (10, 8, 99, 2, (2, 4)),
        (10, 2, 99, 6, (2, 1)),
    ],
)
def test_cores_and_memory_are_shared_out(work, cores, fitting, asked, expected):
    assert workers.share(work, cores, fitting, asked) == expected


def test_a_dead_worker_takes_no_other_job_with_it(tmp_path):
    def job(name):
        if name == "die":
            os._exit(9)
        if name == "raise":
            raise KeyError("planted")
        if name == "last":
            (tmp_path / "last").touch()
        for _ in range(2000):  # so that "slow" is still running when the other lane dies
            if (tmp_path / "last").exists():
                return os.environ["OMP_NUM_THREADS"]
            time.sleep(0.01)

    with closing(workers.LocalPool(2, 3, "cpu")) as pool:
        jobs = [(name, (name,)) for name in ("slow", "die", "raise", "last")]
        found = {name: finished[:2] for name, finished in workers.completed(pool, job, jobs)}
    assert found == {
        "slow": ("3", None),
        "die": (None, workers.KILLED),
        "raise": (None, "KeyError: 'planted'"),
        "last": ("3", None),
    }


def test_alignments_come_back_from_a_worker_process(files, accuracy, tmp_path):
    inputs = {"en": files["en"], "fr": lb.Vectors.load(files["fr"])}
    assert accuracy(lb.align_all(inputs, tmp_path, jobs=1).pair("en", "fr")) > 0.98
    assert not (tmp_path / ".parsed").exists()
