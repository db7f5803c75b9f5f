import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.text.placeholders import find_placeholders


def marked(text):
    """The text with ⟦ordered⟧ and ⟨free⟩ placeholders."""
    for start, end, ordered in reversed(find_placeholders(text)):
        left, right = "⟦⟧" if ordered else "⟨⟩"
        text = text[:start] + left + text[start:end] + right + text[end:]
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "An ordinary sentence: 3 cats, 2.5 dogs 🙂.",
        "50% de réduction, 100%ig, 20 % off, 5%.",
        "a < b and c > d, R&D; 2 * 3 * 4, a | b | c, [sic], $5, note:this, 8:30, { not a field }, @home",
        "⟦%s⟧ of ⟦%d⟧, ⟦%.2f⟧⟨%%⟩, ⟦%-10lu⟧ ⟦%@⟧ ⟦%d⟧th 0⟦%d⟧",
        "⟨%(n)d⟩ ⟨%(a b).1f⟩ ⟨%1$s⟩ ⟨%2$@⟩ ⟨%1⟩ ⟨%{name}⟩ ⟨%<n>d⟩",
        "⟨%Y⟩-⟨%m⟩-⟦%d⟧ ⟨%H⟩:⟨%M⟩",
        "⟨{name}⟩ ⟨{0}⟩ ⟦{}⟧ ⟦{:>5}⟧ ⟨{x!r:>5}⟩ ⟨{a.b[0]:{width}}⟩ ⟨{0,number}⟩",
        "⟨{{x}}⟩ ⟨{{ user.name }}⟩ ⟨${x}⟩ ⟨$HOME⟩ ⟦{% if a %}⟧",
        "⟦{{#if a}}⟧x⟦{{else}}⟧y⟦{{/if}}⟧ ⟦<%= a.b %>⟧ ⟨{ $user }⟩ ⟨$(CC)⟩ ⟨$USER$⟩",
        "⟨%name%⟩, ⟨%count%⟩. ⟨%APPDATA%⟩ ⟨%1%⟩ ⟨%#@files@⟩ ⟦%ld⟧⟨%%⟩ ⟦%d⟧x⟦%d⟧ ⟦%d⟧x⟦%.2f⟧ ⟨%1⟩ ⟨%L2⟩",
        "⟦%<PRIu64>⟧ files ⟦%02<PRIx8>⟧ ⟦%'d⟧ ⟦%I64d⟧ ⟨%1$*2$d⟩ one⟦\\n⟧two",
        "The ⟨:attribute⟩ (⟨:Name⟩) has ⟦<b>⟧⟨:max⟩⟦</b>⟧:see.",
        "docs⟨\\readme⟩ ⟨\\textbf⟩⟨{this}⟩ a⟦\\t⟧b⟦\\r⟧⟦\\n⟧c",
        "⟨%prénom%⟩ ⟨%user.name%⟩ ⟦%s⟧已完成100% 在⟨$HOME⟩目录 写给 ⟨a@example.org⟩获取",
        "Use ⟨--max-words⟩ (⟨--help⟩) or ⟨os.getcwd()⟩--not this -- or file(s).",
        '⟦<a href="%(url)s" title="a > b">⟧it⟦</a>⟧⟦<br/>⟧ ⟨&amp;⟩ ⟨&#233;⟩ ⟦<0>⟧x⟦</0>⟧',
        "⟦<g1>⟧⟨https://example.org/a⟩⟦</g1>⟧⟦<x2/>⟧",
        "See ⟨https://example.org/a_(b)?c=d%20e&f#g⟩. Or (⟨www.example.org⟩), ⟨<http://example.org>⟩!",
        "⟨https://example.org/%(id)s/{page}⟩, 见⟨https://example.org⟩。",
        "Write to ⟨first.last+x@example.co.uk⟩.",
        "⟨``a `b` %s``⟩, ⟨`code`⟩, ⟨:py:meth:`~a.b`⟩ and ⟨`text <https://example.org>`__⟩.",
        "⟨|subst|⟩ ⟨|func-list|_⟩ ⟨[#]_⟩ ⟨[1]_⟩",
        "⟨*key*⟩, the ⟨*i*⟩-th, ⟦*⟧by reference⟦*⟧, ⟦**⟧not ⟨``x``⟩⟦**⟧, *args and **kwargs",
        "⟦[⟧the ⟨`manual`⟩⟦](https://example.org/a_(b))⟧ ⟨![](a.png)⟩",
    ],
)
def test_spans(expected):
    assert marked(expected.translate(dict.fromkeys(map(ord, "⟦⟧⟨⟩")))) == expected


@given(st.text("%s(){}<>/`*[]_|:@.& a1\n", max_size=40))
def test_spans_are_sorted_and_apart(text):
    spans = find_placeholders(text)
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)
    assert all(one.end <= other.start for one, other in pairwise(spans))


@pytest.mark.parametrize(
    "piece",
    [
        "<a ",
        '<a "',
        "{a",
        "{%",
        "{:",
        "%(",
        "<%",
        "%aa",
        "%0",
        "``a",
        ":a",
        "a.",
        "a@",
        "*a ",
        "[a](",
        "|a ",
        "www.a(",
        ".",
    ],
)
def test_unfinished_markup_takes_linear_time(piece):
    start = time.process_time()
    find_placeholders("% http://" + " " * (piece != ".") + piece * 20_000)
    assert time.process_time() - start < 1
