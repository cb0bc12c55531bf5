"""Choosing the session to go back to, and saving this one whenever it changes."""

from __future__ import annotations

import json
import pkgutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexiscope.errors import LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.panes import PANES
from lexiscope_tui.session import contents, store

if TYPE_CHECKING:
    from lexiscope_tui.desk import Desk
    from lexiscope_tui.opening import Request
    from lexiscope_tui.workspace import Workspace


@dataclass(frozen=True)
class Resumed:
    file: Path
    session: store.Session
    workspace: Workspace


def resume(request: Request, progress: Progress) -> Resumed | None:
    """The newest session of this folder that suits the request, loaded. This runs in a job."""
    for file, session in store.sessions_here():
        if _suits(session, request):
            pkgutil.resolve_name(PANES[session["pane"]].class_path)  # off the app's thread
            workspace = contents.rebuild(session["workspace"], request.paths, progress)
            return Resumed(file, session, workspace)
    return None


def _suits(session: store.Session, request: Request) -> bool:
    """With no path named, any does. Otherwise it must show just what the paths would open."""
    if not request.paths:
        return not (request.reading or request.loading)
    text, models = session["workspace"]["texts"][0]["settings"], session["workspace"]["models"]
    as_before = _plain(asdict(request)) == session["request"]
    if not as_before and (request.reading, request.loading) != tuple(
        session["request"][name] for name in ("reading", "loading")
    ):
        return False
    files = {m["path"] for m in models if as_before or m["in_use"] or m["is_rival"]}
    sources = [path for path in request.paths if path not in {text["tokenizer"], *files}]
    return sources in ([], text["sources"])


class Keeper:
    """Writes on a thread of its own, in order, and only what differs from the last time."""

    def __init__(self, request: Request, failed: Callable[[str], object]) -> None:
        self._file, self._request = store.new_file(), asdict(request)
        self._failed: Callable[[str], object] | None = failed
        self._written: store.Session | None = None
        self._writer = ThreadPoolExecutor(1)
        self._writing: list[Future[None]] = []

    def go_on_with(self, resumed: Resumed) -> None:
        self._file, self._request = resumed.file, resumed.session["request"]

    def save(self, desk: Desk, tour_stop: int | None) -> None:
        session = _plain(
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
            self._writing = [self._writer.submit(self._write, session)]

    def finish(self, seconds: float) -> None:
        wait(self._writing, seconds)

    def _write(self, session: store.Session) -> None:
        try:
            store.write(self._file, session)
        except (OSError, LexiscopeError):
            if failed := self._failed:
                self._failed = None
                failed(f"Your place cannot be saved in {self._file.parent}. Set LEXISCOPE_STATE.")


def _plain(value: object) -> Any:
    """A copy, just as it would be read back."""
    return json.loads(json.dumps(value))
