"""This run's session: going back to the last one at the start, and saving it as it changes."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope_tui.desk import Desk
from lexiscope_tui.opener import OPENING
from lexiscope_tui.session.resuming import Resumed, resume
from lexiscope_tui.session.writer import Writer
from lexiscope_tui.workspace import Workspace

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp

_SECONDS_BEFORE_SAVING, _SECONDS_TO_FINISH = 0.3, 0.25


class CurrentSession:
    def __init__(self, app: LexiscopeApp, is_kept: bool) -> None:
        self._app, self._opener, self._is_kept = app, app.opener, is_kept
        self._writer: Writer | None = None
        self._is_save_due = False

    def begin(self, fresh: bool) -> None:
        app = self._app
        app.pane.wait("Opening…")
        if self._is_kept and not fresh:
            look_back = partial(resume, self._opener.request)
            app.job(OPENING, "Opening", look_back, self._looked_back, self._not_resumed)
        else:
            self._begin_anew()

    async def start_afresh(self) -> None:
        """The session that is left stays on disk, for whoever names its corpus."""
        await self._app.action_tour_end()
        self.save()
        self._opener.give_up()
        self._start_writing()
        await self._app.show_desk(Desk(Workspace(), "complete"), in_place=True)

    def save_soon(self) -> None:
        if self._writer and not self._is_save_due:
            self._is_save_due = True
            self._app.set_timer(_SECONDS_BEFORE_SAVING, self.save)

    def save(self) -> None:
        self._is_save_due, desk, tour = False, self._app.own_desk, self._app.tour
        if self._writer and desk.is_started:
            self._writer.save(desk, tour.number if tour else None)

    def finish(self) -> None:
        self.save()
        if self._writer:
            self._writer.finish(_SECONDS_TO_FINISH)
            self._writer = None

    def _start_writing(self, resumed: Resumed | None = None) -> None:
        if self._is_kept:
            tell = partial(self._app.call_later, self._app.tell)
            with suppress(OSError):  # the working folder may be gone
                self._writer = Writer(self._opener.request, resumed, tell)

    def _begin_anew(self) -> None:
        self._start_writing()
        self._opener.begin()

    def _looked_back(self, resumed: Resumed | None) -> None:
        if resumed:
            self._app.call_later(self._resume, resumed)
        else:
            self._begin_anew()

    def _not_resumed(self, error: LexiscopeError) -> None:
        paths, stopped = self._opener.request.paths, isinstance(error, CancelledError)
        if paths and (stopped or "-" in paths):  # a pipe is read only once
            self._start_writing()
            self._opener.failed(error)
            return
        self._begin_anew()
        if not (paths or stopped):
            self._app.tell(f"The last session here was not restored. {error}")

    async def _resume(self, resumed: Resumed) -> None:
        app, session = self._app, resumed.session
        views = session["views"]
        for name, view in app.own_desk.views.items():  # what was typed meanwhile
            if view.get("text"):
                views[name] = {**views.get(name, {}), "text": view["text"]}
        self._start_writing(resumed)
        saved_stop = None if self._opener.request.paths else session["tour"]
        stop = app.tour.number if app.tour else saved_stop
        await app.action_tour_end()
        await app.show_desk(Desk(resumed.workspace, session["pane"], views), in_place=True)
        if stop is not None:
            await app.action_tour_on(stop)
        if not app.status.message:
            app.tell("Back where you left off. To start afresh, use ^P or lexiscope --fresh.")
        self._opener.go_on()
