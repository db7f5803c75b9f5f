"""Run what the docs show. Each page starts from the files that its examples name."""

import io
import re
import shlex
import shutil
from pathlib import Path

import gensim
import pytest
import toy
import uvicorn

import lexbridge as lb
from benchmarks import cipher
from benchmarks.synthetic import language_pair
from lexbridge.embedding.skip_gram import SkipGram
from lexbridge.training.loop import Loop

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NAMED = {"en": ["moon", "garden", "house"], "fr": ["lune", "chat", "maison", "chien"], "de": ["haus"]}
NOT_RUN = ("make", "pip", "curl", "ray", "for", "done")
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en"
original="a"><body><trans-unit id="1"><source>moon</source></trans-unit></body></file></xliff>"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [
        words for line in lines if (words := shlex.split(line, comments=True)) and words[0] not in NOT_RUN
    ]


def tmx(pairs):
    unit = '<tu><tuv xml:lang="fr"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>'
    units = "".join(unit.format(*pair) for pair in pairs)
    return f'<tmx version="1.4"><header srclang="fr"/><body>{units}</body></tmx>'


@pytest.fixture(scope="module")
def workshop(tmp_path_factory, trained):
    folder, pairs = tmp_path_factory.mktemp("workshop"), toy.pairs(200)
    source, target, planted = language_pair(300, 16)
    vectors = {}
    for language, table in (("en", source), ("fr", target), ("de", language_pair(300, 16, noise=0.05)[1])):
        vectors[language] = lb.Vectors([*table.words[: -len(NAMED[language])], *NAMED[language]], table.array)
        for place in (folder, folder / "vectors", folder / "novels"):
            vectors[language].save(place / f"{language}.vec{'.gz' * (place.name == 'novels')}")
    vectors["fr"].save(folder / "wiki.fr.vec")
    vectors["fr"].save(folder / "cc.fr.300.bin.gz")
    texts = ["\n".join(cipher.sentences(4000, side, side)) for side in (0, 1)]
    texts[0] = texts[0].replace(cipher.PAIRS[3][0], "moon")
    questions = [("Où est le chat ?", "Where is the cat?"), ("Qui voit ?", "Who sees?"), ("Quoi ?", "What?")]
    sides = ["\n".join(side) for side in zip(*pairs, *questions, strict=True)]
    words = "\n".join(f"{a} {b}" for a, b in planted[:100])
    files = {
        **dict.fromkeys(["en.txt", "test.txt"], texts[0]),
        **dict.fromkeys(["fr.txt", "de.txt"], texts[1]),
        **dict.fromkeys(["train.fr", "test.fr"], sides[0]),
        **dict.fromkeys(["train.en", "test.en"], sides[1]),
        **dict.fromkeys(["known-pairs.txt", "en-fr.test.txt"], words),
        **dict.fromkeys(["memory.tmx", "approved.tmx", "locale/a.tmx"], tmx(pairs)),
        "fr-en.test.txt": "\n".join(f"{b} {a}" for a, b in planted[:100]),
        "de-en.words.txt": "\n".join(f"{b} {a}" for a, b in cipher.PAIRS[:40]),
        **{f"few.{name}": "\n".join(cipher.sentences(50, 9, side)) for side, name in enumerate(("en", "de"))},
        "ratings.csv": "\n".join(f"s{n},s{n + 1},{n % 7}" for n in range(30)),
        "words.txt": "lune",
        "manual.txt": "The moon.",
        "messages.pot": 'msgid "moon"\nmsgstr ""\n',
        "app.xlf": XLIFF,
        "page.html": "<p>moon</p>",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n", "utf-8")
    lb.align(folder / "en.vec", folder / "fr.vec", output=folder / "en-fr")
    lb.align(folder / "de.vec", folder / "en.vec", output=folder / "de-en")
    lb.align_all([folder / f"{name}.vec" for name in NAMED], folder / "all", jobs=1)
    shutil.copytree(folder / "en-fr", folder / "en-fr.words")
    shutil.copytree(trained, folder / "fr-en")
    lb.load(trained).export(folder / "fr-en.ct2")
    return folder


@pytest.fixture
def here(workshop, tmp_path, monkeypatch, remembered_stages):
    monkeypatch.chdir(shutil.copytree(workshop, tmp_path / "here"))
    spent = Loop._spent

    def soon_spent(loop):
        return spent(loop) if isinstance(loop._task, SkipGram) else max(spent(loop), loop._state.step / 2)

    monkeypatch.setattr(Loop, "_spent", soon_spent)
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands(page, here, command, monkeypatch):
    written = set()
    for words in commands(page):
        typed = (
            words[1].encode() if words[0] == "echo" else Path(words[-1]).read_bytes() if "<" in words else b""
        )
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(typed))))
        words = words[words.index("lexbridge") + 1 : words.index("<") if "<" in words else None]
        words = [word.replace("$LEXBRIDGE_DATA/", "").replace("$language", "en") for word in words]
        words = [
            str(path) for word in words for path in ("*" in word and sorted(Path().glob(word))) or [word]
        ]
        words = [word for word in words if word != "--ray"] + ["--port=0"] * (words[0] == "serve")
        if "-o" in words and (output := words[words.index("-o") + 1]) not in written:
            shutil.rmtree(output, ignore_errors=True)
            Path(output).unlink(missing_ok=True)
            written.add(output)
        done = command(*words)
        assert done.status == 0, (words, done.err[-500:])


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python(page, here):
    if page.name == "localisation.md":  # there it is a translator
        lb.train("memory.tmx", "en-fr", source_lang="en", overwrite=True, **toy.SMALL)
    keyed_vectors = gensim.models.KeyedVectors.load_word2vec_format("en.vec")
    exec(
        "\n".join(blocks(page, "python")),
        {"lb": lb, "alignment": lb.load("en-fr"), "keyed_vectors": keyed_vectors},
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")([\w./-]+\.(?:md|png))', page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).is_file()] == []
