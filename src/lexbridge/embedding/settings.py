"""Settings that follow from the size of the text."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lexbridge.options.embedding import EmbedOptions

_TOKENS = np.log([1e5, 1e6, 1e7, 1e8, 1e9])
_DIM = (48, 64, 160, 256, 300)
_MIN_COUNT = (2, 4, 10, 10, 20)
_EPOCHS = (60, 40, 10, 4, 2)


def for_size(options: EmbedOptions, tokens: int) -> EmbedOptions:
    """The options with every open choice made. A small text needs few dimensions and many passes."""
    dim, min_count, epochs = (np.interp(np.log(tokens), _TOKENS, row) for row in (_DIM, _MIN_COUNT, _EPOCHS))
    return replace(
        options,
        dim=options.dim or 16 * round(dim / 16),
        min_count=options.min_count or round(min_count),
        epochs=round(epochs) if options.unlimited else options.epochs,
    )
