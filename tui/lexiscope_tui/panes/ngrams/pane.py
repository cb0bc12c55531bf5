"""A model's n-grams, with the arithmetic behind each probability."""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

import lexiscope as lx
from lexiscope.language.markers import parse_phrase
from lexiscope_tui.export import Export
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.language import LanguagePane
from lexiscope_tui.panes.ngrams.details import Details
from lexiscope_tui.panes.ngrams.heat_map import HeatMap
from lexiscope_tui.panes.ngrams.query import SORTS, Query, pattern_of, phrase_of
from lexiscope_tui.panes.ngrams.rows import NgramRows
from lexiscope_tui.reproducing import commands_for
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.workspace import Commands

_FILTER_HINT = "a context, a pattern such as of * people, or a count such as >100"
_LESSON_HINT = "type a word to see all that might follow it, the zeros too"
_MAP_HINT = "these are the commonest words; type others to compare them"


class NgramsPane(LanguagePane):
    HELP = """
    An n-gram model predicts a token w from the n − 1 before it, its context h, by counting.
    What was never seen gets zero, and one zero makes a whole sentence impossible. Smoothing
    takes a little from what was seen and gives it to what was not.

        raw       P(w | h) = C(hw) / C(h)
        laplace   P(w | h) = (C(hw) + α) / (C(h) + αV)
        others    lean on P(w | h′), where h′ is h less its first token

    A filter such as "of * people >2" has tokens, * for any token, and bounds on the count. To see
    a zero, open the lesson "fruit", filter by love, and step through the methods with s.
    """
    FOCUS = "#rows, #map"
    SCOPED_CSS = False  # some rules begin with the screen's size
    DEFAULT_CSS = """
    NgramsPane #map, NgramsPane.-map #rows { display: none; }
    NgramsPane.-map #map { display: block; }
    NgramsPane #details { height: 8; max-height: 47%; }
    NgramsPane #details > .-away { display: none; }
    .-tall NgramsPane > Field { margin-bottom: 1; }
    .-tall NgramsPane #details { height: 14; margin-top: 1; }
    .-wide NgramsPane > .body { layout: horizontal; }
    .-wide NgramsPane #details { width: 42%; height: 1fr; max-height: 100%; margin: 0 0 0 2; }
    .-wide.-tall NgramsPane #details > .-away { display: block; }
    .-wide.-tall NgramsPane #methods { height: 9; }
    .-wide.-tall NgramsPane #spectrum { height: 11; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "filter", tooltip="Filter, or choose words"),
        Binding("left,h", "length(-1)", "length", tooltip="Shorter n-grams"),
        Binding("right,l", "length(1)", "length", tooltip="Longer n-grams"),
        Binding("enter", "drill", "What follows this n-gram", show=False),
        Binding("c", "concordance", "Its lines in the corpus", show=False),
        Binding("L", "look_up", "Look it up elsewhere", show=False),
        Binding("r", "sort", "sort", tooltip="Sort, or find collocations"),
        Binding("R", "reverse", "Reverse the order", show=False),
        Binding("u", "unseen", "Show unseen n-grams too", show=False),
        Binding("m", "map", "map", tooltip="Heat map or table"),
        Binding("d", "detail", "details", tooltip="Formula, methods or counts"),
        Binding("down", "results", show=False),
    ]

    model: lx.NgramModel

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._query, self._words = Query(), ""
        self._field = Field("/", placeholder=_FILTER_HINT)
        self._rows, self._map, self._details = NgramRows(self), HeatMap(), Details(self)

    def compose(self) -> ComposeResult:
        yield self._field
        yield Container(self._rows, self._map, self._details, classes="body")

    def prepare(self) -> None:
        if self.in_use and not isinstance(self.in_use.model, lx.NgramModel):
            self.wait(f"{self.in_use.model.label} has no n-grams. Press t to count some.")
        else:
            super().prepare()

    def show_model(self, fresh: bool) -> None:
        self._details.forget_model()
        if fresh:
            self._rows.show_nothing("")
            self._query = replace(self._query, unseen=self.workspace.text.is_lesson)
            self._field.input.placeholder = self._hint
        self._ask(self._query, 0 if fresh else self._rows.cursor)

    def visit(self, text: str) -> None:
        self._follow(parse_phrase(self.model.tokenizer, text))

    def selection(self) -> str:
        return phrase_of(self.model, self._ngram)

    def view(self) -> View:
        return {
            "query": asdict(self._query),
            "cursor": self._rows.cursor,
            "map": self._on_map,
            "words": self._words,
            "details": self._details.in_front,
        }

    def show_view(self, view: View) -> None:
        self._words = view.get("words", "")
        self._details.bring_up(view.get("details", self._details.in_front))
        query = replace(self._query, **view.get("query", {}))
        self._restore(query, view.get("cursor", 0), view.get("map", False))

    def commands(self) -> Commands:
        if self._on_map and self._ngram:
            flags = [f"--pattern={pattern_of(self.model, self._ngram)}", "--unseen"]
        elif not self._on_map and self._rows.table is not None:
            flags = self._query.arguments(self.model)
        else:
            return []
        assert self.in_use
        return commands_for([self.in_use], lambda file: ["ngrams", *flags, "--", file])

    def export(self) -> Export:
        cells = [cell for row in self._map.grid for cell in row]
        shown = cells if self._on_map else self._rows.table or []
        rows = ((row.ngram, row.count, row.raw, row.prob) for row in shown)
        return Export("ngrams", ["ngram", "count", "raw", "prob"], rows, len(shown))

    def on_input_changed(self) -> None:
        text = self._field.input.value
        if self._on_map:
            self._words = text
            self._ask(self._query)
        elif text != self._query.text:
            self._ask(replace(self._query, text=text))

    def on_input_submitted(self) -> None:
        self.action_results()

    def on_table_highlighted(self) -> None:
        self._show_details()

    def on_heat_map_moved(self) -> None:
        self._show_details()

    def on_table_selected(self) -> None:
        self.action_drill()

    def on_resize(self) -> None:
        self.refresh_bindings()
        if self.is_ready:
            self._show_details()

    def action_filter(self) -> None:
        self.screen.set_focus(self._field.input)

    def action_results(self) -> None:
        self.take_focus()

    def action_length(self, step: int) -> None:
        try:
            self._ask(self._query.lengthened(self.model, step))
        except lx.SettingError as limit:
            self.tell(str(limit))

    def action_drill(self) -> None:
        """Into what follows, while the model has a longer order; then out to the corpus."""
        ngram = self._ngram
        if not ngram or len(ngram) == self.model.order or ngram[-1] == self.model.end_id:
            self.action_concordance()
            return
        self.remember(partial(self._restore, self._query, self._rows.cursor, self._on_map))
        self._follow(self._ngram)

    def action_concordance(self) -> None:
        if self._ngram:
            self.go_to("corpus", self.selection())

    def action_look_up(self) -> None:
        if self._ngram:
            self.offer_links(self.selection())

    def action_sort(self) -> None:
        def chosen(index: int) -> None:
            self._ask(self._query.sorted_by(list(SORTS)[index]))

        self.choose("Sort by", list(SORTS.values()), chosen, list(SORTS).index(self._query.sort))

    def action_reverse(self) -> None:
        self._ask(replace(self._query, reverse=not self._query.reverse))

    def action_unseen(self) -> None:
        unseen = not self._query.unseen
        self._ask(replace(self._query, unseen=unseen))
        self.tell(f"Unseen n-grams are {'shown after a whole context' if unseen else 'hidden'}.")

    def action_map(self) -> None:
        self._show_map(not self._on_map)
        self._ask(self._query, self._rows.cursor)

    def action_detail(self) -> None:
        self._details.turn()
        self._show_details()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "detail" and self.is_roomy:
            return False
        if self._on_map and action in ("length", "sort", "reverse", "unseen"):
            return False
        return super().check_action(action, parameters)

    @property
    def _on_map(self) -> bool:
        return self.has_class("-map")

    @property
    def _hint(self) -> str:
        if self._on_map:
            return _MAP_HINT
        return _LESSON_HINT if self.workspace.text.is_lesson else _FILTER_HINT

    @property
    def _ngram(self) -> list[int]:
        return self._map.ngram(self.model) if self._on_map else self._rows.ngram

    def _show_map(self, shown: bool) -> None:
        self.set_class(shown, "-map")
        self._field.input.placeholder = self._hint
        self._field.input.set_text(self._words if shown else self._query.text)
        self.take_focus()

    def _follow(self, context: list[int]) -> None:
        kept = context[max(len(context) - self.model.order + 1, 0) :]
        self._show_map(False)
        self._ask(self._query.after(pattern_of(self.model, kept)))

    def _restore(self, query: Query, cursor: int, on_map: bool) -> None:
        self._query = query
        self._show_map(on_map)
        self._ask(query, cursor)

    def _ask(self, query: Query, cursor: int = 0) -> None:
        self._query = query
        if not self._on_map and self._field.input.value != query.text:
            self._field.input.set_text(query.text)
        if not hasattr(self, "model"):
            return
        model = self.model

        def show(table: lx.NgramTable) -> None:
            self._rows.show_table(table, query.reverse, cursor)
            self._show_details()

        def refuse(error: lx.LexiscopeError) -> None:
            self._rows.show_nothing(str(error))
            self._show_details()

        self.drop_job("sort")
        if self._on_map:
            self._map.show_words(model, self._words)
            self._show_details()
        else:
            self.job(
                "Listing n-grams", partial(query.table, model), show, key="table", failed=refuse
            )

    def _show_details(self) -> None:
        self._details.present(self.model, self._ngram)
