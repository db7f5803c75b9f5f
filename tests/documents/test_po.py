import io
import shutil
import subprocess

import polib
import pytest

from lexbridge.documents import translate_document
from lexbridge.errors import InputError

HEADER = r"""msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"

"""
TEMPLATE = r"""#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

"""
ENTRIES = r"""#, c-format
msgid "Copied %d of %s, or 5%%\n"
msgstr ""

#, python-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#, python-format
msgid "One day"
msgid_plural "%(n)d days"
msgstr[0] ""
msgstr[1] ""

#, python-brace-format
msgctxt "greeting"
msgid "Hello {name}, say \"a\\b\""
msgstr ""

#, java-format
msgid "Open {0} now"
msgstr ""

#, csharp-format
msgid "Close {0} now"
msgstr ""
"""


@pytest.fixture
def msgfmt():
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")

    def check(content):
        command = ["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"]
        done = subprocess.run(command, input=content, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    return check


def parsed(result):
    return polib.pofile(result.content.decode())


@pytest.mark.parametrize("header", [HEADER, TEMPLATE, "", 'msgid ""\nmsgstr "Language: \\nX-A: b"\n'])
def test_msgfmt_accepts_the_result(run, translator, msgfmt, header):
    result = run("a.pot", header + ENTRIES, translator)
    assert (result.translated, result.left, len(translator.calls)) == (6, 0, 1)
    assert len(parsed(result).fuzzy_entries()) == 6
    assert parsed(result).metadata["Language"] == "fr"
    msgfmt(result.content)


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ja", "N"),
        ("de", "1N"),
        ("pt-BR", "1N"),
        ("pl", "1NN"),
        ("ru", "NNN"),
        ("gd", "NNNN"),
        ("hsb", "NNNN"),
        ("mt", "1NNNN"),
        ("br", "NNNNN"),
        ("ar", "N1NNNN"),
        (None, "1N"),
    ],
)
def test_plural_forms(run, upper, msgfmt, language, forms):
    result = run("a.pot", TEMPLATE + ENTRIES, upper, target_lang=language)
    expected = [{"1": "ONE DAY", "N": "%(n)d DAYS"}[form] for form in forms]
    assert list(parsed(result).find("One day").msgstr_plural.values()) == expected
    msgfmt(result.content)


def test_one_is_not_shown_for_21_in_an_entry_without_flags(run, upper):
    content = 'msgid "One file"\nmsgid_plural "{n} files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    assert parsed(run("a.pot", content, upper, target_lang="ru"))[0].msgstr_plural[0] == "{n} FILES"


def test_directives_from_inttypes(run, upper, msgfmt):
    result = run("a.po", HEADER + '#, c-format\nmsgid "%<PRIu64> files"\nmsgstr ""\n', upper)
    assert parsed(result)[0].msgstr == "%<PRIu64> FILES"
    msgfmt(result.content)


@pytest.mark.parametrize(
    ("source", "shown", "translation", "expected"),
    [
        ("&File", "File", "Fichier", "&Fichier"),
        ("E&xit %s", "Exit %s", "%x Quitter", "%x &Quitter"),
        ("Save _As…", "Save As…", "Sauver sous…", "S_auver sous…"),
        ("_Open...", "Open...", "打开...", "打开(_O)..."),
        *((text, text, "x", "x") for text in ["R&D", "A & B", "Bad max_length", "An _odd_ one", "A&amp;b"]),
        *((text, text, "x", "x") for text in ["User_id", "Rock&roll is loud.", "Field '_State' is bad"]),
    ],
)
def test_access_keys(run, source, shown, translation, expected):
    content = f'msgid "{source}"\nmsgstr ""\n'
    result = run("a.po", content, lambda texts: [{shown: translation}[text] for text in texts])
    assert parsed(result)[0].msgstr == expected


