"""Type, and see the next token under every strategy at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.timer import Timer

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.panes.complete import samples
from lexiscope_tui.panes.complete.candidates import Candidates
from lexiscope_tui.panes.complete.strategies import Strategy, strategies
from lexiscope_tui.panes.language import LanguagePane
from lexiscope_tui.panes.why import Why
from lexiscope_tui.widgets.line_input import Field

if TYPE_CHECKING:
    from lexiscope.decode.completion import Completion
    from lexiscope_tui.export import Export

_NEWLINE = "↵"
_SECONDS_BEFORE_SAMPLING = 0.12


class CompletePane(LanguagePane):
    HELP = """
    A language model gives every token a probability of coming next. A decoding strategy turns
    that into a choice: greedy takes the likeliest; the others cut off the unlikely tail, scale
    what is kept to sum to 1, and draw from it. "kept" is how many tokens are left, and how much
    of the model's probability they had.

        temperature T   p^(1/T): below 1 sharpens, above 1 flattens
        top-k           keep the k likeliest
        top-p           keep the fewest whose probabilities reach p
        min-p           keep those at least min-p times as likely as the first
        entropy         H = −Σ p log₂ p, the model's doubt in bits

    A half-typed word narrows the candidates to the tokens that begin so.
    """
    FOCUS = "#prompt"
    SCOPED_CSS = False  # some rules begin with the screen's size
    DEFAULT_CSS = """
    CompletePane > Field { margin-bottom: 1; }
    CompletePane Why { height: 3; }
    CompletePane Samples { height: 3; }
    .-tall CompletePane Why { height: 10; margin-top: 1; }
    .-tall CompletePane Samples { height: 6; margin-top: 1; }
    .-wide CompletePane #upper { layout: horizontal; }
    .-wide CompletePane Why { width: 38%; height: 1fr; margin: 0 0 0 2; }
    .-wide.-tall CompletePane Samples { height: 11; }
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
        self._candidates, self._why = Candidates(self._strategies), Why("Why")
        self._samples = samples.Samples(self._strategies)
        self._completion: Completion | None = None
        self._seed = 1
        self._sampling_timer: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self._field
        yield Container(self._candidates, self._why, id="upper", classes="body")
        self._samples.add_class("body")
        yield self._samples

    @property
    def text(self) -> str:
        return self._input.value.replace(_NEWLINE, "\n")

    @property
    def strategy(self) -> Strategy:
        return self._strategies[self._candidates.chosen]

    def show_model(self, fresh: bool) -> None:
        self._completion = None
        self._current()

    def visit(self, text: str) -> None:
        self._write(text if self.model.tokenizer.keeps_spacing else f"{text} ")

    def selection(self) -> str:
        return self.text

    def commands(self) -> list[list[str]]:
        training, file = self.model_commands()
        return [*training, ["next", *self.strategy.arguments, "--", file, self._current().settled]]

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
        self._candidates.chosen = (self._candidates.chosen + step) % len(self._strategies)
        self.action_adjust(0)

    def action_adjust(self, step: int) -> None:
        if step and not self.strategy.ladder:
            self.tell("Greedy has no setting. ^N chooses another strategy.")
        elif step:
            self.strategy.move(step)
        self._candidates.decode()
        self._sample_soon()

    def action_resample(self) -> None:
        self._seed += 1
        self._sample()

    def action_follow(self) -> None:
        self._current()
        if text := self._samples.chosen_text:
            spaced = text.endswith("\n") or self.model.tokenizer.keeps_spacing
            self._write(text if spaced else f"{text} ")

    def action_look_up(self) -> None:
        self._current()
        if (token := self._candidates.token) is not None:
            self.offer_links(self.model.vocabulary.texts([token])[0])

    def action_type(self) -> None:
        self.screen.set_focus(self._input)

    def _write(self, text: str) -> None:
        self._input.set_text(text.replace("\n", _NEWLINE))

    def _current(self) -> Completion:
        """The completion of the text as it is now. A quick key can come before `Changed` does."""
        known = self._completion
        if known and known.settled + known.partial == self.text:
            return known
        self._completion = completion = lx.complete(self.model, self.text)
        self._candidates.show_distribution(completion.distribution)
        self._show_choice()
        self._sample_soon()
        return completion

    def _show_choice(self) -> None:
        assert self._completion
        completion, token = self._completion, self._candidates.token
        begun = f" that begins “{completion.partial}”" if completion.partial else ""
        if token is None:
            self._candidates.set_title("Next token")
            self._why.explain(None)
            return
        explanation = self.model.explain_id(completion.distribution.history, token)
        self._why.explain(explanation)
        self._candidates.set_title(
            f"Next token{begun}",
            f"entropy {completion.distribution.entropy:.1f} bits"
            f" · matched a {explanation.matched}-gram",
        )
        accepted = completion.accept(token).replace("\n", _NEWLINE)
        fits = accepted.lower().startswith(self._input.value.lower())
        self._input.suggest(accepted[len(self.text) :] if fits else "")

    def _sample_soon(self) -> None:
        """Sampling waits for a pause in the typing, which it would slow."""
        self.drop_job("samples")
        self._samples.chosen = self._candidates.chosen
        self._samples.fade()
        if self._sampling_timer:
            self._sampling_timer.stop()
        self._sampling_timer = self.set_timer(_SECONDS_BEFORE_SAMPLING, self._sample)

    def _sample(self) -> None:
        if not (self.is_ready and (completion := self._completion)):
            return
        decodings = {index: self._strategies[index].decoding for index in self._samples.wanted}
        seed, typed = self._seed, len(self.text.rstrip(" "))

        def work(progress: Progress) -> dict[int, str]:
            texts = {
                i: samples.continuation(completion, d, seed, progress) for i, d in decodings.items()
            }
            progress.notes.clear()
            return texts

        self.job("", work, lambda texts: self._samples.show_texts(typed, texts), key="samples")
