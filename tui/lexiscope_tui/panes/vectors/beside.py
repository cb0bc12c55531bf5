"""The part of the pane that chooses what stands beside the neighbours, and scores the models."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.progress import Progress
from lexiscope_corpora import PRETRAINED
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.opening import open_model
from lexiscope_tui.panes.base import Pane, View
from lexiscope_tui.panes.vectors import scores
from lexiscope_tui.panes.vectors.answer import Answer
from lexiscope_tui.panes.vectors.neighbours import Neighbours
from lexiscope_tui.panes.vectors.shelf import Shelved, shelved
from lexiscope_tui.panes.vectors.views import VIEWS, Axis, Scene, Shown
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.workspace import InUse


class ViewingPane(Pane):
    """It has the class `-viewing` once a view is chosen, and `-scoring` while scores are shown.
    With `-no-curve`, as for another tool's file, the map takes the place of the loss curve."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "show", "show", tooltip="Show a map, an axis, contexts, subwords or lines"),
        Binding("v", "versus", "versus", tooltip="Set a second model beside it"),
        Binding("E", "evaluate", "scores", tooltip="Score every model on evaluation sets"),
        Binding("m", "models", "models", tooltip="Go back to an earlier model"),
        Binding("a", "axis", "axis", tooltip="Place words between two poles", show=False),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._table, self._view = Neighbours(), Panel("Map", id="view")
        self._scores = scores.Scores()
        self._vectors: lx.Vectors | None = None
        self._answer = Answer()
        self._view_name = "Map"
        self._shown: Shown | None = None
        self._axis: Axis | None = None
        self._other: Shelved | None = None
        self._sets = scores.USUAL_SETS

    def action_show(self) -> None:
        def chosen(index: int) -> None:
            if index == len(VIEWS):
                self._set_view(None)
            else:
                name = list(VIEWS)[index]
                asks = {"Axis": self.action_axis, "Versus": self.action_versus}
                asks.get(name, partial(self._set_view, name))()

        options = [(name, view.about) for name, view in VIEWS.items()]
        self.choose("Beside the neighbours", [*options, ("Model", "its loss and settings")], chosen)

    def action_axis(self) -> None:
        def apply(answers: Answers) -> None:
            axis = Axis(answers["low"].strip(), answers["high"].strip(), answers["words"].split())
            require(axis.low and axis.high, "Give a word for each pole.")
            if self._vectors is not None:
                self._vectors.axis(axis.low, axis.high, axis.words or [axis.low])
            self._axis = axis
            self._set_view("Axis")

        low, high, words = self._axis or Axis("war", "peace", ())
        settings = [
            Setting("low", "Left pole", low, "One end of the axis."),
            Setting("high", "Right pole", high, "The other end."),
            Setting("words", "Words", " ".join(words), "With none, the query and its neighbours."),
        ]
        self.ask("Place words on an axis", settings, apply)

    def action_versus(self) -> None:
        def compare(other: Shelved) -> None:
            self._other = other
            self._set_view("Versus")

        self._pick_model("Set a second model beside it", compare)

    def action_models(self) -> None:
        def use(other: Shelved) -> None:
            self.desk.use_model(other.used)
            self.shell.workspace_changed()

        self._pick_model("Use another model", use)

    def action_evaluate(self) -> None:
        def apply(answers: Answers) -> None:
            self._sets = scores.read_sets(answers["sets"])
            require(shelved(self.workspace), "There are no vectors to score yet.")
            self._evaluate()

        self.ask("Score every model", scores.form(self._sets), apply)

    def _evaluate(self) -> None:
        def done(results: scores.Results) -> None:
            if results and self.display:
                self.remember(partial(self._show_scores, False))
                self._scores.present(results)
                self._show_scores(True)

        work = partial(scores.evaluate, shelved(self.workspace), self._sets)
        self.job("Scoring", work, done, key="scores")

    def view(self) -> View:
        other = self._other and self._other.used
        return {
            "beside": self._view_name if self.has_class("-viewing") else None,
            "axis": self._axis,
            "other": next(
                (each.name for each in shelved(self.workspace) if each.used is other), ""
            ),
            "sets": self._sets,
            "scoring": self.has_class("-scoring"),
        }

    def show_view(self, view: View) -> None:
        self._axis = Axis(*view["axis"]) if view.get("axis") else None
        self._other = next(
            (s for s in shelved(self.workspace) if s.name == view.get("other")), None
        )
        self._sets = view.get("sets", self._sets)
        self._view_name = view.get("beside") or self._view_name
        self.set_class(bool(view.get("beside")), "-viewing")
        if view.get("scoring"):
            self._evaluate()

    def on_resize(self) -> None:
        if not self._shown:  # there may now be room for one
            self.call_after_refresh(self._update_view)

    def _pick_model(self, title: str, chosen: Callable[[Shelved], None]) -> None:
        from lexiscope_tui.dialogs.picker import Picker

        def load(path: str, progress: Progress) -> InUse:
            return open_model(path, progress, lx.Vectors)

        def opened(used: InUse) -> None:
            self.workspace.shelve(used)
            chosen(next(each for each in shelved(self.workspace) if each.used.is_copy_of(used)))

        def picked(path: str | None) -> None:
            if path:
                self.desk.job(f"open {path}", "Opening", partial(load, path), opened)

        def answered(index: int) -> None:
            if index < len(others):
                chosen(others[index])
            else:
                self.app.push_screen(Picker("Open word vectors", PRETRAINED), picked)

        others = [
            each for each in reversed(shelved(self.workspace)) if each.vectors is not self._vectors
        ]
        options = [(each.name, each.about) for each in others]
        self.choose(title, [*options, ("A file…", "or close this, and train one with t")], answered)

    def _show_scores(self, shown: bool) -> None:
        self.set_class(shown, "-scoring")
        if self.display:
            self.screen.set_focus(self._scores if shown else self._table)
        self.refresh_bindings()

    def _set_view(self, name: str | None) -> None:
        """With none chosen, the map shows wherever there is room for it."""
        self._view_name = name or "Map"
        self.set_class(bool(name), "-viewing")
        self._show_scores(False)
        self._update_view()

    def _update_view(self) -> None:
        name, text, self._shown = self._view_name, self.workspace.text, None

        def say(message: object) -> None:
            self._view.set_title(name)
            self._view.say(str(message))

        def show(shown: Shown) -> None:
            self._shown = shown
            self._view.set_title(shown.title, shown.note)
            self._view.show(shown.drawing)

        if self._vectors is None or not self._answer.terms:
            self.drop_job("view")
            say("")
        elif name == "Lines" and not text.has("index"):
            say("Indexing the corpus, once.")
            self.drop_job("view")
            if not self.is_running_job("index"):
                self.job(
                    "Indexing", text.index, lambda _: self._update_view(), key="index", failed=say
                )
        elif self.has_class("-viewing") or self.has_class("-no-curve") or self.is_roomy:
            scene = Scene(
                self._vectors,
                self._answer,
                text,
                lambda: self._table.cursor,
                self._axis,
                self._other,
            )
            self.job(name, partial(VIEWS[name].work, scene), show, key="view", failed=say)
