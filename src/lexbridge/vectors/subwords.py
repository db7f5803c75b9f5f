"""fastText's character n-grams (Bojanowski et al. 2017, section 3.2), for many words at once."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

_FNV_OFFSET, _FNV_PRIME = 2166136261, np.uint32(16777619)
_END_OF_SENTENCE = b"</s>"  # fastText gives it no n-grams


def ngram_hashes(
    tokens: list[bytes], shortest: int, longest: int
) -> tuple[NDArray[np.uint32], NDArray[np.int32]]:
    """The FNV-1a hash of every n-gram of every `<token>`, and the index of the token that each is from."""
    marked = [b"" if token == _END_OF_SENTENCE else b"<%b>" % token for token in tokens]
    signed = np.frombuffer(b"".join(marked), np.int8)
    codes = signed.astype(np.uint32)  # sign-extended, as fastText does it
    starts = np.flatnonzero(signed >= -64)  # of characters: all but UTF-8 continuation bytes
    widths = np.diff(starts, append=len(codes))
    owner = np.searchsorted(np.cumsum([len(word) for word in marked]), starts, "right").astype(np.int32)
    final = np.diff(owner, append=np.int32(-1)) != 0
    inner = ~(final | np.roll(final, 1))

    hashes, owners = [np.empty(0, np.uint32)], [np.empty(0, np.int32)]
    at = np.arange(len(starts))  # the last character of each growing n-gram
    state = np.full(len(at), _FNV_OFFSET, np.uint32)
    for n in range(1, longest + 1):
        if not len(at):
            break
        state = (state ^ codes[starts[at]]) * _FNV_PRIME
        wide, byte = np.flatnonzero(widths[at] > 1), 1
        while len(wide):
            state[wide] = (state[wide] ^ codes[starts[at[wide]] + byte]) * _FNV_PRIME
            byte += 1
            wide = wide[widths[at[wide]] > byte]
        if n >= shortest:
            kept = inner if n == 1 else slice(None)  # a bare < or > is no n-gram
            hashes.append(state[kept])
            owners.append(owner[at][kept])
        growing = ~final[at]
        at, state = at[growing] + 1, state[growing]
    return np.concatenate(hashes), np.concatenate(owners)
