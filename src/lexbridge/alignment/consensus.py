"""Run starts until independent ones agree, turning to costlier ones while they do not."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any

import torch

from lexbridge import progress, runtime
from lexbridge.alignment.problem import Problem, View
from lexbridge.alignment.self_learning import Paired
from lexbridge.alignment.starts import FROM_PAIRS, RECIPES, Start, continued, from_maps, from_structure
from lexbridge.options.alignment import AlignOptions

_DECISIVE, _DECISIVE_LATER = 0.45, 0.33  # agreement that ends the search: early on, and after many starts
_MANY_STARTS = 6
_PROMISING = 0.04  # well above what unrelated starts reach
_FEWEST_SPELLED_ALIKE = 10
_STARTS_IN_UNLIKELY_ORDER = 5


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
    def decided(self) -> bool:
        # Spelling can mislead two starts in the same way, so structure always gets its turn.
        needed = _DECISIVE if len(self.starts) < _MANY_STARTS else _DECISIVE_LATER
        return any(start.recipe for start in self.starts) and self.agreement >= needed

    def enter(self, start: Start, random: torch.Generator) -> None:
        """Add a start. If the leader then has only weak support, take it and its closest rival further."""
        self.starts.append(start)
        leader = self.leader
        if _PROMISING <= self.agreement < _DECISIVE:
            closest = max((other for other in self.starts if other is not leader), key=leader.agreement)
            for chosen in (closest, leader):
                if not chosen.continued and self.agreement < _DECISIVE:
                    self.starts[self.starts.index(chosen)] = continued(chosen, self.view, random)

    def history(self) -> list[dict[str, Any]]:
        return [{"name": s.name, "structure": s.structure, "agreement": self.support(s)} for s in self.starts]


def _attempts(contest: Contest, seeds: dict[str, Paired], seed: int) -> Iterator[Start]:
    view, randoms = contest.view, (runtime.generator(seed, 1, number) for number in count())
    for name, given in seeds.items():
        yield from_maps(name, view, given.fit(), FROM_PAIRS, next(randoms))
    repeated: set[Recipe] = set()
    for turn in count():
        lap, place = divmod(turn, len(RECIPES))
        recipe = RECIPES[place]
        yield from_structure(view, replace(recipe, steps=recipe.steps * min(lap + 1, 2)), next(randoms))
        # A lone success is confirmed soonest by its own kind.
        if turn >= 2 and (leading := contest.leader.recipe) and (leading not in repeated or turn % 3 == 0):
            repeated.add(leading)
            yield from_structure(view, leading, next(randoms))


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
    attempts = [_attempts(contest, seeds, options.seed) for contest in contests]
    attempts[1:] = [islice(later, len(seeds) + _STARTS_IN_UNLIKELY_ORDER) for later in attempts[1:]]
    with progress.task("Trying starts") as advance:
        for turn in range(len(seeds) + options.starts):
            for contest, start in zip(contests, (next(attempt, None) for attempt in attempts), strict=True):
                if start is not None:
                    contest.enter(start, runtime.generator(options.seed, 3, turn))
                    progress.log.info("Start %r: best agreement %.0f%%", start.name, 100 * contest.agreement)
                    advance(1)
            if any(contest.decided for contest in contests):
                break
    return max(contests, key=lambda contest: (contest.decided, contest.leader.structure))
