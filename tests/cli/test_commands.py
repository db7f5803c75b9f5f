import io
import json
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lexbridge as lb
from lexbridge.cli.demo import VECTORS, _holds_the_demo
from lexbridge.cli.main import COMMANDS
from lexbridge.languages import language_of


@pytest.fixture
def here(planted, aligned, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    planted[0].save("xx.vec")
    planted[1].save("yy.bin.gz")
    aligned.save("done")
    (tmp_path / "pairs.txt").write_text("".join(f"{a} {b}\n" for a, b in planted[2]))
    return tmp_path


def rows(text):
    return [line.split("\t") for line in text.split("\n")[:-1]]


def test_the_demo_finds_known_translations(command, tmp_path):
    status, out, _ = command("demo", "-o", tmp_path / "demo")
    assert status == 0
    assert {("water", "eau"), ("night", "nuit"), ("horse", "cheval")} <= {
        tuple(x.split()[:2]) for x in out.split("\n")
    }
    assert f"lookup {tmp_path / 'demo'} moon" in out
    assert lb.load(tmp_path / "demo").record["options"]["spelling"] is False
    assert sum(file.stat().st_size for file in VECTORS.iterdir()) <= 5_000_000


def test_from_vectors_to_scores(command, here, planted):
    status, out, err = command("align", "xx.vec", "yy.bin.gz", "-o", "out", "--max-words", 550, "--json")
    assert (status, json.loads(out)["verdict"]) == (0, "good")
    assert "first 550 of 600" in err
    assert rows(command("lookup", "out", "-k", 1, "s1")[1])[0][:2] == list(planted[2][1])
    scores = json.loads(command("evaluate", "out", "pairs.txt", "--json")[1])
    assert scores["p_at_1"] == scores["mrr"] == 100 > scores["coverage"] > 70
    assert json.loads(command("info", "out", "--json")[1])["source_lang"] == "xx"


def test_a_failed_alignment_exits_3_and_every_use_says_so(command, here, planted):
    lb.Vectors(planted[1].words, np.random.default_rng(0).standard_normal((600, 24))).save("noise.vec")
    status, out, _ = command("align", "xx.vec", "noise.vec", "-o", "bad", "--starts", 2)
    assert (status, "Verdict: failed" in out, "What to try" in out) == (3, True, True)
    for use in (["lookup", "s1"], ["dictionary"], ["evaluate", "pairs.txt"], ["export", "-o", "exported"]):
        status, _, err = command(use[0], "bad", *use[1:])
        assert (status, "this alignment failed" in err) == (0, True)


@pytest.mark.parametrize("name", ["d.tsv", "d.csv", "d.jsonl", "d.muse", "d.tsv.gz"])
def test_a_written_dictionary_can_be_read_back(command, here, planted, name):
    assert command("dictionary", "done", "-o", name, "--reverse")[0] == 0
    assert sorted(lb.Dictionary.load(name).swapped()) == sorted(planted[2])
    assert command("dictionary", "done", "-o", name)[0] == 2


def test_errors_are_listed(command, here, planted):
    (here / "wrong.txt").write_text(f"s1 {planted[2][1][1]}\ns2 t599\n")
    _, out, err = command("evaluate", "done", "wrong.txt", "--errors")
    assert [row[:3] for row in rows(out)] == [["s2", planted[2][2][1], "t599"]]
    assert "P@1 50.0" in err


def test_unknown_words_are_named(command, here):
    status, out, err = command("lookup", "done", "t3", "s3", "-k", 2)
    assert (status, [row[0] for row in rows(out)]) == (0, ["s3", "s3"])
    assert "'t3' is not among" in err and "add --reverse" in err
    assert command("lookup", "done", "absent")[0] == 2


def test_convert_info_and_neighbors(command, here, planted):
    assert command("convert", "xx.vec", "xx.safetensors", "--max-words", 50)[0] == 0
    facts = json.loads(command("info", "xx.safetensors", "--json")[1])
    assert (facts["words"], facts["dim"]) == (50, 24)
    nearest = lb.neighbors(planted[0].head(50), ["s4"], k=3)[0]
    assert rows(command("neighbors", "xx.safetensors", "s4", "-k", 3)[1]) == [
        ["s4", w, f"{s:.4f}"] for w, s in nearest
    ]


def test_a_flag_beats_the_file_which_beats_the_preset(command, here):
    (here / "c.toml").write_bytes(b'\xef\xbb\xbfpreset = "muse"\r\nbatch-size = 7\r\nepochs = 8\r\n')
    status, out, _ = command(
        "align", "a", "b", "-o", "o", "--config", "c.toml", "--epochs", 9, "--write-config"
    )
    chosen = tomllib.loads(out)
    assert (status, chosen["discriminator_steps"], chosen["batch_size"], chosen["epochs"]) == (0, 5, 7, 9)
    (here / "c.toml").write_text(out)
    assert command("align", "a", "b", "-o", "o", "--config", "c.toml", "--write-config")[1] == out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("align xx.vec absent.vec -o out", "absent.vec"),
        ("align xx.vec yy.bin.gz -o done", "--overwrite"),
        ("align xx.vec yy.bin.gz -o out --threads 0", "at least 1"),
        ("align xx.vec yy.bin.gz -o out --config pairs.txt", "not valid TOML"),
        ("align xx.vec yy.bin.gz -o out --config paths.toml", "'dictionary' is an argument, not an option"),
        ("align xx.vec yy.bin.gz -o out --config odd.toml", "--help lists them"),
        ("lookup done s1 --config latin.toml", "save it as UTF-8"),
        ("lookup done --write-config s1 s2", "ends in .toml"),
        ("align yy.bin.gz xx.vec -o out --dictionary pairs.txt", "swap the columns"),
        ("evaluate done pairs.txt --reverse", "swap the columns, or drop --reverse"),
        ("dictionary done -o out.xlsx", "are not written"),
        ("align prose.txt xx.vec -o out", "looks like text, not word vectors; run `lexbridge embed`"),
        ("lookup absent s1", "no such folder"),
        ("lookup . s1", "not a result folder"),
        ("evaluate done", "name a reference"),
        ("interpret done", "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_its_cause(command, here, arguments, message):
    (here / "paths.toml").write_text('dictionary = "pairs.txt"')
    (here / "odd.toml").write_text("zzz = 1")
    (here / "latin.toml").write_bytes(b"# caf\xe9")
    (here / "prose.txt").write_text(
        "Chapter 1\n\nIt was a dark and stormy night;\nthe rain fell in torrents.\n"
    )
    status, out, err = command(*arguments.split())
    assert (status, out, message in err) == (2, "", True)


def test_a_terminal_gets_no_control_sequences(command, here, monkeypatch):
    lb.Vectors(["a", "\x1b[2Jb\x9b"], [[1, 0], [1, 1]]).save("odd.vec")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for arguments in (["neighbors", "odd.vec", "a"], ["info", "odd.vec"], ["info", "odd.vec", "--json"]):
        out = command(*arguments)[1]
        assert "[2Jb" in out and "\x1b" not in out and "\x9b" not in out


def test_lookup_reads_stdin_and_needs_no_torch(here, planted):
    run = [sys.executable, "-X", "importtime", "-m", "lexbridge", "lookup", "done", "-k", "1"]
    done = subprocess.run(
        run, input="\ufeffs1\r\n\r\n s2 \n", capture_output=True, encoding="utf-8", check=True
    )
    assert [tuple(row[:2]) for row in rows(done.stdout)] == planted[2][1:3]
    assert "numpy" in done.stderr and "torch" not in done.stderr


def test_every_command_has_help_without_torch():
    script = "import sys, contextlib\nfrom lexbridge.cli.main import COMMANDS, main\nfor name in COMMANDS:\n"
    script += (
        "  with contextlib.suppress(SystemExit): main([name, '--help'])\nsys.exit('torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.count("usage: lexbridge") == len(COMMANDS)


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ("a/wiki.fr.vec", "fr"),
        ("https://x.org/cc.de.300.bin.gz?k=1", "de"),
        ("yoruba.txt", "yoruba"),
        ("-", "?"),
    ],
)
def test_languages_are_named_after_their_files(origin, name):
    assert language_of(origin, "?") == name


@pytest.mark.parametrize("arguments", ["lookup done", "neighbors xx.safetensors"])
def test_stdin_is_read_in_the_given_encoding(command, here, planted, monkeypatch, arguments):
    planted[0].save("xx.safetensors")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("s1\n".encode("utf-16"))))
    assert rows(command(*arguments.split(), "--encoding", "utf-16")[1])[0][0] == "s1"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
