"""Each parser, on damaged copies of a good file: the outcome is a result or an InputError.

LEXBRIDGE_FUZZ sets the number of copies.
"""

import os
import random
from contextlib import suppress

import numpy as np
import pytest

import lexbridge as lb
from lexbridge import documents
from lexbridge.dictionary import Ratings

COPIES = int(os.getenv("LEXBRIDGE_FUZZ", "150"))
ODD = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b"\t",
    b'"',
    b"\\",
    b"<",
    b">",
    b"&",
    b"%",
    b"{",
    b"[",
    b",",
    b" ",
    b"-1",
]
ODD += [b"99999999999999", b"nan", b"1e999", b"null", b"\\ud800", b"\xef\xbb\xbf", b"[" * 2000, b"<g>" * 400]
PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nLanguage: fr\nPlural-Forms: nplurals=2; plural=n>1;\n"

#, python-format
msgctxt "a"
msgid "%d cat"
msgid_plural "%d cats"
msgstr[0] ""
msgstr[1] ""

msgid "A dog."
msgstr "Un chien."
"""
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en"
target-language="fr"><body><trans-unit id="1"><source>A <g id="1">dog</g><x id="2"/></source></trans-unit>
<trans-unit id="2"><source>Cat</source><target state="final">Chat</target></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
<file id="f"><unit id="1"><segment><source>A <pc id="1">dog</pc><ph id="2"/></source></segment></unit>
</file></xliff>"""
TMX = """<?xml version="1.0" encoding="UTF-8"?><tmx><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>A <ph>x</ph> dog</seg></tuv><tuv xml:lang="fr"><seg>Un chien</seg></tuv></tu>
</body></tmx>"""


def document(path):
    upper = lambda texts: [text.upper() for text in texts]  # noqa: E731
    documents.translate_document(path, documents.format_of(path), upper, source_lang="en", target_lang="fr")


SAMPLES = [
    *((lb.Vectors.load, f"vectors.{suffix}", None) for suffix in ("vec", "bin", "safetensors", "vec.gz")),
    (lb.Dictionary.load, "words.csv", 'word,translation,score\ncat,chat,0.5\n"hot dog",saucisse,1\n'),
    (lb.Dictionary.load, "words.jsonl", '{"word": "cat", "translation": "chat"}\n' * 2),
    (Ratings.load, "ratings.csv", ",a,b,score\n0,sun-n,moon-n,3.5\n1,cat-n,dog-n,2\n"),
    (lb.Corpus.load, "pairs.tsv", 'en\tfr\nA dog.\tUn chien.\n"A ""cat""."\tUn chat.\n'),
    (lb.Corpus.load, "pairs.csv", 'en,fr\n"A dog,\nhere.",Un chien.\n'),
    (lb.Corpus.load, "pairs.jsonl", '{"translation": {"en": "A dog.", "fr": "Un chien."}}\n' * 2),
    *(
        (lb.Corpus.load, f"pairs.{suffix}", text)
        for suffix, text in (("tmx", TMX), ("po", PO), ("xlf", XLIFF))
    ),
    *((document, name, text) for name, text in (("a.po", PO), ("a.xlf", XLIFF), ("b.xlf", XLIFF_2))),
    (
        document,
        "a.html",
        '<!DOCTYPE html><p id="a">A <b>dog</b> &amp; <code>x</code><!-- c --><script>1<2</script>',
    ),
]


@pytest.mark.parametrize(("read", "name", "text"), SAMPLES, ids=[name for _, name, _ in SAMPLES])
def test_damage_never_gives_a_traceback(tmp_path, read, name, text):
    path, rng = tmp_path / name, random.Random(0)
    if text is None:
        lb.Vectors(
            ["a", "é", "c d"][: 2 if "bin" in name else 3], np.eye(3, 4)[: 2 if "bin" in name else 3]
        ).save(path)
    whole = path.read_bytes() if text is None else text.encode()
    path.write_bytes(whole)
    read(path)
    for _ in range(COPIES):
        data = whole
        for _ in range(rng.randint(1, 3)):
            start, other = rng.randrange(len(data) + 1), rng.randrange(len(whole))
            put = rng.choice([rng.choice(ODD), rng.randbytes(1), whole[other : other + 20]])
            data = data[:start] + put + data[start + rng.choice([0, 1, 1, 8, 10**6]) :]
        path.write_bytes(data)
        with suppress(lb.InputError):
            read(path)
