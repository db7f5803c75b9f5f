"""Whether an alignment worked, judged from evidence that did not shape it."""

from __future__ import annotations

from dataclasses import dataclass, field

LEVELS = ("failed", "doubtful", "good")


@dataclass(frozen=True)
class Verdict:
    level: str  # one of LEVELS
    evidence: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # what to try, unless it is good

    def __str__(self) -> str:
        return self.level
