"""Run one process at a time, and keep its time and peak memory."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

LEXBRIDGE = Path(sys.executable).with_name("lexbridge")


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    @property
    def facts(self):
        return json.loads(self.output)


class Row(NamedTuple):
    job: str
    tool: str
    measured: Measured | None
    result: str = ""
    peer: Measured | None = None

    def __str__(self):
        own = self.measured
        cost = (f"{own.seconds:.2f}", f"{own.megabytes:,.0f}") if own else ("", "")
        ratio = f"{self.peer.seconds / own.seconds:.1f}×" if self.peer else ""
        return "| " + " | ".join([self.job, self.tool, *cost, ratio, self.result]) + " |"


HEADER = "| Job | Tool | Seconds | Peak MB | Speed-up | Result |\n|---|---|--:|--:|--:|---|"


def measure(*command, folder=None):
    """A child starts from its parent's peak memory, so this process must never load any data itself."""
    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=errors, cwd=folder)
        output = child.stdout.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        if os.waitstatus_to_exitcode(status) not in (0, 3):
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()}")
    return Measured(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output)


def lexbridge(*arguments):
    return measure(LEXBRIDGE, *arguments)


def side_by_side(*jobs):
    """Long runs that are compared with each other, at once. Each must keep to one thread."""
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: job(), jobs))


def child(function, *arguments):
    """Call a function in its own process; see `benchmarks.children`. One that times itself is believed."""
    done = measure(sys.executable, "-m", "benchmarks.children", function, *arguments)
    return done._replace(seconds=done.facts.get("seconds", done.seconds))


@dataclass
class Bench:
    data: Path | None
    work: Path
    vecmap: Path | None

    def made(self, name, function, *arguments):
        """A file in the work folder, which a child makes the first time."""
        if not (self.work / name).exists():
            child(function, self.work / name, *arguments)
        return self.work / name

    def vectors(self, name):
        """Real vectors, uncompressed."""
        path = self.work / f"{name.replace('/', '.')}.vec"
        if not path.exists():
            with gzip.open(self.data / f"{name}.vec.gz") as packed, path.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        return path

    def dictionary(self, pair, part="5000-6500"):
        return self.data / "dictionaries" / f"{pair}.{part}.txt"

    @property
    def result(self):
        return self.work / "result"

    def align(self, source, target, *options):
        shutil.rmtree(self.result, ignore_errors=True)
        return lexbridge("align", source, target, "-o", self.result, "--json", *options)

    def captions(self, part, *languages):
        return [self.data / "multi30k" / f"{part}.{language}" for language in languages]

    def fresh(self, name, command, *arguments):
        """Run a trainer into an empty folder of the work folder, and return that with the measurement."""
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name, lexbridge(command, *arguments, "-o", self.work / name, "--json")

    def score(self, reference, *options):
        return lexbridge("evaluate", self.result, reference, "--json", *options).facts
