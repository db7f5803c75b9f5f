"""From evidence to a verdict, and to what is worth trying next."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from lexbridge.alignment.consensus import Contest
from lexbridge.alignment.held_out import Check
from lexbridge.alignment.problem import Problem
from lexbridge.alignment.solvers import Maps
from lexbridge.alignment.starts import Start
from lexbridge.alignment.verdict import LEVELS, Verdict
from lexbridge.options.alignment import AlignOptions

# The least figures for doubtful and for good.
_AGREEMENT = (0.4, 1.0)  # as multiples of `Contest.confirming`
_MATCH_WITH_CONSENSUS = (0.5, 1.5)  # likewise; a map that shares less with a confirmed one has missed much
_HELD_OUT = (3.0, 15.0)  # P@1
_CONTRADICTED = 5.0  # P@10 on a dictionary that is not about these vectors
_ENOUGH_TO_CONTRADICT = 20
_FEW_WORDS = 2000
_WORDS_FOR_PROOF, _DIMENSIONS_FOR_PROOF = 100, 6  # below these, starts can agree on unrelated vectors


def _level(figure: float, limits: tuple[float, float]) -> str:
    return LEVELS[sum(figure >= limit for limit in limits)]


@dataclass
class Findings:
    """What a method has learned about its own success."""

    level: str = "failed"
    evidence: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    metrics: dict[str, Any] = field(default_factory=dict)
    history: dict[str, Any] = field(default_factory=dict)
    reordered: bool = False  # whether the starts did best in a guessed order of rows

    def _raise_to(self, level: str) -> None:
        self.level = max(self.level, level, key=LEVELS.index)

    def _agreeing(
        self, contest: Contest, agreement: float, multiples: tuple[float, float], claim: str
    ) -> None:
        doubtful, good = (min(multiple * contest.confirming, 0.8) for multiple in multiples)
        self.metrics |= {"agreement": 100 * agreement, "starts": len(contest.starts)}
        self.history["starts"] = contest.history()
        self.reordered = contest.view.guessed
        self._raise_to(_level(agreement, (doubtful, good)))
        self.evidence.append(f"{claim}; {good:.0%} confirms it, and under {doubtful:.0%} may be chance.")

    def from_consensus(self, contest: Contest) -> None:
        """The result grew from the contest's leader."""
        shared = f"shares {contest.agreement:.0%} of its word pairs with another"
        claim = f"The best of {len(contest.starts)} independent starts {shared}"
        self._agreeing(contest, contest.agreement, _AGREEMENT, claim)
        if self.level == "failed" and contest.leader_stands_out:
            self.level = "doubtful"
            self.evidence.append("It keeps far more of the words' neighbours than the rest do.")
            self.advice.append("Raise --starts, so that another start can confirm it.")

    def from_witnesses(self, contest: Contest, maps: Maps) -> None:
        """The result was found another way, and the contest was held only to check it."""
        agreement = contest.support(Start.of("result", contest.view, maps))
        confirmed = contest.agreement >= contest.confirming
        witnesses = f"the closest of {len(contest.starts)} independent self-learning starts"
        claim = f"The map shares {agreement:.0%} of its word pairs with {witnesses}"
        self._agreeing(contest, agreement, _MATCH_WITH_CONSENSUS if confirmed else _AGREEMENT, claim)
        if confirmed:
            self.advice.append("Use --method auto with no dictionary: its starts agree on these vectors.")

    def distrust_held_out(self, induced: int) -> None:
        self.level = min(self.level, "doubtful", key=LEVELS.index)
        self.evidence.append(
            f"That proves nothing, as {induced:,} of the pairs are marked induced, and any map can "
            "predict pairs that a map like it wrote."
        )
        self.advice.append("Delete the rows that you have not checked, and mark the rest as given.")

    def from_held_out(self, held: Check) -> None:
        self.metrics |= {"held_out_p_at_1": held.p_at_1, "held_out_words": held.words}
        self._raise_to(_level(held.p_at_1, _HELD_OUT))
        self.evidence.append(
            f"Of {held.words:,} known words that were held out, {held.p_at_1:.1f}% are translated "
            f"right by CSLS alone; {_HELD_OUT[1]:.0f}% confirms the map."
        )

    def contradicted_by(self, known: Check) -> bool:
        """Whether the dictionary is at odds with the map, which then cannot be called good."""
        if known.words < _ENOUGH_TO_CONTRADICT or known.p_at_10 >= _CONTRADICTED:
            return False
        self.level = min(self.level, "doubtful", key=LEVELS.index)
        self.evidence.append(
            f"Only {known.p_at_10:.0f}% of {known.words:,} dictionary words have their translation in the "
            "top 10, so the map was not fitted to them. They still come first, as given pairs."
        )
        self.advice.append("Check that the dictionary's rows are translations, source language first.")
        return True

    def verdict(self, problem: Problem, options: AlignOptions, supervised: bool) -> Verdict:
        level, evidence, advice = self.level, list(self.evidence), list(self.advice)
        for side in (problem.source, problem.target):
            if len(side.vectors) < _WORDS_FOR_PROOF or side.vectors.dim < _DIMENSIONS_FOR_PROOF:
                level = min(level, "doubtful", key=LEVELS.index)
                evidence.append(f"{side.name} has too few words or dimensions for agreement to prove much.")
            if side.order is not None and (self.reordered or self.level != "good"):
                evidence.append(f"The rows of {side.name} do not seem to be in frequency order.")
                advice.append(f"Sort the rows of {side.name} by frequency, most frequent word first.")
            if len(side.vectors) < _FEW_WORDS:
                advice.append(
                    f"{side.name} has only {len(side.vectors):,} words; use a few thousand or more."
                )
        if not options.spelling:
            advice.append(
                "Drop --no-spelling: names and numerals that are spelled alike make a strong start."
            )
        advice.append(
            "Check the dictionary, and add pairs to it."
            if supervised
            else "Give --dictionary; 25 pairs can be enough."
        )
        advice.append(
            "Train both sets of vectors with one algorithm, on text of one kind, and on more of it."
        )
        return Verdict(level, evidence, [] if level == "good" else advice)
