"""Choose a corpus or a model: from the catalogue, by walking folders, or by typing a path."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from lexiscope.storage.atomic import user_path
from lexiscope_corpora import CORPORA, PRETRAINED, Entry
from lexiscope_tui.dialogs.finder import Finder
from lexiscope_tui.look import BAD, QUIET, brief, line
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Row

_DOWNLOADED = ", downloaded once"


@dataclass(frozen=True)
class Offer:
    path: str
    name: str
    kind: str = ""
    """Empty for a file, whose size is looked up only once it is in view."""
    about: str = ""

    @property
    def is_folder(self) -> bool:
        return self.kind == "folder"


class Picker(Finder[str]):
    DEFAULT_CSS = """
    Picker > #box { width: 78; height: 26; }
    Picker #problem { height: 3; margin-left: 2; }
    Picker #about { height: 2; margin: 1 0 0 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", show=False)]

    def __init__(
        self,
        title: str,
        catalogue: Mapping[str, Entry] = CORPORA,
        problem: str = "",
        typed: str = "",
    ) -> None:
        field = Field(
            "Path", typed, "a file, a folder, a glob, or a name such as openai-community/gpt2"
        )
        field.input.select_on_focus = True
        columns = [Column(width=30, grow=1), Column(width=30)]
        super().__init__(title, "Tab complete · Enter open", field, columns)
        self.named = [Offer(n, n, _kind(entry), entry.summary) for n, entry in catalogue.items()]
        self._problem, self._about = problem, Panel(id="about")
        self._offers: list[Offer] = []

    def contents(self) -> Iterable[Widget]:
        if self._problem:
            yield (problem := Panel(id="problem"))
            problem.show(lambda width, height: wrap(line(("✗ ", BAD), self._problem), width))
        yield from (self.field, self.table, self._about)

    def list_matches(self, typed: str) -> None:
        self._offers = offers = _offers(typed, self.named)
        self.table.set_source(len(offers), lambda start, stop: list(map(_row, offers[start:stop])))
        self.on_table_highlighted()

    def take(self, row: int) -> None:
        if self._offers[row].is_folder:
            self.action_complete()
        else:
            self.dismiss(self._offers[row].path)

    def on_table_highlighted(self) -> None:
        self._about.say(self._offers[self.table.cursor].about)

    def action_complete(self) -> None:
        self.field.input.set_text(self._offers[self.table.cursor].path)


def _kind(entry: Entry) -> str:
    kind = "lesson" if entry.lesson else "word vectors" if entry.name in PRETRAINED else "corpus"
    return kind + _DOWNLOADED * bool(entry.downloads)


def _offers(typed: str, named: Iterable[Offer]) -> list[Offer]:
    """What the typed text could lead to, the exact match first. There is always something."""
    folder = typed[: typed.rfind("/") + 1]
    start = typed.removeprefix(folder)
    found = []
    with suppress(OSError, ValueError), os.scandir(user_path(folder)) as listing:
        found = [
            _offer(folder, item)
            for item in listing
            if item.name.startswith(start) and (start or not item.name.startswith("."))
        ]
    found.sort(key=lambda offer: (not offer.is_folder, offer.name))
    if typed and not start and found:
        return [Offer(typed, "./", "this whole folder"), *found]
    names = [offer for offer in named if offer.path.startswith(typed)]
    offers = sorted([*names, *found], key=lambda offer: offer.kind.endswith(_DOWNLOADED))
    offers.sort(key=lambda offer: not typed or offer.path.rstrip("/") != typed)
    return offers or [Offer(typed, typed, "as typed")]


def _offer(folder: str, item: os.DirEntry[str]) -> Offer:
    if os.path.isdir(item) if item.is_symlink() else item.is_dir():  # noqa: PTH112 - never raises
        return Offer(f"{folder}{item.name}/", f"{item.name}/", "folder")
    return Offer(folder + item.name, item.name)


def _row(offer: Offer) -> Row:
    try:
        kind = offer.kind or f"{brief(user_path(offer.path).stat().st_size)}B"
    except OSError:
        kind = "cannot be read"
    return offer.name, line((kind, QUIET))
