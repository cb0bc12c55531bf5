"""While the user waits for nothing, do whatever would otherwise hold up a later key."""

from __future__ import annotations

import pkgutil
from collections import deque
from typing import TYPE_CHECKING

from lexiscope.progress import Progress
from lexiscope_tui.open_text import warm
from lexiscope_tui.panes import PANES

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp

_KEY = "ahead"
_MODULES = ("sharing", "guidance", "dialogs.loaded", "dialogs.picker", "widgets.plot")
_SECONDS_WITH_NO_KEY = 0.15


class WorkAhead:
    """In turn: import the other panes, mount them out of view, and compile every kernel."""

    def __init__(self, app: LexiscopeApp) -> None:
        self._app = app
        self._jobs = deque([_import_everything, _compile_everything])
        self._to_mount: deque[str] = deque()

    def go_on(self) -> None:
        app = self._app
        if app.jobs.visible:
            app.jobs.drop(_KEY)
        elif self._jobs and app.pane.is_ready and _KEY not in app.jobs:
            # If it fails, the pane that needs the work will meet the same error and show it.
            app.jobs.start(_KEY, "", self._jobs[0], self._done, self._done)

    def _done(self, outcome: object) -> None:
        if self._jobs.popleft() is _import_everything:
            self._to_mount.extend(PANES)
            self._mount_in_a_pause()
        self.go_on()

    def _mount_in_a_pause(self) -> None:
        """Mounting is done on the app's thread, so it waits until the keys stop."""
        app, keys = self._app, self._app.keys_pressed

        async def mount() -> None:
            if keys == app.keys_pressed:
                await app.own_desk.mount_out_of_view(self._to_mount.popleft())
            if self._to_mount:
                self._mount_in_a_pause()

        app.set_timer(_SECONDS_WITH_NO_KEY, mount)


def _import_everything(progress: Progress) -> None:
    ours = [f"lexiscope_tui.{module}" for module in _MODULES]
    for name in [*(entry.class_path for entry in PANES.values()), *ours]:
        progress.advance(0)
        pkgutil.resolve_name(name)


def _compile_everything(progress: Progress) -> None:
    warm(progress, "lexiscope")
