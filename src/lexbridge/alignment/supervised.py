"""The best maps from a dictionary of any size, with each step chosen on pairs that it has not seen."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from lexbridge import runtime
from lexbridge.alignment.consensus import find_consensus
from lexbridge.alignment.held_out import Check, check, split
from lexbridge.alignment.judging import Findings
from lexbridge.alignment.polish import LOSSES, polish
from lexbridge.alignment.problem import Problem, View
from lexbridge.alignment.self_learning import GIVEN_WEIGHT, SCHEDULE, Paired, induce, self_learn
from lexbridge.alignment.solvers import Maps
from lexbridge.options.alignment import AlignOptions
from lexbridge.progress import log

_SURE_FOOTING = 15.0  # held-out P@1 from which self-learning needs no other start


class _Trial(NamedTuple):
    maps: Maps
    held: Check


def polished(view: View, maps: Maps, given: Paired | None, induced: bool, loss: str, seed: int) -> Maps:
    """Gradient refinement on the given pairs, the induced ones, or both."""
    parts = [] if given is None else [(given.x, given.y, given.x.new_full([len(given.x)], GIVEN_WEIGHT))]
    if induced:
        found = induce(view.x, view.y, maps, SCHEDULE[0])
        parts.append((view.x[found.pairs[:, 0]], view.y[found.pairs[:, 1]], found.weights()))
    x, y, weights = (torch.cat(part) for part in zip(*parts, strict=True))
    return polish(view.x, view.y, maps, (x, y), weights, loss, runtime.generator(seed, 5))


def from_starts(problem: Problem, pairs: Tensor | None, options: AlignOptions, findings: Findings) -> Maps:
    """With no pairs, or too few to stand on. A few make one start among the others, and anchor the winner."""
    given = None if pairs is None else problem.paired(pairs)
    contest = find_consensus(problem, options, given)
    findings.from_consensus(contest)
    if pairs is not None and findings.contradicted_by(check(problem.as_given, contest.leader.maps, pairs)):
        given = None
    maps, rounds = self_learn(contest.view.x, contest.view.y, contest.leader.maps, given=given)
    findings.history["self_learning"] = [found.objective for found in rounds]
    if options.polish in LOSSES:
        return polished(contest.view, maps, given, True, options.polish, options.seed)
    return maps


def supervised(problem: Problem, pairs: Tensor, options: AlignOptions, findings: Findings) -> Maps:
    parts = split(pairs, runtime.generator(options.seed, 4))
    if parts is None:
        return from_starts(problem, pairs, options, findings)
    learned, held, view = problem.paired(parts[0]), parts[1], problem.views[0]
    tried: list[dict[str, object]] = []

    def trial(name: str, maps: Maps) -> _Trial:
        result = check(problem.as_given, maps, held)
        log.info("Held out, %s: P@1 %.1f, MRR %.1f", name, result.p_at_1, result.mrr)
        tried.append({"name": name, "p_at_1": result.p_at_1, "mrr": result.mrr})
        return _Trial(maps, result)

    findings.history["held_out"] = tried
    plain = start = trial("dictionary alone", learned.fit())
    if plain.held.p_at_1 < _SURE_FOOTING:
        contest = find_consensus(problem, options, learned)
        rival = trial("best start", contest.leader.maps)
        if rival.held.mrr >= plain.held.mrr or contest.decided:
            start, view = rival, contest.view
            findings.from_consensus(contest)
            if findings.contradicted_by(rival.held):
                return self_learn(view.x, view.y, rival.maps)[0]
    grown = trial("self-learning", self_learn(view.x, view.y, start.maps, SCHEDULE[1:], learned)[0])
    grows = grown.held.mrr >= plain.held.mrr or options.method == "self-learning"
    best = base = grown if grows else plain

    chosen = "none"
    for loss in LOSSES if options.method == "auto" else ():
        if options.polish in ("auto", loss):
            result = trial(loss, polished(view, base.maps, learned, grows, loss, options.seed))
            if result.held.mrr > best.held.mrr or options.polish == loss:
                best, chosen = result, loss
    findings.from_held_out(best.held)
    findings.metrics |= {"self_learning": grows, "polish": chosen}

    given = problem.paired(pairs)  # the held-out pairs have done their job, and now join in
    maps = self_learn(view.x, view.y, grown.maps, SCHEDULE[-1:], given)[0] if grows else given.fit()
    return maps if chosen == "none" else polished(view, maps, given, grows, chosen, options.seed)
