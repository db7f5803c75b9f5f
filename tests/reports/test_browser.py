import os
import shutil

import pytest
from reports.browser import chromium

import lexbridge as lb

ROWS = (
    "[...document.querySelectorAll('#entries tr')].map(row => [...row.cells].map(cell => cell.textContent))"
)


@pytest.mark.skipif(os.name != "posix" or not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_page_in_chromium(planted, pairs, tmp_path):
    page = tmp_path / "page.html"
    lb.report(planted, page, pairs, k=1)
    with chromium(tmp_path / "profile") as tab:
        tab.send(
            "Emulation.setDeviceMetricsOverride", width=360, height=700, deviceScaleFactor=1, mobile=True
        )
        tab.open(page)

        def search(text):
            tab.value("document.querySelector('#search').focus(); document.activeElement.select()")
            tab.send("Input.insertText", text=text)
            return [tuple(row[:2]) for row in tab.value(ROWS)]

        assert tab.value("document.documentElement.scrollWidth") <= 360
        assert tab.value("document.querySelector('h1').textContent") == "<b>en → target"
        for query, pair in zip(["ete", "STRASSE", "كِتَاب", "猫", "<img", "$x$"], pairs, strict=False):
            assert search(query) == [pair]
        assert search("bell") == [("bell\\x07", "\\u202eturned")]
        assert search("nothing") == []
        assert search("summer") == [pairs[0]]

        assert search("s5")[0] == ("s50", "t50")
        for _ in range(2):
            tab.press("Tab", 9)
        tab.press("Enter", 13, "\r")
        assert tab.value("document.querySelector('#count').textContent") == "Showing 60 of 110"

        search("s5")
        tab.press("Tab", 9)
        tab.press("End", 35)  # full confidence, which leaves the given pairs
        assert tab.value(ROWS)[0][:3] == ["s500", "t500", "given"]

        assert tab.value("[window.hit ?? 0, document.querySelectorAll('img, b').length]") == [0, 0]
        assert [sent["request"]["url"] for sent in tab.heard("Network.requestWillBeSent")] == [page.as_uri()]
        assert tab.heard("Runtime.exceptionThrown") == tab.heard("Log.entryAdded") == []

        tab.value("document.body.append(Object.assign(document.createElement('script'), {text: 'hit = 1'}))")
        assert tab.value("window.hit") is None  # the policy admits no other script
