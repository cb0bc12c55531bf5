"""Step through the merges of a tokenizer, trained here or opened from elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from textual.binding import Binding, BindingType

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.form import Answers
from lexiscope_tui.export import Export
from lexiscope_tui.panes.bpe.choosing import Named
from lexiscope_tui.panes.bpe.recipe import Recipe
from lexiscope_tui.panes.bpe.replay import ReplayPane
from lexiscope_tui.workspace import READING, InUse, warm

if TYPE_CHECKING:
    from lexiscope.tokenize.bpe.history import History
    from lexiscope.tokenize.comparison import TokenizerFit

_MODULES = ("bpe", "piece_table", "tokenized", "whitespace")
_MOST_COMPARED = 3


class BpePane(ReplayPane):
    ROLE = "bpe"
    WHILE_WAITING = ("train", "load")
    HELP = """\
Byte-pair encoding starts with every word spelled out in bytes or characters. Each step counts \
the pairs of neighbouring tokens, and joins the commonest into a new token:

    e + s → es      es + t → est      est + </w> → est</w>

New text is split by making the same merges in the same order, so a common word is one token \
and a rare one is several. ␣ is a space, </w> ends a word, and \\xce is part of a character.

A tie goes to the pair seen first at char level, as in the lecture, and to the lowest ids at \
byte level, as in Hugging Face. Counts come from the open corpus, also for a loaded tokenizer."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "step", tooltip="Take a merge back"),
        Binding("right,l", "step(1)", "step", tooltip="Make the next merge"),
        Binding("space", "play(1)", "play", tooltip="Play or pause"),
        Binding("v", "view", "view", tooltip="Words, then vocabulary, then compression"),
        Binding("i", "type", "try", tooltip="Type a sentence of your own"),
        Binding("slash", "find", "find", tooltip="Find the step that made a token"),
        Binding("t", "train", "train", tooltip="Train with other settings"),
        Binding("m", "load", "load", tooltip="Open a tokenizer by file or Hugging Face name"),
        Binding("c", "compare", "compare", tooltip="Compare with another tokenizer"),
        Binding("left_square_bracket", "leap(-1)", "jump", tooltip="Jump back"),
        Binding("right_square_bracket", "leap(1)", "jump", tooltip="Jump on"),
        Binding("s", "ask_step", "go to", tooltip="Go to a step by its number"),
        Binding("r", "play(-1)", "rewind", tooltip="Play backwards"),
        Binding("w", "words", "words", tooltip="Show all words, or only those that changed"),
        Binding("x", "cut", "cut", tooltip="Keep only the merges up to this step"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._recipe = Recipe()
        self._opening_flags: list[str] = []
        self._others: list[Named] = []
        self._fits: list[TokenizerFit] = []

    def prepare(self) -> None:
        self.pause()
        text, used = self.workspace.text, self.in_use
        self.wait(f"{'Replaying the' if used else 'Learning'} merges on {text.name}…")
        if used:
            self._take(lambda corpus, progress: cast("lx.BPE", used.model), lambda bpe: None)
        else:
            self._train(Recipe.first_for(text))

    def _take(
        self,
        make: Callable[[lx.Corpus, Progress], lx.BPE],
        adopt: Callable[[lx.BPE], None],
        from_start: bool = False,
    ) -> None:
        """Get a tokenizer and replay it on the open corpus. The old one stays in use meanwhile."""
        text = self.workspace.text

        def work(progress: Progress) -> History:
            corpus = text.corpus(progress)
            warm(progress, READING, *(f"lexiscope.tokenize.{module}" for module in _MODULES))
            return make(corpus, progress).history(corpus, progress=progress)

        def done(history: History) -> None:
            adopt(history.bpe)
            self.replay(history, 0 if from_start else history.steps)
            self._compare(self._others)
            self.ready()

        self.job("BPE", work, done)

    def _train(self, recipe: Recipe) -> None:
        def adopt(bpe: lx.BPE) -> None:
            self._recipe, self._opening_flags = recipe, []
            self.adopt(bpe)

        self._take(recipe.make, adopt, from_start=True)

    def action_train(self) -> None:
        title = f"Train BPE on {self.workspace.text.name}"
        self.ask(title, self._recipe.settings, lambda a: self._train(Recipe.from_answers(a)))

    def action_load(self) -> None:
        def apply(answers: Answers) -> None:
            named = Named.from_answers(answers)

            def adopt(bpe: lx.BPE) -> None:
                self._opening_flags = named.arguments
                self.adopt(bpe, named.name)
                cast(InUse, self.in_use).altered = False

            self._take(lambda corpus, progress: named.load(lx.BPE), adopt)

        self.ask("Open a tokenizer", Named.settings(), apply)

    def action_cut(self) -> None:
        whole, step, path = self.history.bpe, self.step, cast(InUse, self.in_use).path

        def adopt(bpe: lx.BPE) -> None:
            self._recipe = replace(self._recipe, merges=step)
            self.adopt(bpe, path)
            self.tell(f"Kept the first {step:,} merges. ^S saves the tokenizer.")

        self._take(lambda corpus, progress: whole.truncated(step), adopt)

    def action_compare(self) -> None:
        def apply(answers: Answers) -> None:
            other = Named.from_answers(answers)
            others = [*(each for each in self._others if each.name != other.name), other]
            self._compare(others[-_MOST_COMPARED:])
            self.call_later(self.set_view, "sizes")

        self.ask("Compare with", Named.settings(), apply)

    def _compare(self, others: list[Named]) -> None:
        text, bpe = self.workspace.text, self.history.bpe

        def work(progress: Progress) -> list[TokenizerFit]:
            tokenizers = {"this one": bpe, **{o.name: o.load(lx.Tokenizer) for o in others}}
            return lx.compare_tokenizers(tokenizers, text.corpus(progress), progress=progress)

        def done(fits: list[TokenizerFit]) -> None:
            self._others, self._fits = others, fits
            self.comparison.present(fits)

        self._fits = []
        self.comparison.present([])
        if others:
            self.job("Comparing", work, done, key="compare")

    # What the app asks of a pane.

    def names(self) -> tuple[str, str]:
        used = self.in_use
        if used is None:
            return "BPE", "none yet"
        return used.model.label, Path(used.path).name if used.path else "trained here"

    def commands(self) -> Sequence[Sequence[str]]:
        used, text, flags = cast(InUse, self.in_use), self.workspace.text, self._opening_flags
        file, making = used.file or "bpe.lxs", []
        if not used.file:
            making = [["train", "bpe", *text.arguments, *self._recipe.arguments, "-o", file]]
        if not self._shows_comparison:
            return [*making, ["pairs", file, *text.arguments, *flags, "--step", str(self.step)]]
        sources, reading = text.arguments[: len(text.sources)], text.arguments[len(text.sources) :]
        flags = flags or max(other.arguments for other in self._others)
        names = [other.name for other in self._others]
        on = [f"--on={source}" for source in sources]
        return [*making, ["compare", file, *names, *on, *reading, *flags]]

    def export(self) -> Export | None:
        if self._shows_comparison:
            return Export("tokenizers", self._fits[0]._fields, self._fits)
        return Export("merges", self.history.COLUMNS, self.history.rows(), self.history.steps)

    @property
    def _shows_comparison(self) -> bool:
        return bool(self._fits) and self.has_class("-sizes")
