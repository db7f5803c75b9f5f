"""`train`: from parallel text to a translator."""

from __future__ import annotations

import time
import zlib
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexbridge import results
from lexbridge.corpus import CorpusLike, Splits, splits_for_training
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.translation import TranslatorOptions
from lexbridge.progress import log
from lexbridge.training.launch import is_first
from lexbridge.training.resuming import fixed_options
from lexbridge.translation import material
from lexbridge.translation.batches import Pairs
from lexbridge.translation.fine_tuning import inherited, starting_model
from lexbridge.translation.material import Text
from lexbridge.translation.model import Model
from lexbridge.translation.pretrained import start_from_vectors
from lexbridge.translation.settings import Settings
from lexbridge.translation.translator import Translator
from lexbridge.vectors import Vectors

if TYPE_CHECKING:
    from lexbridge.training.loop import Diverged
    from lexbridge.training.team import Team

_SAMPLES = 12
_MOST_VALIDATED = 3000


def train(
    corpus: CorpusLike,
    output: Location | None = None,
    *,
    valid: CorpusLike | None = None,
    init: Translator | Location | None = None,
    source_vectors: Any = None,
    target_vectors: Any = None,
    overwrite: bool = False,
    **options: Any,
) -> Translator:
    """Train on a parallel corpus. With `output`, checkpoints go there and a second call resumes.

    The best model is chosen on `valid`, or else on pairs that are held out. `init` is a translator to
    fine-tune. The vectors start the embeddings of a word-level model. `options` are the fields of
    `TranslatorOptions`.
    """
    began = time.monotonic()
    chosen = TranslatorOptions.resolve(options)
    start = None if init is None else starting_model(init, output)
    if start is not None:
        chosen = inherited(start, chosen)
    given = {side: v for side, v in (("source", source_vectors), ("target", target_vectors)) if v is not None}
    if given and (start is not None or chosen.tokens != "words"):
        raise InputError("word vectors start a new word-level model; use --preset classic, without --init")
    with ExitStack() as stack:
        folder = None
        if output is not None and is_first():
            folder = stack.enter_context(results.claim_to_train(output, overwrite, results.TRANSLATOR))
        splits = splits_for_training(corpus, valid, chosen, chosen.seed)
        vectors = {side: Vectors.coerce(each, None, chosen.encoding) for side, each in given.items()}
        translator, failure = _Run(splits, start, vectors, chosen, folder, overwrite, began).run()
        if folder:
            translator.write(folder, trained_here=True)
        if failure:
            raise failure
        return translator


@dataclass
class _Run:
    splits: Splits
    start: Model | None
    vectors: dict[str, Vectors]
    options: TranslatorOptions
    folder: Path | None
    overwrite: bool
    began: float

    def run(self) -> tuple[Translator, Diverged | None]:
        # Imported late, so that bad input is refused without waiting for torch.
        from lexbridge import runtime
        from lexbridge.training.team import joining

        with runtime.computing(self.options) as device, joining(device) as team:
            return self._train(team)

    def _identity(self) -> dict[str, Any]:
        weights = [
            *(self.start.weights.values() if self.start else ()),
            *(v.array for v in self.vectors.values()),
        ]
        return fixed_options(self.options, "encoding", "beam") | {
            "the corpus": self.splits.train.fingerprint,
            "the validation corpus": self.splits.valid.fingerprint,
            "the model or vectors to start from": [zlib.crc32(array[:1000].tobytes()) for array in weights],
        }

    def _prepared(self, text: Text, settings: Settings, inputs: dict[str, Any]) -> tuple[Model, Pairs]:
        options, start, corpus = self.options, self.start, self.splits.train
        lexicons = material.lexicons(text)
        if start:
            both = start.sides[0].vocabulary, start.sides[1].vocabulary
        else:
            both = material.vocabularies(text, settings.vocabulary_size, options.tokens)
        pairs, kept = material.encoded_pairs(
            material.with_practice(text, lexicons[0], options), both, options.max_tokens
        )
        inputs["pairs"] = int((kept < len(corpus)).sum())
        if lost := len(corpus) - inputs["pairs"]:
            inputs["dropped"]["too many tokens"] = lost
            log.info("Dropped %s pairs with over %s tokens on a side", f"{lost:,}", options.max_tokens)
        known = [side.language for side in start.sides] if start else ["source", "target"]
        names = corpus.source_lang or known[0], corpus.target_lang or known[1]
        source, target = map(material.side_of, names, both, text, pairs[:2], lexicons)
        if start:
            sides = material.merged(start.sides[0], source), material.merged(start.sides[1], target)
            return replace(start, sides=sides, beam=options.beam, compiled={}), pairs
        model = material.untrained((source, target), settings, options)
        for side, vectors in self.vectors.items():
            inputs[f"{side}_vector_coverage"] = start_from_vectors(model, side, vectors, options.seed)
        return model, pairs

    def _train(self, team: Team) -> tuple[Translator, Diverged | None]:
        from lexbridge.translation import fitting
        from lexbridge.translation.feed import CorpusFeed
        from lexbridge.translation.learner import Learner
        from lexbridge.translation.task import Translating

        options, identity = self.options, self._identity()
        text = Text.of(self.splits.train, options.lowercase)
        settings = fitting.settled(text, self.start, identity, options, team, self.folder, self.overwrite)
        inputs = {"crc32": identity["the corpus"], "dropped": dict(self.splits.dropped)}
        model, pairs = self._prepared(text, settings, inputs)
        held = Text(*(side[:_MOST_VALIDATED] for side in Text.of(self.splits.valid, options.lowercase)))
        valid, kept = material.encoded_pairs(
            held, [side.vocabulary for side in model.sides], options.max_tokens
        )
        learner = Learner(model, settings, options, team, frozen_source="source" in self.vectors)
        feed = CorpusFeed(pairs, model, settings, options)
        task = Translating(model, learner, feed, [valid, valid.swapped()][: len(model.ways)], options)
        task.references, task.fine_tunes = [held.targets[row] for row in kept], self.start is not None
        task.identity = identity
        budget = fitting.budget(options, settings, pairs, validated=len(kept) > 0)
        record, failure = fitting.fit(
            model, task, settings, budget, team, self.folder, self.overwrite, self.began
        )
        if team.leads:
            inputs["valid_pairs"] = len(kept)
            samples = list(self.splits.valid or self.splits.train)[:_SAMPLES]
            record |= {"options": options.record(), "settings": asdict(settings), "inputs": inputs}
            record["samples"] = [list(pair) for pair in samples]
        return Translator.of(model, record), failure
