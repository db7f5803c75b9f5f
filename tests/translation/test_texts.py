"""Text handling, with engines that misbehave on purpose."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexbridge.dictionary import Dictionary
from lexbridge.options.translation import EngineOptions
from lexbridge.translation.casing import Casing
from lexbridge.translation.engine import Translation
from lexbridge.translation.glossary import Glossary
from lexbridge.translation.spans import Alphabet, Reading, Span, protected
from lexbridge.translation.texts import translate_texts
from lexbridge.translation.tokens import SLOTS

LETTERS = "abcdefghijklmnopqrstuvwxyzé"
READING = Reading("en", Alphabet(LETTERS + LETTERS.upper() + "0123456789 .,:;!?'()-"), 80)


class Fake:
    reading = READING

    def __init__(self, *ways):
        self.ways, self.seen = ways, []

    def search(self, sentences, n, options):
        self.seen += sentences
        return [
            [Translation(way(text), -rank) for rank, way in enumerate(self.ways[:n])] for text in sentences
        ]


def translate(text, *ways, terms=None):
    glossary = terms and Glossary(Dictionary(terms))
    return translate_texts(Fake(*ways), [text], 1, glossary, EngineOptions(beam=5))[0][0].text


def same(text):
    return text


MISBEHAVING = {
    "reverses": lambda text: " ".join(reversed(text.split())),
    "forgets": lambda text: "Something else.",
    "repeats": lambda text: f"{text} {text}",
    "invents": lambda text: f"%d {SLOTS[5]} `` {{ {text} <i> 42",
}
KEPT = [
    "%s",
    "%(n)d",
    "{name}",
    "https://example.org/a?b=1",
    "😀",
    "👩‍👩‍👧",
    "Łódź",
    "42",
    "3.14",
    "<b>",
    "</b>",
    "`x`",
    "€",
]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "  \t ",
        "  Two sentences.   With spaces.\r",
        "One line\nand\tanother\n\n",
        "Open <b>the</b> file (%s), or <a href='x'>quit</a>.",
        "See https://example.org/x. Then {name}'s 3 cats 😀 ran, 12:30.",
        "A **bold** [link](http://a.b/c) and mp3 in l'%s.",
        "word " * 300,
        "x" * 500,
        f"odd {SLOTS[0]} \ufdde \ud800 ▁ text",
        " and ".join(f"{{n{number}}}" for number in range(7)),
    ],
)
def test_an_engine_that_changes_nothing_gives_the_text_back(text):
    assert translate(text, same) == text


@pytest.mark.parametrize("way", MISBEHAVING)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.permutations(KEPT),
    st.lists(st.sampled_from([" and ", " or the ", ", ", " ", ". Then "]), min_size=13, max_size=13),
)
def test_spans_come_through_exactly_once(way, kept, gaps):
    output = translate("Take " + "".join(a + b for a, b in zip(kept, gaps, strict=True)), MISBEHAVING[way])
    if way == "invents":  # in a sentence that has no 42 of its own, a new one is the model's business
        kept = [span for span in kept if span != "42"]
    assert {span: output.count(span) for span in kept} == dict.fromkeys(kept, 1)
    assert (
        "%d" not in output
        and "<i>" not in output
        and output.count("`") == 2
        and output.count("{") == 1
        and not set(output) & set(SLOTS)
    )
    ordered = re.compile("%s|</?b>")
    assert ordered.findall(output) == ordered.findall("".join(kept))


def test_named_placeholders_move_and_positional_ones_keep_their_order():
    assert translate("a {x} b {y} c", MISBEHAVING["reverses"]) == "c {y} b {x} a"
    assert translate("a %s b %d c", MISBEHAVING["reverses"]) == "c %s b %d a"


def test_long_text_reaches_the_engine_whole_and_in_pieces_it_can_take():
    engine, text = Fake(same), "Mr. J. Smith came. " + "He ran, and ran " * 40 + "home. The end."
    translate_texts(engine, [text], 1, None, EngineOptions())
    assert engine.seen[0] == "Mr. J. Smith came." and max(map(len, engine.seen)) <= 80
    assert Counter(translate(text, str.upper).split()) == Counter(text.upper().split())


def test_the_model_tries_a_number_itself_and_gets_a_slot_if_it_fails():
    engine = Fake(lambda text: text.replace("2", "two"))
    assert translate_texts(engine, ["Take 2 or 7."], 1, None, EngineOptions())[0][0].text == "Take 2 or 7."
    assert engine.seen == ["Take 2 or 7.", f"Take {SLOTS[0]} or 7."]


def test_a_code_is_kept_unless_the_model_knows_it_as_a_word():
    engine = Fake(lambda text: text.replace("w1", "v7").replace("A380", "A30"))
    engine.reading = READING._replace(words={"w1"})
    assert translate_texts(engine, ["A380 w1."], 1, None, EngineOptions())[0][0].text == "A380 v7."


def test_an_acronym_is_kept_unless_the_model_knows_it():
    engine = Fake(lambda text: text.replace("SMTP", "SMP").replace("ONU", "UN"))
    engine.reading = READING._replace(is_acronym=Casing(["ONU"]).is_acronym)
    found = translate_texts(engine, ["Le SMTP de l'ONU.", "SMTP ICI"], 1, None, EngineOptions())
    assert [best[0].text for best in found] == ["Le SMTP de l'UN.", "SMP ICI"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Use mail (SMTP), FTP, or the US way.", ["SMTP", "FTP", "US"]),
        ("SMTP Server Settings", ["SMTP"]),
        ("Do NOT go.", []),
        ("NO! Oh, ARRETE, please. OUCH! I use SMTP.", ["SMTP"]),
        ("GO {there} NOW", ["{there}"]),
        ("TOUCH IT, I SAID. Go on.", []),
    ],
)
def test_acronyms_are_told_from_stressed_words(text, kept):
    parts = protected(text, READING._replace(is_acronym=Casing(["not", "us", "arrête"]).is_acronym), None)
    assert [part.source for part in parts if isinstance(part, Span)] == kept


@pytest.mark.parametrize("marks", [("*", "*"), ("<b>", "</b>"), ("[", "](a.html)")])
def test_marks_that_held_words_never_come_back_empty(marks):
    found = translate(
        "The {}big dog{} runs.".format(*marks), lambda _: f"Le {SLOTS[0]} {SLOTS[1]} chien court."
    )
    assert found == "Le {}chien{} court.".format(*marks)


def test_a_number_that_is_put_back_never_joins_another():
    assert translate("700 and 4x4 go", lambda text: f"A {SLOTS[0]}4 {SLOTS[1]}{SLOTS[2]}").count("700 ") == 1


@pytest.mark.parametrize(
    "number",
    ["-5", "2024-01-15", "10-12", "5kg", "3e", "1/2", "4x4", "1\ufe0f\u20e3", "/usr/bin/env", "%s.txt"],
)
@pytest.mark.parametrize("way", ["reverses", "forgets"])
def test_signs_dates_units_and_paths_stay_whole(number, way):
    assert number in translate(f"Take {number} of them.", MISBEHAVING[way]).rstrip(".").split()


@pytest.mark.parametrize("ending", ["%s", "1990", "https://a.org/x"])
def test_a_sentence_may_end_in_a_span(ending):
    assert translate(f"It was {ending}. Try again.", lambda text: f"[{text}]").count("[") == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"A dog runs."', '"X"'),
        ("(A dog runs. A cat sits.)", "(X X)"),
        ('  - "A dog (a big one) runs".', '  - "X".'),
        ("- " * 3000 + "A dog", "- " * 3000 + "X"),
        ("(one) or (two)", "X"),
        ("(a) A dog runs.", "(a) X"),
        ("- [x] A dog runs.", "- [x] X"),
        ("(iv)", "(iv)"),
        ("- %s", "- %s"),
    ],
)
def test_marks_around_a_sentence_go_round_the_model(text, expected):
    engine = Fake(lambda _: "X")
    engine.reading = Reading("en", None, 80)
    assert translate_texts(engine, [text], 1, None, EngineOptions())[0][0].text == expected


def test_spacing_follows_the_output_s_script_and_marks():
    engine = Fake(lambda _: "It runs.")
    engine.reading = Reading("zh", None, 80)
    assert (
        translate_texts(engine, ["狗在跑。猫在睡觉。"], 1, None, EngineOptions())[0][0].text
        == "It runs. It runs."
    )
    assert translate("%sul now", lambda _: f"Delete {SLOTS[0]} now") == "Delete %s now"
    assert translate("Open ( %s )", lambda _: f'Ouvrir " {SLOTS[0]}"') == 'Ouvrir "%s"'


def test_decomposed_letters_and_curly_apostrophes_are_read_as_the_model_knows_them():
    assert READING.alphabet.folded(translate("l’e\u0301te\u0301\u00a0!", same)) == "l'été !"


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("the hot dog ran", [("dog", "chien"), ("hot dog", "saucisse chaude")], "the saucisse chaude ran"),
        ("Dog and dog, not dogma", [("dog", "chien")], "Chien and chien, not dogma"),
        ("tell us of the US", [("US", "É.-U.")], "tell us of the É.-U."),
        ("my iphone rang", [("iphone", "iPhone")], "my iPhone rang"),
        ("go to Łódź now", [("Łódź", "Lodz")], "go to Lodz now"),
        ("Dog.", [("dog", "chien")], "Chien."),
        ("open {dog} now", [("dog", "chien")], "open {dog} now"),
        ("run version 2 now", [("version 2", "v3")], "run v3 now"),
    ],
)
def test_glossary_terms_appear_as_given(text, terms, expected):
    assert translate(text, same, terms=terms) == expected


def test_a_lower_hypothesis_that_has_the_term_is_preferred_to_a_slot():
    ways = [lambda _: "un toutou court", lambda _: "un clebs court vite"]
    assert translate("a dog runs", *ways, terms=[("dog", "chien"), ("dog", "clebs")]) == "un clebs court vite"


def test_a_wide_space_after_an_initial_does_not_crash_the_sentence_splitter():
    text = "Un chien ?Oui K\u00a0.-,)' court"
    assert "".join(translate(text, same).split()) == "".join(text.split())
