"""A workspace, and the panes that show it. The user has one desk, and the tour has another."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping
from itertools import count
from typing import TYPE_CHECKING, TypeVar, cast

from textual.containers import Container

from lexiscope.errors import LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.panes import PANES
from lexiscope_tui.panes.base import Pane, View
from lexiscope_tui.workspace import InUse, Workspace

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp
    from lexiscope_tui.jobs import Job
    from lexiscope_tui.open_text import OpenText
    from lexiscope_tui.opening import Opened

_Result = TypeVar("_Result")
_PANE_FOR_ROLE = {"language": "complete", "bpe": "bpe", "vectors": "vectors"}
_NUMBERS = count()


class Desk(Container):
    """A pane does nothing until it is first shown, and starts at its entry in `views`."""

    def __init__(
        self, workspace: Workspace, pane: str, views: Mapping[str, View] | None = None
    ) -> None:
        self.workspace = workspace
        self.history: list[tuple[str, Callable[[], object] | None]] = []
        self.is_started = False
        """Until it is, the panes do no work, since the files to open are not yet known."""
        self._prefix = f"desk {next(_NUMBERS)}/"
        self._views = dict(views or {})
        self._panes: dict[str, Pane] = {}
        self._unseen: dict[str, Pane] = {}
        self.pane = self._pane_called(pane)
        super().__init__(self.pane)

    @property
    def shell(self) -> LexiscopeApp:
        return cast("LexiscopeApp", self.app)

    @property
    def views(self) -> dict[str, View]:
        return self._views | {name: pane.current_view for name, pane in self._panes.items()}

    def rebuilt(self) -> Desk:
        """The same place, with panes that hold on to nothing that the workspace has let go."""
        return Desk(self.workspace, str(self.pane.id), self.views)

    async def show_pane(self, name: str) -> None:
        if name != self.pane.id:
            with self.app.batch_update():
                self.pane.display, self.pane = False, self._pane_called(name)
                self.pane.display = True
                if self.pane.parent is None:
                    await self.mount(self.pane)
                if not self.is_started:
                    self.pane.wait("Opening…")

    async def mount_out_of_view(self, name: str) -> None:
        """So that showing it for the first time is quick."""
        if name not in self._panes | self._unseen:
            pane = self._unseen[name] = self._new_pane(name)
            pane.display = False
            await self.mount(pane)

    def set_in_view(self, shown: bool) -> None:
        """Out of view, its jobs go on."""
        self.display = self.pane.display = shown

    async def close(self) -> None:
        self.drop_jobs()
        await self.remove()

    def use_text(self, text: OpenText) -> None:
        if text is not self.workspace.text:
            self.drop_jobs()
            self.history.clear()
            for pane in self._panes.values():  # one may not be shown until the old text is back
                pane.prepared_for = None
            self.workspace.switch_to(text)

    def use_model(self, used: InUse) -> str:
        """Returns the name of a pane that shows it."""
        self.use_text(used.text or self.workspace.text)
        self.workspace.put_to_use(used)
        return str(self.pane.id) if used.role == self.pane.ROLE else _PANE_FOR_ROLE[used.role]

    def take(self, opened: Opened) -> str:
        """Put what was opened to use. Returns the name of a pane that shows it."""
        workspace, unread = self.workspace, [] if self.is_started else [self.workspace.text]
        self.use_text(opened.text or workspace.text)
        for text in (*unread, *opened.outdated):
            workspace.retire(text)
        workspace.shelve(*opened.models)
        languages = [used for used in opened.models if used.role == "language"]
        workspace.rival = next(iter(languages[1:]), workspace.rival)
        panes = [self.use_model(used) for used in reversed(opened.models)]
        return panes[-1] if panes and self.pane.id not in panes else str(self.pane.id)

    # Jobs that end when the corpus changes, or the desk goes.

    def job(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], object],
        failed: Callable[[LexiscopeError], object] | None = None,
    ) -> None:
        self.shell.job(self._prefix + key, title, work, done, failed)

    def costly_jobs(self, prefix: str = "") -> list[Job]:
        return self.shell.jobs.costly(self._prefix + prefix)

    def is_running_job(self, key: str) -> bool:
        return self._prefix + key in self.shell.jobs

    def drop_job(self, key: str) -> None:
        self.shell.jobs.drop(self._prefix + key)

    def drop_jobs(self, prefix: str = "") -> None:
        self.shell.jobs.drop(self._prefix + prefix, every=True)

    def _pane_called(self, name: str) -> Pane:
        if name not in self._panes:
            is_made = name in self._unseen
            self._panes[name] = self._unseen.pop(name) if is_made else self._new_pane(name)
        return self._panes[name]

    def _new_pane(self, name: str) -> Pane:
        pane: Pane = pkgutil.resolve_name(PANES[name].class_path)(name)
        pane.desk, pane.awaited_view = self, self._views.get(name)
        return pane
