import numpy as np
import pytest
import torch

from benchmarks.synthetic import rotation
from lexbridge.alignment.polish import contrastive_loss, rcsls_loss
from lexbridge.alignment.solvers import procrustes, reweighted
from lexbridge.alignment.vecmap import best_kept
from lexbridge.search import Neighbours


@pytest.mark.parametrize("target_dim", [12, 20])
def test_procrustes_recovers_a_planted_rotation_and_is_orthogonal(target_dim):
    random = np.random.default_rng(0)
    x, planted = random.standard_normal((500, 12), np.float32), rotation(12, target_dim, random)
    y = x @ planted + 0.1 * random.standard_normal((500, target_dim), np.float32)
    found = procrustes(torch.from_numpy(x), torch.from_numpy(y))
    np.testing.assert_allclose(found, planted, atol=0.02)
    np.testing.assert_allclose(found @ found.T, np.eye(12), atol=1e-5)


def test_a_decomposition_that_fails_in_float32_is_done_in_float64(monkeypatch):
    real = torch.linalg.svd

    def fragile(matrix, **options):
        if matrix.dtype == torch.float32:
            raise torch.linalg.LinAlgError("failed to converge")
        return real(matrix, **options)

    monkeypatch.setattr(torch.linalg, "svd", fragile)
    swap = torch.eye(3).flip(0)
    torch.testing.assert_close(procrustes(torch.eye(3), swap), swap)


def test_reweighting_follows_the_four_published_steps():
    random = np.random.default_rng(1)
    x = random.standard_normal((300, 6)) * np.arange(1, 7)
    y = x @ random.standard_normal((6, 6)) + 4 * random.standard_normal((300, 6))

    def whitening(rows):
        _, s, vt = np.linalg.svd(rows, full_matrices=False)
        return vt.T @ np.diag(1 / s) @ vt

    u, s, vt = np.linalg.svd((x @ whitening(x)).T @ (y @ whitening(y)))
    steps = [
        (rows @ whitening(rows) @ turn * s**0.5) @ turn.T @ np.linalg.inv(whitening(rows)) @ turn
        for rows, turn in ((x, u), (y, vt.T))
    ]
    a, b = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in steps)
    tensors = torch.from_numpy(x), torch.from_numpy(y)
    mapped = reweighted(*tensors).apply(*tensors)
    np.testing.assert_allclose(mapped[0] @ mapped[1].T, a @ b.T, atol=1e-8)


def test_the_best_kept_score_is_distributed_as_under_dropout():
    found = Neighbours(torch.zeros(20_000, 48), torch.arange(48).expand(20_000, -1))
    drawn = best_kept(found, 0.2, torch.Generator().manual_seed(0))
    first_survivor = (np.random.default_rng(0).random((20_000, 48)) < 0.2).argmax(1)
    shares = [np.bincount(places)[:6] / 20_000 for places in (drawn.numpy(), first_survivor)]
    np.testing.assert_allclose(*shares, atol=0.012)


def test_the_polishing_losses_match_their_definitions():
    own, others = torch.tensor([0.7]), torch.linspace(-0.4, 0.7, 12)[None]
    assert float(rcsls_loss(own, others)) == pytest.approx(0.25 - 0.7)
    logits = torch.cat([own[None], others], 1) / 0.08
    expected = 0.08 * torch.nn.functional.cross_entropy(logits, torch.tensor([0]))
    assert float(contrastive_loss(own, others)) == pytest.approx(float(expected), abs=1e-6)
