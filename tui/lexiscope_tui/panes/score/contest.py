"""Models ranked on held-out text. Only those trained here, on the training part, take part."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.form import Answers
from lexiscope_tui.export import Export
from lexiscope_tui.faults import Guarded
from lexiscope_tui.look import GOOD, QUIET, STRONG, line
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.figures import figure, perplexity
from lexiscope_tui.panes.language import prime
from lexiscope_tui.panes.score import network
from lexiscope_tui.panes.score.experiment import SEED, TEST, Experiment, Result
from lexiscope_tui.panes.score.plots import ByOrder, Curves
from lexiscope_tui.reproducing import Script
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Row, Table
from lexiscope_tui.workspace import Commands, InUse

if TYPE_CHECKING:
    from lexiscope.neural.training import Epoch
    from lexiscope_tui.panes.score.pane import ScorePane

_UNASKED_BYTES = 30_000_000
_COUNTING, _TRAINING = "contest/counts", "contest/neural"
_INVITATION = "Among the models, press T to train a neural one and watch it learn."
_COLUMNS = [
    Column("  model", 23, grow=1),
    Column("perplexity", 10, align="right"),
    Column("<unk>", 5, align="right"),
    Column("bits/byte", 9, align="right"),
]


class Contest(Guarded, Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,m,slash", "text", "text", tooltip="Back to the sentences"),
        Binding("enter", "use", "use", tooltip="Use this model in every pane", priority=True),
        Binding("v", "rival", "versus", tooltip="Set it beside the one in use"),
        Binding("T", "train", "train neural", tooltip="Train a neural model"),
        Binding("E", "embeddings", "embeddings", tooltip="Its embeddings, in Vectors"),
    ]

    def __init__(self, pane: ScorePane) -> None:
        self._pane, self._caption = pane, Panel(id="caption")
        self.table = Table(_COLUMNS, "On held-out text", id="results")
        self.table.gap = 1
        self._by_order, self._curves = ByOrder(), Curves()
        self._plots = Horizontal(self._by_order, self._curves, id="plots")
        super().__init__(self._caption, Container(self.table, self._plots, id="findings"))
        self._experiment: Experiment | None = None
        self._results: list[Result] = []
        self._epochs: list[Epoch] = []
        self._settings: Answers = {}
        self._trained_by: Answers | None = None
        self._awaited = ""
        """The name of a row to choose, once it is there."""
        self._share, self._begun = 0.0, False

    @property
    def chosen(self) -> Result | None:
        return self._results[self.table.cursor] if self._results else None

    def catch_up(self) -> None:
        text = self._pane.workspace.text
        if not self._experiment or self._experiment.text is not text:
            self._experiment, self._results, self._epochs = Experiment(text), [], []
            self._share, self._begun = 0.0, False
            self.table.empty = "Press Tab to split the corpus and compare models on it."
        self._list(self.chosen)

    def begin(self, asked: bool) -> None:
        """Compare the n-gram models, once. A lesson or a large corpus waits to be asked."""
        experiment = self._experiment
        if self._begun or not experiment:
            return

        def measure(progress: Progress) -> tuple[int, float]:
            return experiment.size(progress), experiment.share(progress)

        def go_on(measures: tuple[int, float]) -> None:
            size, self._share = measures
            if asked or (size <= _UNASKED_BYTES and not experiment.text.is_lesson):
                self._begun, self.table.empty = True, "Splitting the corpus, and counting…"
                self._list(self.chosen)
                self._run(_COUNTING, "Comparing", experiment.counted_models)

        self._pane.desk.job(_COUNTING, "", measure, go_on)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._results) if action in ("use", "rival", "train", "embeddings") else True

    def action_text(self) -> None:
        self._pane.turn()

    def action_use(self) -> None:
        def use(used: InUse) -> None:
            self._pane.workspace.put_to_use(used)
            self._pane.shell.workspace_changed()
            self._pane.tell(f"Every pane now uses it. It was trained on {used.part} of the corpus.")

        self._with_chosen(use)

    def action_rival(self) -> None:
        def show(used: InUse) -> None:
            self._pane.set_rival(None if used is self._pane.workspace.rival else used)

        self._with_chosen(show)

    def action_embeddings(self) -> None:
        results = (self.chosen, *self._results)
        self._pane.open_embeddings(*(each.used for each in results if each))

    def action_train(self) -> None:
        def apply(answers: Answers) -> None:
            self._settings, self._awaited = network.checked(answers), ""
            self._train()

        form = network.form(self._settings, self._pane.workspace.text.is_lesson)
        self._pane.ask("Train a neural model", form, apply)

    def on_table_highlighted(self) -> None:
        self._awaited = ""
        self._plot()

    def on_table_selected(self) -> None:
        self.action_use()

    def view(self) -> View:
        loaded = self._pane.workspace.loaded()
        has_network = any(r.model.kind == "neural" and r.used in loaded for r in self._results)
        chosen = self._awaited or (
            self.chosen.fit.name if self.chosen and self.table.cursor else ""
        )
        return {"network": self._trained_by if has_network else None, "model": chosen}

    def show_view(self, view: View) -> None:
        """A network comes back from the cache, so it is listed again only if it is still loaded."""
        self._awaited = view.get("model", "")
        loaded = self._pane.workspace.loaded("language")
        if view.get("network") and any(u.part and u.model.kind == "neural" for u in loaded):
            self._settings = view["network"]
            self._train()

    def commands(self) -> Commands:
        if not (chosen := self.chosen):
            return []
        script, (split, *training) = Script(), chosen.used.commands
        made = [] if chosen.used.file else training
        file = chosen.used.file or training[-1][-1]
        script.add_training([split, *made, ["compare", "--on", TEST, "--", file]])
        return script.commands

    def export(self) -> Export | None:
        fits = [each.fit for each in self._results]
        return Export("models", fits[0]._fields, fits) if fits else None

    def _with_chosen(self, then: Callable[[InUse], object]) -> None:
        if chosen := self.chosen:
            self._pane.job("Opening", lambda progress: prime(chosen.used), then, key="choice")

    def _train(self) -> None:
        assert self._experiment
        epochs: list[Epoch] = []
        post, self._epochs = self.app.call_later, epochs

        def on_epoch(epoch: Epoch) -> None:
            epochs.append(epoch)
            post(self._plot)

        work = partial(self._experiment.neural_models, self._settings, on_epoch)
        self._run(_TRAINING, "Neural model", work)
        self._plot()

    def _run(self, key: str, title: str, results: Callable[[Progress], Iterator[Result]]) -> None:
        """Its key is not the pane's, so that it outlasts a change of the model in use."""
        post = self.app.call_later

        def work(progress: Progress) -> None:
            for result in results(progress):
                post(self._add, result, progress)
            progress.notes.clear()

        def failed(error: lx.LexiscopeError) -> None:
            self._begun = self._begun and key != _COUNTING
            self.table.empty = str(error)
            self._list(self.chosen)
            if self._results or not self._pane.display:
                self._pane.fail(error)

        self._pane.desk.job(key, title, work, lambda _: self._plot(), failed)

    def _add(self, result: Result, progress: Progress) -> None:
        if progress.cancelled:
            return
        chosen = self.chosen if self.table.cursor else None
        others = [each for each in self._results if each.fit.name != result.fit.name]
        self._results = sorted([*others, result], key=lambda each: each.fit.bits_per_byte)
        if isinstance(result.model, lx.NeuralModel):
            self._pane.workspace.shelve(result.used)
            self._epochs, self._trained_by = list(result.model.epochs), self._settings
            chosen = result
        chosen = next((each for each in self._results if each.fit.name == self._awaited), chosen)
        self._list(chosen)
        self.refresh_bindings()

    def _list(self, chosen: Result | None) -> None:
        cursor = self._results.index(chosen) if chosen in self._results else 0
        self.table.set_rows([self._row(each) for each in self._results], cursor)
        self._caption.show(lambda width, height: wrap(self._split_in_words(), width))
        self._plot()

    def _row(self, result: Result) -> Row:
        fit, workspace = result.fit, self._pane.workspace
        marked = ((self._pane.in_use, "●"), (workspace.rival, "○"))
        mark = next((sign for used, sign in marked if used and used.is_copy_of(result.used)), " ")
        return [
            line((mark, GOOD), " ", fit.name),
            perplexity(fit.perplexity),
            line((f"{fit.unknown_rate:.1%}", QUIET)),
            figure(fit.bits_per_byte, 3),
        ]

    def _split_in_words(self) -> Text:
        if not self._results:
            return line()
        held, tokens = f"{self._share * 100:g}%", self._results[0].fit.tokens
        return line(
            (f"Split by seed {SEED}: ", STRONG),
            (f"{self._results[0].used.part} to train, {held} to tune, ", QUIET),
            f"{held} to test ({tokens:,} tokens)",
        )

    def _plot(self) -> None:
        chosen, training = self.chosen, self._pane.desk.is_running_job(_TRAINING)
        self._plots.display = bool(self._results)
        self._by_order.present(self._results, chosen)
        waiting = "Training. The curves start with the first epoch." if training else _INVITATION
        self._curves.present(list(self._epochs), waiting if self._results else "")
        self.set_class(training or bool(chosen and chosen.model.kind == "neural"), "-training")
