"""The alignment methods, each from normalised vectors to maps and the findings on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from torch import Tensor

from lexbridge import runtime
from lexbridge.alignment import adversarial
from lexbridge.alignment.consensus import find_consensus
from lexbridge.alignment.held_out import check, split
from lexbridge.alignment.judging import Findings
from lexbridge.alignment.problem import Problem
from lexbridge.alignment.self_learning import gradual, self_learn
from lexbridge.alignment.solvers import Maps, procrustes
from lexbridge.alignment.supervised import from_starts, supervised
from lexbridge.alignment.vecmap import vecmap
from lexbridge.errors import InputError
from lexbridge.options.adversarial import REFINEMENTS
from lexbridge.options.alignment import AlignOptions


@dataclass
class Run:
    problem: Problem
    options: AlignOptions
    pairs: Tensor | None  # rows of the user's dictionary
    induced_pairs: int = 0  # of those, how many an earlier alignment wrote
    monitored: Tensor | None = None  # rows of a dictionary that is only watched
    initial: Tensor | None = None
    folder: Path | None = None
    overwrite: bool = False
    findings: Findings = field(default_factory=Findings)
    unrefined: Tensor | None = None

    def maps(self) -> Maps:
        maps = self._learned()
        if self.induced_pairs and "held_out_p_at_1" in self.findings.metrics:
            self.findings.distrust_held_out(self.induced_pairs)
            return self._witnessed(maps)
        return maps

    def _learned(self) -> Maps:
        if self.options.method == "adversarial":
            return self._adversarial()
        if self.options.method == "procrustes":
            return self._procrustes()
        if self.options.preset == "vecmap":
            return self._vecmap()
        if self.pairs is not None:
            return supervised(self.problem, self.pairs, self.options, self.findings)
        return from_starts(self.problem, None, self.options, self.findings)

    def _witnessed(self, maps: Maps) -> Maps:
        # With the same seed, a witness could be the very start that a fed-back dictionary came from.
        apart = replace(self.options, seed=self.options.seed + 2**32)
        self.findings.from_witnesses(find_consensus(self.problem, apart), maps)
        return maps

    def _checked(self, fit: Callable[[Tensor], Maps], pairs: Tensor) -> Maps:
        """Maps from all the pairs, judged by a second fit that leaves some out, if there are enough."""
        parts = split(pairs, runtime.generator(self.options.seed, 4))
        if parts is None:
            return self._witnessed(fit(pairs))
        self.findings.from_held_out(check(self.problem.as_given, fit(parts[0]), parts[1]))
        return fit(pairs)

    def _refined(self, matrix: Tensor, rounds: int) -> Maps:
        x, y, _ = self.problem.as_given
        words, criterion = self.options.refinement_words, self.options.criterion
        return Maps.onto_target(adversarial.refine(x, y, matrix, rounds, words, criterion))

    def _procrustes(self) -> Maps:
        pairs = self.problem.spelled_alike if self.pairs is None and self.options.spelling else self.pairs
        if pairs is None or not len(pairs):
            raise InputError(
                "--method procrustes needs --dictionary, or else words spelled alike and no --no-spelling"
            )
        rounds = self.options.refinements or 0
        return self._checked(
            lambda rows: self._refined(procrustes(*self.problem.paired(rows)), rounds), pairs
        )

    def _vecmap(self) -> Maps:
        x, y, _ = self.problem.as_given
        given = None if self.pairs is None else self.problem.paired(self.pairs)
        maps, self.findings.history["self_learning"] = vecmap(
            x, y, given, runtime.generator(self.options.seed, 6)
        )
        return self._witnessed(maps)

    def _adversarial(self) -> Maps:
        view, monitored = self.problem.as_given, self.monitored

        def monitor(matrix: Tensor) -> dict[str, float]:
            assert monitored is not None
            found = check(view, Maps.onto_target(matrix), monitored)
            return {"p_at_1": found.p_at_1, "p_at_10": found.p_at_10}

        outcome = adversarial.train(
            view.x,
            view.y,
            self.options,
            folder=self.folder,
            overwrite=self.overwrite,
            initial=self.initial,
            monitor=None if monitored is None else monitor,
        )
        self.unrefined, self.findings.history["adversarial"] = outcome.matrix, outcome.history
        rounds = REFINEMENTS if self.options.refinements is None else self.options.refinements
        if rounds and self.options.refine_by == "self-learning":
            return self._witnessed(
                self_learn(view.x, view.y, Maps.onto_target(outcome.matrix), gradual(rounds))[0]
            )
        return self._witnessed(self._refined(outcome.matrix, rounds))
