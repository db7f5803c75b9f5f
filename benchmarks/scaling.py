"""Every command and call on a small input and on ten times as much, and the cost of older instructions."""

import os
from unittest.mock import patch

from benchmarks.measuring import LEXBRIDGE, Row, child, measure

# Later jobs use what earlier ones wrote. Trainers make one pass with a fixed size.
JOBS = """info a.vec
convert a.vec a.safetensors --overwrite
neighbors a.vec s1
align a.vec b.vec -o words --overwrite
align-all a.vec b.vec -o set --overwrite
lookup words s1
dictionary words -o words.csv --overwrite
evaluate words pairs.txt
report words -o words.html --overwrite
export words -o mapped --overwrite
embed a.txt -o own.vec --epochs 2 --dim 64 --overwrite
train-lm a.txt -o lm --epochs 0.2 --overwrite
score lm lines.txt
prepare pairs.tsv -o data --overwrite
train data -o model --epochs 0.25 --overwrite
bootstrap one.txt other.txt -o both --epochs 0.25 --overwrite
translate model lines.txt -o lines.out --overwrite
translate model lines.po -o out.po --overwrite
translate model lines.html -o out.html --overwrite
translate words lines.txt -o gloss.out --overwrite
evaluate model few.tsv
report model -o model.html --overwrite
export model -o model.ct2 --overwrite"""
SIZES = (1, 10)


def _row(job, small, large):
    figures = f"{large.seconds:.2f} s and {large.megabytes:,.0f} MB at ten times"
    figures += f": {large.seconds / small.seconds:.1f}×"
    return Row(job, "", small, figures)


def _folders(bench):
    return [bench.made(f"size-{size}", "scaling_children.inputs", size) for size in SIZES]


def scaling(bench):
    folders = _folders(bench)
    for job in JOBS.splitlines():
        runs = [measure(LEXBRIDGE, *job.split(), "-q", folder=folder) for folder in folders]
        yield _row(f"`{job.split(' -')[0]}`", *runs)
    small, large = (child("scaling_children.calls", folder).facts for folder in folders)
    for name, seconds in small.items():
        yield Row(name, "", None, f"{1000 * seconds:.1f} ms, and {1000 * large[name]:.1f} at ten times")


def avx2(bench):
    """It uses what `scaling` leaves."""
    folder = _folders(bench)[1]
    caps = {"ONEDNN_MAX_CPU_ISA": "AVX2", "CT2_FORCE_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    with patch.dict(os.environ, caps):
        for job, (chosen, plain) in child("scaling_children.precisions", folder).facts.items():
            yield Row(
                f"{job}, capped at AVX2", "default and float32", None, f"{chosen:.2f} s against {plain:.2f}"
            )
