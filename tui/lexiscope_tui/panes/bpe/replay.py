"""The half of the pane that moves through a tokenizer's steps, wherever that came from."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.timer import Timer
from textual.widgets import Input

from lexiscope.errors import require
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.panes.base import Pane, View
from lexiscope_tui.panes.bpe.compression import Comparison, Curve
from lexiscope_tui.panes.bpe.step import Merges, NextPairs, Sentence, StepLine, Words
from lexiscope_tui.panes.bpe.tokens import MergeTree, Vocabulary
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.table import Table

if TYPE_CHECKING:
    from lexiscope.tokenize.bpe.history import History

_VIEWS = ("words", "tokens", "sizes")
_EXAMPLE, _LECTURES_EXAMPLE = "Tokenizers read odd words.", "lowest"
_FEW_STEPS = 50


class ReplayPane(Pane):
    FOCUS = "#merges"
    SCOPED_CSS = False
    DEFAULT_CSS = """
    ReplayPane #views { width: 1fr; margin-right: 2; }
    ReplayPane #merges { width: 23; max-width: 40%; }
    .-wide ReplayPane #merges { width: 44; }
    ReplayPane Words { width: 8fr; margin-right: 2; }
    ReplayPane NextPairs { width: 7fr; }
    .-tall ReplayPane #words, .-tall ReplayPane #tokens { margin-bottom: 1; }
    ReplayPane #words, ReplayPane #tokens, ReplayPane .sizes { display: none; }
    ReplayPane.-words #words, .-tall ReplayPane #words,
    ReplayPane.-tokens #tokens, .-tall ReplayPane #tokens,
    ReplayPane.-sizes .sizes, .-tall ReplayPane .sizes { display: block; }
    ReplayPane #found { width: 1fr; margin-right: 2; }
    ReplayPane #own { margin-top: 1; }
    ReplayPane MergeTree { width: 20; }
    .-wide ReplayPane #found { width: 8fr; }
    .-wide ReplayPane MergeTree { width: 7fr; }
    .-tall ReplayPane Sentence { height: 4; }
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._view = _VIEWS[0]
        self.add_class(f"-{self._view}")
        self._heading, self._merges, self._sentence = StepLine(), Merges(), Sentence()
        self._words, self._pairs = Words(), NextPairs()
        self._vocabulary, self._tree = Vocabulary(), MergeTree()
        self._curve, self.comparison = Curve(), Comparison()
        self._own = Field("Try ›", placeholder="a sentence of your own", id="sentence")
        self._own.id = "own"
        self._find = Field("Find ›", placeholder="a token", id="find")
        self._history: History | None = None
        self._only_changed = True
        self._playing = 0
        self._timer: Timer | None = None

    def compose(self) -> ComposeResult:
        with Vertical(classes="body"):
            yield self._heading
            with Horizontal():
                with Vertical(id="views"):
                    yield Horizontal(self._words, self._pairs, id="words")
                    found = Vertical(self._vocabulary, self._find, id="found")
                    yield Horizontal(found, self._tree, id="tokens")
                    yield self._curve
                yield self._merges
            yield self.comparison
            yield self._own
            yield self._sentence

    def replay(self, history: History, step: int) -> None:
        self._history, self._only_changed = history, not history.is_small
        if self._own.input.value in ("", _EXAMPLE, _LECTURES_EXAMPLE):
            text = self.workspace.text
            usual = "" if text.is_lesson else _EXAMPLE  # most of it would be <UNK>
            self._own.input.set_text(_LECTURES_EXAMPLE if text.sources == ("low",) else usual)
        self._merges.present(history, step)
        self._go(step)
        self._show_tokens()

    # Moving through the steps.

    @property
    def history(self) -> History:
        assert self._history is not None
        return self._history

    @property
    def step(self) -> int:
        return self._merges.cursor

    def action_step(self, steps: int) -> None:
        self._go(self.step + steps)

    def action_leap(self, direction: int) -> None:
        self._go(self.step + direction * 10 ** max(len(str(self.history.steps)) - 2, 0))

    def action_ask_step(self) -> None:
        def apply(answers: Answers) -> None:
            last = self.history.steps
            require(0 <= answers["step"] <= last, f"The steps run from 0 to {last:,}.")
            self._go(answers["step"])

        self.ask("Go to", [Setting("step", "Step", self.step)], apply)

    def action_play(self, direction: int) -> None:
        stopping = self._playing == direction or (self._playing and direction > 0)
        self.pause()
        if not stopping:
            if self.step == (self.history.steps if direction > 0 else 0):
                self._merges.move_to(self.history.steps - self.step)
            self._playing = direction
            pace = 0.8 if self.history.steps <= _FEW_STEPS else 0.15
            self._timer = self.set_interval(pace, self._play_on)
        self._show()

    def _play_on(self) -> None:
        # The early merges are the telling ones, so the pace grows with the step.
        self._merges.move_to(self.step + self._playing * (1 + self.step // _FEW_STEPS))
        if self.step in (0, self.history.steps) or not self.display:
            self.pause()
        self._show()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
        self._playing, self._timer = 0, None

    def _go(self, step: int) -> None:
        self.pause()
        self._merges.move_to(step)
        self._show()

    def _show(self) -> None:
        history, step = self.history, self.step
        self._heading.present(history, step, self._playing)
        self._words.present(history, step, self._only_changed)
        self._pairs.present(history, step)
        self._curve.present(history, step)
        self._sentence.present(history, step, self._own.input.value)
        if not self._find.input.value:
            self._show_tokens()

    def _show_tokens(self) -> None:
        self._vocabulary.present(self.history, self.step, self._find.input.value)
        self._tree.present(self.history, self._vocabulary.token)

    # Views and text boxes.

    def action_view(self) -> None:
        self.set_view(_VIEWS[(_VIEWS.index(self._view) + 1) % len(_VIEWS)])

    def set_view(self, wanted: str) -> None:
        self._view = wanted
        for view in _VIEWS:
            self.set_class(view == wanted, f"-{view}")
        self.screen.set_focus(self._merges)

    def action_words(self) -> None:
        self._only_changed = not self._only_changed
        self.set_view("words")
        self._show()

    def action_type(self) -> None:
        self.screen.set_focus(self._own.input)
        self._own.input.select_all()

    def action_find(self) -> None:
        self.set_view("tokens")
        self.screen.set_focus(self._find.input)
        self._find.input.select_all()

    def leave_text_box(self) -> None:
        if self.is_ready:
            finding = self.screen.focused is self._find.input and self._find.input.value
            self.screen.set_focus(self._vocabulary if finding else self._merges)
        else:
            super().leave_text_box()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if isinstance(self.screen.focused, Input) or (action == "view" and self._shows_all):
            return False
        return super().check_action(action, parameters)

    @property
    def _shows_all(self) -> bool:
        return self.screen.has_class("-tall")

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.is_ready and event.input is self._find.input:
            self._show_tokens()
        elif self.is_ready:
            self._sentence.present(self.history, self.step, self._own.input.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._find.input:
            self._go_to_token()
        self.leave_text_box()

    def on_table_highlighted(self, event: Table.Highlighted) -> None:
        if event.table is self._merges:
            self._go(self.step)
        elif event.table is self._vocabulary:
            self._tree.present(self.history, self._vocabulary.token)

    def on_table_selected(self, event: Table.Selected) -> None:
        if event.table is self._vocabulary:
            self._go_to_token()
        elif text := (self.selection() or "").removesuffix("</w>").strip():
            self.offer_links(text)

    def _go_to_token(self) -> None:
        if (token := self._vocabulary.token) is not None:
            self.remember(partial(self._go, self.step))
            self._go(int(self.history.made_at[token]))

    # What the app asks of a pane.

    def view(self) -> View:
        boxes = {"sentence": self._own.input.value, "find": self._find.input.value}
        return {"step": self.step, "view": self._view, "only_changed": self._only_changed, **boxes}

    def show_view(self, view: View) -> None:
        self._own.input.set_text(view.get("sentence", self._own.input.value))
        self._find.input.set_text(view.get("find", ""))
        self._only_changed = view.get("only_changed", self._only_changed)
        self.set_view(view.get("view", _VIEWS[0]))
        self._go(view.get("step", self.step))

    def visit(self, text: str) -> None:
        self._own.input.set_text(text)
        self._go(self.history.steps)

    def selection(self) -> str | None:
        bpe, focused = self.history.bpe, self.screen.focused
        if focused is self._words:
            return self._words.word
        if focused is self._vocabulary and (token := self._vocabulary.token) is not None:
            return bpe.vocabulary.texts([token])[0]
        return bpe.merges(self.step - 1, self.step)[0].token if self.step else None
