import numpy as np
import pytest
import torch

import lexbridge as lb
from benchmarks.synthetic import columns_shuffled, language_pair, rotation
from lexbridge.alignment import consensus


def translations(alignment, **options):
    return [(entry.word, entry.translation) for entry in alignment.dictionary(**options)]


def test_a_planted_rotation_with_noise_is_recovered(planted, aligned):
    assert aligned.verdict == "good"
    assert translations(aligned) == planted[2]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize("pairs", [0, 300])
def test_the_same_on_a_gpu(planted, pairs):
    alignment = lb.align(*planted[:2], planted[2][:pairs] or None, device="cuda")
    assert translations(alignment) == planted[2]


@pytest.mark.parametrize(
    ("words", "dim", "target_dim", "least"), [(200, 16, 16, 95), (200, 300, 300, 70), (500, 16, 40, 95)]
)
def test_small_vocabularies_and_unequal_dimensions(words, dim, target_dim, least):
    source, target, pairs = language_pair(words, dim, target_dim=target_dim, noise=0.05)
    forward, backward = lb.align(source, target), lb.align(target, source)
    assert forward.verdict == backward.verdict == "good"
    assert forward.evaluate(pairs).p_at_1 > least
    assert backward.evaluate(pairs, reverse=True).p_at_1 > least


def test_shapeless_vectors_in_any_order_are_recovered():
    random = np.random.default_rng(0)
    x, order = random.standard_normal((700, 20)), random.permutation(700)
    y = (x @ rotation(20, 20, random) + 0.02 * random.standard_normal(x.shape))[order]
    alignment = lb.align(lb.Vectors(map(str, range(700)), x), lb.Vectors(map(str, order), y), spelling=False)
    assert all(word == translation for word, translation in translations(alignment))


def test_the_same_seed_gives_the_same_dictionary(noisy):
    first, second, other = (
        list(lb.align(*noisy[:2], seed=seed, starts=2).dictionary()) for seed in (3, 3, 4)
    )
    assert first == second != other


def test_without_spelling_renaming_every_word_changes_nothing(noisy):
    source, target, pairs = noisy
    telling = dict(pair[::-1] for pair in pairs)
    renamed = lb.Vectors([telling[word] for word in target.words], target.array)
    plain, told = (lb.align(source, side, spelling=False, starts=2) for side in (target, renamed))
    expected = [entry._replace(translation=telling[entry.translation]) for entry in plain.dictionary(k=3)]
    assert list(told.dictionary(k=3)) == expected
    assert told.judgement.evidence == plain.judgement.evidence


def test_spelling_helps_across_alphabets_where_it_is_telling(noisy):
    source, target, pairs = noisy
    random = np.random.default_rng(0)
    names = ["".join(random.choice(list("abdeiklmnoprst"), 7)) for _ in pairs]
    cyrillic = str.maketrans("abdeiklmnoprst", "абдеиклмнопрст")
    cognate = {other: name.translate(cyrillic) + "а" for name, (_, other) in zip(names, pairs, strict=True)}
    reference = [(name, cognate[other]) for name, (_, other) in zip(names, pairs, strict=True)]
    sides = (
        lb.Vectors(names, source.array),
        lb.Vectors([cognate[word] for word in target.words], target.array),
    )
    alignment = lb.align(*sides, reference[:100])
    assert alignment.evaluate(reference).p_at_1 > alignment.evaluate(reference, retrieval="csls").p_at_1 + 5


def test_false_friends_do_not_mislead(planted):
    source, target, pairs = planted
    names = dict(zip(target.words, np.random.default_rng(0).permutation(source.words).tolist(), strict=True))
    alignment = lb.align(source, lb.Vectors(names.values(), target.array))
    assert translations(alignment) == [(word, names[other]) for word, other in pairs]


@pytest.mark.parametrize("kind", ["random", "columns shuffled", "another language pair"])
def test_unrelated_vectors_fail_and_say_so(planted, kind):
    source = planted[0]
    target = {
        "random": lb.Vectors(source.words, np.random.default_rng(0).standard_normal(source.array.shape)),
        "columns shuffled": columns_shuffled(source),
        "another language pair": language_pair(600, 24, seed=9)[1],
    }[kind]
    alignment = lb.align(source, target, starts=4)
    assert alignment.verdict == "failed"
    assert any("--dictionary" in line for line in alignment.judgement.advice)
    assert not list(alignment.dictionary(min_confidence=0.01))


@pytest.mark.parametrize("shape", [(10, 1), (30, 5), (40, 300)])
def test_tiny_unrelated_inputs_are_never_good(shape):
    random = np.random.default_rng(0)
    sides = (lb.Vectors(map(str, range(shape[0])), random.standard_normal(shape)) for _ in range(2))
    assert lb.align(*sides, starts=2).verdict != "good"


@pytest.mark.parametrize(("words", "dim", "seed"), [(200, 10, 1), (200, 10, 3), (400, 8, 5)])
def test_small_unrelated_inputs_with_like_clusters_are_never_good(words, dim, seed):
    source, target = language_pair(words, dim, seed=seed)[0], language_pair(words, dim, seed=seed + 1)[1]
    assert lb.align(source, target, starts=8).verdict != "good"


