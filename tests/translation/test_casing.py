import pytest

from lexbridge.translation.casing import Casing, in_capitals, usual_forms

TEXT = [
    "Ein Hund sieht us und die NATO.",
    "Da ist ein Hund, rose und grün.",
    "Abbrechen",
    "OK",
    "Wo ist ißt αλλαγή adı",
]


@pytest.mark.parametrize(
    ("sentence", "read", "shouted"),
    [
        ("EIN HUND SIEHT DIE NATO, XY UND A380.", "Ein Hund sieht die NATO, xy und A380.", True),
        ("„ABBRECHEN“", "„Abbrechen“", True),
        ("Ein Hund Sieht die NATO Grün", "Ein Hund sieht die NATO grün", False),
        ("Da IST ein HUND, XY", "Da ist ein Hund, XY", False),
        ("Ein Hund Sieht die Rose Grün.", "Ein Hund sieht die rose grün.", False),
        ("Da ist Rose Grün...", "Da ist rose grün...", False),
        ("WO ISST ΑΛΛΑΓΗ ADI GRUN", "Wo ißt αλλαγή adı grün", True),
    ],
)
def test_words_take_their_usual_case(sentence, read, shouted):
    assert Casing(usual_forms(TEXT)).read(sentence) == (read, shouted)


@pytest.mark.parametrize(
    "sentence",
    [
        "OK",
        "NATO",
        "PDF",
        "Hallo Rose",
        "Da sieht Rose Grün",
        "Ein Hund.",
        "42",
        "狗 HUND 跑",
        "Da sieht US die NATO",
        "Da ist Rose Grün.",
        "",
    ],
)
def test_names_acronyms_and_ordinary_sentences_stay(sentence):
    assert Casing(usual_forms(TEXT)).read(sentence) == (sentence, False)


def test_capitals_spare_codes_and_keep_the_dot_where_a_language_has_it():
    assert in_capitals("bir 5kg kız", dotted=True) == "BİR 5kg KIZ"
    assert in_capitals("it é αυτό 5 µm", dotted=False) == "IT É ΑΥΤΟ 5 µm"
