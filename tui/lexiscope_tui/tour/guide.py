"""The lines under the pane that lead the tour. Each stop has a desk of its own."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope_tui.desk import Desk
from lexiscope_tui.look import KEY, PLAIN, line
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes import PANES
from lexiscope_tui.tour.stops import STOPS
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.workspace import Workspace

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp
    from lexiscope_tui.panes.base import Pane


class Tour(Panel):
    DEFAULT_CSS = """
    Tour { height: 4; margin: 0 1; }
    Tour.-titled { border-top: double ansi_magenta; border-title-color: ansi_magenta; }
    """

    def __init__(self, shell: LexiscopeApp) -> None:
        super().__init__()
        self._shell, self.number = shell, 0
        self._texts = {stop.corpus: OpenText((stop.corpus,)) for stop in STOPS}

    @classmethod
    async def begin(cls, shell: LexiscopeApp, number: int) -> None:
        shell.tour = tour = cls(shell)
        await shell.status.screen.mount(tour, before=shell.status)
        await tour.go_to(number)

    async def go_to(self, number: int) -> None:
        if number >= len(STOPS):
            await self.end()
            return
        self.number, stop = number, STOPS[number]
        on = "F8 next" if number + 1 < len(STOPS) else "F8 finish"
        keys = " · ".join([on, *["F7 back"] * bool(number), "F9 leave"])
        self.set_title(f"Tour {number + 1}/{len(STOPS)}: {stop.title}", keys)
        self.redraw()
        workspace = Workspace(self._texts[stop.corpus], recipes=deepcopy(stop.recipes))
        views = {stop.pane: {"typing": False, **stop.view}}
        await self._shell.show_desk(Desk(workspace, stop.pane, views))

    async def end(self) -> None:
        shell, shell.tour = self._shell, None
        await self.remove()
        await shell.show_desk(shell.own_desk)
        shell.tell(
            "This is your own work again. F12 lists what is loaded, and ^P has every action."
        )

    def draw(self, width: int, height: int) -> list[Text]:
        parts = STOPS[self.number].words.split("`")
        return wrap(line(*((part, KEY if i % 2 else PLAIN) for i, part in enumerate(parts))), width)


def choose_stop(pane: Pane) -> None:
    shell = pane.shell

    def chosen(number: int) -> None:
        shell.call_later(shell.tour.go_to if shell.tour else shell.action_tour_on, number)

    options = [(stop.title, f"{PANES[stop.pane].title}, on {stop.corpus}") for stop in STOPS]
    pane.choose("The tour", options, chosen, shell.tour.number if shell.tour else 0)
