"""`train_lm`: from text to a language model."""

from __future__ import annotations

import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexbridge import results
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.language_model.windows import UNKNOWN, Shape, Stream
from lexbridge.options.language_model import LanguageModelOptions
from lexbridge.progress import log
from lexbridge.text import END, EncodedText, Texts, training_text
from lexbridge.text.encoded import Ids
from lexbridge.training.launch import is_first
from lexbridge.training.resuming import fixed_options

if TYPE_CHECKING:
    from lexbridge.language_model.model import LanguageModel

_EPOCHS = 5  # where no budget is given
_HELD_SHARE, _MOST_HELD = 0.05, 150_000


def train_lm(
    texts: Texts,
    output: Location | None = None,
    *,
    valid: Texts | None = None,
    test: Texts | None = None,
    vocabulary: Location | None = None,
    overwrite: bool = False,
    **options: Any,
) -> LanguageModel:
    """Train on one text file or several. With `output`, checkpoints go there and a second call resumes.

    The best model is chosen on `valid`, or else on the end of the text. `test` is only scored. `options`
    are the fields of `LanguageModelOptions`.
    """
    began = time.monotonic()
    chosen = LanguageModelOptions.resolve(options)
    if chosen.details and output is None:
        raise InputError("details are written into the result folder, so name one")
    with ExitStack() as stack:
        folder = None
        if output is not None and is_first():
            folder = stack.enter_context(results.claim_to_train(output, overwrite, results.LANGUAGE_MODEL))
        text = training_text(texts, vocabulary, chosen)
        return _train(text, valid, test, folder, overwrite, chosen, began)


def _held_out(ids: Ids, shape: Shape, options: LanguageModelOptions) -> tuple[Ids, Ids]:
    """The text without its last lines, and windows from those."""
    cut = len(ids) - min(_MOST_HELD, max(4 * shape.window, int(_HELD_SHARE * len(ids))))
    ends = np.flatnonzero(ids[max(0, cut - 1000) : max(0, cut)] == END)
    cut = max(0, cut - 1000) + int(ends[-1]) if len(ends) else max(0, cut)
    windows = shape.sample(ids[cut:], options.valid_windows, 0)
    if not len(windows) or not cut:
        raise InputError(
            f"the end of the text has no {shape.window} known words in a row to validate on; "
            "use more text, a smaller --window, or --valid"
        )
    return ids[:cut], windows


def _train(
    text: EncodedText,
    valid: Texts | None,
    test: Texts | None,
    folder: Path | None,
    overwrite: bool,
    options: LanguageModelOptions,
    began: float,
) -> LanguageModel:
    # Imported late, so that bad input is refused without waiting for torch.
    from lexbridge import runtime
    from lexbridge.language_model import networks
    from lexbridge.language_model.model import LanguageModel
    from lexbridge.language_model.ranking import log_rank
    from lexbridge.language_model.task import NextWords
    from lexbridge.training.loop import Diverged, Loop
    from lexbridge.training.team import joining

    shape = Shape(options.window, min(options.max_words, len(text.words)), options.unknown_token)
    ids, held = (text.ids, None) if valid else _held_out(text.ids, shape, options)
    tail = text.ids[len(ids) :]
    trained_on = text.counts - np.bincount(tail[tail != END], minlength=len(text.counts))
    words, counts = text.words[: shape.known], trained_on[: shape.known]
    log.info(
        "%s tokens; the vocabulary has %s of %s words",
        *(f"{n:,}" for n in (text.tokens, len(words), len(text.words))),
    )
    if options.unknown_token:
        name = UNKNOWN if UNKNOWN not in words else f"{UNKNOWN} (other words)"
        words, counts = [name, *words], np.concatenate([[trained_on.sum() - counts.sum()], counts])
    with runtime.computing(options) as device, joining(device) as team:
        network = networks.build(len(words), options, runtime.generator(options.seed, 0))
        network.start_from(counts)
        model = LanguageModel(network, words, counts, options)
        if held is None:
            assert valid is not None
            held = model.windows_of(valid, options.valid_windows, options.encoding)
        tested = None if test is None else model.windows_of(test, options.test_windows, options.encoding)
        watched = None if tested is None else tested[:: -(-len(tested) // options.valid_windows)]
        stream = Stream(ids, shape, options, options.batch_size or int(np.clip(len(ids) // 1000, 128, 2048)))

        details = folder / "logs" / "details" if folder and options.details else None
        task = NextWords(model, stream, held, watched, team, details)
        task.identity = fixed_options(options, "details", "encoding")
        task.identity |= {"the text": text.fingerprint, "the validation text": int(held.sum(dtype=np.int64))}
        task.identity["the test text"] = None if watched is None else int(watched.sum(dtype=np.int64))
        if tested is not None and watched is not None:
            task.closing_validations += len(tested) / (len(held) + len(watched))
        budget = replace(options, epochs=_EPOCHS) if options.unlimited else options
        failure = None
        try:
            state = Loop(task, budget, team, folder, began).run(overwrite)
        except Diverged as diverged:
            state, failure = diverged.state, diverged
        if not team.leads:
            return model
        best = min(reversed(state.history), key=lambda figures: figures["log_rank"])
        metrics = {key: best[key] for key in ("log_rank", "frequency_log_rank")} | {"scored_on": "validation"}
        if tested is not None:
            metrics = log_rank(network, tested, words, counts).record() | {"scored_on": "test"}
        if not best["step"] and not failure:
            log.warning(
                "No update did better than the first weights; lower --learning-rate, or train for longer"
            )
        last = state.history[-1]
        metrics |= {"best_step": best["step"], "steps": state.step, "windows_seen": last["windows"]}
        metrics |= {"competence": last["competence"], "seconds": round(state.seconds, 2)}
        inputs = {"text": {"tokens": text.tokens, "crc32": text.fingerprint}}
        model.record = {"inputs": inputs, "metrics": metrics, "history": {"training": state.history}}
    if folder:
        model.write(folder, trained_here=True)
    if failure:
        raise failure
    return model
