import json
import shutil
import subprocess
import sys
from itertools import count

import pytest

import lexbridge as lb
from lexbridge import results

KILLED_AT_RENAME = """
import os, pathlib, sys
import lexbridge as lb
left, rename = int(sys.argv[3]), pathlib.Path.replace
def dying(self, target):
    global left
    left -= 1
    return rename(self, target) if left else os._exit(9)
pathlib.Path.replace = dying
lb.load(sys.argv[1]).save(sys.argv[2], overwrite=True)
"""


def test_a_moved_folder_gives_the_same_answers(noisily_aligned, tmp_path):
    noisily_aligned.save(tmp_path / "here")
    loaded = lb.load(shutil.move(tmp_path / "here", tmp_path / "there [1]"))
    for reverse in (False, True):
        assert list(loaded.dictionary(2, reverse=reverse)) == list(
            noisily_aligned.dictionary(2, reverse=reverse)
        )
    assert (loaded.judgement, loaded.record) == (noisily_aligned.judgement, noisily_aligned.record)


def test_a_run_killed_at_any_write_leaves_the_earlier_result_whole(aligned, noisily_aligned, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    aligned.save(old)
    noisily_aligned.save(new)
    for renames in count(1):
        status = subprocess.run([sys.executable, "-c", KILLED_AT_RENAME, new, old, str(renames)]).returncode
        if status != 9:
            break
        assert list(lb.load(old).dictionary()) == list(aligned.dictionary())
    assert (status, renames > 5) == (0, True)
    assert list(lb.load(old).dictionary()) == list(noisily_aligned.dictionary())
    assert len(list(old.glob("lexbridge-*"))) == 1


def test_nothing_is_replaced_unasked_and_a_users_files_never(aligned, tmp_path):
    aligned.save(tmp_path / "result")
    (tmp_path / "result/notes.txt").write_text("mine")
    with pytest.raises(lb.InputError, match="--overwrite"):
        aligned.save(tmp_path / "result")
    aligned.save(tmp_path / "result", overwrite=True)
    assert (tmp_path / "result/notes.txt").read_text() == "mine"
    with pytest.raises(lb.InputError, match="did not write"):
        aligned.save(tmp_path, overwrite=True)
    with pytest.raises(lb.InputError, match="is a file"):
        aligned.save(tmp_path / "result/notes.txt", overwrite=True)


def test_replacing_a_result_removes_only_what_lexbridge_wrote(planted, aligned, tmp_path):
    aligned.save(tmp_path)
    ours = ["checkpoints/adversarial.safetensors", "logs/restart-1/events.out.tfevents.lexbridge.1"]
    theirs = ["logs/run.log", "checkpoints/mine.pt", "data-2024/table.csv"]
    for name in ours + theirs:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    lb.align(*planted[:2], output=tmp_path, overwrite=True)
    assert [name for name in ours + theirs if (tmp_path / name).exists()] == theirs
    assert not (tmp_path / "logs/restart-1").exists()


def test_two_runs_cannot_share_a_folder(aligned, tmp_path):
    with results.claim(tmp_path / "busy", False), pytest.raises(lb.InputError, match="another run"):
        aligned.save(tmp_path / "busy")


def test_a_refused_run_leaves_no_folder(tmp_path):
    with pytest.raises(lb.InputError):
        lb.align(tmp_path / "a.vec", tmp_path / "b.vec", output=tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_newer_format_is_named(aligned, tmp_path):
    aligned.save(tmp_path)
    manifest = tmp_path / "lexbridge.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(lb.InputError, match="newer lexbridge"):
        lb.load(tmp_path)


def test_any_file_cut_short_gives_a_message(aligned, tmp_path):
    aligned.save(tmp_path)
    for file in [tmp_path / "lexbridge.json", *tmp_path.glob("lexbridge-1/*")]:
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(lb.InputError):
            lb.load(tmp_path)
        file.write_bytes(whole)


def test_stdout_is_no_folder(aligned, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(lb.InputError, match="stdout"):
        aligned.save("-")
