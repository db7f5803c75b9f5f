"""`align`: from two sets of vectors to a judged alignment."""

from __future__ import annotations

import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from lexbridge import results
from lexbridge.alignment import storage
from lexbridge.alignment.model import Alignment
from lexbridge.alignment.space import Floats
from lexbridge.dictionary import Dictionary, DictionaryLike
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.files.reading import require_present
from lexbridge.languages import languages_of
from lexbridge.options.alignment import AlignOptions
from lexbridge.vectors import Vectors


def align(
    source: Any,
    target: Any,
    dictionary: DictionaryLike | None = None,
    *,
    output: Location | None = None,
    overwrite: bool = False,
    monitor: DictionaryLike | None = None,
    init: Alignment | Location | None = None,
    **options: Any,
) -> Alignment:
    """Bring two sets of vectors into one space. Check the result's `verdict`: failure raises nothing.

    `source` and `target` are `Vectors`, locations or gensim `KeyedVectors`. `output` names a result folder
    to write. `monitor` (a dictionary that is only watched) and `init` (an alignment whose map to start
    from) belong to the adversarial method. `options` are the fields of `AlignOptions`.
    """
    began = time.perf_counter()
    chosen = AlignOptions.resolve(options)
    if chosen.method != "adversarial" and (monitor is not None or init is not None):
        raise InputError("--monitor and --init need --method adversarial")
    if chosen.method == "adversarial" and dictionary is not None:
        raise InputError(
            "--method adversarial learns from no dictionary; to watch its precision, use --monitor"
        )
    given, watched = (
        None if d is None else Dictionary.coerce(d, chosen.encoding) for d in (dictionary, monitor)
    )
    with ExitStack() as stack:
        folder = None
        if output is not None:
            trains = results.ALIGNMENT if chosen.method == "adversarial" else None
            folder = stack.enter_context(results.claim_to_train(output, overwrite, trains))
        initial = None if init is None else _saved_map(init)
        require_present(target)  # before the source, which may take minutes to read
        source, target = (
            Vectors.coerce(side, chosen.max_words, chosen.encoding) for side in (source, target)
        )
        alignment = _learn(source, target, given, watched, initial, folder, overwrite, chosen)
        alignment.record["metrics"]["seconds"] = round(time.perf_counter() - began, 2)
        if folder is not None:
            storage.write(folder, alignment, trained_here=chosen.method == "adversarial")
    return alignment


def _language_names(source: Vectors, target: Vectors, options: AlignOptions) -> tuple[str, str]:
    guessed = languages_of(source.origin, target.origin)
    return options.source_lang or guessed[0], options.target_lang or guessed[1]


def _saved_map(init: Alignment | Location) -> Floats:
    """One matrix from the source space to the target's: the rotation nearest to what the two maps do."""
    saved = init if isinstance(init, Alignment) else Alignment.load(init)
    u, _, vh = np.linalg.svd(saved.source.matrix @ saved.target.matrix.T, full_matrices=False)
    return np.asarray(u @ vh, dtype=np.float32)


def _learn(
    source: Vectors,
    target: Vectors,
    given: Dictionary | None,
    watched: Dictionary | None,
    initial: Floats | None,
    folder: Path | None,
    overwrite: bool,
    options: AlignOptions,
) -> Alignment:
    # Imported late, so that bad input is refused without waiting for torch.
    from lexbridge import runtime
    from lexbridge.alignment.linking import link
    from lexbridge.alignment.methods import Run
    from lexbridge.alignment.problem import Language, Problem

    if initial is not None and initial.shape != (source.dim, target.dim):
        sizes = f"{initial.shape[0]} and {initial.shape[1]} dimensions, not {source.dim} and {target.dim}"
        raise InputError(f"the map given to --init is for vectors of {sizes}")
    with runtime.computing(options) as device:
        names = _language_names(source, target, options)
        problem = Problem(Language(source, names[0], device), Language(target, names[1], device))
        inputs = {"source": problem.source.record(), "target": problem.target.record()}
        run = Run(problem, options, None, folder=folder, overwrite=overwrite)
        if given is not None:
            run.pairs, run.induced_pairs = problem.rows_of(given), given.induced
            inputs["dictionary"] = {"pairs": len(given), "pairs_used": len(run.pairs)}
        if watched is not None:
            run.monitored = problem.rows_of(watched)
        if initial is not None:
            run.initial = runtime.tensor(initial, device)
        maps = run.maps()
        spaces = problem.source.space(maps.source), problem.target.space(maps.target)
        findings = run.findings
        return Alignment(
            *spaces,
            link=link(*spaces, options, device),
            judgement=findings.verdict(problem, options, supervised=given is not None),
            given=[] if given is None else given.pairs,
            record={
                "options": options.record(),
                "inputs": inputs,
                "metrics": findings.metrics,
                "history": findings.history,
            },
            unrefined=None if run.unrefined is None else run.unrefined.cpu().numpy(),
        )
