"""Step through the merges of a tokenizer, trained here or opened from elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, astuple
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from textual.binding import Binding, BindingType

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.form import Answers
from lexiscope_tui.export import Export
from lexiscope_tui.open_text import READING, warm
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.bpe.choosing import Named
from lexiscope_tui.panes.bpe.recipe import Recipe
from lexiscope_tui.panes.bpe.replay import ReplayPane
from lexiscope_tui.reproducing import Script
from lexiscope_tui.workspace import Commands, InUse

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
        self._others: list[Named] = []
        self._fits: list[TokenizerFit] = []

    def prepare(self) -> None:
        self.pause()
        text, used = self.workspace.text, self.in_use
        self.wait(f"{'Replaying the' if used else 'Learning'} merges on {text.name}…")
        if used:
            self._take(lambda progress: used)
        else:
            self._train(self._recipe)

    @property
    def _recipe(self) -> Recipe:
        given = self.workspace.recipes.get("bpe")
        return Recipe(**given) if given else Recipe.first_for(self.workspace.text)

    def _take(
        self,
        make: Callable[[Progress], InUse],
        taken: Callable[[InUse], object] = lambda used: None,
        from_start: bool = False,
    ) -> None:
        """Get a tokenizer and replay it on the open corpus. The old one stays in use meanwhile."""
        text = self.workspace.text

        def work(progress: Progress) -> tuple[InUse, History]:
            corpus = text.corpus(progress)
            warm(progress, READING, *(f"lexiscope.tokenize.{module}" for module in _MODULES))
            used = make(progress)
            return used, cast("lx.BPE", used.model).history(corpus, progress=progress)

        def done(made: tuple[InUse, History]) -> None:
            used, history = made
            if used is not self.in_use:
                self.workspace.shelve(used)
                self.use(used)
            taken(used)
            self.replay(history, 0 if from_start else history.steps)
            self._compare(self._others)
            self.ready()

        self.job("BPE", work, done)

    def _train(self, recipe: Recipe) -> None:
        def taken(used: InUse) -> None:
            self.workspace.recipes["bpe"] = asdict(recipe)

        self._take(partial(recipe.make, self.workspace.text), taken, from_start=True)

    def action_train(self) -> None:
        title = f"Train BPE on {self.workspace.text.name}"
        self.ask(title, self._recipe.settings, lambda a: self._train(Recipe.from_answers(a)))

    def action_load(self) -> None:
        def apply(answers: Answers) -> None:
            self._take(partial(Named.from_answers(answers).open, lx.BPE))

        self.ask("Open a tokenizer", Named.settings(), apply)

    def action_cut(self) -> None:
        used, whole, step = cast(InUse, self.in_use), self.history.bpe, self.step
        commands = [list(command) for command in used.commands]
        for command in commands:
            command[command.index("--merges") + 1] = str(step)
        self._take(
            lambda progress: used.derived(whole.truncated(step), commands),
            lambda cut: self.tell(f"Kept the first {step:,} merges. ^S saves the tokenizer."),
        )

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
            opened = {each.name: each.open(lx.Tokenizer, progress).model for each in others}
            tokenizers = cast("dict[str, lx.Tokenizer]", {"this one": bpe, **opened})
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

    def view(self) -> View:
        return {**super().view(), "others": list(map(astuple, self._others))}

    def show_view(self, view: View) -> None:
        super().show_view(view)
        self._others = [Named(*each) for each in view.get("others", [])]
        self._compare(self._others)

    def commands(self) -> Commands:
        used, text, script = cast(InUse, self.in_use), self.workspace.text, Script()
        file = script.file_of(used)
        sources, reading = text.arguments[: len(text.sources)], text.arguments[len(text.sources) :]
        if self._shows_comparison:
            flags = [] if used.options else max(other.arguments for other in self._others)
            on, names = [f"--on={s}" for s in sources], [other.name for other in self._others]
            script.add(["compare", *on, *reading, *flags, "--", file, *names], used)
        else:
            script.add(["pairs", "--step", str(self.step), *reading, "--", file, *sources], used)
        return script.commands

    def export(self) -> Export | None:
        if self._shows_comparison:
            return Export("tokenizers", self._fits[0]._fields, self._fits)
        history, step, texts = self.history, self.step, self.history.bpe.vocabulary.texts
        if self.screen.focused is self._words:
            every = history.all_words
            batches = (history.words(step, every[i : i + 1024]) for i in range(0, len(every), 1024))
            rows = ((" ".join(texts(ids)), count) for batch in batches for ids, count in batch)
            return Export("words", ["tokens", "count"], rows, len(every))
        if self._view == "tokens":
            ids = history.vocabulary[: history.sizes[step]]
            tokens = zip(texts(ids), ids.tolist(), history.made_at[ids].tolist(), strict=True)
            return Export("vocabulary", ["token", "id", "step"], tokens, len(ids))
        return Export("merges", history.COLUMNS, history.rows(), history.steps)

    @property
    def _shows_comparison(self) -> bool:
        return bool(self._fits) and self._view == "sizes"
