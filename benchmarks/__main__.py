"""Time Lexiscope beside its peers, taking turns, on the same cores and the same text."""

import argparse
import os
import pkgutil
import shutil
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import jobs
from benchmarks.data import Data
from benchmarks.job import OURS, Contender, Figures, Job, Trial
from benchmarks.process import TrialError, python_for, run
from benchmarks.report import Results, table
from lexiscope.native.cache import user_cache
from lexiscope.native.threads import thread_count


def main() -> None:
    known = _all_jobs()
    options = _read_options(known)
    options.work.mkdir(parents=True, exist_ok=True)
    data = Data(options.data.resolve(), options.work.resolve(), options.quick)
    data.prepare()
    for name in options.jobs or known:
        job = known[name]
        size = ", on a slice" if options.quick else ""
        peers = f", {options.peer_repeats} of each peer" if options.peer_repeats else ""
        print(
            f"\n## {job.title}{size} ({options.threads} threads, {options.repeats} runs{peers})\n"
        )
        if results := _measure(job, data, options):
            print(table(results), flush=True)


def _all_jobs() -> dict[str, Job]:
    areas = (
        import_module(f"{jobs.__name__}.{m.name}") for m in pkgutil.iter_modules(jobs.__path__)
    )
    return {job.name: job for area in areas for job in area.JOBS}


def _read_options(known: dict[str, Job]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(known)} (default: all)")
    add("--only", action="append", metavar="NAME", help=f"run this contender, such as {OURS}")
    add("--repeats", type=int, help="runs of each contender (default: 3, or 1 if --quick)")
    add("--peer-repeats", type=int, help="fewer runs for the peers, which can be slow")
    add("--quick", action="store_true", help="use the first 5 MB of the text")
    add("--threads", type=int, default=thread_count())
    add("--data", type=Path, default=Path("../shared/data"), help="holds wiki/ and evaluation/")
    add("--work", type=Path, default=user_cache() / "benchmarks", help="keeps the prepared texts")
    add(
        "--python",
        action="append",
        default=list(filter(None, os.environ.get("PEER_PYTHONS", "").split(os.pathsep))),
        help="a Python that has peers installed; repeat it, or list them in PEER_PYTHONS",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.jobs if name not in known]:
        parser.error(f"there is no job {unknown[0]}: choose from {', '.join(known)}")
    if options.repeats is None:
        options.repeats = 1 if options.quick else 3
    if min(options.repeats, options.threads) < 1:
        parser.error("--repeats and --threads must be at least 1")
    if not (options.data / "wiki" / "train.txt.xz").is_file():
        parser.error(f"{options.data} has no wiki/train.txt.xz: give the folder with --data")
    if missing := [python for python in options.python if not shutil.which(python)]:
        parser.error(f"{missing[0]} is not a Python that can be run")
    options.python = [str(Path(str(shutil.which(python))).absolute()) for python in options.python]
    return options


def _contenders(job: Job, options: argparse.Namespace) -> dict[str, tuple[Contender, str]]:
    chosen = {OURS: (job.ours, sys.executable)} if OURS in (options.only or [OURS]) else {}
    for peer in job.peers:
        if peer.name not in (options.only or [peer.name]):
            continue
        if python := python_for(peer, [*options.python, sys.executable]):
            chosen[peer.name] = peer.run, python
        else:
            print(f"Skipped {peer.name}: it needs {', '.join([*peer.modules, *peer.programs])}.\n")
    return chosen


def _measure(job: Job, data: Data, options: argparse.Namespace) -> Results:
    def attempt(
        contender: Contender, python: str, data: Data, seed: int, judge: Contender | None = None
    ) -> tuple[Trial, Figures]:
        with TemporaryDirectory(dir=data.work) as scratch:
            trial = Trial(data, Path(scratch) / "trial", options.threads, seed)
            trial.folder.mkdir()
            measured, figures = run(contender, trial, python)
            return measured, figures | (run(judge, trial)[1] if judge else {})

    contenders = _contenders(job, options)
    if OURS in contenders:
        attempt(*contenders[OURS], replace(data, quick=True), 1)  # fills the kernel cache
    results: Results = {}
    for seed in range(1, options.repeats + 1):
        for name, (contender, python) in contenders.items():
            if name != OURS and seed > (options.peer_repeats or seed):
                continue
            results.setdefault(name, []).append(attempt(contender, python, data, seed, job.judge))
            print(f"{name}: {results[name][-1][0].seconds:.3f} s", file=sys.stderr)
    return results


if __name__ == "__main__":
    try:
        main()
    except TrialError as error:
        sys.exit(f"A contender failed:\n{error}")
