"""Sentences as numbers and back: joint subwords, or the words of one language."""

from __future__ import annotations

import io
import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from lexbridge.text.tokenizer import Tokenizer
from lexbridge.vectors.threads import cores

PAD, UNKNOWN, END, FORWARD, BACKWARD = range(5)  # the decoder starts from the token of its direction
# A slot stands for text that the model must carry over unread. Unicode keeps these codes for internal use.
SLOTS = "".join(map(chr, range(0xFDD0, 0xFDD8)))
SPACE = "▁"  # SentencePiece's
RESERVED = ["<pad>", "<unk>", "</s>", "<s>", "<back>", *(SPACE + slot for slot in SLOTS)]
_BYTES, _FEW = 256, 5000
_GLUE = "\ufddf"  # on a mark or clitic that is written against its neighbour


class Vocabulary(ABC):
    pieces: list[str]

    @abstractmethod
    def encode(self, sentences: Sequence[str]) -> list[list[int]]: ...

    @abstractmethod
    def decode(self, sentences: Sequence[Sequence[int]]) -> list[str]: ...

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    def __len__(self) -> int:
        return len(self.pieces)

    def shown(self, token: int) -> str:
        return self.pieces[token].replace(_GLUE, "").lstrip(SPACE) or SPACE


class Subwords(Vocabulary):
    """Byte-pair encoding that falls back on bytes, so that nothing is unknown."""

    def __init__(self, stored: bytes) -> None:
        from sentencepiece import SentencePieceProcessor

        self._stored, self._model = stored, SentencePieceProcessor(model_proto=stored)
        self.pieces = self._model.id_to_piece(list(range(len(self._model))))

    @classmethod
    def learn(cls, sentences: Sequence[str], size: int) -> Subwords:
        from sentencepiece import SentencePieceTrainer

        stored = io.BytesIO()
        SentencePieceTrainer.train(
            # It aborts on a very long word, and skips a sentence with its own mark for the unknown.
            sentence_iterator=(text[:16_000].replace("▅", "_").strip() or "_" for text in sentences),
            model_writer=stored,
            model_type="bpe",
            # Every character needs a piece, and a script such as Chinese has thousands.
            vocab_size=max(size, len(set().union(*sentences)) * 3 // 2) + _BYTES + len(RESERVED),
            hard_vocab_limit=False,
            character_coverage=1.0,
            byte_fallback=True,
            normalization_rule_name="identity",
            max_sentence_length=1 << 20,
            pad_id=PAD,
            unk_id=UNKNOWN,
            eos_id=END,
            bos_id=FORWARD,
            control_symbols=RESERVED[BACKWARD],
            user_defined_symbols=RESERVED[BACKWARD + 1 :],
            minloglevel=2,
        )
        return cls(stored.getvalue())

    def encode(self, sentences: Sequence[str]) -> list[list[int]]:
        threads = cores() if len(sentences) > _FEW else 1
        encoded: list[list[int]] = self._model.encode(list(sentences), num_threads=threads)
        return encoded

    def decode(self, sentences: Sequence[Sequence[int]]) -> list[str]:
        return [self._model.decode(sentence) for sentence in sentences]

    def to_bytes(self) -> bytes:
        return self._stored

    @cached_property
    def halves(self) -> list[tuple[int, int]]:
        """The two commonest pieces that make up each piece, or PAD twice."""
        first = len(RESERVED) + _BYTES
        rows = {piece: row for row, piece in enumerate(self.pieces) if row >= first}

        def cut(piece: str) -> tuple[int, int]:
            cuts = [(rows.get(piece[:at]), rows.get(piece[at:])) for at in range(1, len(piece))]
            both = [(left, right) for left, right in cuts if left and right]
            return min(both, key=sum, default=(PAD, PAD))

        return [cut(piece) if row >= first else (PAD, PAD) for row, piece in enumerate(self.pieces)]


class Words(Vocabulary):
    def __init__(self, stored: bytes) -> None:
        self.pieces = json.loads(stored)
        self._rows = {piece: row for row, piece in enumerate(self.pieces)}
        self._rows |= {slot: self._rows[SPACE + slot] for slot in SLOTS}

    @classmethod
    def learn(cls, sentences: Iterable[str], size: int, least: int) -> Words:
        counts = Counter(word for sentence in sentences for word in _marked(sentence) if word not in SLOTS)
        kept = [word for word, count in counts.most_common(size) if count >= least]
        return cls(json.dumps(RESERVED + kept).encode())

    def encode(self, sentences: Sequence[str]) -> list[list[int]]:
        return [[self._rows.get(word, UNKNOWN) for word in _marked(sentence)] for sentence in sentences]

    def decode(self, sentences: Sequence[Sequence[int]]) -> list[str]:
        spaced = (" ".join(self.pieces[row].removeprefix(SPACE) for row in rows) for rows in sentences)
        return [text.replace(f" {_GLUE}", "").replace(f"{_GLUE} ", "").replace(_GLUE, "") for text in spaced]

    def to_bytes(self) -> bytes:
        return json.dumps(self.pieces).encode()


def _marked(sentence: str) -> list[str]:
    """Tokens from which the spacing can be restored. Plain words stay unmarked, to match word vectors."""
    words: list[str] = []
    for space, text in Tokenizer().split(sentence.strip()):
        glued = bool(words) and not space
        if glued and text[0].isalnum() and not words[-1].endswith(tuple(SLOTS)):
            words[-1] += _GLUE
            glued = False
        words.append(_GLUE * glued + text)
    return words
