"""Telling the formats apart by their content."""

from __future__ import annotations

import re

from lexbridge.errors import InputError
from lexbridge.files import open_input
from lexbridge.files.lines import codec_name
from lexbridge.files.streams import unread
from lexbridge.vectors import binary, fasttext, native, tensors, text
from lexbridge.vectors.rows import Rows

_PICKLE = (
    "this is a pickle, which can run code when loaded, so lexbridge does not open it. If you trust it, "
    "export it: with gensim, gensim.utils.SaveLoad.load(PATH), then save_word2vec_format('out.vec') on the "
    "result or its .wv; with torch, lexbridge.Vectors(words, tensor.numpy()).save('out.vec')"
)
_OTHER_FILES = {
    rb"\x80[\x02-\x05]|PK\x03\x04.{26}[^\x00]{0,255}?data\.pkl|\(dp\d+\n|ccopy_reg\n": _PICKLE,
    rb"PK\x03\x04": "this is a zip archive; unpack it, and name the vector file inside",
    rb".{257}ustar[\x00 ][0 ]": "this is a tar archive; unpack it, and name the vector file inside",
    rb"\x28\xb5\x2f\xfd": "this is a zstd archive; unpack it, or pipe it in with zstdcat and name - instead",
    rb"\x93NUMPY": "this is a numpy array, which has no words; use lexbridge.Vectors(words, array)",
    rb"version https://git-lfs": "this is a Git LFS pointer; fetch the real file with git lfs pull",
    rb"(?i)\s*<(!doctype html|html[ >][^-\d])": "this is a web page; use the address of the file itself",
}


def read(location: str, limit: int, encoding: str) -> Rows:
    """At most `limit` rows."""
    encoding = codec_name(encoding)
    if location.startswith("hf:") and not location.startswith("hf://"):
        from lexbridge.vectors import hub

        return hub.read(location, limit)
    with open_input(location) as stream:
        head = stream.read(4096)
        stream = unread(stream, head)
        if tensors.recognises(head):
            return native.read(stream, location, limit)
        if fasttext.recognises(head):
            return fasttext.read(stream, location, limit, encoding)
        if binary.recognises(head):
            return binary.read(stream, location, limit, encoding)
        for signature, message in _OTHER_FILES.items():
            if re.match(signature, head, re.DOTALL):
                raise InputError(message, location)
        return text.read(stream, location, limit, encoding)
