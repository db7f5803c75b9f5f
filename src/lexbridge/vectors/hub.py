"""A Hugging Face model's input embeddings, fetched without the rest of the model."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from lexbridge import progress
from lexbridge.errors import InputError
from lexbridge.files.download import RefusedError, download
from lexbridge.files.streams import Stream
from lexbridge.vectors import tensors
from lexbridge.vectors.rows import Collector, Rows, row_blocks
from lexbridge.vectors.vocabulary import whole_words

_LOCATION = re.compile(r"hf:(\w[\w.-]*/\w[\w.-]*)(?:@([\w./-]+))?", re.ASCII)
_MAX_METADATA_BYTES = 256 << 20
_EMBEDDINGS = (  # how architectures name the tensor, in order of preference
    "word_embeddings.weight",
    "shared.weight",
    "embed_tokens.weight",
    "wte.weight",
    "tok_embeddings.weight",
    "embed_in.weight",
    "token_embedding.weight",
    "word_embedding.weight",
    "embeddings.weight",
    "embedding.weight",
    "embeddings",
)


def read(location: str, limit: int) -> Rows:
    model = _Repository(location)
    try:
        words = whole_words(model.tokenizer())
        file, tensor = model.embeddings()
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        message = "the model's tokenizer or index of weights is in an unknown form; try another model"
        raise InputError(message, location) from None
    available = [row for row in words if row < tensor.shape[0]]
    if not available:
        raise InputError("the model's vocabulary has no whole words; try another model", location)
    wanted = np.array(available[:limit])
    rows = Collector(location, tensor.shape[1])
    rows.words = [words[row] for row in wanted.tolist()]
    height = int(wanted[-1]) + 1
    span = range(tensor.start, tensor.start + height * tensor.row_bytes)
    with model.open(file, span) as stream, progress.task(f"Fetching {location}", height) as advance:
        for block in row_blocks(height, rows.dim):
            matrix = tensors.read_rows(stream, tensor, block.stop - block.start, location)
            low, high = np.searchsorted(wanted, [block.start, block.stop])
            rows.numbers += matrix[wanted[low:high] - block.start].tobytes()
            advance(len(matrix))
    return rows.finish("huggingface", len(available), len(wanted) < len(available))


class _Repository:
    def __init__(self, location: str) -> None:
        match = _LOCATION.fullmatch(location)
        if not match:
            raise InputError(
                "name a model as hf:OWNER/MODEL, such as hf:google-bert/bert-base-cased", location
            )
        self._location, self._name, self._revision = location, match[1], match[2]

    def open(self, file: str, span: range | None = None) -> AbstractContextManager[Stream]:
        from huggingface_hub import get_token, hf_hub_url

        try:
            url, token = hf_hub_url(self._name, file, revision=self._revision), get_token()
        except Exception as error:  # its types differ between versions
            raise InputError(f"{error} Check the name and HF_TOKEN.", self._location) from None
        return download(url, span, token)

    def tokenizer(self) -> Any:
        if data := self._fetch("tokenizer.json"):
            return json.loads(data)
        if data := self._fetch("vocab.txt"):
            vocabulary = {
                token.removesuffix("\r"): row for row, token in enumerate(data.decode().split("\n"))
            }
            return {"model": {"vocab": vocabulary, "continuing_subword_prefix": "##"}}
        if data := self._fetch("vocab.json"):
            return {"model": {"vocab": json.loads(data)}}
        raise InputError(
            "no such model, or it has no tokenizer.json, vocab.txt or vocab.json; check the name",
            self._location,
        )

    def embeddings(self) -> tuple[str, tensors.Tensor]:
        """The file that holds the input embeddings, and where in it they lie."""
        file = "model.safetensors"
        if not (start := self._fetch(file, range(8))):
            index = self._fetch(f"{file}.index.json")
            if not index:
                message = "the model has no safetensors weights, and pickles are not read; try another model"
                raise InputError(message, self._location)
            shards = json.loads(index)["weight_map"]
            file = shards[self._embedding_name(shards)]
            start = self._fetch(file, range(8))
        size = tensors.header_size(start, self._location)
        with self.open(file, range(8, 8 + size)) as stream:
            found = tensors.read_header(stream, size, self._location).tensors
        tensor = found[self._embedding_name(found)]
        tensors.check_matrix(tensor, self._location)
        return file, tensor

    def _embedding_name(self, names: Iterable[str]) -> str:
        for ending in _EMBEDDINGS:
            if matches := [name for name in names if f".{name}".endswith(f".{ending}")]:
                return min(matches, key=lambda name: ("encoder" not in name, len(name)))
        raise InputError(
            "found no input embeddings among the model's tensors; use a text model", self._location
        )

    def _fetch(self, file: str, span: range | None = None) -> bytes:
        """A small file or part of one; empty if the model has no such file."""
        try:
            with self.open(file, span) as stream:
                return stream.read(len(span) if span else _MAX_METADATA_BYTES)
        except RefusedError as error:
            if error.status in (401, 403):
                raise InputError(
                    f"the hub answered {error.status}: no such model, or a private or gated one; "
                    "check the name, or get access and set HF_TOKEN",
                    self._location,
                ) from None
            if error.status != 404:
                raise
            return b""
