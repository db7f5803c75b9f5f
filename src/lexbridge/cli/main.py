"""Find the command, run it, and turn its outcome into an exit status.

Only the chosen command's module is imported, which keeps `--help` and `lookup` quick.
"""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import sys
from importlib import import_module

from lexbridge.errors import InputError
from lexbridge.version import __version__

BAD_INPUT, FAILED_ALIGNMENT, INTERRUPTED, BROKEN_PIPE = 2, 3, 130, 141

# Each module has `configure(parser)` and `run(arguments)`, which returns the exit status.
COMMANDS = {
    "demo": "Align the bundled English and French vectors, offline",
    "align": "Learn the mapping between two sets of word vectors",
    "align-all": "Align every pair of many languages, or put them all in one space",
    "lookup": "Translate words",
    "dictionary": "Write the induced dictionary",
    "evaluate": "Score against a dictionary, ratings, a text or a parallel corpus",
    "report": "Write one offline HTML page on a result",
    "export": "Write vectors and maps, or a CTranslate2 model, for other tools",
    "embed": "Train word vectors on raw text",
    "train-lm": "Train a language model that ranks next words",
    "score": "Score sentences, or rank next words, with a language model",
    "prepare": "Filter, deduplicate and split parallel text",
    "train": "Train a sentence translator on parallel text",
    "bootstrap": "Learn a dictionary and a translator from two unrelated texts",
    "translate": "Translate text, or a PO, XLIFF or HTML file",
    "serve": "Serve translators through an HTTP API and a web page",
    "neighbors": "Show a word's nearest words in one set of vectors",
    "convert": "Write vectors in another format",
    "info": "Describe vectors, a corpus or a result folder",
}


def _top_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "lexbridge",
        usage="lexbridge COMMAND [options]",
        description=f"From text in two languages to a dictionary and a translator.\n\ncommands:\n{listing}",
        epilog="Start with `lexbridge demo`. `lexbridge COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"lexbridge {__version__}")
    parser.add_argument("COMMAND", choices=COMMANDS, help=argparse.SUPPRESS)
    return parser


def main(argv: list[str]) -> int:
    name = _top_parser().parse_args(argv[:1] or ["--help"]).COMMAND
    from lexbridge.cli import display

    command = import_module(f"lexbridge.cli.{name.replace('-', '_')}")
    parser = argparse.ArgumentParser(
        f"lexbridge {name}", description=COMMANDS[name] + ".", allow_abbrev=False
    )
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress, only warnings")
    arguments = parser.parse_intermixed_args(argv[1:])
    try:
        with display.showing_progress(arguments.quiet):
            status: int = command.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        display.tell(f"lexbridge {name}: {error}")
        return BAD_INPUT
    except MemoryError:
        display.tell(f"lexbridge {name}: out of memory; use less input, or a smaller model")
        return BAD_INPUT
    return status


def _replace_closed_streams() -> None:
    """Python makes them None. Opened the wrong way round, stdin and stdout give an ordinary error if used."""
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def spin_briefly() -> None:
    """Call before torch loads. Its threads spin while they wait, for so long by default that a run is ten
    times slower as soon as another program needs a core."""
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "2000")  # GNU OpenMP
        os.environ.setdefault("KMP_BLOCKTIME", "0")  # LLVM's and Intel's


def run() -> None:
    spin_briefly()
    gc.set_threshold(10_000)  # importing torch would set off hundreds of collections
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    except OSError as error:
        from lexbridge.files.writing import is_broken_pipe

        if is_broken_pipe(error):  # as with `| head`
            status = BROKEN_PIPE
        elif error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF):
            print(
                f"lexbridge: the output cannot be written ({error.strerror}); send it elsewhere",
                file=sys.stderr,
            )
            status = BAD_INPUT
        else:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
    gc.freeze()  # or leaving Python spends up to a second looking through torch's objects
    sys.exit(status)
