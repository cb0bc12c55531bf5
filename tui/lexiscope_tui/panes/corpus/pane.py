"""What is in the corpus: its tokens, its statistics, and where a phrase occurs."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widget import Widget

import lexiscope as lx
from lexiscope.corpus.statistics import CorpusStats, Cutoff, PowerLaw
from lexiscope.corpus.units import UNITS
from lexiscope.progress import Progress
from lexiscope.search.concordance import Concordance
from lexiscope.tokenize.tokenized import RULES
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.export import Export
from lexiscope_tui.look import KEY, QUIET, line
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes.base import Pane, View
from lexiscope_tui.panes.corpus import figures
from lexiscope_tui.panes.corpus.concordance import Occurrences
from lexiscope_tui.panes.corpus.preview import Preview
from lexiscope_tui.widgets.fitting import flow, wrap
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Row, Table

_TYPES_COPIED = 20  # from the chosen one on
_CUTOFFS_COPIED = 5  # each takes a command of its own


class CorpusPane(Pane):
    HELP = """
    A tokenizer cuts the text into tokens, and each distinct token is a type. A few types make up
    most of any text, while most types are rare, and new ones never stop coming.

        Zipf's law   count ≈ c × rank^−s     s is near 1 for words
        Heaps' law   types ≈ k × tokens^β    β is near 0.5

    A model may keep only the types seen some minimum number of times, and call the rest <unk>.
    A search lists every place where a phrase occurs; <s> and </s> stand for a sequence's ends.
    """
    FOCUS = "#types, #occurrences"
    WHILE_WAITING = ("settings",)
    SCOPED_CSS = False  # some rules begin with the screen's size
    DEFAULT_CSS = """
    CorpusPane #sizes { height: 1; padding-left: 2; }
    CorpusPane #types { width: 32; max-width: 55%; margin-right: 2; }
    CorpusPane #views > .-away, CorpusPane #search { display: none; }
    CorpusPane.-searching #views, CorpusPane.-searching #types { display: none; }
    CorpusPane.-searching #sizes { display: none; }
    CorpusPane.-searching #search { display: block; }
    CorpusPane #whole { height: 4; padding-left: 2; }
    .-tall CorpusPane > Field, .-tall CorpusPane #sizes { margin-bottom: 1; }
    .-tall CorpusPane #whole { height: 6; margin-top: 1; }
    .-wide CorpusPane #types { width: 36; }
    .-wide.-tall CorpusPane #views {
        layout: grid; grid-size: 3 2; grid-rows: 1fr 18; grid-columns: 5fr 5fr 4fr;
        grid-gutter: 1 2;
    }
    .-wide.-tall CorpusPane #views > .-away { display: block; }
    .-wide.-tall CorpusPane Preview { column-span: 3; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "search", tooltip="Search for a phrase"),
        Binding("left,h", "view(-1)", "text and plots", tooltip="Previous view"),
        Binding("right,l", "view(1)", "text and plots", tooltip="Next view"),
        Binding("r", "group", "sort", tooltip="Sort by what follows, or not"),
        Binding("x", "clear", "close", tooltip="Close the search"),
        Binding("L", "look_up", "look up", tooltip="Look it up elsewhere"),
        Binding("t,ctrl+t", "settings", "tokenizer", tooltip="Tokenizer and unit"),
        Binding("down", "results", "results", key_display="Down", tooltip="Go to the list"),
    ]

    _stats: CorpusStats

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._field = Field("/", placeholder="search for a word or a phrase")
        self._sizes, self._types = Panel(id="sizes", classes="body"), Table([], "Types", id="types")
        self._types.marked_column = 1
        self._preview, self._zipf, self._heaps = Preview("Tokens"), Panel(), Panel()
        self._cutoffs = Table(figures.CUTOFF_COLUMNS, "Unknown words", cursor=False)
        self._views = [self._preview, self._zipf, self._heaps, self._cutoffs]
        self._zipf.can_focus = self._heaps.can_focus = self._cutoffs.can_focus = True
        self._occurrences, self._whole = Occurrences(), Panel("In full", id="whole")
        self._phrase, self._grouped, self._view = "", False, 0

    def compose(self) -> ComposeResult:
        for view in self._views[1:]:
            view.add_class("-away")
        yield from (self._field, self._sizes)
        with Horizontal(classes="body"):
            yield self._types
            yield Container(*self._views, id="views")
            yield Vertical(self._occurrences, self._whole, id="search")

    def prepare(self) -> None:
        text = self.workspace.text

        def measure(progress: Progress) -> tuple[CorpusStats, list[Text], list[Row]]:
            stats = CorpusStats.of(text.tokenized(progress))
            return stats, figures.sizes(stats), figures.cutoff_rows(stats)

        self.wait(f"Reading {text.name}…")
        self._occurrences.show_nothing("")
        self.job("Reading", measure, lambda measured: self._show(*measured))

    def names(self) -> tuple[str, str]:
        return self.workspace.text.tokenizer_name, super().names()[1]

    def visit(self, text: str) -> None:
        self._search(text)
        self.take_focus()

    def selection(self) -> str | None:
        if not self._phrase:
            return self._token
        return "".join(chosen) if (chosen := self._occurrences.chosen) else None

    def view(self) -> View:
        cursor = self._types.cursor
        return {"text": self._phrase, "grouped": self._grouped, "view": self._view, "type": cursor}

    def show_view(self, view: View) -> None:
        self._grouped = view.get("grouped", False)
        self._types.move_to(view.get("type", 0))
        self._search(view.get("text", ""))
        self.action_view(view.get("view", 0))

    def commands(self) -> list[list[str]]:
        text = self.workspace.text
        if not self._phrase:
            command = ["stats", *text.arguments, *text.tokenizer_arguments]
            if self._chosen_view is self._preview:
                return [command, [*command, f"--commonest={self._types.cursor + _TYPES_COPIED}"]]
            if self._chosen_view is not self._cutoffs or text.tokenizer not in RULES:
                return [command]
            cutoffs = figures.cutoffs_of(self._stats)[:_CUTOFFS_COPIED]
            return [[*command, f"--min-count={each.min_count}"] for each in cutoffs]
        sort = ["--sort", "right"] * self._grouped
        return [["search", *text.arguments, *text.tokenizer_arguments, *sort, "--", self._phrase]]

    def export(self) -> Export:
        if self._phrase:
            found: Concordance | tuple[()] = self._occurrences.found or ()
            return Export("concordance", ["left", "match", "right"], found, len(found))
        stats, count, shown = self._stats, len(self._stats.ranked_ids), self._chosen_view
        if shown is self._cutoffs:
            return Export("unknown", Cutoff._fields, figures.cutoffs_of(stats))
        if shown is self._zipf:
            return _points("zipf", ["rank", "count"], stats.zipf)
        if shown is self._heaps:
            return _points("growth", ["tokens", "types"], stats.heaps)
        rows = (row for i in range(0, count, 1024) for row in stats.commonest(i, i + 1024))
        return Export("types", ["token", "count"], rows, count)

    def on_input_changed(self) -> None:
        if self._field.input.value != self._phrase:
            self._search(self._field.input.value)

    def on_input_submitted(self) -> None:
        self.action_results()

    def on_table_highlighted(self) -> None:
        self._show_whole()

    def on_table_selected(self) -> None:
        if self._phrase:
            self.action_look_up()
        else:
            self.remember(self.action_clear)
            self.visit(self._token)

    def action_search(self) -> None:
        self.screen.set_focus(self._field.input)

    def action_results(self) -> None:
        self.take_focus()

    def action_clear(self) -> None:
        self.visit("")

    def action_view(self, step: int) -> None:
        self._view = (self._view + step) % len(self._views)
        for place, view in enumerate(self._views):
            view.set_class(place != self._view, "-away")
        self.take_focus()

    def action_group(self) -> None:
        self._grouped = not self._grouped
        self._search(self._phrase)

    def action_look_up(self) -> None:
        self.offer_links(self._phrase or self._token)

    def action_settings(self) -> None:
        text, files = self.workspace.text, (used.file for used in self.workspace.loaded("bpe"))
        tokenizers = [*RULES, text.tokenizer, *filter(None, files)]
        usual = "as usual"

        def use(changed: OpenText) -> None:
            known = (t for t in self.workspace.texts if t.is_same_reading(changed))
            self.desk.use_text(next(known, changed))
            self.shell.workspace_changed()

        def apply(answers: Answers) -> None:
            chosen = answers["tokenizer"], None if answers["unit"] == usual else answers["unit"]
            if chosen != (text.tokenizer, text.unit):
                go_on = partial(use, text.changed(*chosen))
                self.shell.ask_before_stopping(self.desk.costly_jobs(), "cut the text anew", go_on)

        about = "A BPE tokenizer is among these once it has been saved or opened."
        settings = [
            Setting("tokenizer", "Tokenizer", text.tokenizer, about, [*dict.fromkeys(tokenizers)]),
            Setting("unit", "A sequence is a", text.unit or usual, choices=[usual, *UNITS]),
        ]
        self.ask("How the text is cut", settings, apply)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "results":
            return self.is_ready and self._is_typing
        if action in ("group", "clear") and not self._phrase:
            return False
        if action == "view" and (self._phrase or self.is_roomy):
            return False
        return super().check_action(action, parameters)

    @property
    def _chosen_view(self) -> Widget | None:
        """Where all are on the screen at once, it is the one that has the cursor."""
        return self.screen.focused if self.is_roomy else self._views[self._view]

    @property
    def _token(self) -> str:
        return self._stats.commonest(self._types.cursor, self._types.cursor + 1)[0][0]

    def _show(self, stats: CorpusStats, sizes: list[Text], cutoffs: list[Row]) -> None:
        self._stats = stats
        self._sizes.show(lambda width, height: flow(sizes, line((" · ", QUIET)), width)[:1])
        self._types.columns = figures.type_columns(stats)
        self._types.set_source(len(stats.ranked_ids), partial(figures.type_rows, stats))
        self._preview.show_text(stats.tokenized)
        self._cutoffs.set_rows(cutoffs)
        figures.plot_laws(stats, self._zipf, self._heaps)
        self._search(self._phrase)
        self.ready()

    def _search(self, phrase: str) -> None:
        self._phrase, text, grouped = phrase, self.workspace.text, self._grouped
        if self._field.input.value != phrase:
            self._field.input.set_text(phrase)
        self.set_class(bool(phrase), "-searching")
        self.refresh_bindings()

        def find(progress: Progress) -> Concordance:
            return text.index(progress).search(phrase, sort="right" if grouped else "corpus")

        def show(found: Concordance) -> None:
            self._occurrences.show_found(phrase, found, grouped)
            self._show_whole()

        def search_again(_: lx.CorpusIndex) -> None:
            self._search(self._phrase)

        def refuse(error: lx.LexiscopeError) -> None:
            self._occurrences.show_nothing(f"{error} Type again to search.")
            self._show_whole()

        if not phrase:
            self.drop_job("search")
        elif text.has("index"):
            self.job("Searching", find, show, key="search", failed=refuse)
        elif not self.is_running_job("index"):
            self._occurrences.show_nothing("Indexing the corpus, once. Go on typing.")
            self._show_whole()
            self.job("Indexing", text.index, search_again, key="index", failed=refuse)

    def _show_whole(self) -> None:
        def draw(width: int, height: int) -> list[Text]:
            if not (chosen := self._occurrences.chosen):
                return []
            lines = wrap(line(chosen.left, (chosen.match, KEY), chosen.right), width)
            before = len(wrap(line(chosen.left, chosen.match[:1]), width)) - 1
            return lines[max(min(before - height // 2, len(lines) - height), 0) :]

        self._whole.show(draw)


def _points(name: str, columns: list[str], law: PowerLaw) -> Export:
    rows = zip(law.x.tolist(), law.y.tolist(), law.fitted.tolist(), strict=True)
    return Export(name, [*columns, "fit"], list(rows))
