"""Type, and see the next token under every strategy at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

import lexiscope as lx
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.complete.sampler import Sampler
from lexiscope_tui.panes.complete.samples import TOKENS
from lexiscope_tui.panes.complete.side import Side
from lexiscope_tui.panes.complete.strategies import Strategy, strategies
from lexiscope_tui.panes.rivals import TwoModelPane, both
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.workspace import Commands, InUse

if TYPE_CHECKING:
    from lexiscope.decode.completion import Completion
    from lexiscope_tui.export import Export

_NEWLINE = "↵"
_FIRST_STRATEGY = 3


class CompletePane(TwoModelPane):
    HELP = """
    A language model gives every token a probability of coming next. A decoding strategy turns
    that into a choice: greedy takes the likeliest; the others cut off the unlikely tail, scale
    what is kept to sum to 1, and draw from it. "kept" is how many tokens are left, and how much
    of the model's probability they had.

        temperature T   p^(1/T): below 1 sharpens, above 1 flattens
        top-k           keep the k likeliest
        top-p           keep the fewest whose probabilities reach p
        min-p           keep those at least min-p times as likely as the first
        penalty R       p^R for each token that is already in the text
        beam N          draw nothing: search N texts at once for the likeliest
        entropy         H = −Σ p log₂ p, the model's doubt in bits
        perplexity      2^H, the number of equal choices with as much doubt

    A half-typed word narrows the candidates to the tokens that begin so. In the samples, runs of
    six tokens or more that the corpus has word for word are underlined: raise the order with n,
    and see the model recite.
    """
    FOCUS = "#prompt"
    SCOPED_CSS = False  # some rules begin with the screen's size
    DEFAULT_CSS = """
    .-tall CompletePane > Field { margin-bottom: 1; }
    CompletePane #second { display: none; margin-left: 1; }
    CompletePane.-two #second { display: block; }
    CompletePane Why, CompletePane Samples { height: 3; }
    .-tall CompletePane Why { height: 9; margin-top: 1; }
    .-tall CompletePane Samples { height: 8; margin-top: 1; }
    .-wide.-tall CompletePane #second { margin-left: 2; }
    .-wide.-tall CompletePane Why { height: 10; }
    .-wide.-tall CompletePane.-two Samples { height: 15; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "accept", "accept", tooltip="Accept the chosen token"),
        Binding("shift+tab", "take_back", "undo", tooltip="Take a token back"),
        Binding("up", "choose(-1)", "Choose a likelier token", show=False),
        Binding("down", "choose(1)", "Choose a less likely token", show=False),
        Binding("ctrl+n,l,right", "strategy(1)", "strategy", tooltip="Next strategy"),
        Binding("h,left", "strategy(-1)", "Previous strategy", show=False),
        Binding("plus,equals_sign,pageup", "adjust(1)", "adjust", tooltip="Raise its setting"),
        Binding("minus,pagedown", "adjust(-1)", "adjust", tooltip="Lower its setting"),
        Binding("ctrl+g", "resample", "resample", tooltip="Draw other samples"),
        Binding("ctrl+f", "follow", "Accept the whole sample", show=False),
        Binding("enter", "look_up", "Look the token up", show=False),
        Binding("slash,i", "type", "type", tooltip="Back to the text"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._strategies = strategies()
        field = Field(
            "›", placeholder="Start a sentence, or press Tab for the likeliest start", id="prompt"
        )
        self._field, self._input = field, field.input
        self._input.line_break = _NEWLINE
        self._first, self._second = (Side(self._strategies, id) for id in ("first", "second"))
        self._candidates, self._second.candidates.can_focus = self._first.candidates, False
        self._second.candidates.empty = "This model never saw these last words."
        self._sides: dict[Side, lx.LanguageModel] = {}
        self._choose_strategy(_FIRST_STRATEGY)
        self._sampler = Sampler(self, self._strategies)

    def compose(self) -> ComposeResult:
        yield self._field
        yield Horizontal(self._first, self._second, classes="body")

    @property
    def text(self) -> str:
        return self._input.value.replace(_NEWLINE, "\n")

    @property
    def strategy(self) -> Strategy:
        return self._strategies[self._candidates.chosen]

    def show_models(self, first: InUse, second: InUse | None) -> None:
        self._sides = dict(zip((self._first, self._second), both(first, second), strict=False))
        self._first.label, self._second.label = (first.label, second.label) if second else ("", "")
        self._first.completion = self._sampler.indexed = None
        self._current()

    def visit(self, text: str) -> None:
        self._write(text if self.model.tokenizer.keeps_spacing else f"{text} ")

    def selection(self) -> str:
        return self.text

    def view(self) -> View:
        return {
            "text": self.text,
            "cursor": self._candidates.cursor,
            "strategy": self.strategy.setting,
            "values": {each.setting: each.value for each in self._strategies},
            "seed": self._sampler.seed,
        }

    def show_view(self, view: View) -> None:
        self._sampler.seed = view.get("seed", self._sampler.seed)
        for index, each in enumerate(self._strategies):
            each.value = view.get("values", {}).get(each.setting, each.value)
            if each.setting == view.get("strategy"):
                self._choose_strategy(index)
        self._write(view.get("text", ""))
        self.action_choose(view.get("cursor", 0))
        self.action_adjust(0)

    def commands(self) -> Commands:
        from lexiscope_tui.reproducing import commands_for

        completion, flags = self._current(), self.strategy.arguments
        if self.strategy.searches and not completion.partial:
            command = ["generate", "--max-tokens", str(TOKENS), *flags]
        else:
            command = ["next", *flags, *["--partial"] * bool(completion.partial)]
        return commands_for(self.shown_models, lambda file: [*command, "--", file, self.text])

    def export(self) -> Export:
        from lexiscope_tui.export import Export

        columns = ["token", "model", *(each.label for each in self._strategies)]
        return Export("next-tokens", columns, list(self._candidates.values()))

    def on_input_changed(self) -> None:
        if self.is_ready:
            self._current()

    def on_input_submitted(self) -> None:
        if self.is_ready:
            self.action_look_up()

    def on_table_selected(self) -> None:
        self.action_look_up()

    def on_table_highlighted(self) -> None:
        self._show_choice()

    def on_resize(self) -> None:
        if self.is_ready:
            self._sample_soon()

    def action_accept(self) -> None:
        completion = self._current()
        if (token := self._candidates.token) is not None:
            self._write(completion.accept(token))

    def action_take_back(self) -> None:
        from lexiscope.decode.completion import take_back

        self._write(take_back(self.model, self.text))

    def action_choose(self, step: int) -> None:
        self._current()
        self._candidates.action_move(step)

    def action_strategy(self, step: int) -> None:
        self._choose_strategy((self._candidates.chosen + step) % len(self._strategies))
        self.action_adjust(0)

    def action_adjust(self, step: int) -> None:
        if step and not self.strategy.ladder:
            self.tell("Greedy has no setting. ^N chooses another strategy.")
        elif step:
            self.strategy.move(step)
        for side in self._sides:
            side.candidates.decode()
        self._sample_soon()

    def action_resample(self) -> None:
        self._sampler.seed += 1
        self._sample_soon()

    def action_follow(self) -> None:
        self._current()
        if text := self._first.samples.chosen_text:
            spaced = text.endswith("\n") or self.model.tokenizer.keeps_spacing
            self._write(text if spaced else f"{text} ")

    def action_look_up(self) -> None:
        self._current()
        if (token := self._first.token) is not None:
            self.offer_links(token)

    def action_type(self) -> None:
        self.screen.set_focus(self._input)

    def _write(self, text: str) -> None:
        self._input.set_text(text.replace("\n", _NEWLINE))

    def _current(self) -> Completion:
        """The completion of the text as it is now. A quick key can come before `Changed` does."""
        known = self._first.completion
        if known and known.settled + known.partial == self.text:
            return known
        self._sampler.stop()  # first, since it would compete for the cores
        completions = [side.complete(model, self.text) for side, model in self._sides.items()]
        self._show_choice()
        self._sample_soon()
        return completions[0]

    def _show_choice(self) -> None:
        if self._second in self._sides:
            self._second.follow(self._first.token)
        for side in self._sides:
            side.explain()
        completion, token = self._first.completion, self._candidates.token
        if completion and token is not None:
            accepted = completion.accept(token).replace("\n", _NEWLINE)
            fits = accepted.lower().startswith(self._input.value.lower())
            self._input.suggest(accepted[len(self.text) :] if fits else "")

    def _choose_strategy(self, index: int) -> None:
        for side in (self._first, self._second):
            side.candidates.chosen = side.samples.chosen = index

    def _sample_soon(self) -> None:
        self._sampler.draw_soon(list(self._sides), self.text)
