from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from gensim.models import KeyedVectors
from scipy import stats

import lexbridge as lb
from lexbridge.alignment import retrieval


def dense_scores(alignment, kind, reverse=False):
    x, y = (space.vectors.array.astype(float) for space in (alignment.source, alignment.target))
    scores = x @ y.T
    if kind == "csls":
        scores = 2 * scores - np.sort(scores, 1)[:, -10:].mean(1)[:, None] - np.sort(scores, 0)[-10:].mean(0)
    return scores.T if reverse else scores


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("kind", ["csls", "nn"])
def test_lookup_equals_the_dense_formula(noisily_aligned, kind, reverse):
    own, other = "ts" if reverse else "st"
    scores = dense_scores(noisily_aligned, kind, reverse)[800]
    found = noisily_aligned.lookup(f"{own}800", k=70, retrieval=kind, reverse=reverse)
    assert [entry.translation for entry in found] == [f"{other}{row}" for row in np.argsort(-scores)[:70]]
    np.testing.assert_allclose([entry.score for entry in found], np.sort(scores)[::-1][:70], atol=1e-5)


@pytest.mark.parametrize("kind", ["ranked", "csls", "nn"])
def test_lookup_agrees_with_the_bulk_search(noisily_aligned, monkeypatch, kind):
    looked_up = [e for row in range(0, 900, 30) for e in noisily_aligned.lookup(f"s{row}", 3, retrieval=kind)]
    monkeypatch.setattr(retrieval, "_DENSE_AT_MOST", 0)
    bulk = [e for e in noisily_aligned.dictionary(3, retrieval=kind) if int(e.word[1:]) % 30 == 0]
    assert [e[:2] for e in bulk] == [e[:2] for e in looked_up]
    np.testing.assert_allclose([e[2:4] for e in bulk], [e[2:4] for e in looked_up], atol=1e-4)


def test_mutual_entries_are_each_others_best(noisily_aligned):
    scores = dense_scores(noisily_aligned, "csls")
    expected = {(f"s{i}", f"t{j}") for i, j in enumerate(scores.argmax(1)) if scores[:, j].argmax() == i}
    given = {word for pair in noisily_aligned.given for word in pair}
    found = {e[:2] for e in noisily_aligned.dictionary(mutual=True, retrieval="csls") if not e.given}
    assert found == {pair for pair in expected if not given & set(pair)}
    assert 100 < len(found) < 750


def test_scores_equal_their_definitions(noisily_aligned, noisy):
    random = np.random.default_rng(0)
    right = {row: {int(noisy[2][row][1][1:]), int(random.integers(900))} for row in range(200, 700)}
    right |= {row: {int(random.integers(900))} for row in range(700, 800)}
    reference = [(f"s{row}", f"t{column}") for row in right for column in right[row]]
    scores = noisily_aligned.evaluate([*reference, ("absent", "t1"), ("s850", "absent")], retrieval="csls")
    dense = dense_scores(noisily_aligned, "csls")
    ranks = np.array([(dense[row] > dense[row, list(right[row])].max()).sum() + 1 for row in right])
    expected = [(ranks <= 1).mean(), (ranks <= 5).mean(), (ranks <= 10).mean(), (1 / ranks).mean(), 600 / 602]
    found = [scores.p_at_1, scores.p_at_5, scores.p_at_10, scores.mrr, scores.coverage]
    np.testing.assert_allclose(found, 100 * np.array(expected))
    assert [error.word for error in scores.errors] == [f"s{row}" for row in np.array(list(right))[ranks > 1]]


def test_copies_are_scored_apart_and_case_is_folded(planted):
    source, target, pairs = planted
    names = {other: word.upper() if row < 10 else other.upper() for row, (word, other) in enumerate(pairs)}
    alignment = lb.align(source, lb.Vectors([names[word] for word in target.words], target.array))
    reference = (
        [(word, word) for word, _ in pairs[:10]] + pairs[10:15] + [(w, pairs[99][1]) for w, _ in pairs[15:20]]
    )
    scores = alignment.evaluate(reference)
    assert (scores.p_at_1, scores.p_at_1_without_copies, scores.matching) == (75, 50, "case-folded")


