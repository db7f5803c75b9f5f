"""Print one Markdown table of time, peak memory and accuracy. Run it on an idle machine."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import (
    accuracy,
    bootstrap,
    curriculum,
    localisation,
    scaling,
    speed,
    training,
    translation,
    verdicts,
)
from benchmarks.measuring import HEADER, Bench

SYNTHETIC = [speed.search, speed.loading, speed.large]
REAL = [accuracy.unsupervised, accuracy.supervised, accuracy.adversarial]
ON_REQUEST = [accuracy.seeds, accuracy.bert, verdicts.verdicts, curriculum.curriculum]
ON_REQUEST += [training.rates, training.log_rank, training.embed, training.growth]
ON_REQUEST += [translation.translator, translation.catching_up, translation.decoding, translation.recurrent]
ON_REQUEST += [translation.untuned, translation.million, localisation.kept, localisation.server]
ON_REQUEST += [bootstrap.word_by_word, bootstrap.pipeline, bootstrap.few_pairs, bootstrap.novels]
ON_REQUEST += [scaling.scaling, scaling.avx2]
GROUPS = {group.__name__: group for group in SYNTHETIC + REAL + ON_REQUEST}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=GROUPS, help="default: the first six")
parser.add_argument("--data", type=Path, default=os.getenv("LEXBRIDGE_DATA"), help="default: $LEXBRIDGE_DATA")
parser.add_argument("--vecmap", type=Path, help="a checkout of VecMap, to run beside lexbridge")
parser.add_argument("--work", type=Path, help="keep the generated inputs here, for the next run")
arguments = parser.parse_args()
groups = [GROUPS[name] for name in arguments.only or ()] or SYNTHETIC + (REAL if arguments.data else [])
if not arguments.data and not set(groups) <= set(SYNTHETIC):
    parser.error("these groups need real data; name its folder with --data")

with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(arguments.data, arguments.work or Path(scratch), arguments.vecmap)
    bench.work.mkdir(parents=True, exist_ok=True)
    print(HEADER)
    for group in groups:
        for row in group(bench):
            print(row, flush=True)
