"""The seam between an algorithm and the place where it runs.

An algorithm is a function of one block of text, or of one range of keys, and a loop that takes
the results in order. `Workers` runs that function on threads, and `DaskWorkers` on a cluster.
The function must change nothing but its result, since a cluster may run it twice.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lexiscope.errors import require
from lexiscope.native.threads import in_order, thread_count
from lexiscope.progress import Progress

if TYPE_CHECKING:
    from distributed import Client

    from lexiscope.corpus.corpus import Corpus
    from lexiscope.corpus.units import Cutting

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers:
    grain = 1
    """How many times larger than a thread's a task should be, to be worth handing over."""

    def __init__(self, threads: int | None, progress: Progress) -> None:
        self.threads, self.progress = thread_count(threads), progress

    @staticmethod
    def of(
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
        folder: Path | None = None,
    ) -> Workers:
        """A cluster passes large arrays through a shared `folder`, if it is given one."""
        if cluster is None:
            return Workers(threads, progress or Progress())
        from lexiscope.cluster.dask_workers import DaskWorkers

        require(hasattr(cluster, "submit"), "cluster= takes a dask.distributed Client.")
        return DaskWorkers(cluster, progress or Progress(), folder)

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in order. Only a few are ever waiting, so a stream stays a stream."""
        return in_order(work, items, self.threads)

    def over(
        self,
        corpus: Corpus,
        read: Callable[[Corpus, Progress], Iterable[Item]],
        work: Callable[[Item], Result],
        cutting: Cutting,
    ) -> Iterator[Result]:
        """`map` over what is `read` from a corpus. A cluster reads it in shards, and `cutting`
        tells it where one may end."""
        return self.map(work, read(corpus, self.progress))
