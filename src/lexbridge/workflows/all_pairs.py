"""`align-all`: every pair of languages and several seeds, or every language with one hub."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from itertools import combinations
from typing import Any

from lexbridge import progress, results
from lexbridge.alignment.model import Alignment
from lexbridge.alignment.pipeline import align
from lexbridge.files import Location
from lexbridge.options.alignment import AlignOptions
from lexbridge.options.many import AlignAllOptions, decisive
from lexbridge.progress import log
from lexbridge.vectors import Vectors
from lexbridge.workflows import inputs, one_space, resuming, workers
from lexbridge.workflows.alignment_set import AlignmentSet
from lexbridge.workflows.cluster import import_ray
from lexbridge.workflows.naming import named, require_language
from lexbridge.workflows.pools import open_pool
from lexbridge.workflows.references import References
from lexbridge.workflows.runs import ERROR, Job, Outcome, Run, leaders, worst


def align_all(
    vectors: Mapping[str, Any] | Iterable[Any],
    output: Location,
    *,
    references: Location | None = None,
    ray: str | bool | None = None,
    overwrite: bool = False,
    **options: Any,
) -> AlignmentSet:
    """Align many languages into the folder `output`, keeping the runs that it already holds.

    `vectors` lists what `align` takes, or maps names to that. `references` is a folder of dictionaries to
    score on. `ray` is a cluster's address, or True for the one that is running. `options` are the fields
    of `AlignAllOptions`. A run that fails or crashes raises nothing, so check the result's `runs`.
    """
    chosen, sources = AlignAllOptions.resolve(options), named(vectors)
    hub = None if chosen.hub is None else require_language(chosen.hub, sources, "--hub")
    address = "auto" if ray is True else ray or None
    if address is not None:
        import_ray(address)
    scorer = None if references is None else References(references, list(sources), chosen.encoding)
    with results.claim(output, overwrite or resuming.holds_a_set(output)) as folder:
        found = AlignmentSet(folder, list(sources), hub, chosen.record(), {})
        earlier = AlignmentSet.load(folder) if not overwrite and results.is_result(folder) else None
        if earlier is not None:
            resuming.check_settings(earlier, found)
        with inputs.parsed(sources, chosen, folder) as tables:
            if scorer is not None:
                scorer.check(tables)
            found.inputs = inputs.fingerprints(tables)
            if earlier is not None:
                resuming.carry_over(earlier, found)
            _Session(found, tables, chosen, scorer, address).run(fresh=earlier is None)
    return found


def align_pair(source: Vectors, target: Vectors, options: dict[str, Any]) -> Alignment:
    """A worker's whole job. It touches no file, as it may be on another machine."""
    return align(source, target, **options)


class _Session:
    """One call's work on a claimed folder. The manifest is written after every run."""

    def __init__(
        self,
        found: AlignmentSet,
        vectors: dict[str, Vectors],
        options: AlignAllOptions,
        references: References | None,
        ray: str | None,
    ) -> None:
        self.found, self.vectors, self.options = found, vectors, options
        self.references, self.ray = references, ray
        # With Ray, the options describe the workers and not this machine.
        self.device = "auto" if ray and options.device != "cpu" else options.device
        self.threads = None if ray else options.threads

    def run(self, fresh: bool) -> None:
        found, done = self.found, {run.job for run in self.found.runs}
        seeds = range(self.options.seed, self.options.seed + self.options.seeds)
        wanted = [Job(*pair, seed) for seed in seeds for pair in found.wanted_pairs()]
        jobs = [job for job in wanted if job not in done]
        if len(jobs) < len(wanted):
            log.info("Skipping %d of %d runs, which have finished", len(wanted) - len(jobs), len(wanted))
        if jobs:
            with closing(open_pool(self.ray, self.options, len(jobs), self.vectors.values())) as pool:
                if fresh:  # only now that nothing more can be refused
                    found.write()
                    resuming.discard_runs(found.folder)
                self._align(pool, jobs)
        for run in found.runs:
            self._score(run, partial(Alignment.load, found.folder / run.job.folder))
        if found.hub is not None:
            self._join(found.hub)
        found.write()

    def _align(self, pool: workers.Pool, jobs: list[Job]) -> None:
        shared = decisive(self.found.options) | {"device": pool.device, "threads": pool.threads}

        def arguments(job: Job) -> tuple[Vectors, Vectors, dict[str, Any]]:
            own = {"source_lang": job.source, "target_lang": job.target, "seed": job.seed}
            return self.vectors[job.source], self.vectors[job.target], shared | own

        log.info("Runs: %d. At once: %d. Threads for each: %d.", len(jobs), pool.size, pool.threads)
        with progress.task("Aligning", len(jobs)) as advance:
            for job, finished in workers.completed(pool, align_pair, ((j, arguments(j)) for j in jobs)):
                self.found.runs.append(self._keep(job, finished, pool.threads))
                self.found.write()
                advance(1)

    def _keep(self, job: Job, finished: workers.Finished, threads: int) -> Run:
        alignment, error, seconds = finished
        if error is not None:
            log.warning("%s: crashed: %s", job, error)
            return Run(**job._asdict(), verdict=ERROR, seconds=seconds, error=error)
        alignment.save(self.found.folder / job.folder, overwrite=True)
        metrics = alignment.record["metrics"]
        figures = {name: metrics.get(name) for name in ("agreement", "seconds")}
        run = Run(**job._asdict(), verdict=alignment.verdict, **figures)
        self._score(run, lambda: alignment, threads)
        log.info("%s: %s, in %.1f s", job, run.verdict, run.seconds)
        return run

    def _score(self, outcome: Outcome, load: Callable[[], Alignment], threads: int | None = None) -> None:
        """Score it, unless that has been done on the same dictionaries."""
        if self.references is None or outcome.verdict == ERROR:
            return
        if (digest := self.references.digest(outcome.source, outcome.target)) != outcome.references:
            limit = workers.cores(threads or self.threads)
            scores = [None, None] if digest is None else self.references.p_at_1(load(), self.device, limit)
            outcome.references, (outcome.p_at_1, outcome.p_at_1_reverse) = digest, scores

    def _join(self, hub: str) -> None:
        found, scored = self.found, {(pair.source, pair.target): pair for pair in self.found.hub_pairs}
        if found.space() is None and (spokes := found.best_runs()):
            found.hub_pairs, scored = [], {}
            found.write()  # the earlier scores must not outlive the space that gave them
            local = decisive(found.options) | {"device": self.device, "threads": self.threads}
            one_space.build(
                found.folder, hub, spokes, self.vectors, AlignOptions.resolve(local), found.basis()
            )
        best, found.hub_pairs = leaders(found.runs), []
        for a, b in combinations(found.languages, 2):
            runs = [best[name, hub] for name in (a, b) if name != hub]
            figures = [run.agreement for run in runs if run.agreement is not None]
            lower = min(figures) if len(figures) == len(runs) else None
            pair = Outcome(source=a, target=b, verdict=worst(run.verdict for run in runs), agreement=lower)
            pair = scored.get((a, b), pair) if pair.verdict != ERROR else pair
            self._score(pair, partial(found.pair, a, b))
            found.hub_pairs.append(pair)
