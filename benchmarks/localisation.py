"""Placeholders; then glossaries, odd sentences and the server, with the model that `translator` leaves."""

from itertools import product

from benchmarks.measuring import Row, child
from benchmarks.translation import TEST


def kept(bench):
    prepared, _ = bench.fresh("po", "prepare", bench.data / "samples" / "po", "--test-size", 0.2)
    folder, _ = bench.fresh("po-model", "train", prepared, "--minutes", 0.5)
    found = child("translation_children.placeholders", folder, prepared).facts
    intact = found["entries"] - len(found["lost"])
    whole = f"{intact} of {found['entries']} entries; {found['spans']} spans"
    yield Row("Placeholders kept, held-out PO entries", "translate", None, whole)
    model = bench.work / "fr-en.transformer.10"
    valid = bench.captions("val", "fr", "en")
    for (followed, kind), draw in product(((1, "always"), (0, "mostly")), range(6)):
        found = child("translation_children.glossary", model, *valid, draw, followed).facts
        for name in ("without", "with"):
            result = "{present:.1f}% of {uses} uses present; BLEU {bleu:.2f}".format(**found[name])
            job = f"{found['terms']} terms that val {kind} follows, draw {draw + 1}"
            yield Row(job, f"{name} --glossary", None, result)
    for case, bleu in child(
        "translation_children.cases", model, *bench.captions(TEST, "fr", "en")
    ).facts.items():
        yield Row(f"The test captions {case}", "translate", None, f"lower-cased BLEU {bleu:.1f}")
    found = child("translation_children.lone_words", model, bench.dictionary("fr-en")).facts
    yield Row("One word to a line", "translate", None, "{right:.1f}% of {words} right".format(**found))


def server(bench):
    folder, lines = bench.work / "fr-en.transformer.10", bench.work / "5000.fr"
    for name in ("fr", "en"):
        text = bench.captions("train", name)[0].read_text()
        lines.with_suffix(f".{name}").write_text("".join(text.splitlines(keepends=True)[:5000]))
    bulk = child("translation_children.translate", folder, lines, lines.with_suffix(".en"), "auto").facts[
        "rate"
    ]
    found = child("serving.measure_server", folder, lines, 300).facts
    rate = found.pop("sentences_per_second")
    yield Row("One short sentence", "serve", None, f"median {found.pop('median_ms'):.1f} ms")
    yield Row(
        "32 clients", "serve", None, f"{rate:,.0f} a second, {rate / bulk:.0%} of the {bulk:,.0f} in bulk"
    )
    yield Row("64 clients for 5 minutes, one request in 20 bad", "serve", None, str(found))
