"""Results that earlier releases wrote must still open, and give the answers that they gave."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"
ASKED = json.loads((STORED / "answers.json").read_text("utf-8"))
FOLDERS = sorted(manifest.parent.name for manifest in STORED.glob("*/lexbridge.json"))


def close_to(value):
    if isinstance(value, dict):
        return {key: close_to(each) for key, each in value.items()}
    if isinstance(value, list):
        return [close_to(each) for each in value]
    return pytest.approx(value, abs=2e-3) if isinstance(value, float) else value


@pytest.mark.parametrize("asked", ASKED, ids=lambda asked: " ".join(asked["command"][:2]))
def test_it_gives_the_same_answers(command, monkeypatch, asked):
    monkeypatch.chdir(STORED)
    done = command(*asked["command"], "--json")
    assert done.status == 0
    assert {key: json.loads(done.out)[key] for key in asked["answer"]} == close_to(asked["answer"])


@pytest.mark.parametrize("name", FOLDERS)
def test_a_newer_format_gets_a_clear_message(command, tmp_path, monkeypatch, name):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))
    manifest = Path(name, "lexbridge.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format_version": 99}))
    usual = next(asked["command"] for asked in ASKED if name in asked["command"])
    for job in (usual, ["report", name, "-o", "page"], ["train", "a", "b", "-o", "new", "--init", name]):
        done = command(*job)
        assert done.status == 2 and "upgrade lexbridge" in done.err
