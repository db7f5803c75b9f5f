import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from server.fakes import Site, until

from lexbridge.errors import InputError
from lexbridge.options.server import KEY_VARIABLE
from lexbridge.server import running, sockets

# The real command around a fake model, which a line on stdin releases.
SCRIPT = """
import sys, threading, types
from server.fakes import Shouter
from lexbridge.cli.main import run

model = Shouter()
loader = types.SimpleNamespace(load_translators=lambda *_, **__: [model])
sys.modules["lexbridge.workflows.translators"] = loader
threading.Thread(target=lambda: (input(), model.release.set()), daemon=True).start()
run()
"""


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_sigterm_finishes_the_requests_and_no_text_or_key_is_kept(tmp_path):
    config = tmp_path / "serve.toml"
    command = [
        sys.executable,
        "-c",
        SCRIPT,
        "serve",
        "model",
        "--port",
        "0",
        "--json",
        "--write-config",
        config,
    ]
    environment = {**os.environ, KEY_VARIABLE: "secret-key", "PYTHONPATH": str(Path(__file__).parents[1])}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        ThreadPoolExecutor(1) as pool,
        subprocess.Popen(command, env=environment, text=True, **pipes) as server,
    ):
        try:
            site = Site(json.loads(server.stdout.readline())["url"])
            assert site.url.startswith("http://127.0.0.1:")
            assert site.ask("POST", "/translate?q=secret&source=fr&target=en").status == 403
            assert site.translate("secret boom", api_key="secret-key").status == 500
            site.ask("POST", "/detect", b"--b\r\nsecret\0", Content_Type="multipart/form-data; boundary=b")
            answer = pool.submit(site.translate, "secret wait", api_key="secret-key")
            site.until_under_way(1)
            server.send_signal(signal.SIGTERM)
            until(lambda: refuses(site))
            output, errors = server.communicate("\n", timeout=60)
        finally:
            server.kill()
    assert answer.result().body == {"translatedText": "SECRET WAIT"} and server.returncode == 0
    assert "ValueError" in errors and "secret" not in output + errors + config.read_text()


def refuses(site):
    try:
        site.ask("GET", "/health")
    except ConnectionError:
        return True


def test_a_port_in_use(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = command("serve", "model", "--port", taken.getsockname()[1])
    assert status == 2 and "in use" in errors and "--port" in errors


def test_another_address_needs_a_key_or_consent(command, monkeypatch, tmp_path):
    def stop(address):
        raise SystemExit("allowed")

    monkeypatch.setattr(sockets, "bound", stop)  # so nothing is ever opened beyond loopback
    (tmp_path / "keys").write_text("one\n\ntwo\n")
    status, _, errors = command("serve", "model", "--host", "0.0.0.0")
    assert status == 2 and KEY_VARIABLE in errors and "--without-key" in errors
    for way in (["--without-key"], ["--api-key", "one"], ["--api-key-file", tmp_path / "keys"]):
        assert command("serve", "model", "--host", "0.0.0.0", *way)[0] == "allowed"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--api-key", " "], "empty"),
        (["--api-key-file", os.devnull], "no key"),
        (["--allow-origins", "site.example"], "https://"),
        (["--allow-hosts", "site.example:80"], "no port"),
    ],
)
def test_bad_options(command, options, said):
    status, _, errors = command("serve", "model", "--port", 0, *options)
    assert status == 2 and said in errors


def test_the_api_takes_the_variable_too_and_an_empty_one_is_no_open_door(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "")
    with pytest.raises(InputError, match="empty"):
        running.serve("model", port=0)


def test_a_missing_extra_gives_its_command(command, monkeypatch):
    monkeypatch.setattr(running, "find_spec", lambda name: None)
    status, _, errors = command("serve", "model")
    assert status == 2 and "pip install 'lexbridge[server]'" in errors


def test_help_imports_nothing_heavy():
    script = (
        "import sys, lexbridge.cli.serve; sys.exit(bool({'fastapi', 'torch', 'uvicorn'} & {*sys.modules}))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
