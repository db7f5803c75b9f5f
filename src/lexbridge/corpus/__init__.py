"""Parallel text: reading it in every form, filtering it and splitting it."""

from lexbridge.corpus.pairs import Corpus, CorpusLike, Splits
from lexbridge.corpus.preparing import prepare, splits_for_training

__all__ = ["Corpus", "CorpusLike", "Splits", "prepare", "splits_for_training"]
