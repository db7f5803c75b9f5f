import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexbridge as lb

PAIRS = [("Le chat dort, enfin.", "The cat sleeps, at last."), ("Où est la gare ?", "Where is the station?")]
(A, B), (C, D) = PAIRS


def languages(corpus):
    return corpus.source_lang, corpus.target_lang


@pytest.mark.parametrize("odd", ["\r", "\u2028", "\x85", "\f", "\t"])
def test_odd_characters_stay_in_their_sentence(write, odd):
    corpus = lb.Corpus.load(write("a.fr", f"un{odd}deux\r\ntrois"), write("a.en", "\ufeffone two\nthree \n"))
    assert list(corpus) == [(f"un{odd}deux", "one two"), ("trois", "three")]
    table = write("a.csv", f"un{odd}deux,one two\ntrois,three\n")
    assert list(lb.Corpus.load(table)) == list(corpus)


def test_unequal_line_counts_are_refused_with_both(write, command):
    status, _, error = command("prepare", write("a.fr", "a\nb\nc\n"), write("a.en", "a\nb\n"), "-o", "out")
    assert status == 2 and "a.fr has 3 lines and a.en has 2" in error


def test_a_blank_side_is_dropped_and_counted(write):
    corpus = lb.Corpus.load(write("a.fr", "un\n \ntrois\nun\n"), write("a.en", "one\ntwo\n\none\n"))
    assert list(corpus) == [("un", "one")] * 2 and corpus.dropped == {"blank side": 2}


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("train.fr", "train.en", ("fr", "en")),
        ("news.de-en.en.gz", "news.de-en.de.gz", ("en", "de")),
        ("train_fr.txt", "train_wol.txt", ("fr", "wol")),
        ("a.pt-BR", "a.pt-PT", ("pt-BR", "pt-PT")),
        ("TRAIN.FR", "TRAIN.EN", ("fr", "en")),
        ("train.src", "train.tgt", (None, None)),
        ("new/a.txt", "fr/a.txt", (None, None)),
        ("el gato.txt", "the cat.txt", (None, None)),
        ("old.txt", "new.txt", (None, None)),
        ("French.txt", "English.txt", ("fr", "en")),
        ("data/fr/train.txt", "data/en/train.txt", ("fr", "en")),
    ],
)
def test_languages_from_file_names(write, source, target, expected):
    assert languages(lb.Corpus.load(write(source, "a"), write(target, "b"))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("French to English.tsv", ("fr", "en")),
        ("memory_fr-CA_en-US.tsv", ("fr-CA", "en-US")),
        ("textes en français.tsv", (None, None)),
        ("corpus de fr-en.tsv", ("fr", "en")),
        ("datos_de_es-en.tsv", ("es", "en")),
        ("dialogos en es.tsv", (None, None)),
        ("fr-all.tsv", (None, None)),
    ],
)
def test_languages_from_a_table_name(load, name, expected):
    assert languages(load(name, f"{A}\t{B}")) == expected


def test_options_find_their_languages_in_a_name(write, load):
    wanted = {"source_lang": "wol", "target_lang": "ful"}
    assert list(load("ful-wol.tsv", f"{A}\t{B}", **wanted)) == [(B, A)]
    assert list(lb.Corpus.load(write("a_ful.txt", A), write("a_wol.txt", B), **wanted)) == [(B, A)]


def test_files_listed_by_language_are_refused(write):
    files = [write(name, "a") for name in ("dev.en", "test.en", "dev.fr", "test.fr")]
    with pytest.raises(lb.InputError, match=r"dev\.en: would be paired with test\.en"):
        lb.Corpus.load(*files)
    assert len(lb.Corpus.load(*files[:2])) == 1  # paraphrases
    files = [write(name, name) for name in ("train.en.bpe", "train.fr.bpe", "extra.en", "extra.fr")]
    assert lb.Corpus.load(*files).targets == ["train.fr.bpe", "extra.fr"]


