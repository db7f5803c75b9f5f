"""A Transformer as a CTranslate2 model, and the search that runs it."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexbridge.translation.model import Model, Way, sinusoids
from lexbridge.translation.tokens import RESERVED, UNKNOWN
from lexbridge.vectors.threads import cores

if TYPE_CHECKING:
    from lexbridge.translation.beam import Hypothesis

_NEVER = -1e4
if sys.platform == "win32":  # there CTranslate2 and torch each bring Intel's OpenMP, which would abort
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")


def converted(model: Model, way: Way, quantization: str | None = None) -> dict[str, bytes]:
    """The files of one direction. Its target vocabulary holds only what that language can write."""
    from ctranslate2.specs import TransformerSpec

    shape, weights, pieces = model.shape, model.weights, way.source.vocabulary.pieces
    spec = TransformerSpec.from_config((shape.encoder_layers, shape.decoder_layers), shape.heads)
    rows = sorted({UNKNOWN, way.start, *way.target.writable})

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def block(part: Any, name: str, linears: Sequence[Any], *matrices: str) -> None:
        part.layer_norm.gamma = np.ones(shape.dim, np.float32)
        part.layer_norm.beta = np.zeros(shape.dim, np.float32)
        for linear, matrix in zip(linears, matrices, strict=True):
            linear.weight = np.ascontiguousarray(weights[f"{name}.{matrix}"].T)

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = sinusoids(shape.dim)
        norm(stack.layer_norm, f"{side}_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.{number}"
            block(layer.self_attention, name, layer.self_attention.linear, "own", "own_out")
            block(layer.ffn, name, (layer.ffn.linear_0, layer.ffn.linear_1), "up", "down")
            if side == "decoder":
                block(layer.attention, name, layer.attention.linear, "query", "memory", "memory_out")
    spec.encoder.embeddings[0].weight = weights["target_table"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["target_table"][rows]
    spec.decoder.projection.bias = np.where(np.isin(rows, way.target.writable), 0, _NEVER).astype(np.float32)
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary([pieces[row] for row in rows])
    spec.config.add_source_eos, spec.config.layer_norm_epsilon = True, 1e-5
    spec.config.bos_token = spec.config.decoder_start_token = RESERVED[way.start]
    spec.validate()
    spec.optimize(quantization)
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def compiled(model: Model, way: Way) -> dict[str, bytes]:
    if way.start not in model.compiled:
        model.compiled[way.start] = converted(model, way)
    return model.compiled[way.start]


def sees_cuda() -> bool:
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():  # the usual answer, and it needs no torch
        return False
    import torch

    return torch.cuda.is_available()


class CompiledSearch:
    """Each core takes whole batches, which is faster than sharing out products this small."""

    batch_tokens = 640  # counted once for each hypothesis; small batches let the cores end together

    def __init__(self, model: Model, way: Way, precision: str, threads: int | None) -> None:
        import ctranslate2

        self._way, self._pieces = way, way.source.vocabulary.pieces
        self._rows = {piece: row for row, piece in enumerate(self._pieces)}
        self.workers = threads or cores()
        if precision not in ctranslate2.get_supported_compute_types("cpu"):
            precision = "float32"
        self._translator = ctranslate2.Translator(
            f"lexbridge-{way.start}",
            compute_type=precision,
            inter_threads=self.workers,
            intra_threads=1,
            max_queued_batches=-1,
            files=dict(compiled(model, way)),
        )

    def __call__(self, batches: Sequence[list[list[int]]], width: int, n: int) -> list[list[Hypothesis]]:
        started = [
            (self._way.limit(len(source)), result)
            for batch in batches
            for source, result in zip(batch, self._start(batch, width, n), strict=True)
        ]
        return [self._hypotheses(result.result(), limit) for limit, result in started]

    def _start(self, batch: list[list[int]], width: int, n: int) -> Any:
        return self._translator.translate_batch(
            [[self._pieces[token] for token in source] for source in batch],
            asynchronous=True,
            beam_size=width,
            num_hypotheses=n,
            return_scores=True,
            max_input_length=0,
            max_decoding_length=self._way.limit(max(map(len, batch))),
        )

    def _hypotheses(self, result: Any, limit: int) -> list[Hypothesis]:
        return [
            (score, [self._rows[piece] for piece in pieces[:limit]])
            for score, pieces in zip(result.scores, result.hypotheses, strict=True)
        ]
