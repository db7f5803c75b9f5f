"""Marian, the peer of the sentence translator: `pip install pymarian`."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.children import best_of

SETTINGS = """--type transformer --enc-depth 3 --dec-depth 2 --dim-emb 128 --transformer-dim-ffn 512
--transformer-heads 4 --tied-embeddings-all --dim-vocabs 4000 4000 --transformer-dropout 0.1
--label-smoothing 0.1 --learn-rate 0.002 --lr-warmup 300 --lr-decay-inv-sqrt 1000
--optimizer-params 0.9 0.98 1e-9
--clip-norm 0 --cost-type ce-mean-words --mini-batch-words 1500 --maxi-batch 100 --sync-sgd --cpu-threads 2
--disp-freq 200 --seed 1 --overwrite"""


def train(folder, source, target, minutes):
    """Marian has no time limit. It saves its model and stops when it is sent SIGTERM."""
    folder = Path(folder)
    folder.mkdir()
    pieces = folder / "pieces.spm"
    files = ["--train-sets", source, target, "--model", folder / "model.npz", "--vocabs", pieces, pieces]
    marian = subprocess.Popen(
        [Path(sys.executable).with_name("pymarian"), "train", *files, *SETTINGS.split()]
    )
    time.sleep(60 * float(minutes))
    marian.terminate()
    marian.wait()
    return {}


def translate(folder, source, reference):
    """With the model loaded, by beam 5 on two threads. The time is the best of three."""
    import pymarian
    import sacrebleu

    pieces, lines = f"{folder}/pieces.spm", Path(source).read_text().splitlines()
    search = (
        "--beam-size 5 --normalize 1 --cpu-threads 2 --mini-batch 32 --maxi-batch 100 --maxi-batch-sort src"
    )
    marian = pymarian.Translator(f"--models {folder}/model.npz --vocabs {pieces} {pieces} {search} --quiet")
    seconds, outputs = best_of(3, lambda: marian.translate(lines))
    bleu = sacrebleu.corpus_bleu(outputs, [Path(reference).read_text().splitlines()]).score
    return {"seconds": seconds, "bleu": bleu, "rate": len(lines) / seconds}
