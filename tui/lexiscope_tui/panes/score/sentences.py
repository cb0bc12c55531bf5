"""Typed or loaded sentences, ranked, with the chosen one read closely."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.picker import Picker
from lexiscope_tui.export import Export
from lexiscope_tui.faults import Guarded
from lexiscope_tui.homework import sentences_in
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.rivals import both
from lexiscope_tui.panes.score.examples import EXAMPLES
from lexiscope_tui.panes.score.ranking import Ranking
from lexiscope_tui.panes.score.reading import Reading
from lexiscope_tui.reproducing import Piped, Script
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.workspace import Commands, InUse

if TYPE_CHECKING:
    from lexiscope.language.explanation import Explanation
    from lexiscope.language.scored_text import ScoredSequence, ScoredText
    from lexiscope_tui.panes.score.pane import ScorePane

_NEWLINE = "↵"


class Sentences(Guarded, Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,m", "models", "models", tooltip="Compare the models"),
        Binding("enter", "keep", "keep", tooltip="Add the typed sentence", priority=True),
        Binding("down", "to_list", "list", tooltip="Go to the list", key_display="Down"),
        Binding("left,h", "token(-1)", "token", tooltip="Previous token"),
        Binding("right,l", "token(1)", "token", tooltip="Next token"),
        Binding("slash,i", "type", "type", tooltip="Type a sentence"),
        Binding("f,ctrl+g", "load", "file", tooltip="Score a file"),
        Binding("r", "sort", "sort", tooltip="Best, worst or as written", show=False),
        Binding("d,delete", "remove", "remove", tooltip="Remove a sentence or file", show=False),
    ]

    def __init__(self, pane: ScorePane) -> None:
        field = Field("›", placeholder="Type a sentence to score it", id="sentence")
        self._pane, self._input, self._ranking = pane, field.input, Ranking()
        self._input.line_break = _NEWLINE
        self._readings = [Reading("first"), Reading("second")]
        super().__init__(field, self._ranking, Horizontal(*self._readings, id="readings"))
        self._models: list[lx.LanguageModel] = []
        self._labels: list[str] = []
        self._kept: list[str] = []
        self._examples: Sequence[str] = ()
        self._file: OpenText | None = None
        self._shown: list[ScoredSequence] = []
        self._token = 0

    def show_models(self, first: InUse, second: InUse | None) -> None:
        self._models = both(first, second)
        self._labels = [used.label for used in (first, second) if used]
        examples = EXAMPLES.get(self._pane.workspace.text.sources[0], ())
        chosen = self._ranking.sequence
        if examples != self._examples:
            own = [each for each in self._kept if each not in self._examples]
            self._kept, self._examples = [*examples, *own], examples
            chosen = 0
        for reading, label in zip(self._readings, self._labels, strict=False):
            title = (label,) if second else ("Surprisal", "in bits, under each token")
            reading.surprisals.set_title(*title)
        self._rank(self._file, chosen)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        typing = self._input.has_focus
        if action in ("keep", "to_list"):
            return typing
        return not typing if action in ("token", "remove") else True

    # The list.

    def add(self, text: str) -> None:
        """A sentence for each line. One that a test set repeats counts each time."""
        if added := sentences_in(text):
            self._kept = [*self._kept, *(Counter(added) - Counter(self._kept)).elements()]
            self._rank(None, self._kept.index(added[0]))

    def action_keep(self) -> None:
        text = self._input.value
        with self._input.prevent(Input.Changed):
            self._input.set_text("")
        self.add(text.replace(_NEWLINE, "\n"))

    def action_load(self) -> None:
        def picked(path: str | None) -> None:
            if path:
                self._rank(OpenText((path,)), None)
                self.action_to_list()

        self.app.push_screen(Picker("Score a text, a sequence a line"), picked)

    def action_remove(self) -> None:
        if not self._file and (index := self._ranking.sequence) is not None:
            self._kept = self._kept[:index] + self._kept[index + 1 :]
        self._rank(None, None)

    def action_sort(self) -> None:
        self._ranking.next_order()
        self._read()

    def _rank(self, file: OpenText | None, chosen: int | None) -> None:
        models, labels, kept = self._models, self._labels, list(self._kept)

        def work(progress: Progress) -> tuple[list[ScoredText], bool]:
            if not (file or kept):
                return [], False
            corpus = file.corpus(progress) if file else lx.Corpus.from_text(kept)
            scored = [_scored(model, corpus, progress) for model in models]
            return scored, any(model.was_trained_on(corpus) for model in models)

        def show(result: tuple[list[ScoredText], bool]) -> None:
            scored, seen = result
            self._file = file
            self._ranking.present(file.name if file else "Sentences", scored, labels, seen, chosen)
            self._read()

        def failed(error: lx.LexiscopeError) -> None:
            self._pane.fail(error)
            if file and file is self._file:  # what is shown is of a model no longer in use
                self._rank(None, None)

        self._pane.job("Scoring", work, show, key="rank", failed=failed)

    # The chosen sentence.

    def on_input_changed(self) -> None:
        if _NEWLINE in self._input.value:  # several lines were pasted
            self.action_keep()
        else:
            self._read()

    def on_paste(self, event: events.Paste) -> None:
        """Outside the text box."""
        self.add(event.text)

    def on_table_highlighted(self) -> None:
        self._read()

    def on_table_selected(self) -> None:
        if self._shown:
            self._pane.offer_links(self._shown[0].surprisals[self._token].token)

    def action_to_list(self) -> None:
        self.action_keep()
        self.screen.set_focus(self._ranking)

    def action_models(self) -> None:
        self._pane.turn()

    def action_type(self) -> None:
        self.screen.set_focus(self._input)

    def action_token(self, step: int) -> None:
        if self._shown:
            self._show(self._shown, (self._token + step) % len(self._shown[0].surprisals))

    def _read(self) -> None:
        """Show what is being typed at its last token, or else a row at its most surprising."""
        typed, models = self._input.value, self._models

        def work(progress: Progress) -> list[ScoredSequence]:
            return [_scored(model, lx.Corpus.from_text(typed))[0] for model in models]

        def show(shown: list[ScoredSequence]) -> None:
            tokens = shown[0].surprisals if shown else []
            self._show(shown, max(len(tokens) - 1 - models[0].boundaries, 0))

        if typed.strip() and self._input.has_focus and models:
            self._pane.job("", work, show, key="typed", failed=lambda error: self._show([], 0))
            return
        self._pane.drop_job("typed")
        shown = self._ranking.chosen
        bits = [token.bits for token in shown[0].surprisals] if shown else []
        self._show(shown, bits.index(max(bits)) if bits else 0)

    def _show(self, shown: list[ScoredSequence], token: int) -> None:
        self._pane.drop_job("why")
        self._shown = shown if all(each.surprisals for each in shown) else []
        self._token = token
        if not self._shown:
            for reading in self._readings:
                reading.show(None)
            return
        tokens = [token, *(_at(each, shown[0].surprisals[token].start) for each in shown[1:])]
        for reading, sequence, index in zip(self._readings, shown, tokens, strict=False):
            reading.show(sequence, index)
        self._pane.job("", partial(_explain, shown, tokens), self._explained, key="why")

    def _explained(self, explanations: list[Explanation]) -> None:
        for reading, explanation in zip(self._readings, explanations, strict=False):
            reading.why.explain(explanation)

    # What the app asks of a pane.

    def selection(self) -> str | None:
        return self._shown[0].score.text if self._shown else None

    def view(self) -> View:
        return {
            "text": self._input.value,
            "sentences": self._kept,
            "file": self._file and self._file.sources[0],
            "sentence": self._ranking.sequence,
            "order": self._ranking.order,
        }

    def show_view(self, view: View) -> None:
        self._kept = list(view.get("sentences", self._kept))
        self._ranking.order = view.get("order", 0)
        self._input.set_text(view.get("text", ""))
        self._file = OpenText((view["file"],)) if view.get("file") else None
        self._rank(self._file, view.get("sentence"))

    def commands(self, models: Sequence[InUse]) -> Commands:
        """For each model, the scores of the list; then the arithmetic behind the chosen token."""
        script = Script()
        for used in models:
            command = ["score", "--", script.file_of(used)]
            if self._file:
                script.add([*command, *self._file.arguments], used)
            elif self._kept:
                # Each is scored alone, and a mixture's cache would carry over from line to line.
                apart = used.model.kind == "mixture"
                for lines in [[each] for each in self._kept] if apart else [self._kept]:
                    script.add(Piped(command, lines), used)
        if self._shown and not self._file:
            sequence, file = self._shown[0], script.file_of(models[0])
            token = sequence.surprisals[self._token]
            context = sequence.score.text[: token.start]
            script.add(["explain", "--", file, context, token.token], models[0])
        return script.commands if self._file or self._kept or self._shown else []

    def export(self) -> Export | None:
        return self._ranking.export()


def _scored(
    model: lx.LanguageModel, corpus: lx.Corpus, progress: Progress | None = None
) -> ScoredText:
    from lexiscope.language.scored_text import ScoredText

    return ScoredText(model, corpus, progress=progress)


def _at(sequence: ScoredSequence, offset: int) -> int:
    """The token at a place in the text, which another tokenizer may have cut otherwise."""
    ends = (index for index, token in enumerate(sequence.surprisals) if token.end > offset)
    return next(ends, len(sequence.surprisals) - 1)


def _explain(
    shown: list[ScoredSequence], tokens: list[int], progress: Progress
) -> list[Explanation]:
    return [sequence.explain(index) for sequence, index in zip(shown, tokens, strict=True)]
