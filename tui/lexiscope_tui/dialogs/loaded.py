"""The corpora and models that are loaded, to switch to, save, export or drop; and the cache."""

from __future__ import annotations

import gc
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from lexiscope.progress import Progress
from lexiscope_tui.caching import clear_cache
from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.keys import declared, hints, key_name
from lexiscope_tui.literal import readable
from lexiscope_tui.look import GOOD, NOTICE, QUIET, STRONG, brief, line
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.sharing import save_model
from lexiscope_tui.widgets.fitting import flow, wrap
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Row, Table
from lexiscope_tui.workspace import InUse

_CLEARING = "Models that are not saved will need retraining."
_ROLES = {"language": "language model", "bpe": "tokenizer", "vectors": "word vectors"}
_FORMATS = {
    ".json": "Hugging Face's tokenizer.json",
    ".tiktoken": "tiktoken's ranks",
    ".arpa": "ARPA, for KenLM and SRILM",
    ".vec": "word2vec's text",
    ".bin": "word2vec's binary, or fastText's own",
}


class Loaded(Dialog[None]):
    DEFAULT_CSS = """
    Loaded > #box { width: 100; height: 22; padding: 1 1 0 1; }
    Loaded #about { height: 4; margin: 1 0 1 2; }
    Loaded #keys { height: 1; margin-left: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "switch", "use", priority=True),
        Binding("s,ctrl+s", "save", "save"),
        Binding("e", "export", "export"),
        Binding("d,delete", "drop", "drop"),
        Binding("o,ctrl+o", "open", "open"),
        Binding("c", "clear_cache", "clear cache"),
        Binding("b,f12,q,backspace", "dismiss", show=False),
    ]

    def __init__(self, pane: Pane) -> None:
        super().__init__("Loaded", "● in use · ○ beside it · Esc close")
        self._shell = pane.shell
        columns = [
            Column(width=1),
            Column(width=26, grow=1),
            Column(width=14),
            Column(width=20, grow=1),
        ]
        self._table = Table(columns)
        self._about, self._keys_line = Panel(id="about"), Panel(id="keys")
        self._table.marked_column = 1
        self._items: list[OpenText | InUse] = []
        self._warned: object = None

    def contents(self) -> Iterable[Widget]:
        yield from (self._table, self._about, self._keys_line)

    def on_mount(self) -> None:
        self._list()
        self._describe()
        self._show_keys()
        self._measure_cache()

    def on_table_highlighted(self) -> None:
        self._warned = None
        self._describe()

    def on_table_selected(self) -> None:
        self.action_switch()

    def action_switch(self) -> None:
        desk, item = self._shell.desk, self._chosen
        text = item if isinstance(item, OpenText) else item.text or desk.workspace.text

        async def switch() -> None:
            desk.use_text(text)
            pane = desk.use_model(item) if isinstance(item, InUse) else str(desk.pane.id)
            await desk.shell.action_show_pane(pane)

        self.dismiss()
        at_risk = [] if text is desk.workspace.text else desk.costly_jobs()
        desk.shell.ask_before_stopping(at_risk, f"use {text.name}", switch)

    def action_save(self, ending: str = ".lxs") -> None:
        if isinstance(item := self._chosen, InUse):
            self.dismiss()
            self._shell.call_later(save_model, self._shell.pane, item, ending)
        else:
            self._say("Only a model can be saved. In the Corpus pane, e exports the token counts.")

    def action_export(self) -> None:
        item = self._chosen
        endings = list(item.model.exporters()) if isinstance(item, InUse) else []
        if len(endings) == 1:
            self.action_save(endings[0])
        elif isinstance(item, InUse) and endings:
            options = [(ending, _FORMATS.get(ending, "")) for ending in endings]
            title = f"Export {item.label} as"
            self._shell.pane.choose(title, options, lambda index: self._export_as(endings[index]))
        elif isinstance(item, InUse):
            self._say("No other tool has a format for this model. s saves it as .lxs.")
        else:
            self.action_save()

    def action_drop(self) -> None:
        item, workspace = self._chosen, self._shell.workspace
        models = [u for u in workspace.loaded() if item in (u, u.text)]
        unsaved = [used for used in models if not used.file]
        piped = isinstance(item, OpenText) and "-" in item.sources
        loss = "Piped text cannot be read again." if piped else f"No file holds {_names(unsaved)}."
        if self._shell.jobs.visible:
            self._say("Work is in hand. Wait for it, or stop it with ^C, and then drop this.")
        elif self._is_sure("drop", piped or unsaved, loss):
            if isinstance(item, InUse):
                workspace.drop_model(item)
            else:
                workspace.drop_text(item)
            self.dismiss()
            name = item.label if isinstance(item, InUse) else f"{item.name} ({_cut(item)})"
            self._shell.call_later(_let_go, self._shell.pane, name)

    def action_open(self) -> None:
        self.dismiss()
        self._shell.call_later(self._shell.action_open)

    def action_clear_cache(self) -> None:
        if self._is_sure("clear_cache", True, _CLEARING):
            self._describe()
            self._shell.job("cache", "", clear_cache, lambda _: self._measure_cache())

    @property
    def _chosen(self) -> OpenText | InUse:
        return self._items[self._table.cursor]

    def _export_as(self, ending: str) -> None:
        self.call_later(self.action_save, ending)

    def _is_sure(self, action: str, risk: object, warning: str) -> bool:
        """Where there is a risk, the key must be pressed twice."""
        if not risk or self._warned == action:
            self._warned = None
            return True
        self._warned = action
        key = next(key_name(b.key.split(",")[0]) for b in declared(self) if b.action == action)
        self._say(f"{warning} Press {key} again to go ahead.")
        return False

    def _say(self, message: str) -> None:
        self._about.show(lambda width, height: wrap(line(("! ", NOTICE), message), width))

    def _describe(self) -> None:
        """What `lexiscope info` would say of a model, and where it is."""
        item = self._chosen
        facts = item.describe() if isinstance(item, OpenText) else item.model.describe()
        facts = {"file": item.file if isinstance(item, InUse) else None, **facts}
        parts = [
            line((f"{name.replace('_', ' ')} ", QUIET), readable(value))
            for name, value in facts.items()
            if readable(value) and name != "fingerprint"
        ]
        self._about.show(lambda width, height: flow(parts, line("   "), width))

    def _show_keys(self, cache: str = "") -> None:
        keys = [(key_name(b.key.split(",")[0]), b.description) for b in declared(self) if b.show]
        self._keys_line.show([line(hints(keys), (cache, QUIET))])

    def _measure_cache(self) -> None:
        self._shell.job("cache size", "", _cache_usage, self._show_keys)

    def _list(self) -> None:
        """Each corpus has its models under it. Those from files come last."""
        workspace = self._shell.workspace
        for text in (*workspace.texts, None):
            models = [used for used in workspace.loaded() if used.text is text]
            self._items += [*filter(None, [text]), *sorted(models, key=lambda used: used.role)]
        in_use = self._shell.pane.in_use
        cursor = self._items.index(in_use) if in_use in self._items else 0
        self._table.set_rows(list(map(self._row, self._items)), cursor)

    def _row(self, item: OpenText | InUse) -> Row:
        workspace = self._shell.workspace
        is_used = item in (workspace.text, *workspace.models.values())
        mark = line(("●" if is_used else "○" if item is workspace.rival else "", GOOD))
        if isinstance(item, OpenText):
            name, cut = line((item.name, STRONG)), line((_cut(item), QUIET))
            return [mark, name, line(("corpus", QUIET)), cut]
        where = Path(file).name if (file := item.file) else line(("not saved", QUIET))
        return [mark, "  " * bool(item.text) + item.label, line((_ROLES[item.role], QUIET)), where]


def show(pane: Pane) -> None:
    if pane.desk.is_started:
        pane.app.push_screen(Loaded(pane))


def offer_to_clear_cache(pane: Pane) -> None:
    shell = pane.shell

    def cleared(size: int) -> None:
        shell.tell(f"Cleared {brief(size)}B of models.")

    def clear(_: int) -> None:
        shell.job("cache", "", clear_cache, cleared)

    pane.choose("The cache of trained models", [("Clear it", _CLEARING)], clear)


async def _let_go(pane: Pane, name: str) -> None:
    """Panes hold models in many places, so the sure way to free one is to make them anew."""
    shell = pane.shell
    needs_one = pane.ROLE and not pane.in_use
    await shell.show_desk(shell.desk.rebuilt(), in_place=True)
    shell.tell(
        f"Dropped {name}." + " This pane needs a model, and makes its usual one." * bool(needs_one)
    )
    shell.set_timer(0.1, lambda: gc.collect())  # widgets refer to each other in circles


def _cut(text: OpenText) -> str:
    return ", ".join(filter(None, [text.tokenizer_name, text.unit]))


def _names(models: list[InUse]) -> str:
    return models[0].label if len(models) == 1 else f"{len(models)} of its models"


def _cache_usage(progress: Progress) -> str:
    from lexiscope.storage.model_cache import ModelCache

    cache = ModelCache.usual()
    return f": {brief(cache.size)}B of {brief(cache.limit)}B" if cache.limit else ", which is off"
