import re
import time

import pytest
from lxml import etree

from lexbridge.errors import InputError

# «…» is only in the result, and ‹…› only in the input.
REVIEW = ' state="needs-review-translation" state-qualifier="mt-suggestion"'
REVIEW_2 = ' state="initial" subState="lexbridge:needs-review"'
ONE = f"""<?xml version='1.0' encoding='UTF-8'?>
<!DOCTYPE xliff [<!-- it's <odd> --><!ENTITY app "<b>App</b>">]>
<xliff version='1.2' xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-US" original="a>b"« target-language="fr"»><body>
  <trans-unit id="1">
    <source>Press <g id="1">the <x id="2"/> key</g>
      or <ph id="3">&lt;br&gt;</ph> &app;</source>«
    <target{REVIEW}>PRESS <g id="1">THE <x id="2"/> KEY</g> OR <ph id="3">&lt;br&gt;</ph> &app;</target>»
    <note>&quot;kept&quot;</note><alt-trans><source>a</source><target/></alt-trans>
  </trans-unit>
  <trans-unit id="2" xml:space="preserve"><source><![CDATA[a & <g1>
 b]]></source><target xml:lang="fr"‹/›«{REVIEW}>A &amp; &lt;g1&gt;
 B</target»></trans-unit>
  <trans-unit id="3"><source>copy</source><target‹ state="new">copy›«{REVIEW}>COPY»</target></trans-unit>
  <trans-unit id="4"><source>same</source><target>same</target></trans-unit>
  <trans-unit id="5"><source>none</source><target state="final"/></trans-unit>
  <group translate="no"><trans-unit id="6"><source>no</source></trans-unit></group>
  <trans-unit id="7"><source>a <mrk mtype="protected">b</mrk></source>«<target{REVIEW}>A <mrk \
mtype="protected">b</mrk></target>»</trans-unit>
  <trans-unit id="8"><source>a. b.</source>
    <seg-source><mrk mtype="seg" mid="1">a.</mrk> <mrk mtype="seg" mid="2">b.</mrk></seg-source>«
    <target{REVIEW}><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></target>»
  </trans-unit>
  <trans-unit id="9"><source>a. b.</source>
    <seg-source><mrk mtype="seg" mid="1">a.</mrk> <mrk mtype="seg" mid="2">b.</mrk></seg-source>
    <target«{REVIEW}»><mrk mtype="seg" mid="1">x</mrk> <mrk mtype="seg" mid="2"‹/›«>B.</mrk»></target>
  </trans-unit>
</body></file></xliff>
"""
TWO = f"""<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"« trgLang="fr"»>
<x:file id="f"><x:unit id="1">
  <x:segment«{REVIEW_2}»>
    <x:source xml:space="preserve">a <x:pc id="1">b</x:pc> <x:sm id="m" translate="no"/>c</x:source>«
    <x:target xml:space="preserve">A <x:pc id="1">B</x:pc> <x:sm id="m" translate="no"/>c</x:target>»
  </x:segment>
  <x:ignorable><x:source> - </x:source></x:ignorable>
  <x:segment«{REVIEW_2}»><x:source>d<x:em startRef="m"/> e</x:source>
    <x:target>«d<x:em startRef="m"/> E»</x:target></x:segment>
  <x:segment«{REVIEW_2}»><x:source>OK</x:source>«<x:target>OK</x:target>»</x:segment>
  <x:segment state="translated"><x:source>f</x:source><x:target>g</x:target></x:segment>
</x:unit><x:unit id="2" translate="no"><x:segment><x:source>no</x:source></x:segment></x:unit>
</x:file></x:xliff>"""


def before(marked):
    return re.sub("«[^»]*»|[‹›]", "", marked)


def after(marked):
    return re.sub("‹[^›]*›|[«»]", "", marked)


def tree(content):
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


@pytest.mark.parametrize(("marked", "count"), [(ONE, 7), (TWO, 3)], ids=["1.2", "2.0"])
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "UTF-8"), ("\r\n", "UTF-16")])
def test_only_the_targets_change(run, upper, marked, count, newline, encoding):
    marked = marked.replace("\n", newline).replace("UTF-8", encoding)
    result = run("a.xlf", before(marked).encode(encoding), upper)
    assert result.content.decode(encoding) == after(marked)
    assert (result.translated, result.left, len(upper.calls)) == (count, 0, 1)
    assert run("a.xlf", result.content, upper).translated == 0


@pytest.mark.parametrize("marked", [ONE, TWO], ids=["1.2", "2.0"])
def test_whatever_comes_back_is_text(run, translator, marked):
    def skeleton(content):
        return [(element.tag, dict(element.attrib)) for element in tree(content).iter("*")]

    assert skeleton(run("a.xlf", before(marked), translator).content) == skeleton(after(marked).encode())


def test_memory_and_a_narrow_encoding(run, upper):
    result = run("a.xlf", before(ONE).replace("UTF-8", "ISO-8859-1"), upper, memory={"copy": "é ж\x01"})
    target = tree(result.content).find(".//{*}trans-unit[@id='3']/{*}target")
    assert (target.text, result.from_memory) == ("é ж", 1)
    assert target.attrib == {"state": "translated", "state-qualifier": "leveraged-tm"}


def test_white_space_in_a_tag_takes_linear_time(run, upper):
    start = time.process_time()
    assert run("a.xlf", before(ONE).replace("<source>", f"<source{' ' * 20_000}>"), upper).translated == 7
    assert time.process_time() - start < 1


def test_version_2_always_gets_a_target_language(run, upper):
    assert tree(run("a.xlf", before(TWO), upper, target_lang="target").content).get("trgLang") == "und"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (before(ONE).replace("en-US", "de"), "line 4: its source language is de"),
        (after(TWO).replace('"fr"', '"es"'), "line 1: its target language is es"),
        ("<xliff>\n<file></xliff>", "line 2: is not well-formed"),
        ("<tmx/>", "line 1: .*<tmx>"),
    ],
    ids=["source", "target", "malformed", "other"],
)
def test_bad_input(run, upper, content, message):
    with pytest.raises(InputError, match=f"a.xlf, {message}"):
        run("a.xlf", content, upper)
    assert not upper.calls
