"""Filling the user's desk, from the last session or from files, and keeping it for next time."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.desk import Desk
from lexiscope_tui.opening import Opened, Request, open_paths
from lexiscope_tui.session import keeper
from lexiscope_tui.workspace import Workspace

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp

_SECONDS_BEFORE_SAVING, _SECONDS_TO_FINISH = 0.3, 0.25


class Work:
    def __init__(self, app: LexiscopeApp, request: Request, keeps_place: bool) -> None:
        self._app, self._request, self._keeps_place = app, request, keeps_place
        self._to_open: deque[Sequence[str]] = deque()
        self._keeper: keeper.Keeper | None = None
        self._is_save_due = False

    def begin(self, fresh: bool) -> None:
        app, request = self._app, self._request

        def look_back(progress: Progress) -> keeper.Resumed | None:
            return keeper.resume(request, progress)

        def failed(error: LexiscopeError) -> None:
            stopped = isinstance(error, CancelledError)
            if request.paths and (stopped or "-" in request.paths):  # a pipe is read only once
                self._keeper = self._new_keeper()
                self._not_opened(error)
                return
            self._begin_anew()
            if not (request.paths or stopped):
                app.tell(f"The last session here was not restored. {error}")

        app.pane.wait("Opening…")
        if self._keeps_place and not fresh:
            app.job("open", "Opening", look_back, self._looked_back, failed)
        else:
            self._begin_anew()

    def ask_what_to_open(self, problem: str = "") -> None:
        from lexiscope_tui.dialogs.picker import Picker

        def picked(path: str | None) -> None:
            if path:
                self.open([path])
            elif "open" not in self._app.jobs:
                self._start()

        self._app.push_screen(Picker(problem=problem), picked)

    def open(self, paths: Sequence[str]) -> None:
        """One after another, so that each finds what the one before it left."""
        self._to_open.append(paths)
        self._open_next()

    async def start_afresh(self) -> None:
        """The session that is left stays on disk, for whoever names its corpus."""
        app = self._app
        await app.action_tour_end()
        self.save()
        self._request = Request()
        self._keeper = self._new_keeper()
        self._to_open.clear()
        app.jobs.drop("open")
        await app.show_desk(Desk(Workspace(), "complete"), in_place=True)

    def save_soon(self) -> None:
        if self._keeper and not self._is_save_due:
            self._is_save_due = True
            self._app.set_timer(_SECONDS_BEFORE_SAVING, self.save)

    def save(self) -> None:
        self._is_save_due, desk, tour = False, self._app.own_desk, self._app.tour
        if self._keeper and desk.is_started:
            self._keeper.save(desk, tour.number if tour else None)

    def finish(self) -> None:
        self.save()
        if self._keeper:
            self._keeper.finish(_SECONDS_TO_FINISH)
            self._keeper = None

    def _new_keeper(self) -> keeper.Keeper | None:
        if self._keeps_place:
            with suppress(OSError):  # the working folder may be gone
                return keeper.Keeper(self._request, partial(self._app.call_later, self._app.tell))
        return None

    def _start(self) -> None:
        self._app.own_desk.is_started = True
        self._app.workspace_changed()

    def _looked_back(self, resumed: keeper.Resumed | None) -> None:
        if resumed:
            self._app.call_later(self._resume, resumed)
        else:
            self._begin_anew()

    def _begin_anew(self) -> None:
        self._keeper = self._new_keeper()
        if self._request.paths:
            self._to_open.appendleft(self._request.paths)
        if self._to_open:
            self._open_next()
        else:
            self._start()

    async def _resume(self, resumed: keeper.Resumed) -> None:
        app, session = self._app, resumed.session
        views = session["views"]
        for name, view in app.own_desk.views.items():  # what was typed meanwhile
            if view.get("text"):
                views[name] = {**views.get(name, {}), "text": view["text"]}
        self._keeper = self._new_keeper()
        if self._keeper:
            self._keeper.go_on_with(resumed)
        stop = app.tour.number if app.tour else None if self._request.paths else session["tour"]
        await app.action_tour_end()
        await app.show_desk(Desk(resumed.workspace, session["pane"], views), in_place=True)
        if stop is not None:
            await app.action_tour_on(stop)
        if not app.status.message:
            app.tell("Back where you left off. To start afresh, use ^P or lexiscope --fresh.")
        self._open_next()

    def _open_next(self) -> None:
        app = self._app
        if self._to_open and "open" not in app.jobs:
            request = replace(self._request, paths=self._to_open.popleft())
            work = partial(open_paths, request, app.own_desk.workspace)
            app.job("open", "Opening", work, self._opened, self._not_opened)

    def _opened(self, opened: Opened) -> None:
        desk = self._app.own_desk
        is_first, pane = not desk.is_started, desk.take(opened)
        desk.is_started = True
        self._app.call_later(self._show, pane, is_first)
        self._open_next()

    async def _show(self, pane: str, is_first: bool) -> None:
        if not is_first:
            await self._app.action_tour_end()
        if not self._app.tour:
            await self._app.action_show_pane(pane)

    def _not_opened(self, error: LexiscopeError) -> None:
        if stopped := isinstance(error, CancelledError):
            self._to_open.clear()
        self.ask_what_to_open("" if stopped else str(error))
        self._open_next()
