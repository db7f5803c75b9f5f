import pytest

import lexbridge as lb
from lexbridge.corpus.po import parse_po
from lexbridge.corpus.xml import parse_xml
from lexbridge.languages import same_language


def tmx(*units, prologue=""):
    variants = (
        "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in unit.items())
        for unit in units
    )
    body = "".join(f"<tu>{unit}</tu>\n" for unit in variants)
    return f'{prologue}<tmx version="1.4"><header srclang="en-US"/><body>\n{body}</body></tmx>'


def po(language, body, plural="nplurals=2; plural=(n > 1);"):
    return f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Plural-Forms: {plural}\\n"\n\n{body}'


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [("en-US", "en", True), ("en_US", "EN-us", True), ("pt-BR", "pt-PT", False), ("en", "eo", False)],
)
def test_same_language(a, b, same):
    assert same_language(a, b) == same_language(b, a) == same


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx(load, encoding):
    bold = '<bpt i="1">&lt;b&gt;</bpt>{}<ept i="1">&lt;/b&gt;</ept>'.format
    text = tmx(
        {
            "fr": f"Un {bold('été')} <hi>chaud</hi>",
            "en-US": f"A hot<!-- c --> {bold('summer')}<ph>{{0}}</ph>",
        },
        {"EN": 'R&amp;D<ph type="lb"/>team', "fr-FR": "Équipe"},
        {"en": "Alone"},
        prologue=f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">',
    )
    corpus = load("a.tmx", text.encode(encoding))
    assert list(corpus) == [("A hot summer", "Un été chaud"), ("R&D team", "Équipe")]
    assert (corpus.source_lang, corpus.target_lang, corpus.dropped) == ("en-US", "fr", {"untranslated": 1})


def test_tmx_of_several_languages(load):
    text = tmx({"en-US": "bus", "pt-PT": "autocarro", "pt-BR": "ônibus"}, {"en": "cat", "pt-PT": "gato"})
    with pytest.raises(lb.InputError, match="3 languages"):
        load("a.tmx", text)
    corpus = load("a.tmx", text, source_lang="pt_BR", target_lang="en")
    assert list(corpus) == [("ônibus", "bus")] and corpus.dropped == {"no such language": 1}
    assert load("a.tmx", text, target_lang="pt-PT").sources == ["bus", "cat"]


@pytest.mark.parametrize("definition", ['"private"', 'SYSTEM "other.txt"'])
def test_entities_are_not_expanded(write, load, definition):
    write("other.txt", "private")
    text = tmx({"en": "a &e;", "fr": "b"}, prologue=f"<!DOCTYPE tmx [<!ENTITY e {definition}>]>")
    with pytest.raises(lb.InputError, match="line 2: uses the entity &e;"):
        load("a.tmx", text)
    assert "private" not in "".join(parse_xml("a.tmx").getroot().itertext())


@pytest.mark.parametrize("name", ["a.tmx", "a.xlf"])
@pytest.mark.parametrize("text", [b"<a>\n<b></a>", b"<a>\n&nbsp;</a>", b"<a>\n<b>", b"<a>\n\xe9 </a>"])
def test_broken_xml(load, name, text):
    with pytest.raises(lb.InputError, match=f"{name}, line 2: is not well-formed"):
        load(name, text)


CATALOGUE = """#no space
msgctxt "menu"
msgid "Open"
msgstr "Ouvrir"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d fichier"
msgstr[1] "%d fichiers"

msgid ""
"a\u2028b \\"c\\"\\n"
msgstr "d\fe\x85f\\n"

#, fuzzy
msgid "Close"
msgstr "Ouvrir"

msgid "Quit"
msgstr ""

#~ msgid "Old"
#~ msgstr "Vieux"
"""


def test_po(load):
    pairs = [
        ("Open", "Ouvrir"),
        ("%d file", "%d fichier"),
        ("%d files", "%d fichiers"),
        ('a\u2028b "c"\n', "d\fe\x85f\n"),
    ]
    corpus = load("a.po", po("fr", CATALOGUE))
    assert list(corpus) == pairs and (corpus.source_lang, corpus.target_lang) == ("en", "fr")
    assert corpus.dropped == {"fuzzy": 1, "untranslated": 1, "obsolete": 1}
    assert list(lb.Corpus.load("a.po", source_lang="fr", target_lang="en")) == [(t, s) for s, t in pairs]


@pytest.mark.parametrize(
    ("rule", "forms", "expected"),
    [("0", "x", ["x", "x"]), ("n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3", "0123", ["1", "3"])],
)
def test_plural_forms_follow_the_header(load, rule, forms, expected):
    entry = 'msgid "a"\nmsgid_plural "b"\n' + "".join(f'msgstr[{n}] "{f}"\n' for n, f in enumerate(forms))
    assert load("a.po", po("ar", entry, f"nplurals={len(forms)}; plural={rule};")).targets == expected