def test_an_empty_catalogue_in_the_source_language_is_a_template(run, upper):
    head = 'msgid ""\nmsgstr ""\n"Language: en\\n"\n"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
    entry = 'msgid "%d cat"\nmsgid_plural "%d cats"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    filled = parsed(run("a.po", head + entry, upper, source_lang="en", target_lang="ru"))
    assert filled.metadata["Language"] == "ru" and len(filled[0].msgstr_plural) == 3
    filled = parsed(run("c.po", head + 'msgid "a"\nmsgstr ""\n', upper, source_lang="en", target_lang="ru"))
    assert "nplurals=3" in filled.metadata["Plural-Forms"]
    with pytest.raises(InputError, match="ru"):
        run("b.po", head + 'msgid "a"\nmsgstr "b"\n', upper, source_lang="en", target_lang="ru")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_nothing_else_changes(run, upper, newline):
    marked = HEADER + (
        '#, fuzzy\n#~ msgid "old"\n#~ msgstr ""\n\n'
        '#: a.c:1\n«|#, fuzzy\n»#| msgid "x"\nmsgid ""\n"a\u2028"\n  "b\\nc"\n'
        'msgstr ""«|\n"A\u2028B\\n"\n"C"»\n'
        '#,«| fuzzy,» no-wrap\nmsgid "\\033caf\\303\\251"\nmsgstr "«|\\033CAFÉ»"\n\n\n'
        '#, fuzzy\nmsgid "d"\nmsgstr   "kept"  \n\n'
        '«|#, fuzzy\n»msgid "e"\nmsgid_plural "f"\nmsgstr[0]  "kept"\nmsgstr[1] "«|F»"'
    )
    before = "".join(part.split("»")[-1] for part in marked.split("«|"))
    after = marked.replace("«|", "").replace("»", "")
    result = run("a.po", before.replace("\n", newline), upper)
    assert result.content.decode() == after.replace("\n", newline)
    assert run("a.po", result.content, upper).content == result.content


def test_memory(run, upper, msgfmt):
    entries = 'msgid "Cafe\u0301\\n"\nmsgstr ""\n\nmsgctxt "c"\nmsgid "Café"\nmsgstr ""\n\n'
    entries += '#, c-format\nmsgid "a %d"\nmsgstr ""\n'
    result = run("a.po", HEADER + entries, upper, memory={"Café": "Bistro", "a %d": "no number"})
    filled = [(entry.msgstr, entry.fuzzy) for entry in parsed(result)]
    assert filled == [("Bistro\n", False), ("Bistro", True), ("A %d", True)]
    assert (result.translated, result.from_memory, upper.calls) == (1, 2, [["a %d"]])
    msgfmt(result.content)


@pytest.mark.parametrize(
    ("entry", "translation"),
    [
        ('#, c-format\nmsgid "%s of %d"', "%d de %s"),
        ('#, c-format\nmsgid "%s"', "%s %s"),
        ('#, sh-format\nmsgid "$A"', "$A $B"),
        ('msgid "a"', " "),
        ('msgid "{n, plural, one {a} other {b}}"', "c"),
    ],
)
def test_an_entry_that_would_break_is_left(run, entry, translation):
    content = f'{HEADER}{entry}\nmsgstr ""\n'
    result = run("a.po", content, lambda texts: [translation] * len(texts))
    assert (result.content.decode(), result.translated, result.left) == (content, 0, 1)


def test_charsets(run, msgfmt):
    entries = 'msgid "é"\nmsgstr ""\n\nmsgid "b"\nmsgstr ""\n'
    latin = (HEADER.replace("UTF-8", "ISO-8859-1") + entries).encode("latin-1")
    result = run("a.po", latin, lambda texts: ["l’" + texts[0], "ж"])
    assert result.content == latin.replace(
        b'msgid "\xe9"\nmsgstr ""', b'#, fuzzy\nmsgid "\xe9"\nmsgstr "l\'\xe9"'
    )
    assert result.left == 1
    msgfmt(result.content)

    clean = run("a.po", HEADER + entries, list).content
    assert run("a.po", "\ufeff" + HEADER + entries, list).content == clean
    assert run("a.po", (HEADER + entries).encode("utf-16"), list, encoding="utf-16").content == clean


@pytest.mark.parametrize("language", [None, "fr-CA", "fra", "French", "tgt"])
def test_only_a_clearly_different_language_is_refused(run, upper, language):
    assert run("a.po", HEADER + ENTRIES, upper, target_lang=language).translated


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER.replace("fr", "de_AT"), "line 2: its target language is de_AT, but the translator's is fr"),
        (HEADER + 'msgid "a\nmsgstr ""\n', "line 7: is not valid PO"),
        (HEADER + 'msgid "a"\n', "line 7: .*msgstr"),
        (HEADER.encode() + b'msgid "\xe9"\nmsgstr ""\n', "line 7: .*--encoding"),
    ],
)
def test_bad_input(run, upper, content, message):
    with pytest.raises(InputError, match=f"a.po, {message}"):
        run("a.po", content, upper)
    assert not upper.calls


def test_a_pipe(monkeypatch, upper):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((HEADER + ENTRIES).encode())))
    assert translate_document("-", "po", upper, source_lang=None, target_lang=None).translated == 6
