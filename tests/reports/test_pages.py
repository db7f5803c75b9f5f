import json
import re
from dataclasses import replace
from html import unescape

import pytest

import lexbridge as lb
from lexbridge.alignment.verdict import Verdict
from lexbridge.cli.main import main
from lexbridge.reports.charts import line_chart, ticks


@pytest.fixture
def page(tmp_path):
    def written(result, reference=None, **options):
        lb.report(result, tmp_path / "page.html", reference, overwrite=True, **options)
        return (tmp_path / "page.html").read_text("utf-8")

    return written


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def rows_of(html, table):
    body = re.search(f'aria-label="{table}".*?<tbody>(.*?)</tbody>', html, re.S)[1]
    return [
        [text_of(cell) for cell in re.findall(r"<t[hd].*?</t[hd]>", row, re.S)]
        for row in body.split("<tr")[1:]
    ]


def embedded(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])


def test_the_dictionary_is_capped_and_says_so(page, planted, pairs):
    html = page(planted, max_words=50, k=2)
    assert "The first 50 of 600 words" in text_of(html)
    assert [(word, best[0]) for word, best, _ in embedded(html)][7:] == pairs[7:50]


def test_reverse_swaps_the_sides(page, planted):
    word, best, *_ = embedded(page(planted, reverse=True))[0]
    assert (word, best[0]) == ("Été", "Summer")


def test_accuracy_by_band(page, planted, pairs):
    reference = [*pairs[10:16], ("s20", "t21"), ("s22", "t23"), *pairs[500:504]]
    html = page(replace(planted, given=[]), reference)
    assert [row[:3] for row in rows_of(html, "Accuracy by frequency")] == [
        ["1–500", "8", "75.0%"],
        ["501–600", "4", "100.0%"],
    ]
    assert sum(int(row[1]) for row in rows_of(html, "Accuracy by confidence")) == 12
    assert "Left out, as they were in the training dictionary: 4." in page(planted, reference)


def test_the_planted_hub_is_found(page, planted):
    assert rows_of(page(planted), "Hubs") == [["t99", "6", "6", "s99 s100 s101 s102 s103 s104"]]
    assert "No two words share a translation" in page(planted, max_words=1)


def test_the_plane_joins_translations(page, planted):
    html = page(planted, max_words=90)
    labels = re.findall("&#x2068;[st]([0-9]+)&#x2069;", html)
    assert len(labels) > 20 and labels[::2] == labels[1::2]
    for line in re.findall(r'class="join" d="M(\d+) (\d+)L(\d+) (\d+)"', html):
        x, y, other_x, other_y = map(int, line)
        assert abs(x - other_x) + abs(y - other_y) < 30  # a rotated copy lands on its original


def test_failure_comes_first_with_its_advice(page, planted):
    failed = replace(planted, judgement=Verdict("failed", ["No <starts> agree."], ["Give pairs."]), record={})
    opening = text_of(page(failed).split("<main>")[1])
    assert opening.startswith(
        "Failed: do not use these translations No <starts> agree. What to try Give pairs."
    )


def test_every_kind_of_history_is_drawn(page, planted):
    history = {
        "starts": [{"name": "quick", "structure": 0.25, "agreement": 0.5}],
        "self_learning": [0.25],
        "held_out": [{"name": "rcsls", "p_at_1": 40.0, "mrr": 50.0}],
        "adversarial": [{"restart": r, "epoch": e, "criterion": r + e / 10} for r in (1, 2) for e in (1, 2)],
    }
    html = page(replace(planted, record={"history": history}))
    assert rows_of(html, "Independent starts") == [["quick", "0.250", "50.0%"]]
    assert rows_of(html, "Steps on held-out pairs") == [["rcsls", "40.0%", "50.0%"]]
    assert html.count("<polyline") == 3 and "restart 2 goes from 2.1 to 2.2" in html


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0, 100, [0, 20, 40, 60, 80, 100]), (-0.3, 0.9, [-0.5, 0, 0.5, 1]), (0, 0, [0, 1])],
)
def test_ticks_are_round(low, high, expected):
    assert ticks(low, high) == pytest.approx(expected)


def test_points_lie_on_their_ticks():
    chart = line_chart("", "", {"a": [(1, 0), (3, 10)]})
    x, y = ({text: place for place, text in axis} for axis in (chart.x_ticks, chart.y_ticks))
    assert chart.lines["a"] == [(x["1"], y["0"]), (x["3"], y["10"])] and y["10"] < y["0"]


def test_a_set_shows_its_matrix_and_runs(page, tmp_path):
    scored = {"source": "en", "target": "fr", "folder": "en-fr", "seconds": 1.0, "agreement": None}
    runs = [
        scored | {"seed": 0, "verdict": "good", "p_at_1": 60.0, "p_at_1_reverse": 55.0, "best": True},
        scored | {"seed": 1, "verdict": "failed", "p_at_1": 0.0, "p_at_1_reverse": 0.0, "best": False},
        {
            "source": "en",
            "target": "<i>\udcff",
            "seed": 0,
            "verdict": "error",
            "error": "cut <short>",
            "best": False,
        },
    ]
    manifest = {"kind": "alignment-set", "format_version": 1, "languages": ["en", "fr", "<i>\udcff"]}
    cells = [("en", "fr", "good", 60.0), ("fr", "en", "good", 55.0), ("en", "<i>\udcff", "error", None)]
    keys = ("source", "target", "verdict", "p_at_1")
    manifest["matrix"] = [dict(zip(keys, cell, strict=True), agreement=None) for cell in cells]
    (tmp_path / "lexbridge.json").write_text(json.dumps(manifest | {"runs": runs}))
    html = page(tmp_path)
    assert re.findall('href="#run-(.)"', html) == ["1", "3", "1"]
    assert rows_of(html, "Pairs") == [
        ["en", "", "good P@1 60.0%", "error"],
        ["fr", "good P@1 55.0%", "", "not run"],
        ["<i>\\udcff", "not run", "not run", ""],
    ]
    assert [row[2] for row in rows_of(html, "Runs")] == ["good", "failed", "error cut <short>"]
    with pytest.raises(lb.InputError, match="one pair"):
        page(tmp_path, [("a", "b")])
    (tmp_path / "lexbridge.json").write_text(json.dumps(manifest | {"runs": [{}]}))
    with pytest.raises(lb.InputError, match="damaged"):
        page(tmp_path)


def test_the_command(planted, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    planted.save("run")
    (tmp_path / "test.txt").write_text("s10 t10\ns11 t12\n")
    command = ["report", "run", "-o", "page.html", "--json"]
    for more in (["test.txt"], ["--reference", "test.txt", "--overwrite"]):
        assert main(command + more) == 0
        assert json.loads(capsys.readouterr().out)["p_at_1"] == 50
    assert main(["report", "run", "--from", "target", "-o", "back.html"]) == 0
    assert embedded((tmp_path / "back.html").read_text("utf-8"))[0][0] == "Été"
    before = (tmp_path / "page.html").read_bytes()
    for more in ([], ["missing.txt", "--overwrite"], ["test.txt", "--reference", "test.txt", "--overwrite"]):
        assert main(command + more) == 2
    assert (tmp_path / "page.html").read_bytes() == before
