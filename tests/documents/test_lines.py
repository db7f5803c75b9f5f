import subprocess
import sys

from lexbridge.documents.memory import as_memory
from lexbridge.translation.files import translated_lines


def test_lines_match_the_memory_as_documents_do(tmp_path, upper):
    path = tmp_path / "a.txt"
    path.write_text(" Cafe\u0301\t\n\ncafé\n", encoding="utf-8")
    memory = as_memory([("Café", "old"), ("Cafe\u0301 ", "Le\nbistro ")])
    runs = list(translated_lines(path, upper, memory, "utf-8"))
    assert [line for lines, _ in runs for line in lines] == [" Le bistro\t", "", "CAFÉ"]
    assert sum(recalled for _, recalled in runs) == 1


def test_leaving_while_stdin_is_awaited_is_no_crash():
    code = "import time, lexbridge.translation.files as f; next(f.arriving('-', 'utf-8')); time.sleep(0.05)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, bufsize=0) as child:
        child.stdin.write(b"a\n")
        assert child.wait(60) == 0
