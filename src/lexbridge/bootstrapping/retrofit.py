"""Bring what the translator has learned about words back into the alignment."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import torch

from lexbridge.alignment.linking import link
from lexbridge.alignment.model import Alignment
from lexbridge.alignment.space import Space
from lexbridge.options.alignment import AlignOptions
from lexbridge.translation.lexicon import Lexicon
from lexbridge.vectors import Vectors
from lexbridge.vectors.dense import unit

_PULL = 0.35


def retrofitted(alignment: Alignment, lexicons: tuple[Lexicon, Lexicon], device: torch.device) -> Alignment:
    """Each word moves toward the words that it was linked to (after Faruqui et al. 2015)."""
    source = _moved(alignment.source, alignment.target, lexicons[0])
    target = _moved(alignment.target, alignment.source, lexicons[1])
    options = AlignOptions(spelling=alignment.link.reranker.spelling is not None)
    return replace(alignment, source=source, target=target, link=link(source, target, options, device))


def _moved(own: Space, other: Space, lexicon: Lexicon) -> Space:
    array = np.array(own.vectors.array)
    for row, word in enumerate(own.words):
        for translation, share in lexicon.words.get(word, ()):
            if (column := other.index.exact(translation)) is not None:
                array[row] += _PULL * share * other.vectors.array[column]
    return replace(own, vectors=Vectors(own.words, unit(array)))
