"""Bilingual dictionaries and similarity ratings: reading, matching to vocabularies, and writing."""

from lexbridge.dictionary.entries import FORMATS, Entry, Format, format_of, write_entries
from lexbridge.dictionary.matching import Matched, WordIndex, match
from lexbridge.dictionary.pairs import Dictionary, DictionaryLike
from lexbridge.dictionary.ratings import Ratings

__all__ = [
    "FORMATS",
    "Dictionary",
    "DictionaryLike",
    "Entry",
    "Format",
    "Matched",
    "Ratings",
    "WordIndex",
    "format_of",
    "match",
    "write_entries",
]
