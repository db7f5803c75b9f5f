import json

import pytest
import torch
import torch.nn.functional as F

from lexbridge.alignment.adversarial import checkpoint, refine, train
from lexbridge.alignment.adversarial.criterion import judge
from lexbridge.alignment.adversarial.game import Game
from lexbridge.errors import InputError
from lexbridge.options.adversarial import ADVERSARIAL_PRESETS, AdversarialOptions


def same(a, b):
    return torch.equal(a.matrix, b.matrix) and a.history == b.history


def killed_at(epoch):
    epochs = iter(range(1, epoch + 1))

    def monitor(matrix):
        if next(epochs) == epoch:
            raise KeyboardInterrupt
        return {}

    return monitor


def test_the_game_finds_a_planted_rotation():
    random = torch.Generator().manual_seed(0)
    # Words drift with their frequency, as real ones do.
    drift = torch.cos(torch.arange(10.0, 410).log()[:, None] * torch.arange(1, 5) / 2)
    x = drift + 0.3 * torch.randn(400, 4, generator=random)
    x = F.normalize(x - x.mean(0))
    y = x @ torch.linalg.qr(torch.randn(4, 4, generator=random)).Q
    short = {"discriminator_width": 32, "epoch_size": 10_000, "epochs": 4, "restart_agreement": 0}
    options = AdversarialOptions(**short, mapping_rate=0.5, discriminator_rate=1, rank_input=1)
    assert F.cosine_similarity(x @ train(x, y, options).matrix, y).mean() > 0.9


def test_restarts_stop_when_two_agree(planted, tiny):
    x, y, rotation = planted
    assert train(x, y, tiny(restarts=4), initial=rotation).history[-1]["restart"] == 2
    assert train(x, y, tiny(restarts=4, restart_agreement=0.9)).history[-1]["restart"] == 4


@pytest.mark.parametrize("preset", ADVERSARIAL_PRESETS)
@pytest.mark.parametrize("dims", [(12, 7), (7, 12)])
def test_presets_run_on_small_unequal_spaces(planted, preset, dims):
    x, y = F.normalize(planted[0][:200, : dims[0]]), F.normalize(planted[1][:, : dims[1]])
    short = {"discriminator_width": 16, "epoch_size": 100, "epochs": 2, "restarts": 1}
    outcome = train(x, y, AdversarialOptions(**ADVERSARIAL_PRESETS[preset] | short))
    assert refine(x, y, outcome.matrix, 1, 10_000).shape == outcome.matrix.shape == dims
    assert len(json.loads(json.dumps(outcome.history, allow_nan=False))) == 2


@pytest.mark.parametrize("seed", range(3))
def test_the_best_epoch_of_the_best_restart_is_returned(planted, tiny, seed):
    x, y, _ = planted
    outcome = train(x, y, tiny(components=0, restarts=4, trial_refinements=0, restart_agreement=0, seed=seed))
    criteria = [figures["criterion"] for figures in outcome.history]
    assert len(criteria) == 12
    assert judge(x, y, outcome.matrix).criterion == max(criteria)


@pytest.mark.parametrize("components", [0, 80])
def test_the_game_starts_from_the_given_map(planted, tiny, components):
    x, y, rotation = planted
    given, seen = rotation.clone(), []
    options = tiny(components=components, mapping_rate=1e-3)
    outcome = train(x, y, options, initial=given, monitor=lambda matrix: seen.append(matrix) or {})
    torch.testing.assert_close([seen[0], outcome.matrix], [rotation, rotation], atol=0.01, rtol=0)
    assert torch.equal(given, rotation)


@pytest.mark.parametrize("initial", [torch.eye(5), torch.full((12, 12), torch.nan)])
def test_an_unfit_map_is_refused(planted, tiny, initial):
    with pytest.raises(InputError, match="12 × 12"):
        train(*planted[:2], tiny(), initial=initial)


def test_the_monitor_never_steers(planted, tiny):
    def meddle(matrix):
        matrix.zero_()
        return {"p_at_1": float(torch.rand(())), "criterion": 9.0, "undefined": torch.nan}

    options = tiny(restarts=2, components=0)
    plain, watched = train(*planted[:2], options), train(*planted[:2], options, monitor=meddle)
    assert all(0 <= figures.pop("p_at_1") < 1 for figures in watched.history)
    assert same(plain, watched)
    assert not same(plain, train(*planted[:2], tiny(restarts=2, components=0, seed=1)))