def test_given_pairs_come_first_and_are_never_scored(planted, caplog):
    source, target, pairs = planted
    corrections = [("s5", "t599"), ("a phrase", "une phrase")]
    alignment = lb.align(source, target, corrections + pairs[100:130])
    first, second = alignment.lookup("s5", k=2)
    assert (first.translation, first.given, second.translation, second.given) == (
        "t599",
        True,
        pairs[5][1],
        False,
    )
    assert first.score >= second.score
    assert [e.translation for e in alignment.lookup("s100", k=9)].count(pairs[100][1]) == 1
    assert alignment.lookup("une phrase", reverse=True)[0][:2] == ("une phrase", "a phrase")
    assert {e[:2] for e in alignment.dictionary(min_confidence=1) if e.given} == {
        *corrections,
        *pairs[100:130],
    }
    scores = alignment.evaluate([("s5", "t599"), *pairs[100:140]])
    assert (scores.words, scores.overlap) == (10, 31)
    assert "overlap" in caplog.text
    assert alignment.evaluate([("s5", "t599")]).p_at_1 == 0


def test_confident_entries_are_right_more_often(noisily_aligned, noisy):
    answers = sorted(noisily_aligned.evaluate(noisy[2]).answers, key=lambda answer: answer.confidence)
    low, high = (np.mean([a.rank == 1 for a in part]) for part in (answers[:180], answers[-180:]))
    assert high > max(0.9, low + 0.25)


def test_exported_vectors_and_maps_give_the_same_scores(noisily_aligned, noisy, tmp_path):
    noisily_aligned.export(tmp_path)
    source, target = (
        KeyedVectors.load_word2vec_format(tmp_path / f"{side}.vec") for side in ("source", "target")
    )
    assert source.index_to_key == noisy[0].words
    np.testing.assert_allclose(
        source.vectors @ target.vectors.T, dense_scores(noisily_aligned, "nn"), atol=1e-5
    )
    maps, original = safetensors.numpy.load_file(tmp_path / "maps.safetensors"), noisy[0]["s7"]
    mapped = (original / np.linalg.norm(original) - maps["source_centre"]) @ maps["source_matrix"]
    np.testing.assert_allclose(mapped / np.linalg.norm(mapped), source["s7"], atol=1e-5)
    np.testing.assert_allclose(noisily_aligned.source.project(original[None])[0], source["s7"], atol=1e-6)
    with pytest.raises(lb.InputError, match="--overwrite"):
        noisily_aligned.export(tmp_path)


@pytest.mark.parametrize(
    ("sides", "languages"), [("ss", "source"), ("tt", "target"), ("ts", "target-source")]
)
def test_similarity_equals_scipy_within_and_across_languages(aligned, tmp_path, sides, languages):
    vectors = {"s": aligned.source.vectors, "t": aligned.target.vectors}
    rows = [(f"{sides[0]}{i}", f"{sides[1]}{i + 50}", i % 7) for i in range(40)]
    (tmp_path / "ratings.txt").write_text(
        "".join(f"{a}\t{b}\t{r}\n" for a, b, r in [*rows, ("no", "such", 3)])
    )
    cosines = [vectors[sides[0]][a] @ vectors[sides[1]][b] for a, b, _ in rows]
    ratings = [rating for *_, rating in rows]
    found = aligned.evaluate_similarity(tmp_path / "ratings.txt")
    assert found.spearman == pytest.approx(stats.spearmanr(cosines, ratings)[0])
    assert found.pearson == pytest.approx(stats.pearsonr(cosines, ratings)[0], abs=1e-5)
    assert (found.languages, found.pairs) == (languages, 40)


