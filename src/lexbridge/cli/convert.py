from __future__ import annotations

import argparse
from pathlib import Path

import lexbridge as lb
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.files import require_absent
from lexbridge.options.vectors import ReadOptions
from lexbridge.vectors import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file, a URL or hf:OWNER/MODEL")
    parser.add_argument("output", metavar="OUT", help="a name that ends in .vec, .txt, .bin or .safetensors")
    parser.add_argument("--format", choices=FORMATS, help="default: by the suffix of OUT")
    parser.add_argument("--half", action="store_true", help="store float16, in the native format")
    add_options(parser, ReadOptions)


def run(arguments: argparse.Namespace) -> int:
    options, output = chosen_options(arguments, ReadOptions), arguments.output
    require_absent(output, arguments.overwrite)
    vectors = lb.Vectors.load(arguments.input, **options)
    if Path(output).resolve() == Path(arguments.input).resolve():
        vectors.array = vectors.array.copy()  # Windows cannot replace a file that is mapped
    vectors.save(output, arguments.format, half=arguments.half)
    show_written(vectors, output, arguments.json)
    return 0


def show_written(vectors: lb.Vectors, output: str, as_json: bool) -> None:
    if output in ("-", "/dev/stdout"):
        return  # stdout holds the vectors
    if as_json:
        show_json({"words": len(vectors), "dim": vectors.dim, "output": output})
    else:
        say(f"Wrote {len(vectors):,} words of {vectors.dim} dimensions to {output}")
