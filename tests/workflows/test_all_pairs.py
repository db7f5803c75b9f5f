import csv
import json
import shutil

import numpy as np
import pytest

import lexbridge as lb
from lexbridge.cli.main import main
from lexbridge.workflows.naming import named
from lexbridge.workflows.runs import Run, leaders


def write_reference(path, a, b, right, wrong=0):
    rows = [f"{a}{n} {b}{n + (n >= right)}\n" for n in range(right + wrong)]
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(rows))


def test_every_pair_and_seed_is_an_ordinary_alignment(files, pool, accuracy, tmp_path, capsys):
    out, references = tmp_path / "all", tmp_path / "references"
    write_reference(references / "en-fr.5000-6500.txt", "en", "fr", 30, 10)
    write_reference(references / "en-fr.0-5000.txt", "en", "fr", 40)
    write_reference(references / "de-fr.txt", "de", "fr", 20, 20)
    command = ["align-all", files["en"], files["fr"], files["de"], "-o", str(out), "--csls-k", "7"]
    assert main([*command, "--seeds", "2", "--seed", "3", "--references", str(references), "--json"]) == 0

    manifest = json.loads((out / "lexbridge.json").read_text())
    assert json.loads(capsys.readouterr().out)["runs"] == manifest["runs"]
    head = [manifest[key] for key in ("kind", "format_version", "languages", "hub")]
    assert head == ["alignment-set", 1, ["en", "fr", "de"], None]
    scores = {("en", "fr"): (75, None), ("en", "de"): (None, None), ("fr", "de"): (None, 50)}
    keys = ("source", "target", "seed", "verdict", "p_at_1", "p_at_1_reverse")
    assert [tuple(run[key] for key in keys) for run in manifest["runs"]] == [
        (*pair, seed, "good", *scores[pair]) for pair in scores for seed in (3, 4)
    ]
    assert [(run["source"], run["target"]) for run in manifest["runs"] if run["best"]] == list(scores)
    with (out / "matrix.csv").open(newline="") as stream:
        table = {(row["source"], row["target"]): row["p_at_1"] for row in csv.DictReader(stream)}
    assert (len(table), table["en", "fr"], table["de", "fr"], table["fr", "de"]) == (6, "75.00", "50.00", "")

    alone = lb.align(files["en"], files["fr"], seed=4, csls_k=7, threads=1)
    inside = lb.load(out / manifest["runs"][1]["folder"])
    np.testing.assert_allclose(inside.source.matrix, alone.source.matrix, atol=1e-5)
    np.testing.assert_allclose(inside.link.source.penalty, alone.link.source.penalty, atol=1e-5)
    assert accuracy(lb.load(out).pair("de", "en")) > 0.98
    assert lb.info(out)["languages"] == ["en", "fr", "de"]


def test_a_rerun_does_only_what_is_missing(files, pool, tmp_path, monkeypatch):
    en, fr, de = (files[name] for name in ("en", "fr", "de"))

    def newly_run(*inputs, **options):
        pool.ran.clear()
        lb.align_all(inputs, tmp_path, **options)
        return pool.ran

    assert newly_run(en, fr) == [("en", "fr", 0)]
    assert newly_run(fr, en, jobs=2, threads=1) == []
    assert newly_run(en, fr, seeds=2) == [("en", "fr", 1)]
    parsed, load = [], lb.Vectors.load
    monkeypatch.setattr(lb.Vectors, "load", lambda path, *rest: parsed.append(path) or load(path, *rest))
    assert newly_run(de, en, fr) == [("en", "de", 0), ("fr", "de", 0)]
    assert parsed == [de, en, fr]
    assert len(lb.load(tmp_path).runs) == 4
    shutil.rmtree(tmp_path / "pairs" / "en+de.seed0")
    assert newly_run(en, fr, de) == [("en", "de", 0)]

    for inputs, options, named_change in [
        ((en, fr, de), {"csls_k": 5}, r"--csls-k \(was 10, now 5\)"),
        ((en, fr, de), {"hub": "en"}, r"--hub \(was not set, now en\)"),
        ((en, fr), {}, "the language de"),
        ((en, fr, f"de={files['it']}"), {}, "the vectors of de"),
    ]:
        with pytest.raises(lb.InputError, match=named_change + ".*--overwrite"):
            newly_run(*inputs, **options)
    (tmp_path / "pairs" / "notes.txt").write_text("mine")
    assert newly_run(en, fr, csls_k=5, overwrite=True) == [("en", "fr", 0)]
    assert {path.name for path in (tmp_path / "pairs").iterdir()} == {"en+fr.seed0", "notes.txt"}