def test_a_failed_alignments_own_dictionary_does_not_confirm_it(planted):
    sides = planted[0], columns_shuffled(planted[1])
    written = list(lb.align(*sides, starts=2).dictionary())
    again = lb.align(*sides, written, starts=2, polish="none")
    assert again.record["metrics"]["held_out_p_at_1"] > 15
    assert again.verdict == "doubtful"


def test_a_lone_success_is_doubtful_and_not_failed(planted, monkeypatch):
    real = consensus.from_structure

    def only_the_first_works(view, recipe, random):
        return real(
            view if recipe.name == "quick" else view._replace(y=view.y.roll(3, 1).sin().flip(0) * view.y),
            recipe,
            random,
        )

    monkeypatch.setattr(consensus, "from_structure", only_the_first_works)
    alignment = lb.align(*planted[:2], starts=2)
    assert (alignment.verdict, "--starts" in alignment.judgement.advice[0]) == ("doubtful", True)


def test_rows_in_no_order_are_aligned_or_named(planted):
    source, target, pairs = planted
    order = np.random.default_rng(0).permutation(len(target))
    alignment = lb.align(source, lb.Vectors(np.array(target.words)[order].tolist(), target.array[order]))
    assert translations(alignment) == pairs
    failed = lb.align(columns_shuffled(source), target, starts=2)
    assert "source do not seem to be in frequency order" in failed.judgement.evidence[-1]


def test_zero_rows_are_nobodys_translation(planted):
    source, target, _ = planted
    array = target.array.copy()
    array[:3] = 0
    entries = list(lb.align(source, lb.Vectors(target.words, array)).dictionary(k=600))
    assert {entry.translation for entry in entries} == set(target.words[3:])
    assert np.isfinite([entry[2:4] for entry in entries]).all()


@pytest.mark.parametrize(
    ("given", "options"),
    [
        (10, {}),
        (300, {}),
        (300, {"method": "self-learning"}),
        (300, {"polish": "rcsls"}),
        (0, {"polish": "contrastive"}),
        (300, {"method": "procrustes"}),
        (40, {"method": "procrustes", "refinements": 3}),
        (0, {"preset": "vecmap"}),
    ],
)
def test_every_method_finds_the_words_that_were_not_given(planted, given, options):
    source, target, pairs = planted
    alignment = lb.align(source, target, pairs[:given] or None, **options)
    assert alignment.verdict == "good"
    assert alignment.evaluate(pairs[300:]).p_at_1 > 98


def test_plain_procrustes_is_the_orthogonal_solution_for_the_given_pairs(planted):
    source, target, pairs = planted
    alignment = lb.align(source, target, pairs, method="procrustes")

    def normalised(rows):
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        rows = rows - rows.mean(0)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    u, _, vt = np.linalg.svd(normalised(source.array).T @ normalised(np.stack([target[b] for _, b in pairs])))
    np.testing.assert_allclose(alignment.source.matrix, u @ vt, atol=1e-4)
    np.testing.assert_array_equal(alignment.target.matrix, np.eye(24))


@pytest.mark.parametrize(
    ("count", "method", "verdict"),
    [
        (60, "auto", "doubtful"),
        (400, "auto", "doubtful"),
        (60, "procrustes", "failed"),
        (400, "procrustes", "failed"),
    ],
)
def test_a_dictionary_of_wrong_pairs_is_never_good(planted, count, method, verdict):
    source, target, pairs = planted
    wrong = list(
        zip(source.words[:count], np.random.default_rng(0).permutation(target.words).tolist(), strict=False)
    )
    alignment = lb.align(source, target, wrong, method=method)
    assert alignment.verdict == verdict
    assert (alignment.evaluate(pairs).p_at_1 > 98) == (method == "auto")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "procrustes"}, "needs --dictionary"),
        ({"method": "magic"}, "--method must be one of"),
        ({"max_words": 5}, "alignment needs 10"),
        ({"max_wrods": 5}, "try max_words"),
        ({"seed": True}, "--seed must be a whole number"),
        ({"device": "cuda:63"}, "no CUDA device"),
        ({"refinement_words": 50}, "--refinement-words needs"),
        ({"method": "adversarial", "refinement_words": 50}, "--refinement-words needs"),
        ({"epochs": 77}, "--epochs needs --method adversarial"),
        ({"method": "auto", "preset": "muse"}, "belongs to --method adversarial"),
        ({"dictionary": [("t1", "s1"), ("t2", "s2")]}, "columns swapped"),
    ],
)
def test_bad_requests_are_explained(planted, options, message):
    with pytest.raises(lb.InputError, match=message):
        lb.align(*planted[:2], **options)


def test_real_vectors_align_without_spelling(data):
    alignment = lb.align(data / "wiki50/es.vec.gz", data / "wiki50/en.vec.gz", spelling=False)
    assert alignment.verdict == "good"
    assert alignment.evaluate(data / "dictionaries/es-en.0-5000.txt").p_at_1 > 80
