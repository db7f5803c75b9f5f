"""The paper's network as plain PyTorch would have it: the peer for speed, and the reference for tests."""

import torch
from torch import nn


class PlainModel(nn.Module):
    def __init__(self, words, window=5, dim=50, hidden=100):
        super().__init__()
        self.embedding = nn.Embedding(words, dim)
        self.hidden = nn.Linear(window * dim, hidden)
        self.output = nn.Linear(hidden, 1, bias=False)
        self.optimizer = torch.optim.SGD(self.parameters(), 0.01, momentum=0.9, nesterov=True)

    @classmethod
    def like(cls, network):
        """A copy of one of lexbridge's hinge networks."""
        (words, dim), weight = (
            network.embeddings.shape,
            torch.cat([network.from_context, network.from_last]).T,
        )
        model = cls(words, weight.shape[1] // dim, dim, len(weight))
        weights = {"embedding.weight": network.embeddings, "output.weight": network.output[None]}
        model.load_state_dict(weights | {"hidden.weight": weight, "hidden.bias": network.bias})
        return model

    def forward(self, windows):
        return self.output(self.hidden(self.embedding(windows).flatten(1)).tanh())[:, 0]

    def update(self, windows, negatives, step):
        corrupted = torch.cat([windows[:, :-1], negatives[:, None]], 1)
        self.optimizer.param_groups[0]["lr"] = 0.01 / (1 + 1e-6 * step)
        self.optimizer.zero_grad()
        (1 - self(windows) + self(corrupted)).relu().mean().backward()
        self.optimizer.step()

    @torch.no_grad()
    def rank(self, window):
        candidates = window.repeat(self.embedding.num_embeddings, 1)
        candidates[:, -1] = torch.arange(len(candidates))
        scores = self(candidates)
        true = scores[window[-1]]
        return float((scores > true).sum() + ((scores == true).sum() + 1) / 2)