def test_neighbours_equal_gensims(planted):
    reference = KeyedVectors(24)
    reference.add_vectors(planted[0].words, planted[0].array)
    found, unknown, again = lb.neighbors(reference, ["s3", "absent", "S3"], k=7)
    expected = reference.most_similar("s3", topn=7)
    assert [word for word, _ in found] == [word for word, _ in expected]
    np.testing.assert_allclose([s for _, s in found], [s for _, s in expected], atol=1e-5)
    assert (unknown, again) == ([], found)


def renamed(space, names):
    words = [names.get(word, word) for word in space.words]
    return replace(space, vectors=lb.Vectors(words, space.vectors.array))


def test_given_pairs_match_case_as_training_does_and_none_is_lost(aligned):
    names = {f"s{row}": f"Name{row}" for row in range(30)}
    given = [(name, "t1") for name in names.values()] + [
        ("Bill", "Guillaume"),
        ("Haus", "maison"),
        ("haus", "t6"),
    ]
    cased = replace(
        aligned, source=renamed(aligned.source, names | {"s40": "bill", "s41": "haus"}), given=given
    )
    assert not cased.lookup("bill")[0].given
    for pairs in (given, given[-2:]):  # case is meant in the first, and folded in the second
        assert {e[:2] for e in replace(cased, given=pairs).dictionary() if e.given} == set(pairs)


def test_the_dictionary_holds_every_given_pair_whatever_k(aligned):
    alignment = replace(aligned, given=[("s0", "a"), ("s0", "b"), ("s0", "c")])
    for options, induced in ({"k": 1}, 0), ({"k": 5}, 2), ({"mutual": True}, 0):
        found = alignment.dictionary(max_words=1, **options)
        assert [entry.given for entry in found] == [True] * 3 + [False] * induced
    assert len(alignment.lookup("s0", k=2)) == 2


def test_a_long_list_begins_as_a_short_one_does(noisily_aligned):
    link, words = noisily_aligned.link, [f"s{row}" for row in range(200, 900, 5)]
    twins = link.source._replace(twin=np.arange(900) - 300 * (np.arange(900) < 300))
    spelling = np.random.default_rng(0).uniform(0, 9, np.shape(link.reranker.spelling)).tolist()
    link = link._replace(source=twins, reranker=replace(link.reranker, spelling=spelling))
    alignment = replace(noisily_aligned, link=link)
    lists = (
        alignment.lookup_many(words, 50),
        alignment.lookup_many(words, 900),
        alignment.lookup_many(words, 900, retrieval="csls"),
    )
    for short, long, plain in zip(*lists, strict=True):
        assert long[:50] == short
        assert len({entry.translation for entry in long}) == 900
        assert [entry.score for entry in long] == sorted((entry.score for entry in long), reverse=True)
        first = {entry.translation for entry in long[:51]}
        assert [e.translation for e in long[51:]] == [
            e.translation for e in plain if e.translation not in first
        ]


def test_only_the_winners_are_translated_back(aligned, monkeypatch):
    asked, best = [], retrieval.Direction.best
    monkeypatch.setattr(
        retrieval.Direction, "best", lambda self, rows, k: asked.append(len(rows)) or best(self, rows, k)
    )
    assert len(list(aligned.dictionary(5, mutual=True, max_words=7))) == 7
    assert asked == [7, 7]


def test_an_export_is_whole_or_absent(aligned, tmp_path):
    with pytest.raises(lb.InputError, match="cannot hold"):
        replace(aligned, target=renamed(aligned.target, {"t9": "a b"})).export(tmp_path, "binary")
    assert not list(tmp_path.iterdir())


def test_one_and_many_are_told_apart(aligned, planted):
    for call, argument in (
        (aligned.lookup_many, "s1"),
        (aligned.lookup, ["s1"]),
        (aligned.source.project, [1]),
    ):
        with pytest.raises(lb.InputError, match="takes"):
            call(argument)
    np.testing.assert_allclose(
        aligned.source.project(planted[0]["s7"]), aligned.source.vectors["s7"], atol=1e-6
    )
