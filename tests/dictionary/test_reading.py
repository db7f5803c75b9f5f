import gzip
from unicodedata import normalize

import pytest

from lexbridge.dictionary import Dictionary
from lexbridge.errors import InputError

PAIRS = [("cat", "chat"), ("summer", "été")]
SAME_PAIRS = {
    "space": "cat chat\nsummer été\n",
    "aligned": "  cat     chat \nsummer  été\t\n",
    "tab": "cat\tchat\nsummer\tété",
    "comma": "cat,chat\nsummer,été\n",
    "comma and space": "cat, chat\nsummer , été \n",
    "semicolon": "cat;chat\nsummer;été\n",
    "windows": "\ufeffcat,chat\r\n\r\nsummer,été\r\n\r\n",
    "decomposed": "cat chat\nsummer e\u0301te\u0301\n",
    "repeats": "cat chat\nsummer été\ncat chat\n",
    "quoted": '"cat","chat"\n"summer","été"\n',
    "quoted tabs": '"cat"\t"chat"\n"summer"\t"été"\n',
    "quoted spaces": '"cat" "chat"\n"summer" "été"\n',
    "scores": "cat chat 0.9\nsummer été -1e-3\n",
    "missing scores": "cat,chat,NaN\nsummer,été,\n",
    "decimal commas, space": "cat chat 0,9\nsummer été 0,8\n",
    "decimal commas, semicolon": "cat;chat;0,9;0,5;given\nsummer;été;0,8;0,4;induced\n",
    "one trailing tab": "source\ttarget\tscore\ncat\tchat\t1\t\nsummer\tété\t2\ncat\tchat\t3\n",
    "sep line": "sep=;\ncat;chat\nsummer;été\n",
    "empty rows and columns": ";;;\n;cat;chat;;\n;;;\n;summer;été;;\n",
    "title": "Glossary\ncat\tchat\nsummer\tété\n",
    "title, space": "My little glossary\n\ncat chat\nsummer été\n",
    "title, header": "My glossary,\nExported:,2024-05-01\n,\nEnglish,French\ncat,chat\nsummer,été\n",
    "unknown header": "foo,bar,weight\ncat,chat,1\nsummer,été,2\n",
    "two-row header": "Words,,Values\nword,translation,score\ncat,chat,1\nsummer,été,2\n",
    "repeated header": "en,fr\ncat,chat\nen,fr\nsummer,été\n",
    "joined": "\ufeffen,fr\ncat,chat\n\ufeffen,fr\nsummer,été\n",
    "joined, no header": '\ufeffcat,chat\n\ufeff"summer",été\n',
    "joined json": '{"word": "cat", "translation": "chat"}\n\ufeff{"word": "summer", "translation": "été"}',
    "typed, with bullets": "Words\n\nEnglish - French\n- cat: chat\n- summer = été\n- cat: chat\n",
    "typed, numbered": '1. "cat": "chat"\n2. "summer": "été"\n',
    "provenance": "word,source,translation\ncat,mine,chat\nsummer,yours,été\n",
    "language columns": "source_lang,target_lang,source,target\nen,fr,cat,chat\nen,fr,summer,été\n",
    "named index": "id,English,Wolof\n1,cat,chat\n2,summer,été\n",
    "index": ",0,1\n0,cat,chat\n1,summer,été\n",
    "named columns": "id,pos,target,source\n7,noun,chat,cat\n9,noun,été,summer\n",
    "notes": 'source,target,note\ncat,chat,"two\nlines"\nsummer,été\n',
    "json lines": '{"word": "cat", "translation": "chat"}\n\n{"source": "summer", "target": "été"}\n',
}


@pytest.mark.parametrize("text", SAME_PAIRS.values(), ids=SAME_PAIRS)
def test_every_form_gives_the_same_pairs(file, text):
    assert Dictionary.load(file(text)).pairs == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "source,target",
        "English;French",
        "en\tfr",
        "word1 word2",
        "en-US,fr-FR",
        "Source term\tTarget term",
        "src_word,tgt_word",
        "mot;traduction",
        "English,Wolof",
    ],
)
def test_a_header_is_not_a_pair(file, header):
    delimiter = next(d for d in "\t,; " if d in header)
    assert Dictionary.load(file("\n".join([header, *map(delimiter.join, PAIRS)]))).pairs == PAIRS