def test_one_trailing_tab_shifts_nothing(load):
    rows = [f"{A}\t{B}\tCC-BY", f"{A}\t{B}\tCC-BY\t", f"{A}\t{B}\tCC-BY"]
    assert list(load("a.tsv", "\n".join(rows))) == [(A, B)] * 3


def test_files_are_turned_to_one_direction(write):
    files = write("a.fr", A), write("a.en", B), write("b.tsv", f"en\tfr\n{D}\t{C}\n")
    assert list(lb.Corpus.load(*files)) == PAIRS
    assert list(lb.Corpus.load(*files, source_lang="en")) == [(B, A), (D, C)]


def test_an_option_overrules_a_name_with_a_warning(write, caplog):
    corpus = lb.Corpus.load(write("a.fr", A), write("a.en", B), source_lang="oc")
    assert languages(corpus) == ("oc", "en") and list(corpus) == PAIRS[:1]
    assert "seems to hold fr and en" in caplog.text


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


FORMS = {
    "plain.tsv": (f"{A}\t{B}\n\n{C}\t{D}", None, None),
    "news.fr-en.tsv.gz": (gzip.compress(f"{A}\t{B}\n{C}\t{D}".encode()), "fr", "en"),
    "unknown-codes.tsv": (f"fr\twol\n{A}\t{B}\n{C}\t{D}\n", "fr", "wol"),
    "joined.tsv": (f"fr\ten\n{A}\t{B}\nfr\ten\n{C}\t{D}\n", "fr", "en"),
    "joined.csv": (f'\ufeff"fr";"en"\n{A};{B}\n\ufeff"en";"fr"\n{D};{C}\n', "fr", "en"),
    "joined.jsonl": ("".join("\ufeff" + jsonl(pair) for pair in PAIRS), None, None),
    "keys.tsv": (f"cat.sleeps\t{A}\t{B}\nSTATION_1\t{C}\t{D}\n", None, None),
    "named-keys.tsv": (f"key\tFrench\tWolof\ncat.sleeps\t{A}\t{B}\naskWay\t{C}\t{D}\n", "fr", "wolof"),
    "lower-case.tsv": (f"french\twolof\n{A}\t{B}\n{C}\t{D}\n", "fr", "wolof"),
    "notes.tsv": (f"id\tFrench\tWolof\tNotes\n1\t{A}\t{B}\tx\n2\t{C}\t{D}\t\n", "fr", "wolof"),
    "norwegian.tsv": (f"fr\tno\tcomment\n{A}\t{B}\tx\n{C}\t{D}\ty\n", "fr", "no"),
    "challenge.tsv": (f"fra\twol\t{A}\t{B}\nfra\twol\t{C}\t{D}\n", "fra", "wol"),
    "extras.jsonl": (jsonl(*({"fr": s, "en": t, "ts": 1, "tag": "x"} for s, t in PAIRS)), "fr", "en"),
    "crawled.tsv": (f"http://a.fr\t2024-01-01\t{A}\t{B}\nhttp://b.fr\t2024-01-02\t{C}\t{D}\n", None, None),
    "remark.tsv": (f"{A}\t{B}\tgood\n{C}\t{D}\t1\n\t\t2\n", None, None),
    "provenance.tsv": (f"source\ttext\ttranslation\nbible\t{A}\t{B}\nnews\t{C}\t{D}\n", None, None),
    "located.tsv": (f"reference\tsource\ttarget\na.py\t{A}\t{B}\nb.py\t{C}\t{D}\n", None, None),
    "phrasebook.csv": (f"French;English;{A};{B}\nEnglish;French;{D};{C}\n", "fr", "en"),
    "both-ways.jsonl": (
        jsonl(
            {"src_lang": "fr", "tgt_lang": "en", "src": A, "tgt": B},
            {"src_lang": "en", "tgt_lang": "fr", "src": D, "tgt": C},
        ),
        "fr",
        "en",
    ),
    "wide-header.csv": (f"fr;en;\n{A};{B}\n{C};{D}\n", "fr", "en"),
    "attribution.tsv": (f"{A}\t{B}\tCC-BY 2.0 #1\n{C}\t{D}\tCC-BY 2.0 #2\n", None, None),
    "numbered.tsv": (f"1\t{A}\t77\t{B}\n2\t{C}\t78\t{D}\n", None, None),
    "quoted.tsv": (f'"{A}"\t"{B}"\n{C}\t{D}\n', None, None),
    "roles.csv": (f'id,target,source\n1,"{B}","{A}"\n2,{D},{C}\n', None, None),
    "excel.csv": (f"\ufeffMy memory;\r\n;\r\nFrench;English\r\n{A};{B}\r\n{C};{D}\r\n", "fr", "en"),
    "declared.csv": (f"sep=|\nSource (fr-CA)|Target (en)\n{A}|{B}\n{C}|{D}\n", "fr-CA", "en"),
    "nested.json": (
        jsonl({"translation": {"fr": A, "en": B}}, {"translation": {"en": D, "fr": C}}),
        "fr",
        "en",
    ),
    "flat.jsonl": (jsonl(*({"id": 1, "src": s, "tgt": t} for s, t in PAIRS)), None, None),
    "array.json": (json.dumps([{"fr": s, "en": t} for s, t in PAIRS], indent=1), "fr", "en"),
    "fr-en.jsonl": (jsonl(*({"en": t, "fr": s} for s, t in PAIRS)), "fr", "en"),
    "lists.jsonl": (jsonl(*PAIRS), None, None),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(load, name):
    corpus = load(name, FORMS[name][0])
    assert list(corpus) == PAIRS and languages(corpus) == FORMS[name][1:]


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Non", dit-il.', '"No," he said.'), ("Un tuyau de 2 pouces", 'A 2" pipe')],
        [('"Viens', "Come"), ('ici"', "here")],
        [('"Oui."', '"Yes."'), ("non", "no")],
        [("oui", "yes"), ("non", "no")],
        [("Home", "Accueil"), ("iPhone", "iPhone"), ("2024-01-02", "02/01/2024")],
        [("oui", "yes"), (A, B), (C, D)],
    ],
)
def test_what_only_looks_like_syntax_is_text(load, pairs):
    assert list(load("a.tsv", "".join(f"{s}\t{t}\n" for s, t in pairs))) == pairs


