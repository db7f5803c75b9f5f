import pytest

from lexbridge.corpus.telling import is_parallel_text


@pytest.mark.parametrize(
    ("suffix", "text", "is_corpus"),
    [
        ("tsv", "id\tde\ten\n1\tEin Hund rennt.\tA dog runs.\n", True),
        ("jsonl", '{"id": "1", "translation": {"de": "Ein Hund rennt.", "en": "A dog runs."}}\n', True),
        ("tsv", "狗在公园里跑。\tA dog runs.\n", True),
        ("txt", "Open file\nSave\nSave as...\n", True),
        ("txt", "狗在跑。\n", True),
        ("txt", "Yes, he runs.\n", True),
        ("txt", "hund dog\nkatze cat 0.5\n", False),
        ("dict", "heißer hund\thot dog\n", False),
        ("csv", "word,translation,score\nhund,dog,0.5\neis,ice cream,1\n", False),
    ],
)
def test_sentences_are_told_from_words(tmp_path, suffix, text, is_corpus):
    (tmp_path / f"a.{suffix}").write_text(text, "utf-8")
    assert is_parallel_text([tmp_path / f"a.{suffix}"] * 2, "utf-8") == is_corpus
