"""Every command that writes a result, with the machine failing under it."""

import errno
import io
import os
import shutil
from itertools import count
from pathlib import Path

import pytest
import toy

from benchmarks import cipher
from benchmarks.synthetic import language_pair
from lexbridge import results
from lexbridge.files import writing

TINY = ["--dim=8", "--threads=1", "--steps=4", "--validate-every=2"]
JOBS = {
    "prepare": ["pairs.tsv"],
    "align": ["a.vec", "b.vec", "--starts=2"],
    "align-all": ["a.vec", "b.vec", "--jobs=1", "--starts=2"],
    "train-lm": ["a.txt", "--hidden=8", "--valid-windows=20", *TINY],
    "train": ["pairs.tsv", "--encoder-layers=1", "--decoder-layers=1", *TINY],
    "bootstrap": ["a.txt", "b.txt", "--rounds=0", "--no-network"],
}
every_job = pytest.mark.parametrize("name", JOBS)


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in toy.pairs(60)))
    for side, (name, vectors) in enumerate(zip("ab", language_pair(150, 12), strict=False)):
        vectors.save(folder / f"{name}.vec")
        (folder / f"{name}.txt").write_text("\n".join(cipher.sentences(5000, side, side)))
    return folder


@pytest.fixture
def run(command, inputs, tmp_path, monkeypatch, remembered_stages):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "here"))
    return lambda name, *more: command(name, *JOBS[name], "-o", "out", *more)


def result():
    manifest = results.read_manifest("out")
    files = results.data_folder("out", manifest).rglob("*")
    return manifest, {file: file.read_bytes() for file in files if file.is_file()}


@every_job
def test_killed_at_one_write_after_another_it_keeps_the_earlier_result_and_ends(run, name, monkeypatch):
    assert run(name).status == 0
    before, replace = result(), Path.replace
    for allowed in count(1, 4):
        renames = count(1)

        def dying(path, target, renames=renames, allowed=allowed):
            if next(renames) > allowed:
                raise Killed
            return replace(path, target)

        monkeypatch.setattr(Path, "replace", dying)
        try:
            assert run(name, "--overwrite", "--seed=1").status == 0
            break
        except Killed:
            assert result() == before or result()[0]["options"]["seed"] == 1
    assert allowed > 1 and result() != before


@every_job
def test_a_full_disk_is_named_and_costs_nothing(run, name, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    class FullFile(writing._File, type("Full", (io.FileIO,), {"write": full})):
        pass

    assert run(name).status == 0
    before = result()
    with monkeypatch.context() as patch:
        patch.setattr(writing, "_File", FullFile)
        done = run(name, "--overwrite", "--seed=1")
    assert done.status == 2 and "free some space" in done.err and result() == before
    assert list(Path("out").rglob("*.tmp")) == []


@every_job
def test_a_folder_that_is_in_use_or_read_only_is_refused_at_once(run, name, monkeypatch):
    def denied(*_, **__):  # root may write anywhere, so a mode would not do
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    with results.claim("out", False):
        done = run(name)
    assert done.status == 2 and "another run" in done.err
    monkeypatch.setattr(Path, "touch", denied)
    done = run(name)
    assert done.status == 2 and "Permission denied" in done.err


@pytest.mark.parametrize(
    ("first", "second"),
    [("train", "bootstrap"), ("bootstrap", "train"), ("train", "prepare"), ("train", "train-lm")],
)
def test_another_command_s_unfinished_run_is_not_given_up_unasked(run, first, second):
    run(first)
    Path("out", results.MANIFEST).unlink()
    kept = sorted(Path("out/checkpoints").rglob("*"))
    done = run(second)
    assert (
        done.status == 2 and "--overwrite" in done.err and sorted(Path("out/checkpoints").rglob("*")) == kept
    )


@every_job
def test_overwrite_replaces_a_result_whose_manifest_is_damaged(run, name):
    Path("out").mkdir()
    Path("out", results.MANIFEST).write_text('{"kind": "al')
    assert run(name).status == 2 and run(name, "--overwrite").status == 0


@pytest.mark.parametrize("name", ["train", "train-lm"])
def test_a_cut_checkpoint_is_passed_over(run, name):
    run(name)
    last = max(Path("out/checkpoints").glob("step-*"))
    last.write_bytes(last.read_bytes()[:500])
    done = run(name, "--steps=6")
    assert done.status == 0 and "damaged" in done.err and "Resuming from step 2" in done.err


@pytest.mark.parametrize("file", ["stages.json", "word-by-word/from-source.safetensors"])
def test_a_cut_stage_is_named_and_overwrite_starts_afresh(run, file):
    run("bootstrap")
    path = Path("out", results.STAGES, file)
    path.write_bytes(path.read_bytes()[:50])
    done = run("bootstrap")
    assert done.status == 2 and "damaged" in done.err
    assert run("bootstrap", "--overwrite").status == 0