@pytest.mark.parametrize("delimiter", " \t,;")
@pytest.mark.parametrize(
    "first",
    [
        "word mot",
        "source source",
        "english anglais",
        "English Anglais",
        "de of",
        "it es",
        "Haus House",
        "1 1",
    ],
)
def test_a_real_first_pair_is_kept(file, first, delimiter):
    pairs = [tuple(first.split()), *PAIRS]
    assert Dictionary.load(file("\n".join(map(delimiter.join, pairs)))).pairs == pairs


def test_capitalised_pairs_above_two_language_names_are_kept(file):
    pairs = [("Haus", "House"), ("Englisch", "English"), ("Latin", "Latein"), ("Hund", "Dog")]
    assert Dictionary.load(file("\n".join(map("\t".join, pairs)))).pairs == pairs


@pytest.mark.parametrize("delimiter", " \t")
@pytest.mark.parametrize(
    "word", [",", ";", '"', '""', '"a"', "#", "nan", "1,000", "a\xa0b", "\xa0", "a\u2028b", "\x85", "'-", "{"]
)
def test_odd_words_are_vocabulary(file, word, delimiter):
    pairs = [(word, word), ("cat", "chat"), (word, "x"), ("y", word)]
    assert Dictionary.load(file("\n".join(map(delimiter.join, pairs)))).pairs == pairs


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("ice cream\tglace\n", ("ice cream", "glace")),
        ("ice cream,glace\n", ("ice cream", "glace")),
        ('"ice cream" glace\ncat chat\n', ("ice cream", "glace")),
        ('"yes, sir","oui, ""chef"""\n', ("yes, sir", 'oui, "chef"')),
        ('"yes, sir"\toui\ncat\tchat\n', ("yes, sir", "oui")),
        ("yes, sir;oui\ncat;chat\n", ("yes, sir", "oui")),
    ],
)
def test_phrases(file, text, pair):
    assert Dictionary.load(file(text)).pairs[0] == pair


@pytest.mark.parametrize(
    "mark", [": ", ":", " : ", ":\t", "：", " = ", "=", " - ", " — ", " -> ", "=>", " → "]
)
def test_typed_marks_divide_a_line(file, mark):
    pairs = [*PAIRS, ("ice cream", "glace"), ("rainbow", "arc-en-ciel"), ("1. Mai", "1er mai")]
    assert Dictionary.load(file("\n".join(map(mark.join, pairs)))).pairs == pairs


@pytest.mark.parametrize("delimiter", " \t,")
@pytest.mark.parametrize(
    "pair", [("Name:", "Nom:"), ("10:30", "10h30"), ("http://a.fr", "site"), ("=", "="), ("-", "tiret")]
)
def test_marks_within_cells_are_text(file, pair, delimiter):
    assert Dictionary.load(file(delimiter.join(pair))).pairs == [pair]


def test_numerals_under_a_language_are_words(file):
    assert Dictionary.load(file("en,fr,note\n1,un,x\n2,deux,y\n")).pairs == [("1", "un"), ("2", "deux")]


