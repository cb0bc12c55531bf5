"""`Workers` on a Dask cluster. Dask places the tasks, and runs again any that die with a worker.

A task only returns its result. This process takes each result once, in order, and does all the
writing, so a task that runs twice can neither lose a document nor double one.
"""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker

from lexiscope.cluster.parcels import Parcel, post_office
from lexiscope.cluster.workers import Item, Result, Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.shards import Shard, shards
from lexiscope.corpus.units import Cutting
from lexiscope.errors import ClusterError
from lexiscope.native.threads import keep_freed_memory
from lexiscope.progress import Progress

SHARD_BYTES = 4 << 20

_POLL_SECONDS = 0.2


class DaskWorkers(Workers):
    grain = 8

    def __init__(self, client: Client, progress: Progress, folder: Path | None) -> None:
        super().__init__(1, progress)
        self._client: Any = client
        self._folder = folder

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        pending: deque[Future[Parcel]] = deque()
        with post_office(self._folder) as office, _explained(self._client):
            # Submitted, not scattered: only then can Dask make it again if its holder dies.
            job = self._submit(_hold, Parcel(work, office))
            try:
                for item in items:
                    pending.append(self._submit(_run, job, Parcel(item, office)))
                    # Asked each time, since workers come and go.
                    while len(pending) > 2 * sum(self._client.nthreads().values()):
                        yield self._result(pending.popleft())
                while pending:
                    yield self._result(pending.popleft())
            finally:
                for future in (job, *pending):
                    future.release()  # type: ignore[no-untyped-call]

    def over(
        self,
        corpus: Corpus,
        read: Callable[[Corpus, Progress], Iterable[Item]],
        work: Callable[[Item], Result],
        cutting: Cutting,
    ) -> Iterator[Result]:
        def tasks() -> Iterator[Shard | list[Item]]:
            corpus.announce(self.progress)
            for shard in shards(corpus, cutting, SHARD_BYTES):
                if shard.fits_a_task(SHARD_BYTES):
                    yield shard
                    self.progress.advance(shard.size)
                else:  # it could not be cut, so it is read here and dealt out
                    items = iter(read(shard, self.progress))
                    while batch := list(islice(items, self.grain)):
                        yield batch

        def run(task: Shard | list[Item]) -> list[Result]:
            return list(map(work, read(task, Progress()) if isinstance(task, Shard) else task))

        return corpus.unless_empty(chain.from_iterable(self.map(run, tasks())))

    def _submit(self, function: Callable[..., Parcel], *arguments: Any) -> Future[Parcel]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future: Future[Parcel] = self._client.submit(function, *arguments, pure=False)
        return future

    def _result(self, future: Future[Parcel]) -> Any:
        while True:
            self.progress.advance(0)
            with suppress(TimeoutError):
                return future.result(_POLL_SECONDS).take()


def _hold(job: Parcel) -> Parcel:
    return job


def _run(job: Parcel, item: Parcel) -> Parcel:
    keep_freed_memory()
    return Parcel(job.content(item.content), job.office)


@contextmanager
def _explained(client: Any) -> Iterator[None]:
    try:
        yield
    except KilledWorker:
        raise ClusterError(
            "The same task brought down several workers. Give them more memory, and see their logs."
        ) from None
    except ImportError as error:
        raise ClusterError(f"{error}. Install this Lexiscope on every node.") from error
    except Exception as error:  # a closed client raises errors of many kinds
        if client.status == "running" and not isinstance(error, CancelledError | OSError):
            raise
        raise ClusterError(
            "Lost touch with the cluster. Check that its scheduler is running, and try again."
        ) from error
