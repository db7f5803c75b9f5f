import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import pytest
import sacrebleu
import sentencepiece
import toy

import lexbridge as lb

SOURCES, TARGETS = (list(side) for side in zip(*toy.pairs(40, seed=7), strict=True))
ODD = ["Le le rouge suit.", "Chat chien mur vert lent.", "Le poisson porte le porte."]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in (("t.fr", SOURCES), ("t.en", TARGETS)):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
    return tmp_path


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("beam", [1, 4])
def test_ctranslate2_agrees_with_torch(translator, beam, reverse):
    texts = TARGETS if reverse else SOURCES + ODD
    own, compiled, small = (
        [best[0] for best in translator.alternatives(texts, 1, beam=beam, engine=engine, reverse=reverse)]
        for engine in ("torch", "float32", "int8")
    )
    assert [each.text for each in compiled] == [each.text for each in own]
    assert [each.score for each in compiled] == pytest.approx([each.score for each in own], abs=1e-3)
    assert [each.text for each in small][:40] == [each.text for each in own][:40]


@pytest.mark.parametrize("flags", [[], ["--int8"]])
def test_an_export_runs_in_bare_ctranslate2(command, trained, files, flags):
    assert command("export", trained, "-o", "out", *flags).status == 0
    pieces = sentencepiece.SentencePieceProcessor("out/sentencepiece.model")
    found = ctranslate2.Translator("out").translate_batch(
        [pieces.encode(text, out_type=str) for text in SOURCES], beam_size=5
    )
    assert [pieces.decode(each.hypotheses[0]) for each in found] == TARGETS
    assert command("export", trained, "-o", "out").status == 2


def test_lines_keep_their_number_and_order(command, trained, files):
    lines = [SOURCES[0], "", f"  {SOURCES[1]} {SOURCES[2]}", "😀", f"{SOURCES[3]}\u2028{SOURCES[4]}"]
    (files / "in.txt").write_bytes(b"\xef\xbb\xbf" + "\r\n".join(lines).encode())
    assert command("translate", trained, "in.txt", "-o", "out.txt").status == 0
    expected = [TARGETS[0], "", f"  {TARGETS[1]} {TARGETS[2]}", "😀", f"{TARGETS[3]}\u2028{TARGETS[4]}", ""]
    assert (files / "out.txt").read_bytes().decode().split("\n") == expected


def test_the_input_is_not_overwritten_unasked(command, trained, files):
    assert command("translate", trained, "t.fr", "-o", "t.fr").status == 2
    assert (files / "t.fr").read_text().splitlines() == SOURCES
    assert command("translate", trained, "t.fr", "-o", "t.fr", "--overwrite").status == 0
    assert (files / "t.fr").read_text().splitlines() == TARGETS


def test_a_waiting_program_gets_each_answer_at_once_and_torch_is_never_loaded(trained):
    job = [sys.executable, "-X", "importtime", "-m", "lexbridge", "translate", trained]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with (
        (trained.parent / "imports").open("w+") as log,
        subprocess.Popen(job, text=True, stderr=log, **pipes) as child,
    ):
        for source, target in zip(SOURCES[:3], TARGETS, strict=False):
            print(source, file=child.stdin, flush=True)
            assert child.stdout.readline() == target + "\n"
        child.stdin.close()
        assert child.wait() == 0
    assert " torch\n" not in (trained.parent / "imports").read_text()


def test_n_best_lists(command, trained, files):
    rows = [
        row.split("\t") for row in command("translate", trained, "t.fr", "--n-best", "3").out.splitlines()
    ]
    assert [row[0] for row in rows[:6]] == ["1", "1", "1", "2", "2", "2"] and rows[3][1] == TARGETS[1]
    assert 0 > float(rows[0][2]) > float(rows[1][2]) >= float(rows[2][2])
    assert json.loads(command("translate", trained, "t.fr", "--json").out)["translations"] == TARGETS


def test_output_length_is_bounded_by_the_source():
    babbler = lb.train(toy.pairs(100), steps=0, **toy.SMALL)
    for engine in ("torch", "int8"):
        short, long = babbler.translate(["Le chat", "le chat " * 10], engine=engine)
        assert len(short.split()) <= 12 < len(long.split()) <= 50


def test_the_model_puts_placeholders_and_terms_where_they_belong(translator):
    assert translator.translate("Le {animal} rouge voit le chat.") == "The red {animal} sees the cat."
    assert (
        translator.translate("Le chien rouge voit le chat.", glossary={"chien": "sea lion"})
        == "The red sea lion sees the cat."
    )


def test_capitals_are_read_as_the_usual_words(translator):
    texts = [
        "LE {Animal} ROUGE VOIT LE CHAT.",
        "Le Chien Rouge Voit Le Chat.",
    ]
    assert translator.translate(texts) == [
        "THE RED {Animal} SEES THE CAT.",
        "The red dog sees the cat.",
    ]


@pytest.mark.parametrize("engine", ["float32", "torch"])
def test_threads_can_share_a_translator(translator, engine):
    alone = translator.translate(SOURCES, engine=engine)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda text: translator.translate(text, engine=engine), SOURCES)) == alone


