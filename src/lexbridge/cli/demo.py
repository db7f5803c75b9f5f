from __future__ import annotations

import argparse
import shlex
import shutil
import sys
from pathlib import Path

import lexbridge as lb
from lexbridge import results
from lexbridge.cli.align import show_verdict, status_of, summary
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json, show_table
from lexbridge.options import ComputeOptions

VECTORS = Path(__file__).with_name("demo_vectors")
_INPUTS = {"source": VECTORS / "en.safetensors", "target": VECTORS / "fr.safetensors"}
_WORDS = (
    "water king night door horse church money letter war smile doctor flowers winter beautiful wrote three"
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_output(parser, "DIR", "the result folder (default: lexbridge-demo)", default="lexbridge-demo")
    add_options(parser, ComputeOptions)


def _holds_the_demo(folder: str) -> bool:
    if not results.is_result(folder):
        return False
    inputs = results.read_manifest(folder).get("inputs", {})
    # By the end of the path, as the package may have moved.
    return "dictionary" not in inputs and all(
        Path(inputs.get(side, {}).get("origin", "")).parts[-2:] == path.parts[-2:]
        for side, path in _INPUTS.items()
    )


def run(arguments: argparse.Namespace) -> int:
    options, folder = chosen_options(arguments, ComputeOptions), arguments.output
    english, french = _INPUTS.values()
    overwrite = arguments.overwrite or _holds_the_demo(folder)
    alignment = lb.align(english, french, output=folder, overwrite=overwrite, spelling=False, **options)
    found = alignment.lookup_many(_WORDS.split(), k=3)
    if arguments.json:
        show_json(summary(alignment, folder) | {"translations": {e[0].word: e[0].translation for e in found}})
        return status_of(alignment)
    say(
        "Word vectors from English and from French novels, aligned with no dictionary and no use of spelling."
    )
    show_verdict(alignment, folder)
    say()
    rows = [
        (e[0].word, e[0].translation, e[0].confidence, ", ".join(o.translation for o in e[1:])) for e in found
    ]
    show_table(("English", "French", "confidence", "runners-up"), rows)
    invoked = Path(sys.argv[0]).stem == "lexbridge" and not shutil.which("lexbridge")
    program, quoted = shlex.quote(sys.argv[0]) if invoked else "lexbridge", shlex.quote(folder)
    say()
    say("Try next:")
    say(f"  {program} lookup {quoted} moon garden happy")
    say(f"  {program} lookup {quoted} --reverse maison")
    say(f"  {program} dictionary {quoted} --min-confidence 0.5 -o en-fr.tsv")
    say(f"  {program} align YOUR_SOURCE.vec YOUR_TARGET.vec -o my-alignment")
    return status_of(alignment)
