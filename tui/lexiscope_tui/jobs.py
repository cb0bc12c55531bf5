"""Long work on threads. Results come back on the app's thread, and only the newest is kept."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.faults import explained

WRITING = "write/"
"""With a path after it, the key of the job that writes that file."""

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_WORTH_KEEPING = 30
_NICENESS = 5  # training takes every core, and its threads must give way to the keys


@dataclass(eq=False)
class Job:
    title: str
    """Shown with its progress. A job without one is quick and runs unseen."""
    done: Callable[[Any], object]
    failed: Callable[[LexiscopeError], object]
    progress: Progress
    can_stop: bool
    """If not, even leaving the app waits for it."""
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def is_costly(self) -> bool:
        """Whether stopping it would lose enough that the user should mean to."""
        return self.seconds >= _SECONDS_WORTH_KEEPING


class Jobs:
    """`post` runs a function on the app's thread. `changed` is called there as jobs move."""

    def __init__(self, post: Callable[..., object], changed: Callable[[], object]) -> None:
        self._post = post
        self._changed = changed
        self._current: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._reported_at = 0.0

    def __contains__(self, key: str) -> bool:
        return key in self._current

    @property
    def visible(self) -> list[Job]:
        return [job for job in self._current.values() if job.title]

    @property
    def idle(self) -> bool:
        return not self._current

    def stoppable(self, prefix: str = "") -> dict[str, Job]:
        """Those that the user can see and stop, by key."""
        jobs = self._current.items()
        return {key: j for key, j in jobs if key.startswith(prefix) and j.title and j.can_stop}

    def costly(self, prefix: str = "") -> list[Job]:
        return [job for job in self.stoppable(prefix).values() if job.is_costly]

    def start(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], object],
        failed: Callable[[LexiscopeError], object],
        can_stop: bool = True,
    ) -> Progress:
        """Run `work`, in place of any job that has the same key."""
        self.drop(key)
        progress = Progress(self._report if title else None)
        job = self._current[key] = Job(title, done, failed, progress, can_stop)
        run = partial(self._run, key, job, work)
        thread = threading.Thread(target=run, name=key, daemon=can_stop)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()
        if title:
            self._changed()
        return job.progress

    def drop(self, prefix: str = "", *, every: bool = False) -> None:
        """Stop the job with this key, or `every` job whose key starts so, and tell no one."""
        for key in [k for k in self._current if k == prefix or (every and k.startswith(prefix))]:
            job = self._current.pop(key)
            job.progress.cancel()
            if job.title:
                self._changed()

    def cancel(self) -> bool:
        """Stop the jobs that the user can see, and return whether any could be. A costly one is
        stopped alone, and only when it is the newest, which is the one on the status line."""
        jobs = self.stoppable()
        keys = [key for key, job in jobs.items() if not job.is_costly] or list(jobs)[-1:]
        for key in keys:
            self.drop(key)
            jobs[key].failed(CancelledError("Stopped."))
        return bool(keys)

    def close(self, seconds: float) -> bool:
        """Stop everything. Returns whether all threads ended in time."""
        while self._current:
            self._current.popitem()[1].progress.cancel()
        return ended(self._threads, seconds)

    @property
    def unstoppable_threads(self) -> list[threading.Thread]:
        return [thread for thread in self._threads if thread.is_alive() and not thread.daemon]

    def _run(self, key: str, job: Job, work: Callable[[Progress], object]) -> None:
        if job.title:
            give_way()
        try:
            outcome = job.done, work(job.progress)
        except Exception as error:
            outcome = job.failed, explained(error)
        if not job.progress.cancelled:
            self._post(self._finish, key, job, *outcome)

    def _finish(self, key: str, job: Job, deliver: Callable[[Any], object], value: object) -> None:
        if self._current.get(key) is not job:
            return
        del self._current[key]
        if job.title:
            self._changed()
        try:
            deliver(value)
        except Exception as error:
            job.failed(explained(error))

    def _report(self, progress: Progress) -> None:
        now = time.monotonic()
        if not progress.done or now - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            self._post(self._changed)


def give_way() -> None:
    """Lower this thread's priority."""
    if sys.platform == "linux":  # elsewhere it would slow the whole process
        os.nice(_NICENESS)


def ended(threads: Sequence[threading.Thread], seconds: float) -> bool:
    """Wait so long for them, in all."""
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return not any(thread.is_alive() for thread in threads)