def test_rows_with_an_empty_side_are_skipped_and_counted(file, caplog):
    assert Dictionary.load(file("cat,chat\ndog,\nsummer,été\n,eau\n")).pairs == PAIRS
    assert "2 rows with an empty side, the first on line 2" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("source,target\n", "has no entries"),
        ("cat\ndog\n", "line 1: looks like running text or a word list"),
        ("It was the best of times.\nIt was not.\n", "line 1: looks like running text"),
        ("It was the best of times, it was the worst of times.\n" * 3, "line 1: looks like running text"),
        ("2 3\ncat 0.1 0.2 -0.3\ndog 0.4 0.5 0.6\n", "looks like word vectors"),
        ("the 900\nof 500\nand 400\n", "looks like words with numbers"),
        ("cat chat\n\ndog\nsummer été\n", "line 3: 'dog' has too few columns"),
        ("cat\tchat\nice cream\nsummer\tété\n", "line 2: 'ice cream' has too few columns"),
        ("cat chat\nice cream glace\nsummer été\n", "line 2: the third column, 'glace', is not a score"),
        ("cat,chat,minou\ndog,chien\n", "line 1: the third column, 'minou'"),
        ("en,fr\ncat,chat\nyes, sir,oui\n", "line 3: has more columns than the header"),
        ('cat,chat\n"dog,chien\nsummer,été\n', "line 2: is not valid CSV"),
        ('cat,chat\n",a\ndog,chien\n",b\n', "line 2: a quoted word runs past the line end"),
        ("cat;chat,minou\ndog;chien,toutou\n", "line 1: both commas and semicolons"),
        ("en,fr,note\ncat,chat,\nyes, sir,oui,\n", "line 3: has more columns than the header"),
        ("en,fr\ncat,chat\nfr,en\nété,summer\n", "line 3: the header comes again in another order"),
        ("English,Wolof\ncat,muus\nFrench,Wolof\n", "line 3: a second header names other languages"),
        ("cat: chat\ndog: chien, toutou\n", "line 2: .* could hold a phrase or several words"),
        ("cat: chat\ndog chien\nsummer: été\n", "line 2: 'dog chien' has too few columns"),
        ('# Terms\nmsgid "cat"\nmsgstr "chat"\n', "line 2: is PO or XML"),
        ('<?xml version="1.0"?>\n<tmx version="1.4">\n', "line 1: is PO or XML"),
        ("cat chat\rdog chien\r", "line 1: its lines end in CR"),
        ('{"word": "cat", "translation": "chat"}\n{"word": "dog"', "line 2: is not a JSON object"),
    ],
)
def test_broken_files_are_explained(file, text, message):
    path = file(text)
    with pytest.raises(InputError, match=message) as error:
        Dictionary.load(path)
    assert str(error.value).startswith(str(path))


def test_a_workbook_is_refused(file):
    with pytest.raises(InputError, match="save the sheet as CSV"):
        Dictionary.load(file("PK", "words.xlsx"))


def test_encoding_and_compression(file, tmp_path):
    path = file(SAME_PAIRS["space"], encoding="cp1252")
    with pytest.raises(InputError, match="line 2"):
        Dictionary.load(path)
    assert Dictionary.coerce(path, encoding="cp1252").pairs == PAIRS
    (tmp_path / "words.gz").write_bytes(gzip.compress(SAME_PAIRS["space"].encode()))
    assert Dictionary.load(tmp_path / "words.gz").pairs == PAIRS


def test_coerce(file):
    path = file(SAME_PAIRS["tab"])
    dictionary = Dictionary.coerce(str(path))
    assert (list(dictionary), len(dictionary), dictionary.origin) == (PAIRS, 2, str(path))
    assert Dictionary.coerce(dictionary) is dictionary
    assert dictionary.swapped().pairs == [("chat", "cat"), ("été", "summer")]
    for thing in iter(PAIRS), [list(pair) for pair in PAIRS], {"cat": "chat", "summer": ["été", "été"]}:
        assert Dictionary.coerce(thing).pairs == PAIRS


@pytest.mark.parametrize("thing", [["to", "be"], [("cat",)], [(1, 2)], {"cat": None}, 3])
def test_coerce_refuses_what_is_not_pairs(thing):
    with pytest.raises(InputError, match="is not a"):
        Dictionary.coerce(thing)


def test_real_dictionaries_lose_no_pair(data):
    paths = sorted((data / "dictionaries").iterdir())
    assert paths
    for path in paths:
        lines = normalize("NFC", path.read_text("utf-8")).rstrip("\n").split("\n")
        pairs = (tuple(line.split("\t" if "\t" in line else " ")) for line in lines)
        assert Dictionary.load(path).pairs == list(dict.fromkeys(pairs)), path.name
