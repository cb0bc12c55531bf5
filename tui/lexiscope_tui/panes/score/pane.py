"""How surprising each token is, which sentences are likeliest, and which model is best."""

from __future__ import annotations

from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

import lexiscope as lx
from lexiscope_tui.export import Export
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.rivals import TwoModelPane
from lexiscope_tui.panes.score.contest import Contest
from lexiscope_tui.panes.score.sentences import Sentences
from lexiscope_tui.workspace import Commands, InUse


class ScorePane(TwoModelPane):
    HELP = """
    A sentence's probability is the product of each token's, given those before it. A token's
    surprisal is the bits that it takes to send: dim under 3, bold from 8, underlined from 13. A
    word with a ? after it is unknown to the model.

        P(w₁ … wₙ)      P(w₁) · P(w₂ | w₁) · … · P(</s> | w₁ … wₙ)
        surprisal       −log₂ P(w | h)
        perplexity      P^(−1/N) = e^(−(ln P) / N) = 2^(mean surprisal)
        bits per byte   (surprisals + spelling of unknown words) ÷ bytes

    Sentences are ranked by bits per byte, since perplexity makes gibberish look likely when
    <unk> is common. The last row takes them all as one test set. N counts the tokens, each </s>
    too. For homework, O takes the training sentences, and the test sentences can be pasted here.

    Any model does well on the text that it was trained on. So Tab splits the corpus, trains
    every model anew on one part, tunes it on a second and tests it on a third. ● marks the
    model in use, and ○ the one beside it.
    """
    FOCUS = "#sentence"
    SCOPED_CSS = False  # some rules begin with the screen's size
    DEFAULT_CSS = """
    .-tall ScorePane Field { margin-bottom: 1; }
    ScorePane #readings { height: 10; max-height: 56%; }
    ScorePane Why { height: 3; }
    ScorePane #second { display: none; margin-left: 2; }
    ScorePane.-two #second { display: block; }
    .-tall ScorePane #readings { height: 26; max-height: 68%; }
    .-tall ScorePane Why { height: 11; max-height: 42%; margin-top: 1; }

    ScorePane Contest, ScorePane.-models Sentences { display: none; }
    ScorePane.-models Contest { display: block; }
    ScorePane #caption { height: 1; padding-left: 2; }
    .-tall ScorePane #caption { height: 2; }
    ScorePane #findings { layout: horizontal; }
    ScorePane #results { width: 44; margin-right: 1; }
    .-wide ScorePane #results { width: 60; }
    ScorePane #plots > Panel { margin-right: 0; }
    ScorePane Curves, ScorePane .-training ByOrder { display: none; }
    ScorePane .-training Curves { display: block; }

    .-wide.-tall ScorePane Sentences { display: block; width: 8fr; margin-right: 3; }
    .-wide.-tall ScorePane Contest { display: block; width: 7fr; }
    .-wide.-tall ScorePane #findings { layout: vertical; }
    .-wide.-tall ScorePane #results { width: 1fr; margin: 0 0 1 0; }
    .-wide.-tall ScorePane #plots { height: 26; max-height: 68%; layout: vertical; }
    .-wide.-tall ScorePane #plots > Panel { display: block; }
    .-wide.-tall ScorePane #plots > Curves { height: 11; max-height: 42%; margin: 1 0 0 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("E", "embeddings", "A neural model's embeddings", show=False),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._sentences, self._contest = Sentences(self), Contest(self)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._sentences, self._contest, classes="body")

    def show_models(self, first: InUse, second: InUse | None) -> None:
        self._sentences.show_models(first, second)
        self._contest.catch_up()
        if self._on_models or self.is_roomy:
            self._contest.begin(asked=False)

    def take_focus(self) -> None:
        if self._on_models and self.is_ready:
            self.screen.set_focus(self._contest.table)
        else:
            super().take_focus()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.screen.focused:
            self.set_class(event.widget is self._contest.table, "-models")

    def on_resize(self) -> None:
        if self.is_ready and self.is_roomy:
            self._contest.begin(asked=False)

    def turn(self) -> None:
        """From the sentences to the models, or back."""
        self.toggle_class("-models")
        self.take_focus()
        if self._on_models:
            self._contest.begin(asked=True)

    def action_embeddings(self) -> None:
        self.open_embeddings()

    def open_embeddings(self, *preferred: InUse) -> None:
        """Show the first neural model at hand in the Vectors pane."""
        workspace, at_hand = self.workspace, (None, self.workspace.text)
        for used in (*preferred, self.in_use, workspace.rival, *reversed(workspace.shelf)):
            if used and isinstance(used.model, lx.NeuralModel) and used.text in at_hand:
                vectors = used.derived(used.model.vectors, used.commands)
                workspace.put_to_use(replace(vectors, stamps=dict(used.stamps)))
                self.remember()
                self.shell.call_later(self.shell.action_show_pane, "vectors")
                return
        self.tell("Only a neural model has embeddings. T trains one, among the models.")

    def visit(self, text: str) -> None:
        self.remove_class("-models")
        self.take_focus()
        self._sentences.add(text)

    def selection(self) -> str | None:
        if self._on_models:
            return chosen.fit.name if (chosen := self._contest.chosen) else None
        return self._sentences.selection()

    def view(self) -> View:
        return {**self._sentences.view(), **self._contest.view(), "models": self._on_models}

    def show_view(self, view: View) -> None:
        self._sentences.show_view(view)
        self._contest.show_view(view)
        if view.get("models"):
            self.turn()

    def commands(self) -> Commands:
        if self._on_models:
            return self._contest.commands()
        return self._sentences.commands(self.shown_models)

    def export(self) -> Export | None:
        return (self._contest if self._on_models else self._sentences).export()

    @property
    def _on_models(self) -> bool:
        return self.has_class("-models")