def test_a_lone_word_is_not_made_a_sentence(translator):
    words = toy.NOUNS | toy.VERBS
    found = translator.translate([f"{word.capitalize()}!" for word in words])
    assert [text.rstrip("!.").split()[-1].lower() for text in found] == list(words.values())
    assert all(text[0].isupper() and len(text.split()) <= 2 for text in found)


def test_a_catalogue_with_a_memory(command, trained, files):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: en\\n"\n'
    (files / "in.po").write_text(header + "".join(f'\nmsgid "{text}"\nmsgstr ""\n' for text in SOURCES[:2]))
    (files / "memory.tsv").write_text(f"en\tfr\nAs approved.\t{SOURCES[1]}\n")
    done = command("translate", trained, "in.po", "-o", "out.po", "--memory", "memory.tsv", "--json")
    assert json.loads(done.out).items() >= {"translated": 1, "from_memory": 1, "left": 0}.items()
    written = (files / "out.po").read_text()
    assert (
        f'#, fuzzy\nmsgid "{SOURCES[0]}"\nmsgstr "{TARGETS[0]}"' in written
        and 'msgstr "As approved."' in written
    )
    assert command("translate", trained, "t.fr", "-o", "out.txt", "--memory", "memory.tsv").status == 0
    assert (files / "out.txt").read_text().splitlines()[:3] == [TARGETS[0], "As approved.", TARGETS[2]]


def test_a_trained_translator_has_a_dictionary(command, trained):
    def rows(*arguments):
        return [row.split("\t")[:2] for row in command(*arguments).out.splitlines()]

    assert rows("lookup", trained, "Chien", "-k", 1) == [["Chien", "dog"]]
    assert rows("lookup", trained, "dog", "-k", 1, "--reverse") == [["dog", "chien"]]
    assert "add --reverse" in command("lookup", trained, "dog").err
    assert command("lookup", trained, "chien", "--retrieval", "nn").status == 2
    mutual = dict(rows("dictionary", trained, "--mutual"))
    assert mutual.items() >= {"chien": "dog", "chat": "cat", "rouge": "red"}.items()
    assert ["dog", "chien"] in rows("dictionary", trained, "--from", "en")
    assert len(rows("dictionary", trained, "--max-words", 2)) == 2
    assert rows("dictionary", trained, "--min-confidence", 1) == []


def test_one_word_is_not_a_list_of_letters(trained):
    with pytest.raises(lb.InputError, match="takes a list of words"):
        lb.load(trained).lookup_many("chien")


def test_a_page_without_a_dictionary_refuses_its_options(command, trained, tmp_path):
    done = command("report", trained, "-o", tmp_path / "page.html", "--reverse")
    assert done.status == 2 and "--reverse needs" in done.err and not (tmp_path / "page.html").exists()


def test_a_script_without_spaces_has_no_dictionary():
    pairs = [(f"the {a} runs", f"{b}在跑步") for a, b in zip(["dog", "cat", "horse"], "狗猫马", strict=True)]
    with pytest.raises(lb.InputError, match="segmented first"):
        lb.train(pairs, steps=0, valid_size=0, **toy.SMALL).lookup("dog")


def test_evaluate_gives_sacrebleu_s_figures(command, trained, files):
    references = [text.replace("sees", "views").replace("The", "the") for text in TARGETS]
    (files / "t.en").write_text("\n".join(references))
    found = json.loads(command("evaluate", trained, "t.fr", "t.en", "--json").out)
    assert found["bleu"] == pytest.approx(sacrebleu.corpus_bleu(TARGETS, [references]).score)
    assert found["chrf"] == pytest.approx(sacrebleu.corpus_chrf(TARGETS, [references]).score)
    assert "case:mixed" in found["signature"] and "tok:13a" in found["signature"]
    folded = json.loads(command("evaluate", trained, "t.fr", "t.en", "--json", "--lowercase").out)
    assert folded["bleu"] == pytest.approx(sacrebleu.corpus_bleu(TARGETS, [references], lowercase=True).score)


def test_train_from_files_then_info_and_report(command, files):
    (files / "t.fr").write_text("".join(f"<script>{line}\n" for line in SOURCES))
    done = command("train", "t.fr", "t.en", "-o", "m", "--steps", "5", "--arch", "gru", "--threads", "1")
    assert done.status == 0 and "Trained fr to en" in done.out and "bleu" in done.err and "→" in done.err
    assert json.loads(command("info", "m", "--json").out)["kind"] == "translator"
    assert command("report", "m", "-o", "page.html").status == 0
    page = (files / "page.html").read_text()
    assert (
        'class="heat"' in page and "Reference" in page and "&lt;script&gt;" in page and "<script>" not in page
    )
    for refused, cause in (
        (["translate", "m", "t.fr", "--reverse"], "--two-way"),
        (["export", "m", "-o", "x"], "Transformers"),
    ):
        done = command(*refused)
        assert done.status == 2 and cause in done.err