def test_categories_and_punctuation_are_not_columns(load):
    pairs = [(f"Oui; {n} fois", f"Yes {n} times") for n in range(20)]
    assert list(load("a.csv", "".join(f"{s},{t}\n" for s, t in pairs))) == pairs
    assert list(load("a.tsv", "".join(f"news\t{s}\t{t}\n" for s, t in pairs))) == pairs


@pytest.mark.parametrize(
    ("row", "pairs"),
    [
        ("1\t{}\t2\t{}\n", [("of", "de"), ("hi", "ola"), ("you", "tu")]),
        ("{}\t{}\tCC-BY 2.0 (France) #{n}\n", [("Go.", f"Va {n} fois.") for n in range(20)]),
    ],
)
def test_short_and_repeated_sentences_are_not_labels(load, row, pairs):
    assert list(load("a.tsv", "".join(row.format(*pair, n=n) for n, pair in enumerate(pairs)))) == pairs


@pytest.mark.parametrize("joined", [False, True])
def test_tables_that_share_an_unknown_language_are_not_mixed(write, joined):
    texts = ["English,Wolof\nYes,Waaw\n", "French,Wolof\nOui,Waaw\n"]
    files = [write(f"{n}.csv", text) for n, text in enumerate(["".join(texts)] if joined else texts)]
    with pytest.raises(lb.InputError, match=r"3 languages \(en, wolof, fr\)"):
        lb.Corpus.load(*files)
    assert list(lb.Corpus.load(*files, source_lang="en")) == [("Yes", "Waaw")]
    assert list(lb.Corpus.load(*files, source_lang="wo", target_lang="fr")) == [("Waaw", "Oui")]


