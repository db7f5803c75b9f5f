import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.dictionary import Dictionary, Matched, WordIndex, match
from lexbridge.errors import InputError


def matched(pairs, source, target):
    dictionary = Dictionary(pair.split() for pair in pairs.split(", "))
    return match(dictionary, WordIndex(source.split()), WordIndex(target.split()))


@pytest.mark.parametrize(
    ("word", "row"),
    [
        ("Haus", 0),
        ("haus", 1),
        ("HAUS", 0),
        ("été", 2),
        ("E\u0301TE\u0301", 2),
        ("masse", None),
        ("izmir", 4),
    ],
)
def test_find(word, row):
    assert WordIndex(["Haus", "haus", "e\u0301te\u0301", "maße", "İzmir", "haus"]).find(word) == row


def test_several_translations_and_coverage():
    result = matched(
        "cat chat, cat minou, cat félin, dog chien, cow vache, eel chat", "dog cat cow", "minou chat chien"
    )
    assert result == Matched([(1, 1), (1, 0), (0, 2)], {1: {0, 1}, 0: {2}}, 4, 50.0, "exact")


@pytest.mark.parametrize(
    ("pairs", "source", "target", "rows", "accepted", "matching"),
    [
        ("house haus", "house", "Haus haus", [(0, 1)], {0: {0, 1}}, "case-folded"),
        ("paris paris", "PARIS Paris", "x Paris", [(0, 1)], {0: {1}}, "case-folded"),
        ("Sie you, sie she", "sie", "she you", [(0, 1), (0, 0)], {0: {0, 1}}, "case-folded"),
        (
            "house Haus, eat essen",
            "house eat",
            "haus Haus Essen essen",
            [(0, 1), (1, 3)],
            {0: {1}, 1: {3}},
            "exact",
        ),
        ("HOUSE HAUS", "house Paris", "Haus", [(0, 0)], {0: {0}}, "case-folded"),
    ],
)
def test_case(pairs, source, target, rows, accepted, matching):
    result = matched(pairs, source, target)
    assert (result.pairs, result.accepted, result.matching) == (rows, accepted, matching)


def test_case_is_meant_where_both_follow_the_same_conventions():
    names = [f"Name{n}" for n in range(19)]
    index = WordIndex([*names, "bill"])
    result = match(Dictionary((word, word) for word in [*names, "Bill"]), index, index)
    assert (result.coverage, result.matching) == (95.0, "exact")


WORDS = st.sampled_from(["a", "b", "c", "d", "maße", "masse"])


@given(st.lists(st.tuples(WORDS, WORDS)), st.lists(WORDS, unique=True), st.lists(WORDS, unique=True))
def test_same_casing_counts_exact_strings_only(pairs, source, target):
    pairs, source, target = [*pairs, ("x", "y")], [*source, "x"], [*target, "y"]
    expected = {
        row: rows
        for row, word in enumerate(source)
        if (rows := {at for at, other in enumerate(target) if (word, other) in pairs})
    }
    result = match(Dictionary(pairs), WordIndex(source), WordIndex(target))
    assert result.accepted == expected
    assert result.coverage == pytest.approx(100 * len(expected) / len(dict(pairs)))


@pytest.mark.parametrize(
    ("pairs", "message"), [("chat cat", "columns swapped"), ("Hund perro", "same languages")]
)
def test_no_overlap(pairs, message):
    with pytest.raises(InputError, match=message):
        matched(pairs, "cat", "chat")


def test_empty_dictionary():
    with pytest.raises(InputError, match="is empty"):
        match(Dictionary([]), WordIndex(["a"]), WordIndex(["a"]))


def test_swapped_columns_behind_identical_strings(caplog):
    matched("cat chat, dog chien, taxi taxi", "cat dog taxi", "chat chien taxi")
    assert not caplog.text
    with pytest.raises(InputError, match="2 would be with the columns swapped; swap the columns"):
        matched("chat cat, chien dog, taxi taxi", "cat dog taxi", "chat chien taxi")
    assert matched("a A1, B1 b, C1 c, D1 d, E1 e", "a b c d e", "A1 B1 C1 D1 E1").pairs == [(0, 0)]
    assert "4 would be with the columns swapped" in caplog.text
