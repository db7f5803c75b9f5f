import pytest
import torch
import torch.nn.functional as F

from lexbridge.alignment.adversarial.game import Game, orthogonalize
from lexbridge.alignment.adversarial.layers import DeferredLinear


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


class Reference:
    """The paper's two steps, by autograd and torch.optim."""

    def __init__(self, game, options):
        self.options, self.matrix = options, game.matrix.clone().requires_grad_()
        self.layers = [
            [part.values.clone().requires_grad_() for part in (layer.weight, layer.bias)]
            for layer in game.discriminator.layers
        ]
        kind, more = torch.optim.SGD, {}
        if options.optimizer == "adam":
            kind, more = torch.optim.Adam, {"betas": (0.5, 0.99)}
        self.parameters = [part for layer in self.layers for part in layer]
        self.discriminator = kind(self.parameters, options.discriminator_rate, **more)
        self.mapping = kind([self.matrix], options.mapping_rate, **more)
        self.source_label = 1 - options.smoothing if options.smoothed_labels == "both" else 1.0

    def loss(self, source, target, labels, noise=None):
        dim = len(self.matrix)
        hidden = torch.cat([torch.cat([source[:, :dim] @ self.matrix, source[:, dim:]], 1), target])
        for depth, (weight, bias) in enumerate(self.layers):
            dropout = self.options.hidden_dropout if depth else self.options.input_dropout
            hidden = F.leaky_relu(hidden, 0.2) if depth else hidden
            if noise and dropout:
                hidden = hidden * (torch.rand(hidden.shape, generator=noise) >= dropout) / (1 - dropout)
            hidden = F.linear(hidden, weight, bias)
        wanted = torch.tensor([labels[0]] * len(source) + [labels[1]] * len(target))
        return F.binary_cross_entropy(hidden[:, 0].sigmoid(), wanted)

    @torch.enable_grad()
    def step(self, source, target, noise):
        options = self.options
        self.discriminator.zero_grad()
        first = self.loss(source, target, (self.source_label, options.smoothing), noise)
        first.backward()
        self.discriminator.step()
        self.mapping.zero_grad()
        target = target if options.mapping_loss == "both" else target[:0]
        second = self.loss(source, target, (options.smoothing, self.source_label))
        second.backward()
        if options.longest_step:
            torch.nn.utils.clip_grad_norm_([self.matrix], options.longest_step / options.mapping_rate)
        self.mapping.step()
        w = self.matrix.data
        w.copy_((1 + options.beta) * w - options.beta * (w @ w.T) @ w)
        return first.item(), second.item()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"longest_step": 0.01},
        {"mapping_loss": "both", "smoothed_labels": "target", "beta": 0.01, "rank_input": 0.0},
        {"discriminator_layers": 3, "hidden_dropout": 0.3, "longest_step": 0.0},
        {"discriminator_layers": 2, "discriminator_width": 200},
        {"optimizer": "adam", "mapping_rate": 0.01, "discriminator_rate": 0.01},
    ],
    ids=str,
)
def test_steps_equal_autograd(tiny, precision, changes):
    precision(torch.float32)
    options, random = tiny(**{"mapping_rate": 0.5, "discriminator_rate": 0.5} | changes), seeded()
    game = Game(torch.zeros(9, 5), torch.zeros(9, 7), torch.eye(5, 7), options, random)
    reference, ranked = Reference(game, options), bool(options.rank_input)
    assert isinstance(game.discriminator.layers[1], DeferredLinear) == (options.discriminator_width == 200)
    for step in range(10):
        source, target = (torch.randn(8, dim + ranked, generator=random) for dim in (5, 7))
        losses = (
            float(game.discriminator_step(source, target, seeded(step))),
            float(game.mapping_step(source, target, options.mapping_rate)),
        )
        assert losses == pytest.approx(reference.step(source, target, seeded(step)), abs=1e-4)
    game.discriminator.settle()
    ours = [part.values for layer in game.discriminator.layers for part in (layer.weight, layer.bias)]
    torch.testing.assert_close(
        [game.matrix, *ours], [reference.matrix, *reference.parameters], atol=2e-4, rtol=0
    )


def test_bfloat16_keeps_steps_too_small_for_it(tiny, precision, planted):
    options, changes = tiny(discriminator_layers=2, discriminator_width=200, discriminator_rate=1e-3), []
    for dtype in (torch.float32, torch.bfloat16):
        precision(dtype)
        game = Game(*planted[:2], torch.eye(12), options, seeded())
        before = [layer.weight.values.clone() for layer in game.discriminator.layers]
        game.epoch(0.1, seeded(1), lambda done: None)
        changes.append(
            [now.weight.values - old for now, old in zip(game.discriminator.layers, before, strict=True)]
        )
    for exact, rough in zip(*changes, strict=True):
        assert (rough - exact).norm() < 0.2 * exact.norm()


@pytest.mark.parametrize("shape", [(6, 6), (4, 6), (6, 4)])
def test_the_orthogonality_update_is_kept(shape):
    matrix = torch.eye(*shape) + 0.15 * torch.randn(shape, generator=seeded())
    u, _, vh = torch.linalg.svd(matrix, full_matrices=False)
    for _ in range(600):
        orthogonalize(matrix, 0.01)
    torch.testing.assert_close(matrix, u @ vh, atol=1e-4, rtol=0)


def test_an_epoch_takes_the_steps_asked_for(tiny, planted, monkeypatch):
    game, calls = Game(*planted[:2], torch.eye(12), tiny(discriminator_steps=3), seeded()), []
    monkeypatch.setattr(game, "discriminator_step", lambda *_: calls.append("d") or 1.0)
    monkeypatch.setattr(game, "mapping_step", lambda *_: calls.append("m") or 2.0)
    assert game.epoch(0.1, seeded(), lambda done: None) == (1.0, 2.0)
    assert "".join(calls) == "dddm" * 5


def test_discriminator_init(tiny, planted):
    game = Game(*planted[:2], torch.eye(12), tiny(discriminator_init=0.1), seeded())
    assert 0.09 < max(tensor.abs().max() for tensor in game.discriminator.state()) <= 0.1
