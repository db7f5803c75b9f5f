"""BLEU and chrF, by sacreBLEU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from lexbridge.languages import subtags


@dataclass(frozen=True)
class TranslationScores:
    bleu: float
    chrf: float
    signature: str
    chrf_signature: str
    pairs: int

    def record(self) -> dict[str, Any]:
        return asdict(self)


def _bleu_metric(language: str, lowercase: bool) -> Any:
    from sacrebleu.metrics.bleu import BLEU

    # sacreBLEU's own choice for Japanese needs MeCab, and it has none for other text without spaces.
    code = subtags(language)[0]
    tokenize = "zh" if code == "zh" else "char" if code in ("ja", "th", "lo", "km", "my") else "13a"
    return BLEU(lowercase, force=True, tokenize=tokenize)


def bleu(outputs: Sequence[str], references: Sequence[str], language: str, lowercase: bool) -> float:
    return float(_bleu_metric(language, lowercase).corpus_score(outputs, [references]).score)


def score(
    outputs: Sequence[str], references: Sequence[str], language: str, lowercase: bool
) -> TranslationScores:
    from sacrebleu.metrics.chrf import CHRF

    metrics = _bleu_metric(language, lowercase), CHRF(lowercase=lowercase)
    figures = [float(metric.corpus_score(outputs, [references]).score) for metric in metrics]
    signatures = [str(metric.get_signature()) for metric in metrics]
    return TranslationScores(figures[0], figures[1], signatures[0], signatures[1], len(outputs))
