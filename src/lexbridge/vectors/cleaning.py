"""The checks that every table of vectors passes, whether read or handed over in memory."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from unicodedata import is_normalized, normalize

import numpy as np

from lexbridge.errors import InputError
from lexbridge.vectors.rows import Rows, check_dim, counted, shown


def from_memory(words: Iterable[str], array: Any) -> Rows:
    """A user's words and matrix as rows. A float32 matrix is shared, not copied."""
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise InputError("the words must be a list of strings, one for each row")
    listed = list(words)
    for word in listed:
        if not isinstance(word, str):
            raise InputError(f"words must be strings, but {word!r} is not; convert them with str()")
    try:
        matrix = array if isinstance(array, np.memmap) else np.asarray(array)
        with np.errstate(over="ignore"):  # reported later, with the word
            matrix = matrix.astype(np.float32, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"the vectors must be a matrix of real numbers ({error})") from None
    if matrix.ndim != 2 or len(matrix) != len(listed):
        raise InputError(
            f"{counted(len(listed), 'word')} and an array of shape {matrix.shape}; give one row for each word"
        )
    return Rows([str(word) for word in listed], matrix, "memory", len(listed))


def clean(rows: Rows, location: str | None) -> Rows:
    """Finite rows under distinct NFC words, with a note on what was odd."""
    words, array, notes = rows.words, rows.array, list(rows.notes)
    if not words:
        raise InputError("there are no vectors; give at least one word with its numbers", location)
    check_dim(array.shape[1], location)
    high, low = array.max(axis=1), array.min(axis=1)  # these pass NaN on, and need no second matrix
    finite = np.isfinite(high) & np.isfinite(low)
    if not finite.all():
        row = int(finite.argmin())
        message = f"row {row + 1:,} ({shown(words[row])}) holds NaN or infinity; remove or repair it"
        raise InputError(message, location)
    zero = (high == 0) & (low == 0)

    text = " ".join(words)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        word = next(word for word in words if text[error.start] in word)
        raise InputError(f"the word {shown(word)} is not valid Unicode; remove it", location) from None
    if not is_normalized("NFC", text):
        words = [normalize("NFC", word) for word in words]
    if len(set(words)) < len(words):
        first: dict[str, int] = {}
        repeats = [word for row, word in enumerate(words) if first.setdefault(word, row) != row]
        notes.append(
            f"{counted(len(repeats), 'duplicate word')} dropped, such as {shown(repeats[0])}; the first wins"
        )
        kept = list(first.values())
        words, array, zero = list(first), _keep(array, kept, in_place=rows.format != "memory"), zero[kept]
    if zero.any():
        example = shown(words[int(zero.argmax())])
        notes.append(f"{counted(int(zero.sum()), 'all-zero vector')}, such as {example}; never a translation")
    return replace(rows, words=words, array=array, notes=notes)


def _keep(array: Any, kept: list[int], in_place: bool) -> Any:
    if not (in_place and array.flags.writeable):
        return np.asarray(array)[kept]
    for start in range(0, len(kept), 1024):  # our own matrix: a duplicate should not double the memory
        block = kept[start : start + 1024]
        array[start : start + len(block)] = array[block]
    return array[: len(kept)]
