import math
import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import lexbridge as lb
from lexbridge.language_model.task import NextWords
from lexbridge.training import loop

SMALL = {"dim": 8, "hidden": 8, "steps": 100, "curriculum_steps": 2, "stage_windows": 3000}


class Killed(BaseException):
    pass


def at_step(monkeypatch, number, action):
    """Let `action(task)` happen once, just before an update."""
    real, pending = NextWords.backward, [action]

    def backward(task, step, factor):
        if step == number and pending:
            pending.pop()(task)
        return real(task, step, factor)

    monkeypatch.setattr(NextWords, "backward", backward)


def kill(task):
    raise Killed


def assert_same_weights(a, b, tolerance=0):
    torch.testing.assert_close(a.network.state_dict(), b.network.state_dict(), atol=tolerance, rtol=0)


def history(model, key):
    return [row[key] for row in model.record["history"]["training"]]


def saved_steps(folder):
    return sorted(int(file.stem[5:]) for file in folder.glob("checkpoints/step-*"))


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_killed_and_resumed_run_equals_an_unbroken_one(corpus, tmp_path, monkeypatch, preset):
    unbroken = lb.train_lm(corpus, preset=preset, **SMALL)
    at_step(monkeypatch, 57, kill)
    with pytest.raises(Killed):
        lb.train_lm(corpus, tmp_path, preset=preset, **SMALL)
    assert saved_steps(tmp_path) == [30, 40, 50]
    newest = tmp_path / "checkpoints/step-0000000050.safetensors"
    newest.write_bytes(newest.read_bytes()[:-9])
    resumed = lb.train_lm(corpus, tmp_path, preset=preset, **SMALL)
    assert_same_weights(resumed, unbroken)
    assert history(resumed, "log_rank") == history(unbroken, "log_rank")
    curves = EventAccumulator(str(tmp_path / "logs")).Reload()
    assert [event.step for event in curves.Scalars("log_rank")] == list(range(0, 101, 10))
    assert {"competence", "windows", "loss"} <= set(curves.Tags()["scalars"])
    assert sorted(set(history(resumed, "competence"))) == [0.5, 1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_first(corpus, tmp_path, monkeypatch, number):
    usual = signal.signal(number, lambda *_: kill(None))
    at_step(monkeypatch, 33, lambda task: signal.raise_signal(number))
    try:
        with pytest.raises(Killed):
            lb.train_lm(corpus, tmp_path, **SMALL)
    finally:
        signal.signal(number, usual)
    assert saved_steps(tmp_path)[-1] == 34
    assert_same_weights(lb.train_lm(corpus, tmp_path, **SMALL), lb.train_lm(corpus, **SMALL))


def test_a_loss_that_is_not_finite_stops_with_the_last_good_state(corpus, tmp_path, monkeypatch):
    at_step(monkeypatch, 45, lambda task: task.model.embeddings.fill_(math.nan))
    with pytest.raises(lb.InputError, match="stopped being finite at step 45"):
        lb.train_lm(corpus, tmp_path, **SMALL)
    kept = lb.load(tmp_path)
    assert all(weight.isfinite().all() for weight in kept.network.parameters())
    assert history(kept, "step")[-1] == saved_steps(tmp_path)[-1] == 40


def test_the_best_weights_are_kept_and_not_the_last(corpus, tmp_path, monkeypatch):
    at_step(monkeypatch, 95, lambda task: task.model.prior.neg_())
    model = lb.train_lm(corpus, tmp_path, valid=corpus, **SMALL)
    assert model.record["metrics"]["best_step"] < 100
    assert model.evaluate(corpus, test_windows=2000).log_rank == min(history(model, "log_rank"))


def test_the_budget_may_change_but_nothing_else(corpus, tmp_path):
    folder, other = tmp_path / "lm", tmp_path / "other.txt"
    first = lb.train_lm(corpus, folder, **SMALL)
    assert_same_weights(lb.train_lm(corpus, folder, **SMALL), first)
    longer = lb.train_lm(corpus, folder, **SMALL | {"steps": 150, "threads": 1})
    assert (history(longer, "log_rank")[:11], history(longer, "step")[-1]) == (
        history(first, "log_rank"),
        150,
    )
    other.write_text(corpus.read_text() * 2)
    with pytest.raises(lb.InputError, match=r"--dim \(was 8, now 9\).*the text"):
        lb.train_lm(other, folder, **SMALL | {"dim": 9})
    assert history(lb.load(folder), "step")[-1] == 150
    assert history(lb.train_lm(other, folder, overwrite=True, **SMALL | {"dim": 9}), "step")[-1] == 100


def test_one_kind_of_training_never_resumes_over_another(corpus, planted, tmp_path):
    adversarial = {"method": "adversarial", "restarts": 1, "epochs": 1, "epoch_size": 500, "starts": 2}
    lb.train_lm(corpus, tmp_path, **SMALL)
    lb.align(*planted[:2], output=tmp_path, overwrite=True, **adversarial)
    assert saved_steps(tmp_path) == []
    with pytest.raises(lb.InputError, match="--overwrite"):
        lb.train_lm(corpus, tmp_path, **SMALL)
    lb.train_lm(corpus, tmp_path, overwrite=True, **SMALL)
    with pytest.raises(lb.InputError, match="--overwrite"):
        lb.align(*planted[:2], output=tmp_path, **adversarial)


def test_a_stray_rank_variable_does_not_lose_the_result(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("RANK", "1")
    assert_same_weights(lb.train_lm(corpus, tmp_path, **SMALL), lb.load(tmp_path))


def test_held_out_lines_are_not_counted_and_a_useless_run_says_so(corpus, tmp_path, caplog):
    (tmp_path / "text").write_text(corpus.read_text() + "only at the very end\n" * 50)
    model = lb.train_lm(tmp_path / "text", learning_rate=30, **SMALL)
    assert model.counts[model.words.index("very")] == 0
    assert "No update did better" in caplog.text


def test_epochs_count_passes(corpus):
    assert history(lb.train_lm(corpus, dim=8, hidden=8, epochs=1.5), "epochs")[-1] == pytest.approx(
        1.5, abs=0.02
    )


def test_minutes_cover_the_whole_call(corpus, monkeypatch):
    clock, real = [time.monotonic()], NextWords.backward

    def slow(task, step, factor):
        clock[0] += 1
        return real(task, step, factor)

    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(NextWords, "backward", slow)
    assert 55 <= lb.train_lm(corpus, dim=8, hidden=8, minutes=1).record["metrics"]["steps"] <= 60


def test_two_torchrun_processes_write_the_result_of_one(corpus, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
    ]
    train = ["-m", "lexbridge", "train-lm", corpus, "-o", tmp_path, "--preset=paper", "--steps=40", "--json"]
    done = subprocess.run(
        [*torchrun, f"--master-port={port}", *train], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout.count('log_rank": ')) == (0, 2), (
        done.stderr
    )  # its own, and frequency's
    assert_same_weights(lb.load(tmp_path), lb.train_lm(corpus, preset="paper", steps=40), tolerance=1e-5)
    assert lb.load(tmp_path).record["metrics"]["best_step"] > 0
