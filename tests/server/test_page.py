import os
import shutil
from types import SimpleNamespace

import pytest
from reports.browser import chromium
from server.fakes import Shouter, serving, until

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("chromium"), reason="needs chromium")


class Visitor:
    def __init__(self, tab, site):
        self.tab = tab
        tab.open(SimpleNamespace(as_uri=lambda: site.url))
        until(lambda: self.of("target", "value"))

    def of(self, name, member="textContent"):
        return self.tab.value(f"document.getElementById('{name}').{member}")

    def sees(self, name, text):
        until(lambda: self.of(name) == text)

    def type(self, name, text):
        self.of(name, "focus(); document.execCommand('selectAll')")
        self.tab.send("Input.insertText", text=text)

    def choose(self, code):
        self.of("source", f"value = '{code}'")
        self.of("source", "dispatchEvent(new Event('change'))")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile"), seconds=180) as opened:
        opened.send(
            "Emulation.setDeviceMetricsOverride", width=340, height=700, deviceScaleFactor=1, mobile=True
        )
        yield opened


def test_the_page_on_a_phone_by_keyboard(tab, site):
    page = Visitor(tab, site)
    markup = '<img src=x onerror="document.title=1"><script>document.title=2</script>' + "m" * 90
    page.type("text", markup)
    page.sees("translation", markup.upper())
    assert page.of("alternatives", "querySelectorAll('button').length") == 2
    assert tab.value("getComputedStyle(alternatives.querySelector('button')).unicodeBidi") == "plaintext"

    page.type("word", "chat")
    until(lambda: page.of("entries") == "cat91%<b>kitty</b> from your dictionary0.50")
    assert tab.value("[document.title, document.querySelectorAll('main img, main b').length]") == [
        "lexbridge",
        0,
    ]
    assert tab.value("document.documentElement.scrollWidth") == 340

    page.of("translation", "focus()")
    tab.press("Tab", 9)
    tab.press("Enter", 13, "\r")
    page.sees("translation", markup.title())

    page.of("source", "focus()")
    tab.press("Tab", 9)
    tab.press("Enter", 13, "\r")
    assert [page.of(name, "value") for name in ("source", "target", "text")] == ["en", "fr", markup.title()]
    page.sees("word-note", "This word is not known.")

    page.choose("auto")
    page.of("target", "value = 'en'")
    page.type("text", "مرحبا بالعالم")
    page.sees("detected", "Detected: Arabic")
    assert page.of("text", "matches(':dir(rtl)')") and page.of("translation", "matches(':dir(rtl)')")
    assert "failed" in page.of("warning") and page.of("swap", "disabled")
    page.type("word", "chat")
    page.sees("entries", "cat91%<b>kitty</b> from your dictionary0.50")
    assert '"source":"ar"' in tab.heard("Network.requestWillBeSent")[-1]["request"]["postData"]

    assert all(sent["request"]["url"].startswith(site.url) for sent in tab.heard("Network.requestWillBeSent"))
    assert not tab.heard("Runtime.exceptionThrown") and not tab.heard("Log.entryAdded")


def test_a_key_is_asked_for_and_a_stale_answer_is_dropped(tab):
    slow = Shouter()
    with serving(slow, keys=["sesame"]) as site:
        page = Visitor(tab, site)
        assert not page.of("key-form", "hidden")
        page.type("text", "wait")
        until(lambda: "API key" in page.of("error"))
        tab.value(
            "shown = []; new MutationObserver(() => shown.push(translation.value))"
            ".observe(translation, {childList: true})"
        )
        page.type("key", "sesame")
        tab.press("Enter", 13, "\r")
        assert slow.entered.wait(60)
        page.type("text", "chat")
        slow.release.set()
        page.sees("translation", "CHAT")
        assert tab.value("shown") == ["CHAT"] and page.of("error") == ""
