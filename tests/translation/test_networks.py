import itertools
import math

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from lexbridge.text.ragged import Ragged
from lexbridge.training.muon import Muon, orthogonalised
from lexbridge.translation import networks
from lexbridge.translation.batches import Batch, Pairs, bucketed, packed, split_subwords
from lexbridge.translation.loss import cross_entropy
from lexbridge.translation.model import Shape, Side, Way
from lexbridge.translation.networks.base import Grid
from lexbridge.translation.networks.dropout import NO_DROPOUT, Dropout, mask_pool
from lexbridge.translation.tokens import END, FORWARD, PAD
from lexbridge.translation.torch_search import search

ARCHS = ["transformer", "gru", "gru-plain"]
SOURCES = [[14, 15, 16, 17, 18, 19], [20], [15, 14, 21], [22, 23, 14, 14]]


@pytest.fixture(params=ARCHS)
def network(request):
    built = networks.build(Shape(request.param, 16, 2, 2, 2, True, None, (30, 16)), seed=1)
    with torch.no_grad():
        for weight in built.parameters():
            weight *= 2  # so that the output depends strongly on the input
        yield built


def way(writable=range(13, 30), limit=None):
    side = Side("x", None, [END, *writable], "", 100, 1.0, None)
    return type("Way", (Way,), {"limit": lambda _, n: limit or n + 3})(side, side, FORWARD)


def full_pass(network, source, target):
    grids = Grid.of(torch.tensor([[*source, END]])), Grid.of(torch.tensor([[FORWARD, *target]]))
    return network(*grids, NO_DROPOUT)[0]


def log_chances(network, source, target, writable):
    logits = full_pass(network, source, target) @ network.output_table[writable].T
    logits[0, 0] = -math.inf
    return logits.log_softmax(1)


def test_cached_steps_equal_the_full_pass(network):
    state, target = network.encode(torch.tensor([[*SOURCES[0], END]])), [20, 21, 14, 25]
    steps = torch.cat([network.step(state, torch.tensor([token])) for token in [FORWARD, *target]])
    torch.testing.assert_close(steps, full_pass(network, SOURCES[0], target), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("width", [1, 4])
def test_padding_and_batch_mates_change_nothing(network, width):
    together = search(network, way(), SOURCES, width)
    for source, found in zip(SOURCES, together, strict=True):
        (alone,) = search(network, way(), [source], width)
        assert [tokens for _, tokens in found] == [tokens for _, tokens in alone]
        assert [score for score, _ in found] == pytest.approx([score for score, _ in alone], abs=1e-4)


def test_beam_one_is_greedy(network):
    writable = way().target.writable
    for source, found in zip(SOURCES, search(network, way(), SOURCES, 1), strict=True):
        target = []
        while len(target) < len(source) + 3 and END not in target:
            target.append(writable[log_chances(network, source, target, writable)[-1].argmax()])
        assert found[0][1] == [token for token in target if token != END]


def test_a_wide_beam_is_exhaustive(network):
    narrow, scored = way([14, 15, 16], limit=3), []
    writable = narrow.target.writable
    for length in (1, 2, 3):
        for target in itertools.product(writable[1:], repeat=length):
            written = [*target, END][:3]
            chances = log_chances(network, SOURCES[2], written[:-1], writable)
            total = sum(
                float(row[writable.index(token)]) for row, token in zip(chances, written, strict=True)
            )
            scored.append((total / len(written), list(target)))
    found, best = search(network, narrow, [SOURCES[2]], 40)[0], sorted(scored, reverse=True)
    assert [tokens for _, tokens in found] == [tokens for _, tokens in best]
    assert [score for score, _ in found] == pytest.approx([score for score, _ in best], abs=1e-4)


def test_sentences_that_share_a_row_do_not_see_each_other():
    network = networks.build(Shape("transformer", 16, 2, 2, 2, True, None, (30, 16)))
    targets = [[20, 21], [22, 23, 24], [25], [26, 27]]
    batch = Batch(Pairs(Ragged.of(SOURCES), Ragged.of(targets)), np.array([[0, -1, 1], [3, 2, -1]]), (12, 12))
    grids = torch.from_numpy(batch.grids(FORWARD))
    outputs = network(Grid(*grids[:3]), Grid(*grids[3:6]), NO_DROPOUT)[grids[6] != PAD]
    alone = torch.cat([full_pass(network, SOURCES[row], targets[row]) for row in (0, 1, 3, 2)])
    torch.testing.assert_close(outputs, alone, atol=1e-4, rtol=1e-4)
    assert grids[6][grids[6] != PAD].tolist() == [
        token for row in (0, 1, 3, 2) for token in [*targets[row], END]
    ]


@pytest.mark.parametrize("packs", [True, False])
def test_batches_hold_every_sentence_once_and_whole(packs):
    rng = np.random.default_rng(0)
    lengths = [*rng.integers(1, 30, 2000), 250]
    pairs = Pairs(
        *(Ragged.of([[13 + n] * (int(size) + extra) for n, size in enumerate(lengths)]) for extra in (0, 1))
    )
    batches = list(packed(pairs, 512, rng) if packs else bucketed(pairs, 512, None, rng))
    cells = [batch.grids(FORWARD)[0, :, : batch.widths[0]].ravel() for batch in batches]
    assert np.bincount(np.concatenate(cells))[13:].tolist() == lengths
    assert (np.concatenate(cells) == PAD).mean() < 0.15


def test_split_subwords_spell_the_same(translator):
    vocabulary = translator.model.sides[0].vocabulary
    sentences = ["Le chien rouge voit le bateau.", "Le chat."]
    whole = Ragged.of(vocabulary.encode(sentences))
    split = split_subwords(whole, np.array(vocabulary.halves), 0.9, np.random.default_rng(0))
    assert len(split.values) > len(whole.values) + 4
    assert vocabulary.decode(split.tolist()) == sentences


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_the_loss_and_its_gradients_are_torch_s(smoothing):
    torch.manual_seed(0)
    outputs, table = torch.randn(300, 8, requires_grad=True), torch.randn(9000, 8, requires_grad=True)
    targets = torch.randint(9000, (300,)).masked_fill(torch.rand(300) < 0.2, -1)
    expected = F.cross_entropy(
        outputs @ table.T, targets, ignore_index=-1, reduction="sum", label_smoothing=smoothing
    )
    with torch.no_grad():
        found = cross_entropy(outputs, table, targets, smoothing)
    for own, right in zip(found, (expected, *torch.autograd.grad(expected, (outputs, table))), strict=True):
        torch.testing.assert_close(own, right.detach(), atol=1e-4, rtol=1e-4)


def test_dropout_keeps_the_mean_and_changes_its_mask():
    drop, ones = (
        Dropout(mask_pool(0.25, torch.Generator().manual_seed(0), torch.ones(1)), (0,)),
        torch.ones(1500, 1000),
    )
    first, second = drop(ones), drop(ones)
    assert float(first.mean()) == pytest.approx(1, abs=0.01)
    assert float((first == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert not first.equal(second)


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_muon_steps_along_the_orthogonal_factor(shape):
    torch.manual_seed(0)
    weight = torch.nn.Parameter(torch.zeros(shape))
    weight.grad = torch.randn(shape) * torch.logspace(0, -1, shape[1])
    Muon([weight], 1.0, 0.9, 0.0, torch.float32).step()
    u, _, vh = torch.linalg.svd(weight.grad, full_matrices=False)
    assert F.cosine_similarity(-weight.flatten(), (u @ vh).flatten(), 0) > 0.97
    assert not orthogonalised(torch.zeros(1, 4, 8)).any()
