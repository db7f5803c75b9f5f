"""Notice text whose words have no spaces between them."""

from __future__ import annotations

import regex

from lexbridge.errors import InputError

# Each script, and a mean run of its letters that words do not reach.
_SCRIPTS = (
    (r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+", 3.5),
    (r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+", 10.0),
)


def require_spaces(sample: str, location: object) -> None:
    letters = len(regex.findall(r"[\p{L}\p{M}]", sample))
    for script, longest in _SCRIPTS:
        runs = [len(run) for run in regex.findall(script, sample)]
        if 2 * sum(runs) > letters and sum(runs) > longest * len(runs):
            raise InputError(
                "this text has no spaces between its words, so it must be segmented first (with jieba, MeCab "
                "or PyThaiNLP, say); if it is segmented already, add --tokenized",
                location,
            )
