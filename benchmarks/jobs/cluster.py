"""Each job on threads and on Dask workers, and on ten times the text. The peers are ourselves.

`own MB` is the most memory that any one process held, mapped files aside (on Linux).
"""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.job import Figures, Job, Peer, Trial

Task = Callable[[Path, Path, dict[str, Any]], object]


def _ngram(text: Path, folder: Path, where: dict[str, Any]) -> None:
    import lexiscope as lx

    settings = {"tokenizer": "whitespace", "memory": 10**9, "scratch": folder, **where}
    lx.NgramModel.train(lx.Corpus.read(text), 5, **settings).save(folder / "out.lxs")


def _bpe(text: Path, folder: Path, where: dict[str, Any]) -> None:
    import lexiscope as lx

    lx.BPE.train(lx.Corpus.read(text), 32_000, **where).save(folder / "out.lxs")


def _encode(text: Path, folder: Path, where: dict[str, Any]) -> None:
    import lexiscope as lx

    bpe = lx.load(folder / "bpe.lxs", lx.BPE)
    lx.encode_documents(bpe, lx.Corpus.read(text), **where).save(folder / "out.npy")


def _filter(text: Path, folder: Path, where: dict[str, Any]) -> None:
    import lexiscope as lx

    model = lx.load(folder / "trigram.lxs", lx.NgramModel)
    model.filter(lx.Corpus.read(text), folder / "out.txt", percentile=50, **where)


@contextmanager
def _watching_memory(figures: Figures) -> Iterator[None]:
    import psutil

    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            with suppress(psutil.Error):
                used = (process.memory_info() for process in processes)
                most = max(each.rss - getattr(each, "shared", 0) for each in used) / 1e6
                figures["own MB"] = max(figures.get("own MB", 0), most)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _measure(
    task: Task, trial: Trial, threads: int | None = None, workers: int = 0, copies: int = 1
) -> Figures:
    """Starting a cluster, and a first run that loads the kernels, are outside the clock."""
    import lexiscope as lx

    folder, held_out = trial.folder, trial.data.text("test")
    if task is _encode:
        lx.BPE.train(lx.Corpus.read(held_out), 32_000).save(folder / "bpe.lxs")
    if task is _filter:
        lx.NgramModel.train(lx.Corpus.read(held_out)).save(folder / "trigram.lxs")
    text = trial.data.tokens() if task is _ngram else trial.data.text()
    if copies > 1:
        with (folder / "long.txt").open("wb") as long:
            for _ in range(copies):
                with text.open("rb") as copy:
                    shutil.copyfileobj(copy, long)
        text = folder / "long.txt"

    began = time.perf_counter()
    with lx.connect("local", workers) if workers else nullcontext() as client:
        figures = {"start s": time.perf_counter() - began}
        where = {"threads": threads or trial.threads, "cluster": client}
        task(held_out, folder, where)
        with _watching_memory(figures), trial.timed():
            task(text, folder, where)
    return {"MB/s": text.stat().st_size / 1e6 / trial.seconds, **figures}


def _job(name: str, title: str, task: Task) -> Job:
    ways = {"1 thread": {"threads": 1}, "1 worker": {"workers": 1}, "2 workers": {"workers": 2}}
    if task is not _ngram:
        ways["10 copies"] = {"copies": 10}
    needs = ["distributed", "numba"]
    peers = [Peer(way, partial(_measure, task, **how), needs) for way, how in ways.items()]
    return Job(f"cluster-{name}", title, partial(_measure, task), peers)


JOBS = [
    _job("ngram", "Kneser-Ney 5-gram within --memory 1GB", _ngram),
    _job("bpe", "Train byte BPE, on threads and on workers", _bpe),
    _job("encode", "Encode to .npy, on threads and on workers", _encode),
    _job("filter", "Filter lines with a trigram model, on threads and on workers", _filter),
]
