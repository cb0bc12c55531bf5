"""Choosing the session to go back to."""

from __future__ import annotations

import pkgutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lexiscope.progress import Progress
from lexiscope_tui.panes import PANES
from lexiscope_tui.session import contents, store

if TYPE_CHECKING:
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
    as_before = store.as_stored(asdict(request)) == session["request"]
    if not as_before and (request.reading, request.loading) != tuple(
        session["request"][name] for name in ("reading", "loading")
    ):
        return False
    files = {m["path"] for m in models if as_before or m["in_use"] or m["is_rival"]}
    sources = [path for path in request.paths if path not in {text["tokenizer"], *files}]
    return sources in ([], text["sources"])
