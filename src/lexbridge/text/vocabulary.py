"""A vocabulary from a user's file."""

from __future__ import annotations

from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines
from lexbridge.text.tokenizer import Tokenizer


def read_vocabulary(location: Location, tokenizer: Tokenizer, encoding: str) -> list[str]:
    """One word to a line, most frequent first. A count after the word is passed over."""
    words: dict[str, None] = {}
    for number, line in enumerate(read_lines(location, encoding), 1):
        fields = line.split()
        if len(fields) > 2 or (
            len(fields) == 2 and not fields[1].replace(",", "").replace(".", "").isdecimal()
        ):
            raise InputError("expected one word, or a word and its count", location, number)
        if fields:
            words[tokenizer.plain(fields[0])] = None
    if len(words) < 2:
        raise InputError("a vocabulary needs two words or more, one to a line", location)
    return list(words)