def test_references_can_be_added_and_changed_without_aligning_again(files, pool, tmp_path):
    inputs, out, references = [files["en"], files["fr"]], tmp_path / "all", tmp_path / "references"
    assert lb.align_all(inputs, out).runs[0].p_at_1 is None
    for right in (10, 30):
        write_reference(references / "en-fr.txt", "en", "fr", right, 40 - right)
        assert lb.align_all(inputs, out, references=references).runs[0].p_at_1 == 100 * right / 40
    assert len(pool.ran) == 1


def test_a_crash_stops_nothing_and_is_tried_again(files, pool, tmp_path, capsys):
    command = ["align-all", files["en"], files["fr"], files["de"], "-o", str(tmp_path)]
    pool.crashing = {("en", "fr", 0)}
    assert main(command) == 2
    runs = lb.info(tmp_path)["runs"]
    assert [run["verdict"] for run in runs] == ["error", "good", "good"]
    assert (runs[0]["error"], runs[0]["best"]) == ("RuntimeError: planted", False)
    with pytest.raises(lb.InputError, match="crashed"):
        lb.load(tmp_path).pair("fr", "en")
    pool.crashing, pool.ran = set(), []
    assert main(command) == 0
    assert pool.ran == [("en", "fr", 0)]


def test_the_status_is_3_only_if_every_pair_failed(files, pool, tmp_path):
    command = ["align-all", "-o", str(tmp_path), "--starts", "2", files["en"], files["xx"]]
    assert main(command) == 3
    assert main([*command, files["fr"]]) == 0


def test_bad_input_is_refused_before_any_run(files, pool, tmp_path):
    both, out = [files["en"], files["fr"]], tmp_path / "all"
    write_reference(tmp_path / "swapped" / "en-fr.txt", "fr", "en", 20)
    for inputs, options, message in [
        (both[:1], {}, "two languages or more"),
        ([*both, str(tmp_path / "absent.vec")], {}, "absent.vec"),
        ([*both, lb.Vectors(["a", "b"], np.eye(2))], {}, "has 2"),
        (both, {"hub": "de"}, "the languages are en, fr"),
        (both, {"source_lang": "en"}, "NAME=PATH"),
        (both, {"references": tmp_path}, "no dictionary"),
        (both, {"references": tmp_path / "swapped"}, "swap"),
        (both, {"ray": files["de"]}, "put --ray last"),
        ({"../up": both[0], "fr": both[1]}, {}, "cannot name a language"),
        ({"fr": both[0], "FR": both[1]}, {}, "two languages are named"),
    ]:
        with pytest.raises(lb.InputError, match=message):
            lb.align_all(inputs, out, **options)
        assert not pool.ran and not out.exists()


def test_names_are_distinct_and_safe():
    paths = [
        "a/en.vec",
        "b/en.vec",
        "en2=c.vec",
        "d/=SUM(1) x.vec",
        "हिन्दी.vec",
        "https://h/fr.vec?a=b",
        "...",
    ]
    found = named(paths)
    assert list(found) == ["en", "en3", "en2", "SUM_1__x", "हिन्दी", "fr", "language"]
    assert (found["en2"], found["fr"]) == ("c.vec", paths[5])


def test_the_best_seed_is_chosen_without_the_references():
    figures = [
        ("doubtful", 90, 99),
        ("good", 50, 98),
        ("good", 60, 1),
        ("good", 60, 97),
        ("error", None, None),
    ]
    runs = [
        Run(source="a", target="b", seed=seed, seconds=1, verdict=verdict, agreement=agreement, p_at_1=score)
        for seed, (verdict, agreement, score) in enumerate(figures)
    ]
    assert leaders(runs)["a", "b"].seed == 2
