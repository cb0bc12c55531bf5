"""Neighbours as you type, from vectors that are trained in the background or opened from a file."""

from __future__ import annotations

import time
from functools import partial
from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

import lexiscope as lx
from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope_tui.dialogs.form import Answers
from lexiscope_tui.export import Export
from lexiscope_tui.panes.base import View
from lexiscope_tui.panes.vectors import recipe
from lexiscope_tui.panes.vectors.answer import NEIGHBOURS, Answer, answer
from lexiscope_tui.panes.vectors.beside import ViewingPane
from lexiscope_tui.panes.vectors.model_panels import Facts, LossCurve
from lexiscope_tui.panes.vectors.neighbours import about_neighbour, about_query
from lexiscope_tui.reproducing import Script, commands_for
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.workspace import Commands, InUse

_LIST_ACTIONS = ("walk", "search", "extend", "look_up", "show", "versus", "evaluate", "models")
_TRAINING = "training"  # the desk's job, so that it outlasts a change of the vectors in use
_SECONDS_BETWEEN_CURVES = 0.1  # a small text goes through thousands of epochs a second


class VectorsPane(ViewingPane):
    ROLE = "vectors"
    FOCUS = "#query"
    HELP = """\
Words that keep the same company get similar vectors. Skip-gram learns them by teaching each \
word's vector v to tell the vector u of a word near it from those of a few random words:

    loss = −log σ(u·v) − Σ log σ(−u_random·v)

Similarity is the cosine of the angle between two vectors: 1 for the same direction, 0 for \
unrelated. Type a word, a sum or an analogy. Their own words are left out of the answer.

    king - man + woman        man : king :: woman

CBOW predicts a word from the mean of those around it. fastText builds v from character n-grams, \
so an unseen word has one too. GloVe and SVD start from X, the counts of words near each other:

    GloVe: v·u + biases ≈ log X        SVD: X ≈ U S Vᵀ

Good neighbours take a million words or so, and good analogies many more."""
    SCOPED_CSS = False
    DEFAULT_CSS = """
    VectorsPane #about { height: 2; padding-left: 2; }
    VectorsPane Neighbours { width: 5fr; margin-right: 2; }
    VectorsPane #side { width: 3fr; }
    VectorsPane.-viewing #side, VectorsPane.-no-curve #side { width: 5fr; }
    .-wide.-tall VectorsPane #side { width: 5fr; }
    VectorsPane LossCurve { max-height: 24; margin-bottom: 1; }
    VectorsPane #view, VectorsPane.-viewing #model { display: none; }
    VectorsPane.-viewing #view { display: block; }
    VectorsPane.-no-curve LossCurve { display: none; }
    VectorsPane.-no-curve #view { display: block; }
    VectorsPane.-no-curve #model { margin-top: 1; }
    VectorsPane.-no-curve #model, .-wide.-tall VectorsPane.-no-curve #side #model { height: auto; }
    .-wide.-tall VectorsPane #view { display: block; margin-bottom: 1; }
    .-wide.-tall VectorsPane #side #model { display: block; height: 12; layout: horizontal; }
    .-wide.-tall VectorsPane LossCurve { margin: 0 2 0 0; }
    VectorsPane #scores, VectorsPane.-scoring #searching { display: none; }
    VectorsPane.-scoring #scores { display: block; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "down",
            "to_list",
            "neighbours",
            key_display="Down",
            priority=True,
            tooltip="Go to the list",
        ),
        Binding("enter", "walk", "walk", tooltip="Walk to this neighbour", priority=True),
        Binding("slash", "search", "search", tooltip="Type another query"),
        Binding("plus", "extend('+')", "sum", tooltip="Add a word to the query"),
        Binding("minus", "extend('-')", "sum", tooltip="Take a word from the query"),
        Binding("l,right", "look_up", "look up", tooltip="Show this word in another pane"),
        Binding("t,ctrl+t", "train", "train", tooltip="Train with other settings"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._field = Field("›", placeholder="a word, or king - man + woman", id="query")
        self._about = Panel(id="about")
        self._curve, self._facts = LossCurve(), Facts()
        self._live_losses: list[float] | None = None
        self._resumes = False
        self._trail: list[str] = []

    def compose(self) -> ComposeResult:
        side = Vertical(self._view, Vertical(self._curve, self._facts, id="model"), id="side")
        with Vertical(classes="body"):
            yield Vertical(self._field, self._about, Horizontal(self._table, side), id="searching")
            yield self._scores

    # The model.

    def prepare(self) -> None:
        self._trail = []
        self._use_current()
        if not (self.in_use or self.desk.is_running_job(_TRAINING)):
            self._train(self._given)
        self.ready()

    @property
    def _given(self) -> Answers:
        return self.workspace.recipes.get("vectors", {})

    def action_train(self) -> None:
        def apply(answers: Answers) -> None:
            given, resume = recipe.read_form(answers)
            start = partial(self._train, given, resume)
            self.shell.ask_before_stopping(self.desk.costly_jobs(_TRAINING), "train anew", start)

        self.ask(f"Train on {self.workspace.text.name}", recipe.form(self._given), apply)

    def _train(self, given: Answers, resume: bool = False) -> None:
        """The vectors in use can still be searched meanwhile."""
        text, before, post = self.workspace.text, self.in_use, self.app.call_later
        self.workspace.recipes["vectors"], self._resumes = given, resume
        losses: list[float] = []
        drawn_at = 0.0

        def show_losses() -> None:
            if losses is self._live_losses:
                self._curve.present(list(losses), "Waiting for the first epoch.")

        def on_epoch(loss: float) -> None:
            nonlocal drawn_at
            losses.append(loss)
            if time.monotonic() - drawn_at > _SECONDS_BETWEEN_CURVES:
                drawn_at = time.monotonic()
                post(show_losses)

        self._live_losses = losses
        self.remove_class("-no-curve")
        show_losses()

        def trained(used: InUse) -> None:
            self.workspace.shelve(used)
            if self.in_use is before:
                self.use(used)
            else:
                self.tell(f"{used.label} is trained. In the Vectors pane, m uses it.")
            self._use_current()

        work = partial(recipe.train, text, given, before if resume else None, on_epoch)
        title = given.get("method", "Skip-gram")
        self.desk.job(_TRAINING, title, work, trained, self._not_trained)
        self._say_if_learning()

    def _say_if_learning(self) -> None:
        if self._vectors is None and self.desk.is_running_job(_TRAINING):
            name = self.workspace.text.name
            self._table.clear(f"Learning a vector for each word of {name}. You can type.")

    def _not_trained(self, error: LexiscopeError) -> None:
        self._use_current()
        if self._vectors is None:
            self._table.clear(f"{error} ^R trains again, and ^T changes the settings.")
        if self._vectors is not None or not self.display:
            self.tell(str(error), error=not isinstance(error, CancelledError))

    def _use_current(self) -> None:
        vectors = cast("lx.Vectors", self.in_use.model) if self.in_use else None
        self._vectors, self._answer = vectors, Answer()
        if self.has_class("-scoring"):
            self._show_scores(False)
        if not self.desk.is_running_job(_TRAINING):
            self._live_losses = None
            self._curve.present(vectors.losses if vectors else [])
            self.set_class(vectors is not None and not vectors.losses, "-no-curve")
        self._facts.present(vectors)
        self._about.show([])
        self._table.clear("")
        self._say_if_learning()
        self._update_view()
        self._search()

    # Searching.

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value == self._field.input.value:  # keys that came in a burst get one search
            self._trail = []
            self._search()

    def on_input_submitted(self) -> None:
        self.action_to_list()

    def on_table_highlighted(self) -> None:
        self._view.redraw()
        self._explain()

    def on_table_selected(self) -> None:
        self.action_walk()

    def action_to_list(self) -> None:
        self.screen.set_focus(self._table)

    def action_search(self) -> None:
        self._show_scores(False)
        self.screen.set_focus(self._field.input)
        self._field.input.select_all()

    def action_extend(self, sign: str) -> None:
        self.screen.set_focus(self._field.input)
        self._field.input.set_text(f"{self._answer.query.strip()} {sign} ")

    def action_walk(self) -> None:
        if (word := self.selection()) is not None and self._vectors is not None:
            word = self._vectors.lexicon.query_for(word)
            here = self._answer
            self.remember(partial(self._go, here.query, self._trail, self._table.cursor))
            if here.unknown:
                self._go(here.respelled(word), self._trail)
            else:
                self._go(word, [*self._trail, here.query])

    def action_look_up(self) -> None:
        if word := self.selection():
            self.offer_links(word)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        typing = self.screen.focused is self._field.input
        if action == "to_list":
            return typing
        if typing and action in _LIST_ACTIONS:
            return False
        if self.has_class("-scoring") and action in ("walk", "extend", "look_up"):
            return False
        return super().check_action(action, parameters)

    def _go(self, query: str, trail: list[str], cursor: int = 0) -> None:
        with self._field.input.prevent(Input.Changed):
            self._field.input.set_text(query)
        self._trail = trail
        self._show_scores(False)
        self._search(cursor)

    def _search(self, cursor: int = 0) -> None:
        vectors, typed = self._vectors, self._field.input.value
        if vectors is None:
            return

        def show(found: Answer) -> None:
            self._answer = found
            self._table.present(vectors, found, cursor)
            self._explain()
            self._update_view()
            if found.completions and typed == self._field.input.value:
                self._field.input.suggest(found.query[len(typed) :])

        self.job("", lambda progress: answer(vectors, typed), show, key="search")

    def _explain(self) -> None:
        if (vectors := self._vectors) is not None:
            neighbour = about_neighbour(vectors, self._answer, self._table.cursor)
            self._about.show([about_query(vectors, self._answer, self._trail), neighbour])

    # What the app asks of a pane.

    def visit(self, text: str) -> None:
        self._go(text, [])

    def selection(self) -> str | None:
        words = self._answer.words
        return words[self._table.cursor] if words and not self.has_class("-scoring") else None

    def view(self) -> View:
        return {
            **super().view(),
            "text": self._field.input.value,
            "cursor": self._table.cursor,
            "training": self.desk.is_running_job(_TRAINING),
            "resumes": self._resumes,
        }

    def show_view(self, view: View) -> None:
        super().show_view(view)
        with self._field.input.prevent(Input.Changed):
            self._field.input.set_text(view.get("text", ""))
        self._search(view.get("cursor", 0))
        if view.get("training") and self._given and not self.desk.is_running_job(_TRAINING):
            self._train(self._given, view["resumes"])

    def commands(self) -> Commands:
        used, shown = self.in_use, self._shown if self.has_class("-viewing") else None
        if self.has_class("-scoring"):
            models = [each.used for each in self._scores.results]
            start = ["evaluate", "--sections", "--"]
            return commands_for(models, lambda file: [*start, file, *self._sets])
        if used is None or not self._answer.neighbours:
            return []
        if shown:
            script, models = Script(), [used] * shown.reads_vectors + [*shown.other_models]
            script.add(shown.command(*map(script.file_of, models)), *models)
            return script.commands
        query = self._answer.query
        return commands_for(
            [used], lambda file: ["similar", "--limit", str(NEIGHBOURS), "--", file, query]
        )

    def export(self) -> Export | None:
        if self.has_class("-scoring"):
            return self._scores.export()
        if self._shown and self.has_class("-viewing"):
            return self._shown.export
        rows = [(w, cosine, "" if n is None else n) for w, cosine, n in self._answer.neighbours]
        return Export("neighbours", ["word", "similarity", "frequency"], rows) if rows else None
