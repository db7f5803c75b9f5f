import time

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.documents import format_of, translate_html
from lexbridge.errors import InputError

PAGE = """<!DOCTYPE html>
<html lang=en><head><title>Cats &amp; dogs</title>
<style>p > a { color: red }</style><script>if (a<b) write("<p>no</p>")</script>
<body><!-- a <b>note</b> -->
<P CLASS='x' title="a > b">
  Press <kbd>Enter</kbd> to <a href=/docs/>read <b>the</b>
  manual</a>.<img src=a.png alt="A cat">
<ul><li>One<li translate=no>Two<li>Three <svg><title>Icon</title><path d="M0"/></svg> times</ul>
<pre>keep   <b>this</b></pre><textarea>and <this></textarea>
"""


def test_sentences_keep_their_inline_elements(upper):
    translate_html(PAGE, upper)
    sentence = " Press <x1/> to <g2>read <g3>the</g3> manual</g2>.<x4/> "
    assert upper.calls == [["Cats & dogs", sentence, "One", "Three <x1/> times"]]


def test_a_parser_sees_the_same_elements_and_code(translator):
    def skeleton(markup):
        kept = ("script", "style", "kbd", "pre", "textarea")
        nodes = lxml.html.fromstring(markup).iter()
        return [(node.tag, dict(node.attrib), node.tag in kept and node.text_content()) for node in nodes]

    result = translate_html(PAGE, translator)
    assert result != PAGE
    assert skeleton(result) == skeleton(PAGE)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("", ""),
        ("a < b &amp; caf&eacute;", "A &lt; B &amp; CAFÉ"),
        ("<p>\r\n  one\r\n  two <i>x</i>\r\n</p>", "<p>\r\n  ONE TWO <i>X</i>\r\n</p>"),
        ("<td>&nbsp;12&#46;</td>", "<td>&nbsp;12&#46;</td>"),
        ("type &lt;g1&gt; in <b>bold</b> &lt;x2/&gt;", "TYPE &lt;g1&gt; IN <b>BOLD</b> &lt;x2/&gt;"),
        (
            "a <span class='x notranslate'>b <span>c</span> d</span> e",
            "A <span class='x notranslate'>b <span>c</span> d</span> E",
        ),
        (
            "<div translate=NO>a<p translate=yes>b</p>c</div>d",
            "<div translate=NO>a<p translate=yes>B</p>c</div>D",
        ),
        ("<p translate='no'>a<br>b<p>c", "<p translate='no'>a<br>b<p>C"),
        ("<table><tr translate=no><td>a<tr><td>b</table>", "<table><tr translate=no><td>a<tr><td>B</table>"),
        ("<p>a <code>b</p>c</i> d", "<p>A <code>b</p>C</i> D"),
        (
            "<a href=/x/ translate=no>a</a><?php echo '>b'; ?>c",
            "<a href=/x/ translate=no>a</a><?php echo '>b'; ?>C",
        ),
        ("<script src='a'/>a<math><mi>x</mi></math>", "<script src='a'/>A<math><mi>x</mi></math>"),
        ("a <b title='never closed>b", "A <b title='never closed>b"),
        ("a <script>b", "A <script>b"),
        ("a &app; &notice; b&shy;c &eacute;", "A &app; &notice; BC É"),
        (
            "{% if a<b and c > 1 %}a {{ x|f:'&' }} {{ y }} <%= z %>{% endif %} <%5 &lt;b",
            "{% if a<b and c > 1 %}A {{ x|f:'&' }} {{ y }} <%= z %>{% endif %} &lt;%5 &lt;B",
        ),
        ("<code>{{</code> or <code>}}</code>", "<code>{{</code> OR <code>}}</code>"),
    ],
)
def test_fragments(upper, markup, expected):
    assert translate_html(markup, upper) == expected
    assert len(upper.calls) == 1


def test_menus_and_wrapped_text_reach_the_memory(upper):
    markup = "<a href=a><b>Home</b></a> | <a href=b>Cafe\u0301</a>\n<a href=c>Help</a><p> Home </p>"
    result = translate_html(markup, upper, {"Home": "<Accueil>", "Café": "Bistro"})
    expected = "<a href=a><b>{0}</b></a> | <a href=b>Bistro</a>\n<a href=c>HELP</a><p> {0} </p>"
    assert result == expected.format("&lt;Accueil&gt;")
    assert upper.calls == [["Help"]]


def test_a_block_whose_tags_come_back_wrong_is_left(run):
    result = run("a.html", "<p>a <b>b</b></p>c", lambda texts: ["</g1>x<g1>", "y"])
    assert (result.content, result.translated, result.left) == (b"<p>a <b>b</b></p>y", 1, 1)


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("un <g1></g1> deux trois", "un <a>deux</a> trois"),
        ("un deux <g1>.</g1>", "un <a>deux</a> ."),
        ("un <g1></g1> {{ n }}", "<a>un</a> {{ n }}"),
        ("%s <g1></g1>!", "%s <a>here</a>!"),
    ],
)
def test_a_link_never_comes_back_empty(translation, expected):
    assert translate_html("Click <a>here</a> now", lambda texts: [translation]) == expected


@given(st.lists(st.sampled_from([*"<>/=\"' a\n&", "<p>", "</p>", "<b>", "</b>", "<pre>", "<!--", "<title>"])))
def test_text_that_comes_back_unchanged_changes_no_byte(pieces):
    assert translate_html("".join(pieces), list) == "".join(pieces)


@pytest.mark.parametrize(
    "piece", ["<a ", "<!--", "<b>x", "</b>x", "<div>", "<a b='", "&#1", "1", "{%", "<%", "{{&"]
)
def test_unfinished_markup_takes_linear_time(piece):
    start = time.process_time()
    translate_html("&#" + piece * 10_000, list)
    assert time.process_time() - start < 2


def test_the_file_keeps_its_encoding(run, fake):
    translate = fake(lambda words: words + " ж")
    assert run("a.htm", b"caf\xe9", translate, encoding="cp1252").content == b"caf\xe9 &#1078;"
    assert run("a.htm", "\ufeffa", translate).content == "\ufeffa ж".encode()
    big_endian = run("a.htm", "\ufeffa".encode("utf-16-be"), translate, encoding="utf-16")
    assert big_endian.content == "\ufeffa ж".encode("utf-16-be")
    for charset, letter in ("ISO-8859-1", "&#1078;"), ("UTF-8", "ж"):
        page = f'<meta charset="{charset}">a'
        assert run("a.htm", page, translate).content.decode() == f"{page} {letter}"
    with pytest.raises(InputError, match=r"a.htm, line 2: .*--encoding"):
        run("a.htm", b"\ncaf\xe9", translate)


def test_formats_by_name():
    names = ["a.POT", "a.po.gz", "a.xliff", "https://example.org/a.xhtml?b=c.d", "a.txt", "-", "po"]
    assert list(map(format_of, names)) == ["po", "po", "xliff", "html", None, None, None]