@pytest.mark.parametrize("text", ['msgid "a"\nmsgstr "cut sho', 'msgid "a"\nmsgid "b"\n', "\nplain text"])
def test_broken_po(write, text):
    with pytest.raises(lb.InputError, match=r"a\.po, line 2: is not valid PO"):
        parse_po(write("a.po", text), "utf-8")


def test_a_folder_of_locales(write):
    for language, word in {"de": "Katze", "fr": "chat"}.items():
        write(f"locale/{language}/LC_MESSAGES/a.po", po(language, f'msgid "cat"\nmsgstr "{word}"\n'))
    write("locale/package.json", '{"name": "app"}')
    with pytest.raises(lb.InputError, match=r"package\.json"):
        lb.Corpus.load("locale")
    write("locale/package.json", "")
    with pytest.raises(lb.InputError, match="3 languages"):
        lb.Corpus.load("locale")
    assert list(lb.Corpus.load("locale", target_lang="fr")) == [("cat", "chat")]
    assert list(lb.Corpus.load("locale", source_lang="de")) == [("Katze", "cat")]


def test_a_catalogue_without_a_language_takes_that_of_its_path(write):
    write("locale/de.po", 'msgid "cat"\nmsgstr "Katze"\n')
    write("locale/fr/LC_MESSAGES/app.po", 'msgid "cat"\nmsgstr "chat"\n')
    with pytest.raises(lb.InputError, match="3 languages"):
        lb.Corpus.load("locale")
    assert list(lb.Corpus.load("locale", target_lang="fr")) == [("cat", "chat")]


def test_varieties_that_are_mixed_give_a_warning(load, caplog):
    text = tmx({"en": "net", "zh-CN": "网"}, {"en": "horse", "zh-TW": "馬"})
    assert len(load("a.tmx", text, target_lang="zh")) == 2
    assert "zh-CN, zh-TW are all read as zh" in caplog.text


@pytest.mark.parametrize("code", ["<ph>&lt;br /&gt;</ph>", r"<ph>\n</ph>", '<x equiv-text="&#10;"/>'])
def test_a_break_in_native_code_parts_words(load, code):
    text = tmx({"en": f"one{code}two", "fr": "u<ph>&amp;</ph>n"})
    assert list(load("a.tmx", text)) == [("one two", "un")]


def test_xliff_paragraphs_are_paired_by_segment(load):
    mark = '<mrk mtype="seg" mid="{}">{}</mrk> '.format
    source, target = mark(1, "One.") + mark(2, "Two.") + mark(3, "Six."), mark(3, "Six !") + mark(1, "Un.")
    unit = f"<source>One. Two. Six.</source><seg-source>{source}</seg-source><target>{target}</target>"
    corpus = load("a.xlf", f"<xliff><file><trans-unit>{unit}</trans-unit></file></xliff>")
    assert list(corpus) == [("One.", "Un."), ("Six.", "Six !")] and corpus.dropped == {"untranslated": 1}


XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="fr"><body><group>
<trans-unit id="1"><source>A <g id="1">big</g> cat<ph id="2">&lt;img/&gt;</ph></source>
  <target state="final">Un <g id="1">gros</g> chat<x id="2"/></target></trans-unit></group>
<trans-unit id="2"><source>Dog</source><alt-trans><target>Loup</target></alt-trans></trans-unit>
<trans-unit id="3"><source>Cow</source><target state="needs-translation">Cow</target></trans-unit>
<trans-unit id="4"><source>Hen</source><target state="needs-review-translation">Coq</target></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">
<file id="f"><unit id="1"><originalData><data id="d">&lt;img/&gt;</data></originalData>
<segment><source>A <pc id="1">big</pc> cat<ph id="2" dataRef="d"/></source>
  <target>Un <pc id="1">gros</pc> chat</target></segment>
<ignorable><source>-</source><target>-</target></ignorable>
<segment><source>Dog</source></segment>
<segment state="initial"><source>Cow</source><target>Cow</target></segment>
<segment state="translated" subState="x:needs-review"><source>Hen</source><target>Coq</target></segment>
</unit></file></xliff>"""


@pytest.mark.parametrize("text", [XLIFF_1, XLIFF_2], ids=["1.2", "2.0"])
def test_xliff(load, text):
    corpus = load("a.xliff", text)
    assert list(corpus) == [("A big cat", "Un gros chat")]
    assert (corpus.source_lang, corpus.target_lang) == ("en", "fr")
    assert corpus.dropped == {"untranslated": 2, "needs review": 1}
