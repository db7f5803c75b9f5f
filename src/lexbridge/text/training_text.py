"""A trainer's text, as its options ask."""

from __future__ import annotations

import numpy as np

from lexbridge.files import Location
from lexbridge.options.training import TokenOptions
from lexbridge.progress import log
from lexbridge.text.encoded import EncodedText, Texts
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.text.vocabulary import read_vocabulary


def training_text(texts: Texts, vocabulary: Location | None, options: TokenOptions) -> EncodedText:
    tokenizer = Tokenizer(options.lowercase, options.tokenized)
    if vocabulary is None:
        return EncodedText.read(texts, tokenizer, options.encoding)
    words = read_vocabulary(vocabulary, tokenizer, options.encoding)
    text = EncodedText.read(texts, tokenizer, options.encoding, words)
    counts = text.counts[:-1]
    if len(absent := np.flatnonzero(counts == 0)):
        message = (
            "%s: %s words, such as %r, are no token of the text and learn nothing; check case and --tokenized"
        )
        log.warning(message, vocabulary, f"{len(absent):,}", words[absent[0]])
    first, second = (np.log1p(half).mean() for half in np.array_split(counts, 2))
    if first < 1.1 * second:
        log.warning(
            "%s: the frequent words do not come first, as alignment and a curriculum need", vocabulary
        )
    return text
