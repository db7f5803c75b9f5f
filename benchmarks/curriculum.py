"""The language model with and without a curriculum, at equal updates and at equal time."""

import json
from itertools import product
from statistics import mean

from benchmarks.measuring import Row, child
from benchmarks.training import split, train_lm

SEEDS = 3
BUDGETS = {"updates": ("--steps", 2000), "time": ("--minutes", 0.35)}
# Words come in 5,000 at a time, and all are in after about half of either budget.
ARMS = {"no curriculum": (), "curriculum": ("--curriculum-steps", 4, "--stage-windows", 900_000)}


def curriculum(bench):
    folder, curves = split(bench), {}
    for (equal, budget), (arm, options) in product(BUDGETS.items(), ARMS.items()):
        runs = []
        for seed in range(SEEDS):
            runs.append(
                train_lm(
                    bench, [folder / "train"], "--seed", seed, "--valid-windows", 3000, *budget, *options
                )
            )
            history = json.loads((bench.result / "lexbridge.json").read_bytes())["history"]["training"]
            curves.setdefault(equal, {}).setdefault(arm, []).append(history)
        scores = [run.facts["log_rank"] for run in runs]
        result = f"validation log-rank {mean(scores):.3f}, from {min(scores):.3f} to {max(scores):.3f}"
        yield Row(
            f"Equal {equal}: `{budget[0]} {budget[1]}`", f"{arm}, {SEEDS} seeds", sorted(runs)[1], result
        )
    (bench.work / "curriculum.json").write_text(json.dumps(curves))
    child("curriculum.draw", bench.work / "curriculum.json", "curriculum.png")
    yield Row("Curriculum", "curves", None, "`curriculum.png`")


def draw(curves, picture):
    from pathlib import Path

    from matplotlib.figure import Figure

    figure = Figure((9, 3.4), layout="constrained")
    panels = json.loads(Path(curves).read_text()).items()
    for axes, (equal, arms), key in zip(
        figure.subplots(1, 2, sharey=True), panels, ("step", "seconds"), strict=True
    ):
        for colour, (arm, histories) in enumerate(arms.items()):
            for seed, history in enumerate(histories):
                points = zip(*((row[key], row["log_rank"]) for row in history), strict=True)
                axes.plot(*points, color=f"C{colour}", linewidth=1, label=None if seed else arm)
        axes.set(
            title=f"Equal {equal}", xlabel="update" if key == "step" else key, ylabel="validation log-rank"
        )
        axes.legend()
    figure.savefig(picture, dpi=100)
