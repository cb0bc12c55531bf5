"""Choose a corpus or a model: from the catalogue, by walking folders, or by typing a path."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from lexiscope_corpora import CORPORA
from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.look import BAD, QUIET, brief, line
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Table


@dataclass(frozen=True)
class _Entry:
    path: str
    name: str
    about: str
    enters: bool = False
    in_full: str = ""


class Picker(Dialog[str]):
    DEFAULT_CSS = """
    Picker > #box { width: 78; height: 26; padding: 1 1 0 1; }
    Picker Field, Picker #problem { margin: 0 0 1 2; }
    Picker #problem { height: 3; margin-bottom: 0; }
    Picker #about { height: 2; margin: 1 0 0 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("tab", "complete", show=False),
    ]

    def __init__(self, title: str = "Open a corpus or a model", problem: str = "") -> None:
        super().__init__(title, "↑↓ choose · Tab complete · Enter open · Esc close")
        self._problem = problem
        self._field = Field("Path", placeholder="a file, a folder, a glob or a name below")
        self._table = Table([Column(width=30, grow=1), Column(width=30)])
        self._table.can_focus = False
        self._about = Panel(id="about")
        self._entries: list[_Entry] = []

    def contents(self) -> Iterable[Widget]:
        if self._problem:
            yield (problem := Panel(id="problem"))
            problem.show(lambda width, height: wrap(line(("✗ ", BAD), self._problem), width))
        yield from (self._field, self._table, self._about)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._entries = _entries(self._field.input.value)
        self._table.set_rows([(entry.name, line((entry.about, QUIET))) for entry in self._entries])
        self.on_table_highlighted()

    def on_table_highlighted(self) -> None:
        self._about.say(self._entries[self._table.cursor].in_full)

    def on_input_submitted(self) -> None:
        entry = self._entries[self._table.cursor]
        if entry.enters:
            self.action_complete()
        else:
            self.dismiss(entry.path)

    def on_table_selected(self) -> None:
        self.on_input_submitted()

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def action_complete(self) -> None:
        self._field.input.set_text(self._entries[self._table.cursor].path)


def _entries(typed: str) -> list[_Entry]:
    """What the typed text could lead to, the exact match first. There is always something."""
    folder = typed[: typed.rfind("/") + 1]
    start = typed.removeprefix(folder)
    found = []
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder or ".")) as listing:  # noqa: PTH111
        found = [
            _describe(folder, item)
            for item in listing
            if item.name.startswith(start) and (start or not item.name.startswith("."))
        ]
    found.sort(key=lambda entry: (entry.path.rstrip("/") != typed, not entry.enters, entry.name))
    named = [
        _Entry(n, n, "lesson" if entry.lesson else "corpus", in_full=entry.summary)
        for n, entry in CORPORA.items()
        if n.startswith(typed)
    ]
    if typed and not start and found:
        return [_Entry(typed, "./", "every text file in this folder"), *found]
    entries = sorted([*named, *found], key=lambda entry: entry.path.rstrip("/") != typed)
    return entries or [_Entry(typed, typed, "as typed")]


def _describe(folder: str, item: os.DirEntry[str]) -> _Entry:
    with suppress(OSError):
        if item.is_dir():
            return _Entry(f"{folder}{item.name}/", f"{item.name}/", "folder", enters=True)
        return _Entry(folder + item.name, item.name, f"{brief(item.stat().st_size)}B")
    return _Entry(folder + item.name, item.name, "cannot be read")
