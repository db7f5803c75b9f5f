"""`embed`: from text to word vectors."""

from __future__ import annotations

import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from lexbridge import results
from lexbridge.embedding.settings import for_size
from lexbridge.errors import InputError
from lexbridge.files import Location, require_absent
from lexbridge.files.writing import is_device, require_not_an_input
from lexbridge.options.embedding import EmbedOptions
from lexbridge.progress import log
from lexbridge.text import EncodedText, Texts, training_text
from lexbridge.text.encoded import listed
from lexbridge.training.launch import is_one_of_several
from lexbridge.training.resuming import fixed_options
from lexbridge.vectors import Vectors
from lexbridge.vectors.saving import format_of

_CLOSING_SECONDS_PER_WORD = 5e-5  # finishing, and writing as text


def embed(
    texts: Texts,
    output: Location | None = None,
    *,
    vocabulary: Location | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Vectors:
    """Train word vectors on one text file or several, most frequent word first.

    With `output` they are written there too, and a call that was stopped resumes. `options` are the fields of
    `EmbedOptions`.
    """
    began = time.monotonic()
    chosen = EmbedOptions.resolve(options)
    if is_one_of_several():
        raise InputError("embed runs in one process; start it without torchrun")
    with ExitStack() as stack:
        folder = None
        if output is not None:
            require_absent(output, overwrite)
            format_of(str(output))  # a name that says no format is refused before the work
            require_not_an_input(output, listed(texts))
            if not is_device(output):
                # Its checkpoints are the loop's, as a language model's are.
                folder = stack.enter_context(
                    results.claim(f"{output}.training", False, results.LANGUAGE_MODEL)
                )
        text = training_text(texts, vocabulary, chosen)
        chosen = for_size(chosen, text.tokens)
        frequent = int((text.counts[:-1] >= (chosen.min_count or 1)).sum())
        size = min(chosen.max_words, frequent if vocabulary is None else len(text.words))
        if size < 2 or not text.counts[:size].any():
            cause = (
                f"fewer than two words occur {chosen.min_count} times"
                if vocabulary is None
                else "it has no listed word"
            )
            raise InputError(f"the text is too small: {cause}; give more text, or lower --min-count")
        if size < frequent:
            log.warning(
                "Keeping the first %s of %s words; raise --max-words for more", f"{size:,}", f"{frequent:,}"
            )
        log.info("%s tokens: %s words of %s dimensions", f"{text.tokens:,}", f"{size:,}", chosen.dim)
        vectors = Vectors(text.words[:size], _train(text, size, folder, overwrite, chosen, began))
        if output is not None:
            vectors.save(output)
        if folder is not None:
            results.discard_training(folder)
    if folder is not None:
        with suppress(OSError):  # something of the user's is in it
            folder.rmdir()
    return vectors


def _train(
    text: EncodedText, size: int, folder: Path | None, overwrite: bool, options: EmbedOptions, began: float
) -> np.ndarray:
    from lexbridge import runtime
    from lexbridge.embedding.finishing import finished
    from lexbridge.embedding.skip_gram import SkipGram
    from lexbridge.training.loop import Loop
    from lexbridge.training.team import Team

    with runtime.computing(options) as device:
        task = SkipGram(text.ids, text.counts[:size], options, device)
        task.closing_seconds = size * _CLOSING_SECONDS_PER_WORD
        task.identity = fixed_options(options, "raw", "encoding") | {"the text": text.fingerprint}
        Loop(task, options, Team(device), folder, began).run(overwrite)
        tables = task.words.rows, task.contexts.rows
        return (tables[0] if options.raw else finished(text.words[:size], *tables)).cpu().numpy()
