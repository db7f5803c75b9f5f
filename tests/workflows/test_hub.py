import json
from itertools import permutations

import numpy as np
import pytest

import lexbridge as lb
from lexbridge.cli.main import main
from lexbridge.workflows import one_space


def test_all_languages_share_one_space(files, pool, accuracy, tmp_path):
    lb.align_all(files.values(), tmp_path / "made", hub="en", starts=4)
    assert pool.ran == [(name, "en", 0) for name in ("fr", "de", "it", "xx")]
    found = lb.load((tmp_path / "made").rename(tmp_path / "moved"))
    for a, b in permutations(("en", "fr", "de", "it"), 2):
        pair = found.pair(a, b)
        assert (pair.verdict, pair.source.language, pair.target.language) == ("good", a, b)
        assert accuracy(pair) > 0.98
        np.testing.assert_array_equal(pair.source.vectors.array, found.pair("xx", a).target.vectors.array)
    assert found.pair("fr", "xx").verdict == "failed"
    french = found.pair("fr", "de").source
    np.testing.assert_allclose(
        french.project(lb.Vectors.load(files["fr"]).array), french.vectors.array, atol=1e-5
    )


def test_with_two_languages_the_space_is_their_alignment(files, pool, tmp_path):
    found = lb.align_all([files["en"], files["fr"]], tmp_path, hub="en")
    joined, direct = found.pair("fr", "en"), lb.load(tmp_path / found.runs[0].job.folder)
    cosines = [pair.source.vectors.array @ pair.target.vectors.array.T for pair in (joined, direct)]
    np.testing.assert_allclose(*cosines, atol=1e-4)


def test_the_space_follows_the_runs(files, pool, accuracy, tmp_path, monkeypatch):
    monkeypatch.setattr(one_space, "_LINKED_AHEAD", 0)
    inputs = [files[name] for name in ("en", "fr", "de")]
    pool.crashing = {("de", "en", 0)}
    found = lb.align_all(inputs, tmp_path, hub="en")
    assert accuracy(found.pair("en", "fr")) > 0.98
    assert {cell.verdict for cell in found.matrix() if "de" in cell[:2]} == {"error"}
    with pytest.raises(lb.InputError, match="de with en crashed"):
        found.pair("fr", "de")
    pool.crashing = set()
    assert accuracy(lb.align_all(inputs, tmp_path, hub="en").pair("fr", "de")) > 0.98
    monkeypatch.setattr(one_space, "build", None)
    assert {cell.verdict for cell in lb.align_all(inputs, tmp_path, hub="en").matrix()} == {"good"}


@pytest.mark.parametrize("hub", [[], ["--hub", "en"]])
def test_commands_choose_a_pair(files, pool, tmp_path, capfd, hub):
    out, reference = str(tmp_path / "all"), tmp_path / "de-fr.txt"
    reference.write_text("de100 fr100\nde200 fr201\n")

    def printed(*command):
        capfd.readouterr()
        assert main(list(command)) == 0
        return capfd.readouterr().out

    inputs = [files[name] for name in ("en", "fr", "de")]
    assert "P@1 50.0" in printed("align-all", *inputs, "-o", out, "--references", str(tmp_path), *hub)
    pair = "--from", "de", "--to", "fr"
    assert printed("lookup", out, "de5", *pair).startswith("de5\tfr5\t")
    assert printed("lookup", out, "fr5", *pair, "--reverse").startswith("fr5\tde5\t")
    assert "fr9\tde9\t" in printed("dictionary", out, "--source-lang", "fr", "--target-lang", "de")
    assert json.loads(printed("evaluate", out, str(reference), *pair, "--json"))["p_at_1"] == 50
    printed("export", out, "-o", str(tmp_path / "mapped"), *pair)
    assert "de5" in lb.Vectors.load(tmp_path / "mapped" / "source.vec")
    assert "alignment-set" in printed("info", out)
    single = f"{out}/{lb.load(out).runs[0].job.folder}"
    for a, b in permutations(("en", "fr")):
        assert printed("lookup", single, f"{a}5", "--from", a).startswith(f"{a}5\t{b}5\t")
    for flags in ([], ["--from", "de"], ["--from", "de", "--to", "es"], ["--from", "de", "--to", "de"]):
        assert main(["lookup", out, "de5", *flags]) == 2
        assert "en, fr, de" in capfd.readouterr().err
