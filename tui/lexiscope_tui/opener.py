"""Opening what the user names, one after another, so that each finds what the last one left."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope_corpora import CORPORA, PRETRAINED
from lexiscope_tui.opening import Opened, Request, open_paths

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp

OPENING = "open"
"""The key of the job that opens files, or restores a session."""


class Opener:
    def __init__(self, app: LexiscopeApp, request: Request) -> None:
        self._app, self.request = app, request
        self._waiting: deque[Sequence[str]] = deque()

    def begin(self) -> None:
        """Start on what the command line named, or else on the default corpus."""
        if self.request.paths:
            self._waiting.appendleft(self.request.paths)
        if self._waiting:
            self.go_on()
        else:
            self._start_panes()

    def ask(self, problem: str = "", typed: str = "") -> None:
        from lexiscope_tui.dialogs.picker import Offer, Picker

        def picked(path: str | None) -> None:
            if path:
                self.open([path])
            elif path is not None:
                self._start_panes()
                self._app.action_call("homework:ask")
            elif OPENING not in self._app.jobs:
                self._start_panes()

        picker = Picker("Open a corpus or a model", CORPORA | PRETRAINED, problem, typed)
        picker.named.append(Offer("", "Type or paste sentences…", "a lesson of your own"))
        self._app.push_screen(picker, picked)

    def open(self, paths: Sequence[str]) -> None:
        self._waiting.append(paths)
        self.go_on()

    def go_on(self) -> None:
        app = self._app
        if self._waiting and OPENING not in app.jobs:
            request = replace(self.request, paths=self._waiting.popleft())
            work = partial(open_paths, request, app.own_desk.workspace)
            failed = partial(self.failed, paths=request.paths)
            app.job(OPENING, "Opening", work, self._opened, failed)

    def give_up(self) -> None:
        """Forget the command line, and whatever has yet to be opened."""
        self.request = Request()
        self._waiting.clear()
        self._app.jobs.drop(OPENING)

    def failed(self, error: LexiscopeError, paths: Sequence[str] = ()) -> None:
        """A single path is offered again, to be put right."""
        if isinstance(error, CancelledError):
            self._waiting.clear()
            self.ask()
        else:
            self.ask(str(error), paths[0] if len(paths) == 1 else "")
        self.go_on()

    def _start_panes(self) -> None:
        self._app.own_desk.is_started = True
        self._app.workspace_changed()

    def _opened(self, opened: Opened) -> None:
        app, desk = self._app, self._app.own_desk

        def take() -> None:
            is_first, pane = not desk.is_started, desk.take(opened)
            desk.is_started = True
            app.call_later(self._show, pane, is_first)

        if opened.text and opened.text is not desk.workspace.text and desk.costly_jobs():
            desk.workspace.set_aside(opened.text, opened.models)
            meanwhile = f"{opened.text.name} waits in the loaded list: F12"
            app.ask_before_stopping(desk.costly_jobs(), f"open {opened.text.name}", take, meanwhile)
        else:
            take()
        self.go_on()

    async def _show(self, pane: str, is_first: bool) -> None:
        if not is_first:
            await self._app.action_tour_end()
        if not self._app.tour:
            await self._app.action_show_pane(pane)