@pytest.mark.parametrize(
    ("changes", "epoch"),
    [
        ({"restarts": 3, "restart_agreement": 0}, 4),
        ({"restarts": 3, "restart_agreement": 0}, 8),
        ({"optimizer": "adam", "mapping_rate": 0.01, "roll_back": True, "rate_shrink": 0.5, "epochs": 6}, 4),
        ({"discriminator_layers": 2, "discriminator_width": 200, "discriminator_rate": 0.1}, 2),
    ],
    ids=str,
)
def test_a_killed_run_resumes_exactly(planted, tiny, tmp_path, monkeypatch, changes, epoch):
    monkeypatch.setattr(checkpoint, "_INTERVAL", 0)
    x, y, _ = planted
    unbroken, played = train(x, y, tiny(**changes)), []
    with pytest.raises(KeyboardInterrupt):
        train(x, y, tiny(**changes), folder=tmp_path, monitor=killed_at(epoch))
    resumed = train(x, y, tiny(**changes), folder=tmp_path, monitor=lambda matrix: played.append(1) or {})
    assert same(resumed, unbroken)
    assert len(played) == len(unbroken.history) - epoch + 1
    assert same(train(x, y, tiny(**changes), folder=tmp_path, monitor=killed_at(1)), unbroken)


def test_the_budget_may_grow(planted, tiny, tmp_path):
    x, y, _ = planted
    train(x, y, tiny(epochs=2), folder=tmp_path)
    more = tiny(epochs=4, restarts=2, refinements=1, refinement_words=50, threads=1, device="cpu")
    assert same(train(x, y, more, folder=tmp_path), train(x, y, more))
    train(x + 1e-7, y, more, folder=tmp_path)  # as another device might round them


def test_other_changes_are_named_and_refused(planted, tiny, tmp_path):
    x, y, rotation = planted
    train(x, y, tiny(), folder=tmp_path)
    with pytest.raises(InputError, match=r"--seed \(was 0, now 1\), --beta \(was 0.5, now 0.1\)"):
        train(x, y, tiny(seed=1, beta=0.1), folder=tmp_path)
    with pytest.raises(InputError, match="changed: the source vectors;"):
        train(x[:-1], y, tiny(), folder=tmp_path)
    with pytest.raises(InputError, match="changed: the target vectors;"):
        train(x, y[[*range(398), 399, 398]], tiny(), folder=tmp_path)
    with pytest.raises(InputError, match="changed: the initial map;"):
        train(x, y, tiny(), folder=tmp_path, initial=rotation)
    assert same(train(x, y, tiny(seed=1), folder=tmp_path, overwrite=True), train(x, y, tiny(seed=1)))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-100],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b"stale", b"stole"),
    ],
)
def test_a_damaged_checkpoint_is_explained(planted, tiny, tmp_path, damage):
    outcome = train(*planted[:2], tiny(), folder=tmp_path)
    (path,) = (tmp_path / "checkpoints").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"damaged.*--overwrite"):
        train(*planted[:2], tiny(), folder=tmp_path)
    assert same(train(*planted[:2], tiny(), folder=tmp_path, overwrite=True), outcome)


def test_divergence_at_once_is_an_error_that_can_be_put_right(planted, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "_INTERVAL", 0)
    with pytest.raises(InputError, match="diverged"):
        train(*planted[:2], tiny(mapping_rate=1e9, longest_step=0, restarts=2), folder=tmp_path)
    train(*planted[:2], tiny(), folder=tmp_path)


def test_later_divergence_leaves_the_best_map(planted, tiny, tmp_path, monkeypatch):
    expected, real, rates = train(*planted[:2], tiny(epochs=2)), Game.epoch, iter([1, 1, torch.nan])
    monkeypatch.setattr(Game, "epoch", lambda game, rate, *rest: real(game, rate * next(rates), *rest))
    for _ in range(2):
        assert same(train(*planted[:2], tiny(epochs=9), folder=tmp_path), expected)


def test_tensorboard_reads_each_epoch_once(planted, tiny, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    with pytest.raises(KeyboardInterrupt):
        train(*planted[:2], tiny(), folder=tmp_path, monitor=killed_at(3))
    for epochs in (2, 4):
        outcome = train(*planted[:2], tiny(epochs=epochs), folder=tmp_path, monitor=lambda _: {"p_at_1": 5.0})
    events = EventAccumulator(str(tmp_path / "logs" / "restart-1")).Reload()
    for name in ("discriminator_loss", "mapping_loss", "criterion", "rate", "p_at_1"):
        assert [event.step for event in events.Scalars(name)] == [1, 2, 3, 4]
        expected = [figures[name] for figures in outcome.history]
        assert [event.value for event in events.Scalars(name)] == pytest.approx(expected)
