import pytest

from lexbridge.dictionary import Ratings
from lexbridge.errors import InputError

FORMS = {
    "plain": "old new 1.5\nsun été 9\n",
    "index": ",word1,word2,similarity\n0,old,new,1.5\n1,sun,été,9\n",
    "index, no header": "1\told\tnew\t1.5\n2\tsun\tété\t9\n",
    "decimal comma": "a;b;c\nold;new;1,5\nsun;été;9\n",
    "rating first": "score,word1,word2\n1.5,old,new\n9,sun,été\n",
    "MEN": "old-j new-j 1.500000\nsun-n été-n 9.000000\n",
    "SimLex-999": "word1\tword2\tPOS\tSimLex999\tconc(w1)\tSD(SimLex)\n"
    "old\tnew\tA\t1.5\t2.7\t0.4\nsun\tété\tN\t9\t4\t1\n",
    "WordSim-353": "Word 1,Word 2,Human (mean),1,2\nold,new,1.5,1,2\nsun,été,9,8,10\n",
    "comments": "# A test collection\n# Word 1\tWord 2\tHuman (mean)\nold\tnew\t1.5\nsun\tété\t9\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_rows(file, text):
    assert Ratings.load(file(text)).rows == [("old", "new", 1.5), ("sun", "été", 9.0)]


def test_suffixes_on_some_words_are_spelling(file):
    assert Ratings.load(file("rock-n roll 5\nsun-n day-n 4\n")).rows[1] == ("sun-n", "day-n", 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("cat chat\ndog chien\n", "line 1: has no ratings"),
        (",word2,similarity\n0,a,1\n1,b,2\n", "line 2: has no ratings"),
        ("a,b,1\nc,d,\n", "line 2: expected two words and a rating"),
        ("a,b,1\nc,d,nan\n", "line 2: expected two words and a rating"),
        ("a,b,1,5\nc,d,2,5\n", "line 1: cannot tell which columns"),
        ("t\tlove\tsex\t6.77\ni\ttiger\ttiger\t10\n", "line 1: cannot tell which columns"),
        ("word1,word2,ann,bob\na,b,1,2\n", "line 2: cannot tell which columns"),
    ],
)
def test_broken_files_are_explained(file, text, message):
    with pytest.raises(InputError, match=message):
        Ratings.load(file(text))


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [("en", 3000, ("sun", "sunlight", 50)), ("en-de", 914, ("fencing", "Gymnastik", 2.17))],
)
def test_real_ratings(data, name, count, first):
    ratings = Ratings.load(data / "samples" / f"similarity.{name}.csv")
    assert (len(ratings), ratings.rows[0]) == (count, first)


def test_one_untagged_word_does_not_keep_the_suffixes(file):
    rows = Ratings.load(file("sun-n day-n 4\n" * 9 + "rock-n roll 5\n")).rows
    assert rows[-2:] == [("sun", "day", 4), ("rock", "roll", 5)]
