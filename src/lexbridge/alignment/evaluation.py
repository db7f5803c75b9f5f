"""Precision, MRR and coverage against a reference dictionary."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lexbridge.alignment.retrieval import SHORTLIST, Direction
from lexbridge.dictionary import Dictionary, match
from lexbridge.progress import log


class Answer(NamedTuple):
    """How one word of the reference fared."""

    word: str
    row: int  # its place in the vocabulary, which is its frequency rank
    rank: int  # of its best-placed right translation, from 1
    prediction: str
    confidence: float
    expected: list[str]

    @property
    def is_copy(self) -> bool:
        return self.word.lower() in map(str.lower, self.expected)


@dataclass(frozen=True)
class Scores:
    """Percentages over the covered source words, and how they were computed."""

    p_at_1: float
    p_at_5: float
    p_at_10: float
    mrr: float
    coverage: float
    p_at_1_without_copies: float | None  # over the words that do not translate to themselves
    words: int  # scored
    listed: int  # source words in the reference
    overlap: int  # covered words that were also in the training dictionary
    overlap_scored: bool  # true only when no other word was there to score
    matching: str
    retrieval: str
    verdict: str
    answers: list[Answer] = field(repr=False)

    @property
    def errors(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.rank > 1]

    def record(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "answers"}


def evaluate(direction: Direction, reference: Dictionary, given: Collection[int], verdict: str) -> Scores:
    """Score the induced translations. `given` holds the rows that the training dictionary translated."""
    turn = f"{'drop' if direction.options.reverse else 'add'} --reverse"
    matched = match(reference, direction.source.index, direction.target.index, turn)
    unseen = {row: right for row, right in matched.accepted.items() if row not in given}
    if overlap := len(matched.accepted) - len(unseen):
        effect = (
            "they are left out of the scores" if unseen else "the scores show only how well the map fits them"
        )
        log.warning(
            "%s of the reference's words overlap with the training dictionary; %s", f"{overlap:,}", effect
        )
    answers = _answers(direction, unseen or matched.accepted)
    ranks = np.array([answer.rank for answer in answers])
    translated = [answer.rank == 1 for answer in answers if not answer.is_copy]
    return Scores(
        p_at_1=_percent(ranks <= 1),
        p_at_5=_percent(ranks <= 5),
        p_at_10=_percent(ranks <= 10),
        mrr=_percent(1 / ranks),
        coverage=matched.coverage,
        p_at_1_without_copies=_percent(translated) if translated else None,
        words=len(answers),
        listed=matched.source_words,
        overlap=overlap,
        overlap_scored=not unseen,
        matching=matched.matching,
        retrieval=direction.options.retrieval,
        verdict=verdict,
        answers=answers,
    )


def _percent(values: Any) -> float:
    return 100 * float(np.mean(values))


def _answers(direction: Direction, accepted: dict[int, set[int]]) -> list[Answer]:
    words, others = direction.source.words, direction.target.words
    answers: dict[int, Answer] = {}
    for batch in direction.best(np.array(sorted(accepted)), SHORTLIST):
        for row, columns, chance in zip(
            batch.rows.tolist(), batch.columns.tolist(), batch.confidence, strict=True
        ):
            rank = next((place for place, column in enumerate(columns, 1) if column in accepted[row]), 0)
            expected = [others[column] for column in sorted(accepted[row])]
            answers[row] = Answer(words[row], row, rank, others[columns[0]], float(chance[0]), expected)
    # Past the shortlist, a translation's rank is that of its plain score.
    missed = np.array([row for row, answer in answers.items() if not answer.rank], dtype=np.int64)
    for row, scores in zip(missed.tolist(), chain.from_iterable(direction.plain_scores(missed)), strict=True):
        better = int(np.count_nonzero(scores > scores[list(accepted[row])].max()))
        answers[row] = answers[row]._replace(rank=max(better, SHORTLIST) + 1)
    return list(answers.values())
