import pytest

from lexbridge.translation.engine import Translation
from lexbridge.translation.lexicon import Lexicon
from lexbridge.translation.lone_words import LoneWords
from lexbridge.translation.model import Side

LEXICON = Lexicon(
    {
        "dog": [("hund", 0.9), ("köter", 0.05)],
        "border": [("sınır", 0.9)],
        "cancel": [("iptal", 0.9)],
        "today": [("aujourd", 0.7), ("hui", 0.5)],
        "potato": [("terre", 0.35), ("pomme", 0.33)],
        "rare": [("selten", 0.1)],
    }
)
TARGET = Side("xx", None, [], "", 0, 0, Lexicon({}), ["sinir", "sınır", "Hund", "ışık", "kız"])


def best(text, output, score=-1.0, lowercase=False):
    lone = LoneWords(LEXICON.lookup_many, TARGET, lowercase)
    return lone.checked([text], [[Translation(output, score)]])[0][0].text


@pytest.mark.parametrize(
    ("text", "output", "expected"),
    [
        ("dog", "Ein schwarzer Hund", "Hund"),
        ("Dog !", "Hund Hund", "Hund!"),
        ("Border", "Bord", "Sınır"),
        ("Cancel", "Can", "İptal"),
    ],
)
def test_the_dictionary_stands_in(text, output, expected):
    assert best(text, output) == expected


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("Dog", "Köter."),
        ("Cancel", "İptal."),
        ("Today", "Aujourd'hui, il"),
        ("Potato", "Pomme de terre"),
        ("Rare", "Rar"),
        ("Unknown", "Unk"),
        ("A dog", "Ein"),
    ],
)
def test_the_network_stands(text, output):
    assert best(text, output) == output


def test_a_sure_phrase_needs_only_one_listed_word():
    assert [best("Dog", output, -0.1) for output in ("Der Hund", "Der")] == ["Der Hund", "Hund"]


def test_a_lower_cased_model_writes_no_capital():
    assert best("Cancel", "can", lowercase=True) == "iptal"