def test_an_unnamed_side_does_not_take_in_another_language(write):
    files = [write(f"{code}.csv", f"source ({code}),target\na,b\n") for code in ("en", "fr")]
    with pytest.raises(lb.InputError, match="hold en, fr and a language that they do not name"):
        lb.Corpus.load(*files)


def test_numbers_read_as_sentences_give_a_warning(load, caplog):
    assert len(load("a.tsv", f"1\t{A}\n2\t{C}\n")) == 2 and "holds only numbers" in caplog.text


SENTENCES = st.lists(st.sampled_from([*'é\t\n",;\u2028', " b"]), max_size=5).map(lambda x: f"a{''.join(x)}z")


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, pairs, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("source", "target"), *pairs])
    path = tmp_path_factory.getbasetemp() / ("written.tsv" if delimiter == "\t" else "written.csv")
    path.write_bytes(text.getvalue().encode())
    assert list(lb.Corpus.load(path)) == pairs


def test_naming_languages_picks_columns(load):
    table = "en,fr,de\ncat,chat,Katze\ndog,chien,\n"
    corpus = load("a.csv", table, source_lang="de", target_lang="fra")
    assert list(corpus) == [("Katze", "chat")] and corpus.dropped == {"blank side": 1}
    with pytest.raises(lb.InputError, match=r"3 languages \(en, fr, de\).*--source-lang"):
        load("a.csv", table)
    with pytest.raises(lb.InputError, match="no text in both es and en; it holds en, fr, de"):
        load("a.csv", table, source_lang="es", target_lang="en")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "a\tb\nc\nd\te\nf\tg\th\n", "a.tsv, line 2: has 1 field where 2 .* line 4"),
        ("a.csv", 'a,b\n"c\nd",e\nf,g,h\n', "a.csv, line 4: has 3 fields"),
        ("a.csv", 'a,b\n"c,d\n', "a.csv, line 2: is not valid CSV"),
        ("a.tsv", b"a\tb\n\xe9\te\n", "a.tsv, line 2: .*--encoding"),
        ("a.csv", "fr,en,note\noui,yes,\nnon, merci,no thanks,\n", "a.csv, line 3: has 4 fields"),
        ("a.tsv", "un\tone".encode("utf-16-le"), "a.tsv, line 1: .*--encoding"),
        ("a.json", '{\n"a": "b"\n}', "a.json, line 1: begins an object of several lines"),
        ("a.json", '{"ok": "OK", "yes": "Oui"}', "a.json, line 1: holds a single object"),
        ("a.json", '{"translation": {"ok": "OK", "yes": "Oui"}}', "a.json, line 1: holds a single object"),
        ("a.csv", "id,en\n1,Good day\n2,Thank you\n", "no two columns of text"),
        ("a.tsv", "", "no sentence pairs"),
        ("a.jsonl", '{"fr": "a", "en": "b"}\n{"fr": \n', "a.jsonl, line 2: is not valid JSON"),
        ("a.jsonl", '{"fr": "a", "en": ["b"]}\n', "a.jsonl, line 1: is not a sentence"),
        ("a.jsonl", '{"fr": "a", "en": "\\ud83d"}\n', "a.jsonl, line 1: .*surrogate"),
        ("a.po", '# a\rmsgid "a"\rmsgstr "b"\r', "end in CR alone"),
        ("a.txt", "a\tb\n", "only one side of a corpus"),
        ("a.xlsx", "PK", "save the sheet as CSV"),
    ],
)
def test_broken_files_name_place_and_cause(load, name, content, message):
    with pytest.raises(lb.InputError, match=message):
        load(name, content)


def test_a_list_of_files_is_not_taken_for_a_pair(tmp_path):
    paths = [tmp_path / "a.fr", tmp_path / "a.en"]
    for path, text in zip(paths, ("chien\n", "dog\n"), strict=True):
        path.write_text(text)
    assert list(lb.Corpus.load(paths)) == [("chien", "dog")]
