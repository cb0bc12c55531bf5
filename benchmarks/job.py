"""What a file of jobs is made of.

Peers import these files under their own Python, so the top of each may import only the standard
library and this package. A contender imports what it needs, then starts the clock:

    def ours(trial: Trial) -> Figures:
        import lexiscope as lx

        with trial.timed():
            model = lx.BPE.train(lx.Corpus.read(trial.data.text("train")), vocab_size=32_000)
        return {"tokens": model.size}

    JOBS = [Job("bpe-train", "Train byte BPE", ours, [Peer("rustbpe", rust, modules=["rustbpe"])])]
"""

import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data import Data

OURS = "lexiscope"

Figures = dict[str, float]
"""Quality figures or sizes, by the name of their column."""


@dataclass
class Trial:
    """One run of one contender."""

    data: Data
    folder: Path
    """Empty at the start, for whatever the contender writes."""
    threads: int
    seed: int
    """The number of this repeat, from 1."""
    seconds: float = 0.0
    peak_bytes: int = 0

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Wrap the whole job, from text file to usable result."""
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start
        whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        peak = max(resource.getrusage(who).ru_maxrss for who in whose)
        self.peak_bytes = peak if sys.platform == "darwin" else peak * 1024


Contender = Callable[[Trial], Figures | None]


@dataclass(frozen=True)
class Peer:
    name: str
    run: Contender
    modules: Sequence[str] = ()
    """It runs under the first Python that can import these. `tokenizers==1.` also asks that the
    package's version start with `1.`"""
    programs: Sequence[str] = ()
    """What it needs on PATH."""


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    ours: Contender
    peers: Sequence[Peer]
    judge: Contender | None = None
    """Scores what a contender left in its folder. It runs afterwards, under our own Python."""
