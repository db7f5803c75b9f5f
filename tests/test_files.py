import bz2
import errno
import gzip
import io
import lzma
import os
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from vectors.mock_server import serve

from lexbridge.errors import InputError
from lexbridge.files import atomic_write, lines, open_input, read_lines, require_absent
from lexbridge.files.download import download

CODECS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
TEXT = b"".join(b"line %d\n" % n for n in range(20_000))


def read(location):
    with open_input(location) as stream:
        return stream.read()


def write(path, content):
    with atomic_write(path) as stream:
        stream.write(content)


def python(code, *arguments, **options):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], check=True, **options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


def test_paths_are_literal_but_for_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("~/a1.txt", b"wrong")
    for name in ["a[1].txt", "a*.txt", "a::b"]:
        write(f"~/{name}", name.encode())
        assert read(tmp_path / name) == read(f"~/{name}") == name.encode()


@pytest.mark.parametrize("suffix", CODECS)
def test_archives(tmp_path, path, suffix):
    named = tmp_path / f"file{suffix}"
    write(named, TEXT)
    packed = named.read_bytes()
    assert CODECS[suffix].decompress(packed) == TEXT
    path.write_bytes(packed)
    assert read(path) == TEXT
    named.write_bytes(TEXT)  # as a browser that unpacks downloads leaves it
    assert read(named) == TEXT
    path.write_bytes(packed[:-20])
    with pytest.raises(InputError, match="archive is truncated"):
        read(path)
    path.write_bytes(packed[:500] + bytes(50) + packed[550:])
    with pytest.raises(InputError, match="archive is corrupt"):
        read(path)


def test_unreadable_locations(tmp_path, path, monkeypatch):
    for location, cause in [(path, "no such file"), (tmp_path, "folder"), ("nosuch://a", "kind of address")]:
        with pytest.raises(InputError, match=cause):
            read(location)

    def denied(*arguments):  # permissions do not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "open", denied)
    with pytest.raises(InputError, match="permission"):
        read(path)


def test_other_schemes_go_through_fsspec(path):
    path.write_bytes(gzip.compress(TEXT))
    assert read(path.as_uri()) == TEXT


def test_the_callers_errors_are_not_blamed_on_the_file(path):
    path.write_bytes(b"old")
    for opener in (open_input, atomic_write):
        with pytest.raises(FileNotFoundError), opener(path):
            raise FileNotFoundError
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_stdin_gives_each_line_as_it_is_typed(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        typed = read_lines("-")
        for word in "ab":
            os.write(writing, f"{word}\n".encode())
            assert next(typed) == word
        os.close(writing)
        assert list(typed) == []
        assert not stdin.closed


def test_a_fifo_is_written_and_read_but_not_replaced(tmp_path):
    fifo = tmp_path / "fifo.gz"
    os.mkfifo(fifo)
    require_absent(fifo, False)
    writer = threading.Thread(target=write, args=(fifo, TEXT), daemon=True)
    writer.start()
    assert read(fifo) == TEXT
    writer.join()
    assert fifo.is_fifo()


def test_urls():
    with serve({"/é b": gzip.compress(TEXT), "/moved": "/plain", "/plain": TEXT, "/busy": 503}) as server:
        assert read(f"{server.url}/é b?download=1") == read(f"{server.url}/moved") == TEXT
        for name, cause in [("missing", "404.*check the address"), ("busy", "503.*try again")]:
            with pytest.raises(InputError, match=cause):
                read(f"{server.url}/{name}")
        server.drop_after = 1000
        for name in ("plain", "é b"):
            with pytest.raises(InputError, match="download broke off"):
                read(f"{server.url}/{name}")
    with pytest.raises(InputError, match="cannot connect"):
        read("http://")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_only_lf_and_crlf_end_lines(path, encoding):
    expected = ["a\rb\u2028c\x85d\fe\u010a", "", "é" * 100_000, "last"]
    path.write_bytes("{}\r\n{}\n{}\r\n{}".format(*expected).encode(encoding))
    assert list(read_lines(path, encoding)) == expected


def test_decoding_errors_name_the_line(path):
    path.write_bytes(TEXT + "café au lait\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 20001: .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1252"))[-1] == "café au lait"
    path.write_bytes("a\nb\n".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="line 2: not valid utf-16"):
        list(read_lines(path, "utf-16"))
    for name in ("klingon", "hex"):
        with pytest.raises(InputError, match="unknown encoding"):
            list(read_lines(path, name))


def test_line_limit(path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 100_000)
    path.write_bytes(TEXT + b"x" * 100_001)
    with pytest.raises(InputError, match="line 20001: longer than the limit"):
        list(read_lines(path))


def test_writing_makes_folders_and_keeps_links_and_modes(tmp_path, path):
    target = tmp_path / "a" / "b" / ("long" * 62)
    write(target, b"old")
    target.chmod(0o600)
    path.symlink_to(target)
    with atomic_write(path) as stream, io.TextIOWrapper(stream) as text:
        text.write("new")
        text.flush()
        assert target.read_bytes() == b"old"
    assert path.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


def test_unwritable_paths(tmp_path, path):
    path.touch()
    for place, cause in [(tmp_path, "folder"), (path / "inside", "Not a directory")]:
        with pytest.raises(InputError, match=cause):
            write(place, b"")


@pytest.mark.parametrize("name", ["file", "file.gz"])
def test_a_full_disk_leaves_the_old_file(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(b"old")
    code = """
import os, resource, sys
from lexbridge.files import atomic_write
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    with atomic_write(sys.argv[1]) as stream:
        stream.write(os.urandom(100_000))
except ValueError as error:
    print(error)
"""
    assert b"free some space" in python(code, path, capture_output=True).stdout
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_redirected_stdout_is_appended_to(path):
    path.write_bytes(b"old ")
    code = """
from lexbridge.files import atomic_write, require_absent
for name in "/dev/stdout", "-", "/dev/fd/1":
    require_absent(name, False)
    with atomic_write(name) as stream:
        stream.write(b"new ")
"""
    with path.open("ab") as stdout:
        python(code, stdout=stdout)
    assert path.read_bytes() == b"old new new new "


def test_require_absent(path):
    require_absent(path, False)
    path.touch()
    require_absent(path, True)
    with pytest.raises(InputError, match="--overwrite"):
        require_absent(path, False)


def test_a_file_inside_a_zip_is_read_and_a_broken_zip_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "line\n" * 50_000)
    assert len(list(read_lines(f"zip://a.txt::{tmp_path}/a.zip"))) == 50_000
    (tmp_path / "b.zip").write_bytes(b"not one")
    with pytest.raises(InputError, match="cannot be opened"):
        list(read_lines(f"zip://a.txt::{tmp_path}/b.zip"))


def test_a_token_follows_a_redirect_only_within_its_site():
    with serve({"/c": b"there"}) as other, serve({"/a": "/b", "/b": f"{other.url}/c"}) as own:
        with download(f"{own.url}/a", token="secret") as stream:
            assert stream.read() == b"there"
        assert (own.tokens, other.tokens) == (["Bearer secret"] * 2, [None])
