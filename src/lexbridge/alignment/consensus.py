"""Run starts until independent ones agree, turning to costlier ones while they do not."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from typing import Any

import torch

from lexbridge import progress, runtime
from lexbridge.alignment.annealing import Recipe
from lexbridge.alignment.problem import Problem, View
from lexbridge.alignment.self_learning import Paired
from lexbridge.alignment.starts import FROM_PAIRS, RECIPES, Start, continued, from_maps, from_structure
from lexbridge.options.alignment import AlignOptions

_CONFIRMING, _CONFIRMING_AT_MOST = 0.3, 0.7
_AMPLE_WORDS, _AMPLE_DIM = 1000, 20
_DECISIVE = 0.45  # agreement that ends the search before there are many starts
_STANDS_OUT = 1.25  # times the structure that any start at odds with it keeps
_MANY_STARTS = 6
_AT_ONCE = 2  # the same on every machine, so that the cores do not decide which starts are made
_PROMISING = 0.04  # well above what unrelated starts reach
_FEWEST_SPELLED_ALIKE = 10
_STARTS_IN_UNLIKELY_ORDER = 6


@dataclass
class Contest:
    """The starts made on one view of the rows."""

    view: View
    starts: list[Start] = field(default_factory=list)

    @property
    def leader(self) -> Start:
        return max(self.starts, key=lambda start: start.structure)

    def support(self, start: Start) -> float:
        """The highest agreement of any other start with this one."""
        return max((start.agreement(other) for other in self.starts if other is not start), default=0.0)

    @property
    def agreement(self) -> float:
        return self.support(self.leader)

    @property
    def confirming(self) -> float:
        """The agreement that confirms a start. With few words or dimensions, chance gives more."""
        words, dim = map(min, zip(self.view.x.shape, self.view.y.shape, strict=True))
        freedom = min(1, words / _AMPLE_WORDS * min(1, dim / _AMPLE_DIM))
        return min(_CONFIRMING / math.sqrt(freedom), _CONFIRMING_AT_MOST)

    @property
    def leader_stands_out(self) -> bool:
        """Whether the leader looks like a lone success among failures."""
        leader = self.leader
        failures = [start.structure for start in self.starts if start.agreement(leader) < 3 * _PROMISING]
        return bool(failures) and leader.structure > _STANDS_OUT * max(failures)

    @property
    def decided(self) -> bool:
        # Spelling can mislead two starts in the same way, so structure always gets its turn.
        needed = max(self.confirming, _DECISIVE if len(self.starts) < _MANY_STARTS else 0)
        return any(start.recipe for start in self.starts) and self.agreement >= needed

    def enter(self, starts: list[Start], seed: int) -> None:
        """Add starts. If the leader then has only weak support, take it and its closest rival further."""
        self.starts += starts
        leader = self.leader
        if self.agreement >= _PROMISING and not self.decided:
            closest = max((other for other in self.starts if other is not leader), key=leader.agreement)
            places = [self.starts.index(start) for start in (leader, closest) if not start.continued]
            jobs = [
                partial(continued, self.starts[at], self.view, runtime.generator(seed, 3, at))
                for at in places
            ]
            for place, start in zip(places, runtime.side_by_side(jobs), strict=True):
                self.starts[place] = start

    def history(self) -> list[dict[str, Any]]:
        return [{"name": s.name, "structure": s.structure, "agreement": self.support(s)} for s in self.starts]


def _recipes(contest: Contest) -> Iterator[Recipe]:
    repeated: set[Recipe] = set()
    for turn in count():
        lap, place = divmod(turn, len(RECIPES))
        yield replace(RECIPES[place], steps=RECIPES[place].steps * min(lap + 1, 2))
        # A lone success is confirmed soonest by its own kind.
        leading = contest.leader.recipe if turn >= _AT_ONCE and contest.starts else None
        if leading and (leading not in repeated or turn % 3 == 0):
            repeated.add(leading)
            yield leading


def _attempts(contest: Contest, seeds: dict[str, Paired], seed: int) -> Iterator[Callable[[], Start]]:
    """Starts from structure, the first of them alternating with those from pairs."""
    view, waiting = contest.view, list(seeds.items())
    randoms = (runtime.generator(seed, 1, number) for number in count())
    for recipe in _recipes(contest):
        if waiting:
            name, given = waiting.pop(0)
            yield partial(from_maps, name, view, given.fit(), FROM_PAIRS, next(randoms))
        yield partial(from_structure, view, recipe, next(randoms))


def _spelling_seeds(problem: Problem, seed: int) -> dict[str, Paired]:
    """Two halves of the words spelled alike, so that each can confirm the other."""
    pairs = problem.spelled_alike
    if len(pairs) < _FEWEST_SPELLED_ALIKE:
        return {}
    shuffled = pairs[torch.randperm(len(pairs), generator=runtime.generator(seed, 2))]
    return {f"spelling {number}": problem.paired(half) for number, half in enumerate(shuffled.chunk(2), 1)}


def find_consensus(problem: Problem, options: AlignOptions, given: Paired | None = None) -> Contest:
    seeds = {} if given is None else {"dictionary": given}
    if options.spelling:
        seeds |= _spelling_seeds(problem, options.seed)
    contests = [Contest(view) for view in problem.views]
    limits = [options.starts, min(options.starts, _STARTS_IN_UNLIKELY_ORDER)]
    attempts = [
        islice(_attempts(contest, seeds, options.seed), len(seeds) + limit)
        for contest, limit in zip(contests, limits, strict=False)
    ]
    with progress.task("Trying starts") as advance:
        for _ in range(0, len(seeds) + options.starts, _AT_ONCE):
            for contest, attempt in zip(contests, attempts, strict=True):
                if starts := runtime.side_by_side(list(islice(attempt, _AT_ONCE))):
                    contest.enter(starts, options.seed)
                    names = ", ".join(start.name for start in starts)
                    progress.log.info("Starts (%s): agreement %.0f%%", names, 100 * contest.agreement)
                    advance(len(starts))
            if any(contest.decided for contest in contests):
                break
    # Where both orders do about as well, the file's own is believed.
    return max(contests, key=lambda c: (c.decided, c.leader.structure * (0.95 if c.view.guessed else 1)))
