"""Models of the target language, which choose among a word's candidate translations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from lexbridge.bootstrapping.monolingual import Wordlist
from lexbridge.language_model.model import LanguageModel
from lexbridge.text.ragged import Ragged

HISTORY = 4
_DISCOUNT = 0.8


class Chooser(Protocol):
    def log_chances(self, history: Tensor, candidates: Tensor) -> Tensor:
        """Of each candidate (rows, k) after the last words (rows, HISTORY), by a wordlist's numbers."""


def _find(keys: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    places = torch.searchsorted(keys, wanted).clamp_(max=len(keys) - 1)
    return places, keys[places] == wanted


@dataclass(frozen=True)
class Trigrams:
    """Interpolated Kneser-Ney smoothing (Chen and Goodman 1998), with one discount."""

    frequency: Tensor  # of each word, as a logarithm
    single: Tensor
    after_word: Tensor  # the weight that is left for `single`
    pairs: Tensor  # sorted keys
    pair_chances: Tensor
    after_pair: Tensor
    triples: Tensor  # sorted keys, from the place of the first two words in `pairs`
    triple_chances: Tensor

    @classmethod
    def count(cls, text: Ragged, wordlist: Wordlist) -> Trigrams:
        size = wordlist.nothing + 1
        edges = np.repeat(np.append(text.starts, len(text.values)), 2)
        ids = torch.from_numpy(np.insert(text.values, edges, wordlist.edge)).long()
        pairs, pair_of = (ids[:-1] * size + ids[1:]).unique(return_inverse=True)
        real = (ids[1:-1] != wordlist.edge) | (ids[2:] != wordlist.edge)
        triples, counts = (pair_of[:-1] * size + ids[2:])[real].unique(return_counts=True)

        def discounted(contexts: Tensor, counts: Tensor, width: int) -> tuple[Tensor, Tensor]:
            totals = contexts.bincount(counts.float(), width).float()
            chances = (counts - _DISCOUNT).clamp(min=0) / totals[contexts].clamp(min=1)
            return chances, 1 - contexts.bincount(chances, width).float()

        # Below the top order, a word counts once for each different word that comes before it.
        tails = _find(pairs, pairs[triples // size] % size * size + triples % size)[0]
        pair_chances, after_word = discounted(pairs // size, tails.bincount(minlength=len(pairs)), size)
        triple_chances, after_pair = discounted(triples // size, counts, len(pairs))
        single, seen = ((each.bincount(minlength=size) + 0.5) for each in (pairs % size, ids))
        frequency = (seen / seen.sum()).log()
        return cls(
            frequency,
            single / single.sum(),
            after_word,
            pairs,
            pair_chances,
            after_pair,
            triples,
            triple_chances,
        )

    def log_chances(self, history: Tensor, candidates: Tensor) -> Tensor:
        size, first, second = len(self.single), history[:, -2, None], history[:, -1, None]
        places, seen = _find(self.pairs, second * size + candidates)
        lower = self.pair_chances[places] * seen + self.after_word[second] * self.single[candidates]
        context, known = _find(self.pairs, first * size + second)
        places, seen = _find(self.triples, context * size + candidates)
        return (
            (self.triple_chances[places] * seen + self.after_pair[context] * lower).where(known, lower).log()
        )

    def fluency(self, text: Ragged, wordlist: Wordlist) -> float:
        """The mean log-probability of a word."""
        grid = torch.from_numpy(
            np.pad(text.padded(wordlist.nothing), ((0, 0), (2, 0)), constant_values=wordlist.edge)
        )
        windows = grid.unfold(1, 3, 1).flatten(0, 1)
        windows = windows[windows[:, 2] != wordlist.nothing]
        return float(self.log_chances(windows[:, :2], windows[:, 2:]).mean())


class Ranking:
    """The ranking language model. It knows no unknown word or edge, so those get their plain frequency."""

    def __init__(self, model: LanguageModel, wordlist: Wordlist, frequency: Tensor) -> None:
        self.model, self._network, self._frequency = model, model.network.cpu(), frequency
        own = {word: row for row, word in enumerate(model.words)}
        self._rows = torch.tensor([own.get(word, -1) for word in wordlist.words] + [-1] * 3)

    def log_chances(self, history: Tensor, candidates: Tensor) -> Tensor:
        rows, found = self._rows[candidates], []
        done = 0
        for scores in self._network.all_scores(self._rows[history]):
            found.append(scores.log_softmax(1).gather(1, rows[done : done + len(scores)].clamp(min=0)))
            done += len(scores)
        return torch.cat(found).where(rows >= 0, self._frequency[candidates])
