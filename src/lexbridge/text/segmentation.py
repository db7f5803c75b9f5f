"""The scripts that put no spaces between words, and noticing text in them."""

from __future__ import annotations

import regex

from lexbridge.errors import InputError

HAN, KANA = r"\p{Han}", r"\p{Hiragana}\p{Katakana}ーｰ"
SOUTH_EAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = HAN + KANA + SOUTH_EAST_ASIAN
# Each script, and a mean run of its letters that words do not reach.
_SCRIPTS = ((f"[{HAN}{KANA}]+", 3.5), (f"[{SOUTH_EAST_ASIAN}]+", 10.0))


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
