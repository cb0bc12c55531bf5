"""Writing a session on a thread of its own, in order, and only when it differs from the last."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import asdict
from typing import TYPE_CHECKING

from lexiscope.errors import LexiscopeError
from lexiscope_tui.session import contents, store

if TYPE_CHECKING:
    from lexiscope_tui.desk import Desk
    from lexiscope_tui.opening import Request
    from lexiscope_tui.session.resuming import Resumed


class Writer:
    def __init__(
        self, request: Request, resumed: Resumed | None, failed: Callable[[str], object]
    ) -> None:
        """A session that was `resumed` goes on in its own file. `failed` is told only once."""
        self._file = resumed.file if resumed else store.new_file()
        self._request = resumed.session["request"] if resumed else asdict(request)
        self._failed: Callable[[str], object] | None = failed
        self._written: store.Session | None = None
        self._thread = ThreadPoolExecutor(1)
        self._writing: list[Future[None]] = []

    def save(self, desk: Desk, tour_stop: int | None) -> None:
        session = store.as_stored(
            {
                "request": self._request,
                "workspace": contents.describe(desk.workspace),
                "pane": desk.pane.id,
                "views": desk.views,
                "tour": tour_stop,
            }
        )
        if session != self._written:
            self._written = session
            self._writing = [self._thread.submit(self._write, session)]

    def finish(self, seconds: float) -> None:
        wait(self._writing, seconds)

    def _write(self, session: store.Session) -> None:
        try:
            store.write(self._file, session)
        except (OSError, LexiscopeError):
            if failed := self._failed:
                self._failed = None
                failed(f"Your place cannot be saved in {self._file.parent}. Set LEXISCOPE_STATE.")
