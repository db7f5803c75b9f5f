"""Independent attempts at a first alignment, each brought to one footing so that they can be compared."""

from __future__ import annotations

from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge.alignment.annealing import Recipe, anneal, principal, profile_pairs
from lexbridge.alignment.problem import View
from lexbridge.alignment.self_learning import Paired, induce, self_learn
from lexbridge.alignment.solvers import Maps
from lexbridge.search import top_k

SETTLED, COMPARED = 4000, 2500  # frequent words on which starts are settled, and compared
_NEIGHBOURS = 10
_WORDS_PER_COMPONENT = 6  # with fewer, any pairing fits and annealing never leaves its first one

# Cheapest first. No one recipe suits all vectors, so they differ in every respect.
RECIPES = (
    Recipe(
        "quick", components=62, whitening=0, power=0, samples=(0.05, 0.5), steps=120, hubs=0.5, frequency=0.04
    ),
    Recipe("whitened", words=2400, components=94, steps=120),
    Recipe(
        "plain",
        words=4000,
        components=382,
        whitening=0,
        power=0,
        samples=(0.1, 0.3),
        steps=30,
        frequency=0.005,
    ),
    Recipe("slow", steps=300),
    Recipe("narrow", words=1200, samples=(0.1, 0.5), steps=300),
    Recipe("deep", words=2200, components=190, frequency=0.012),
    Recipe("wide", words=8000, samples=(0.03, 0.1), steps=220, frequency=0),
    Recipe("tiny", words=700, components=94, samples=(0.15, 0.6), steps=400),
)
FROM_PAIRS = Recipe("pairs", words=3000, samples=(0.3, 0.4), steps=25, frequency=0.005)
_CONTINUATION = Recipe("continued", words=3000, samples=(0.12, 0.35), steps=100, frequency=0.01)


def structure_kept(x: Tensor, y: Tensor) -> float:
    """The share of a word's nearest neighbours whose translations are its translation's neighbours.

    It ranks starts on one pair of languages far better than any cosine, which a map can raise by overfitting.
    """
    if len(x) < 2:
        return 0.0
    centred = (F.normalize(rows - rows.mean(0)) for rows in (x, y))
    here, there = (top_k(rows, rows, _NEIGHBOURS + 1).indices[:, 1:] for rows in centred)
    return float((here[:, :, None] == there[:, None]).any(2).float().mean())


@dataclass(frozen=True, eq=False)
class Start:
    name: str
    maps: Maps
    structure: float  # see `structure_kept`
    mutual: Tensor  # one number for each mutual pair
    recipe: Recipe | None = None
    continued: bool = False

    @classmethod
    def of(cls, name: str, view: View, maps: Maps) -> Start:
        sources, targets = induce(view.x, view.y, maps, COMPARED).mutual.unbind(1)
        return cls(name, maps, structure_kept(view.x[sources], view.y[targets]), sources * COMPARED + targets)

    def agreement(self, other: Start) -> float:
        """The share of mutual pairs that the two have in common."""
        return int(torch.isin(self.mutual, other.mutual).sum()) / max(len(self.mutual), len(other.mutual), 1)


def _reduced(view: View, recipe: Recipe) -> tuple[Tensor, Tensor]:
    x, y = view.x[: recipe.words], view.y[: recipe.words]
    components = max(2, min(recipe.components, min(len(x), len(y)) // _WORDS_PER_COMPONENT))
    return principal(x, components, recipe.whitening), principal(y, components, recipe.whitening)


def _settled(name: str, view: View, pairs: Tensor, words: int) -> Start:
    maps = Paired(view.x[pairs[:, 0]], view.y[pairs[:, 1]]).fit()
    return Start.of(name, view, self_learn(view.x, view.y, maps, (words, max(words, SETTLED)))[0])


def from_structure(view: View, recipe: Recipe, random: torch.Generator) -> Start:
    x, y = _reduced(view, recipe)
    first = Paired(*profile_pairs(x, y))
    # Without this, starts on a small vocabulary would share their first pairs, and agree for that reason.
    kept = (torch.rand(len(first.x), generator=random) < 0.5).to(x.device)
    pairs = anneal(x, y, first.x[kept].T @ first.y[kept], recipe, random)
    return replace(_settled(recipe.name, view, pairs, recipe.words), recipe=recipe)


def from_maps(name: str, view: View, maps: Maps, recipe: Recipe, random: torch.Generator) -> Start:
    x, y = _reduced(view, recipe)
    first = induce(view.x, view.y, maps, recipe.words).mutual
    pairs = anneal(x, y, x[first[:, 0]].T @ y[first[:, 1]], recipe, random)
    return _settled(name, view, pairs, recipe.words)


def continued(start: Start, view: View, random: torch.Generator) -> Start:
    """The start after more annealing, which often completes a half-found correspondence."""
    further = from_maps(start.name, view, start.maps, _CONTINUATION, random)
    better = max(start, further, key=lambda candidate: candidate.structure)
    return replace(better, recipe=start.recipe, continued=True)
