"""Settings that follow from the size of the text."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lexbridge.options.embedding import EmbedOptions

_TOKENS = np.log([1e5, 1e6, 1e7, 1e8, 1e9])
_DIM = (48, 64, 128, 224, 304)
_MIN_COUNT = (2, 4, 10, 10, 20)
_EPOCHS = (40, 20, 10, 4, 2)
_WINDOW = (3, 3, 5, 5, 5)
_LOG_SAMPLE = np.log([3e-3, 1e-3, 1e-4, 3e-5, 1e-5])


def for_size(options: EmbedOptions, tokens: int) -> EmbedOptions:
    """The options with every open choice made. A small text needs few dimensions and many passes."""
    rows = _DIM, _MIN_COUNT, _EPOCHS, _WINDOW, _LOG_SAMPLE
    dim, min_count, epochs, window, log_sample = (np.interp(np.log(tokens), _TOKENS, row) for row in rows)
    return replace(
        options,
        dim=options.dim or 16 * round(dim / 16),
        min_count=options.min_count or round(min_count),
        window=options.window or round(window),
        sample=float(f"{np.exp(log_sample):.1g}") if options.sample is None else options.sample,
        epochs=round(epochs) if options.unlimited else options.epochs,
    )
