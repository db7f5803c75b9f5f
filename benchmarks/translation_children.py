"""The parts of the translation benchmarks that run in processes of their own."""

import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import lexbridge as lb
from benchmarks.children import best_of


def _lines(path):
    return Path(path).read_text().splitlines()


def _bleu(outputs, references):
    import sacrebleu

    return sacrebleu.corpus_bleu(outputs, [references]).score


def translate(folder, source, reference, engine):
    translator, lines = lb.load(folder), _lines(source)
    seconds, outputs = best_of(4, lambda: translator.translate(lines, engine=engine))
    return {"seconds": seconds, "rate": len(lines) / seconds, "bleu": _bleu(outputs, _lines(reference))}


def cases(folder, source, reference):
    translator, pairs = lb.load(folder), list(zip(_lines(source), _lines(reference), strict=True))
    return {
        name: translator.evaluate([(change(a), b) for a, b in pairs], lowercase=True).bleu
        for name, change in (("as written", str), ("in Title Case", str.title), ("in capitals", str.upper))
    }


def lone_words(folder, dictionary):
    """The words that both the model and the dictionary have, each as a line with a capital."""
    translator, right = lb.load(folder), set(lb.Dictionary.load(dictionary))
    words = sorted({word for word, _ in right}.intersection(translator.frequent_words))
    outputs = translator.translate([word.capitalize() for word in words])
    hits = [(word, output.lower()) in right for word, output in zip(words, outputs, strict=True)]
    return {"words": len(words), "right": 100 * float(np.mean(hits))}


def bare(folder, source):
    """CTranslate2 on an export, at the best of several batch sizes."""
    import ctranslate2
    import sentencepiece

    with tempfile.TemporaryDirectory() as export:
        lb.load(folder).export(export, int8=True)
        tokens = sentencepiece.SentencePieceProcessor(f"{export}/sentencepiece.model").encode(
            _lines(source), out_type=str
        )
        engine = ctranslate2.Translator(export, inter_threads=2, intra_threads=1)
        runs = [
            lambda n=size: engine.translate_batch(tokens, beam_size=5, max_batch_size=n)
            for size in (16, 32, 64)
        ]
        seconds = min(best_of(3, run)[0] for run in runs)
    return {"seconds": seconds, "rate": len(tokens) / seconds}


def synthetic_pairs(path, count):
    """Sentences of 5 to 40 words, drawn by Zipf's law from 50,000 and translated one by one."""
    rng = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = [
        np.array(["".join(rng.choice(letters, n)) for n in rng.integers(2, 10, 50_000)], object) for _ in "st"
    ]
    chances = 1 / np.arange(3, 50_003)
    lengths = rng.integers(5, 41, int(count))
    rows = np.split(rng.choice(50_000, lengths.sum(), p=chances / chances.sum()), lengths.cumsum()[:-1])
    with Path(path).open("w") as file:
        file.writelines(f"{' '.join(words[0][row])}.\t{' '.join(words[1][row])}.\n" for row in rows)


def placeholders(folder, prepared):
    """Of the held-out entries with placeholders, how many keep each one exactly once and in order."""
    from lexbridge.text.placeholders import find_placeholders

    def spans(text, source=None):
        found = []
        for start, end, ordered in find_placeholders(text):
            # *two words* may be translated by *one*, which would read as a parameter's name.
            emphasis = source and text[start:end] not in source and re.fullmatch(r"\*\w+\*", text[start:end])
            found += [("*", True)] * 2 if emphasis else [(text[start:end], ordered)]
        return Counter(span for span, _ in found), [span for span, ordered in found if ordered]

    from lexbridge.options.corpus import CorpusFileOptions

    sources = [
        text for text in lb.Corpus.coerce(prepared, CorpusFileOptions(), "test").sources if spans(text)[0]
    ]
    pairs = list(zip(sources, lb.load(folder).translate(sources), strict=True))
    lost = [pair for pair in pairs if spans(pair[0]) != spans(pair[1], pair[0])]
    return {"entries": len(pairs), "spans": sum(spans(text)[0].total() for text in sources), "lost": lost}


def glossary(folder, source, reference, seed, followed):
    """200 terms drawn at random from the words that the references link, and what using them does.

    `followed` is the least share of a term's uses in which the references have its translation.
    """
    from lexbridge.translation.lexicon import Lexicon

    def words(text):
        return re.findall(r"\w+", text.lower())

    translator, sources, references = lb.load(folder), _lines(source), _lines(reference)
    there, back = Lexicon.both_ways(sources, references)
    linked = [(word, found[0][0]) for word, found in there.words.items() if found and found[0][1] >= 0.5]
    linked = [(a, b) for a, b in linked if len(a) > 3 and back.words[b][0][0] == a]
    pairs = [(set(words(a)), set(words(b))) for a, b in zip(sources, references, strict=True)]
    linked = [
        (a, b) for a, b in linked if np.mean([b in t for s, t in pairs if a in s] or 0) >= float(followed)
    ]
    terms = dict(linked[row] for row in np.random.default_rng(int(seed)).permutation(len(linked))[:200])
    written = Counter(word for text in references for word in re.findall(r"\w+", text)[1:])
    forms = {word.lower(): word for word, _ in reversed(written.most_common())}
    cased = {word: forms.get(term, term) for word, term in terms.items()}
    facts = {"terms": len(terms)}
    for name, used in (("without", None), ("with", cased)):
        outputs = translator.translate(sources, glossary=used)
        pairs = zip(map(words, sources), map(words, outputs), strict=True)
        present = [terms[word] in output for text, output in pairs for word in text if word in terms]
        facts[name] = {
            "present": 100 * float(np.mean(present)),
            "bleu": _bleu(outputs, references),
            "uses": len(present),
        }
    return facts