@pytest.mark.parametrize("ending", ["s1 >/dev/full", "s1 >&-", "<&-"])
def test_unusable_streams_give_one_message(here, ending):
    script = f'"$0" -m lexbridge lookup done {ending}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), "cannot be" in done.stderr) == (2, 1, True)


def test_a_terminal_gets_the_format_that_was_asked_for(command, here, aligned, monkeypatch):
    replace(aligned, given=[("s0", "\x1b[2J")]).save("odd")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert command("dictionary", "odd", "--format", "muse", "--max-words", 1)[1] == "s0 \\x1b[2J\n"


@pytest.mark.parametrize(
    ("target", "more", "replaced"),
    [
        (VECTORS / "fr.safetensors", {}, True),
        ("de.vec", {}, False),
        (VECTORS / "fr.safetensors", {"dictionary": {}}, False),
    ],
)
def test_the_demo_replaces_only_its_own_result(aligned, tmp_path, target, more, replaced):
    inputs = {"source": {"origin": str(VECTORS / "en.safetensors")}, "target": {"origin": str(target)}}
    replace(aligned, record=aligned.record | {"inputs": inputs | more}).save(tmp_path / "out")
    assert _holds_the_demo(tmp_path / "out") == replaced


@pytest.mark.parametrize(
    ("method", "recorded"), [("auto", False), ("self-learning", False), ("procrustes", True)]
)
def test_refinement_is_recorded_only_where_it_is_used(command, method, recorded):
    out = command("align", "a", "b", "-o", "o", "--method", method, "--write-config")[1]
    assert ("refinement" in out) == recorded


def test_a_preset_is_not_overruled_by_the_config_of_another(command, tmp_path):
    job, config = ["train", "a", "b", "-o", "o"], tmp_path / "c.toml"
    config.write_text(command(*job, "--write-config").out)
    done = command(*job, "--config", config, "--preset", "classic", "--write-config")
    assert done.status == 2 and "overrule --preset" in done.err
