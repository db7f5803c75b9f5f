"""The whole words in a subword tokenizer's vocabulary."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

_RESERVED = re.compile(r"\[(PAD|UNK|CLS|SEP|MASK|unused.*)\]|<(/?s|pad|unk|mask|(extra_id_|unused)\d+)>")
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
# Byte-level BPE writes printable bytes as themselves, and the others in order from U+0100.
_BYTES = {0x100 + n: byte for n, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))}


def whole_words(tokenizer: dict[str, Any]) -> dict[int, str]:
    """The words of a `tokenizer.json` by row, in order, without their markers."""
    vocabulary = tokenizer["model"]["vocab"]
    if isinstance(vocabulary, dict):
        tokens = {int(row): token for token, row in vocabulary.items()}
    else:  # Unigram: pairs of piece and score
        tokens = {row: token for row, (token, _) in enumerate(vocabulary)}
    special = {added["id"] for added in tokenizer.get("added_tokens") or [] if added.get("special")}
    unmark = _unmarker(tokenizer, list(tokens.values()))
    words = ((row, unmark(token)) for row, token in sorted(tokens.items()) if row >= 0 and row not in special)
    return {row: word for row, word in words if word.split() == [word] and not _RESERVED.fullmatch(word)}


def _unmarker(tokenizer: dict[str, Any], tokens: list[str]) -> Callable[[str], str]:
    """A function from a token to its word, or to "" if it is only a piece of one."""
    model = tokenizer["model"]
    if prefix := model.get("continuing_subword_prefix"):
        return lambda token: "" if token.startswith(prefix) else token
    byte_level = "ByteLevel" in json.dumps([tokenizer.get("pre_tokenizer"), tokenizer.get("decoder")])
    if suffix := model.get("end_of_word_suffix"):
        spell = _from_bytes if byte_level else str
        return lambda token: spell(token.removesuffix(suffix)) if token.endswith(suffix) else ""
    # Old and bare vocabularies do not say which marker they use.
    spaces, lines = (sum(token.startswith(marker) for token in tokens) for marker in "Ġ▁")
    if byte_level or spaces > lines:
        return lambda token: _from_bytes(_after("Ġ", token))
    return partial(_after, "▁") if lines else str


def _after(marker: str, token: str) -> str:
    return token[1:] if token.startswith(marker) and marker not in token[1:] else ""


def _from_bytes(token: str) -> str:
    try:
        return token.translate(_BYTES).encode("latin-1").decode()
    except UnicodeError:  # part of a character
        return ""
