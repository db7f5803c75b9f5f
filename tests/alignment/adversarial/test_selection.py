import pytest
import torch
import torch.nn.functional as F

from lexbridge.alignment.adversarial import refine, refinement
from lexbridge.alignment.adversarial.arena import Arena
from lexbridge.alignment.adversarial.criterion import crowded, judge
from lexbridge.alignment.adversarial.restart import Restart
from lexbridge.alignment.adversarial.schedule import Schedule
from lexbridge.options.adversarial import ADVERSARIAL_PRESETS, AdversarialOptions


def dense_csls(x, y):
    cosines = F.normalize(x) @ y.T
    return 2 * cosines - cosines.topk(10).values.mean(1, keepdim=True) - cosines.topk(10, 0).values.mean(0)


def shaken(rotation, amount):
    return rotation + amount * torch.randn(rotation.shape, generator=torch.Generator().manual_seed(1))


def test_the_criterion_is_the_papers_where_nothing_collapses(planted):
    x, y, rotation = planted
    scores, best = dense_csls(x @ rotation, y).max(1)
    assert judge(x, y, rotation, "csls").criterion == pytest.approx(float(scores.mean()), abs=1e-5)
    cosine = F.cosine_similarity(x @ rotation, y[best]).mean()
    assert judge(x, y, 3 * rotation, "cosine").criterion == pytest.approx(float(cosine), abs=1e-5)


@pytest.mark.parametrize("kind", ["cosine", "csls"])
def test_collapse_is_not_rewarded(planted, kind):
    x, y, _ = planted
    collapsed = torch.outer(x[0], y[0])
    assert (F.normalize(x @ collapsed) @ y.T).amax(1).mean() > 0.7
    assert judge(x, y, collapsed, kind).criterion < judge(x, y, torch.eye(12), kind).criterion - 0.3


def test_crowding_spares_the_most_frequent():
    assert crowded(torch.tensor([7, 3, 7, 7, 3, 7, 0]), 2).tolist() == [0, 0, 0, 1, 0, 1, 0]


def test_refinement_fits_mutual_pairs_among_frequent_words(planted):
    x, y, rotation = planted
    start = shaken(rotation, 0.15)
    scores = dense_csls(x[:200] @ start, y[:200])
    rows, columns = ((scores == scores.amax(0)) & (scores == scores.amax(1, keepdim=True))).nonzero().T
    assert len(rows) < 190
    u, _, vh = torch.linalg.svd(x[rows].T @ y[columns])
    torch.testing.assert_close(refine(x, y, start, 1, 200), u @ vh)
    torch.testing.assert_close(refine(x, y, start, 10, 10_000), rotation, atol=0.02, rtol=0)
    assert refine(x, y, start, 0, 200) is start


def test_refinement_keeps_its_best_round(planted, monkeypatch):
    x, y, rotation = planted
    rounds = iter([shaken(rotation, 0.2), rotation, torch.eye(12)])
    monkeypatch.setattr(refinement, "procrustes", lambda x, y: next(rounds))
    assert refine(x, y, shaken(rotation, 0.5), 3, 400) is rotation


def rates(preset, criteria):
    options = AdversarialOptions(**ADVERSARIAL_PRESETS[preset])
    schedule, found = Schedule(options.mapping_rate), []
    for criterion in criteria:
        schedule.record(criterion, options)
        found.append(schedule.rate / options.rate_decay**schedule.epoch)
        if schedule.over(options):
            break
    return pytest.approx(found)


def test_schedules():
    assert rates("paper", [0.5, 0.6, 0.599, 0.7, 0.6, 0.9]) == [0.1, 0.1, 0.05, 0.05, 0.025]
    # The distances are 0.2, then 2.5% and 3.5% more.
    assert rates("compact", [0.8, 0.795, 0.793, 0.81]) == [0.1, 0.1, 0.05, 0.05]
    assert rates("compact", [0.8] + [0.799] * 16) == [0.1] * 8 + [0.05] * 8 + [0.025]
    assert rates("compact", [0.8] + [0.1] * 50) == [0.1 / 2**halvings for halvings in range(6)]


@pytest.mark.parametrize("roll_back", [False, True])
def test_roll_back(planted, tiny, roll_back):
    x, y, rotation = planted
    options = tiny(roll_back=roll_back, components=0)
    restart = Restart(1, Arena(x, y, options), options, rotation)
    restart.epoch(lambda done: None)
    assert torch.equal(restart.best, rotation)
    assert torch.equal(restart.game.matrix, rotation) == roll_back


@pytest.mark.parametrize(
    "row",
    [
        ("paper", 2, 0.2, 0.01, 1, 32, 50_000, 0.95, "identity", 1_000_000),
        ("muse", 2, 0.1, 0.001, 5, 32, 75_000, 0.98, "identity", 1_000_000),
        ("compact", 1, 0.2, 0.0001, 1, 64, 50_000, 0.99, "random", 50_000),
    ],
)
def test_presets_have_the_published_settings(row):
    names = "discriminator_layers smoothing beta discriminator_steps batch_size"
    names += " sampled_from rate_decay start epoch_size"
    expected = dict(zip(names.split(), row[1:], strict=True))
    expected |= {"discriminator_width": 2048, "input_dropout": 0.1, "optimizer": "sgd", "mapping_rate": 0.1}
    expected |= {"components": 0, "rank_input": 0, "longest_step": 0, "restarts": 1}
    assert expected.items() <= AdversarialOptions(**ADVERSARIAL_PRESETS[row[0]]).record().items()
