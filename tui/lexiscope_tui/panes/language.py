"""What the panes over a language model share: getting one, and changing how it is smoothed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, cast

from textual.binding import Binding, BindingType

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.open_text import warm
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.panes.recipe import Recipe
from lexiscope_tui.panes.why import Why, WhyInFull
from lexiscope_tui.workspace import InUse

if TYPE_CHECKING:
    from lexiscope_tui.dialogs.form import Answers

NGRAM_KERNELS = [
    "lexiscope.language.stream",
    *(f"lexiscope.ngram.{name}" for name in ("sorting", "counting", "count_column", "trie")),
]


class LanguagePane(Pane):
    ROLE = "language"
    WHILE_WAITING = ("settings",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "smoothing(1)", "smoothing", tooltip="Next smoothing method"),
        Binding("S", "smoothing(-1)", "Previous smoothing method", show=False),
        Binding("n", "order(1)", "order", tooltip="Raise the model's order"),
        Binding("N", "order(-1)", "order", tooltip="Lower the model's order"),
        Binding("a", "alpha(1)", "α", tooltip="Raise α"),
        Binding("A", "alpha(-1)", "α", tooltip="Lower α"),
        Binding("t,ctrl+t", "settings", "model", tooltip="All the model's settings"),
        Binding("w,ctrl+y", "why", "why", tooltip="The arithmetic in full"),
    ]

    model: lx.LanguageModel
    """Set by the time that the pane is ready."""
    _wanted: Recipe | None = None

    def show_model(self, fresh: bool) -> None:
        """Show `self.model`. Unless `fresh`, it is the last one's tokens under other settings."""
        raise NotImplementedError

    def prepare(self) -> None:
        text, used, recipe = self.workspace.text, self.in_use, self._first_recipe
        self._wanted = None

        def first_model(progress: Progress) -> InUse:
            warm(progress, *text.kernel_modules, *NGRAM_KERNELS)
            make = partial(recipe.make, text, None, progress)
            return prime(text.once(repr(recipe), make, progress))

        def adopt(first: InUse) -> None:
            text.forget(repr(recipe))
            # The other language pane may have got there first, and changed the settings since.
            if self.in_use:
                self.catch_up()
            else:
                self._adopt(first)

        if used is None:
            self.wait(f"Counting the n-grams of {text.name}…")
            self.job("Training", first_model, adopt)
        elif not used.is_primed:
            self.wait("Getting the model ready…")
            self.job("Opening", lambda progress: prime(used), self._show)
        else:
            self._show(used)

    @property
    def recipe(self) -> Recipe | None:
        """The settings in force or on their way. None for a model that has no counts."""
        if self._wanted or not self.is_ready:
            return self._wanted or self._first_recipe
        return Recipe.of(self.model)

    def names(self) -> tuple[str, str]:
        tokenizer, model = super().names()
        recipe = Recipe.of(language_model(self.in_use)) if self.in_use else None
        alpha = f" α={recipe.alpha_in_force:g}" if recipe and recipe.alpha_in_force else ""
        return tokenizer, model + alpha

    def action_smoothing(self, step: int) -> None:
        self._change(lambda recipe: recipe.next_method(step))

    def action_order(self, step: int) -> None:
        self._change(lambda recipe: replace(recipe, order=recipe.order + step, lambdas=None))

    def action_alpha(self, step: int) -> None:
        self._change(lambda recipe: recipe.next_alpha(step))

    def action_why(self) -> None:
        if explanation := self.query_one(Why).explanation:
            self.app.push_screen(WhyInFull(explanation))

    def action_settings(self) -> None:
        def apply(answers: Answers) -> None:
            self._make(Recipe.from_answers(answers), reuse=answers.get("counts") != "the corpus")

        recipe = self.recipe or self._first_recipe
        from_file = bool(self.in_use and self.in_use.path)
        self.ask("N-gram model", recipe.settings(from_file), apply)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "alpha":
            return self.is_ready and bool((recipe := self.recipe) and recipe.alpha_in_force)
        return super().check_action(action, parameters)

    def fail(self, error: lx.LexiscopeError) -> None:
        self._wanted = None
        super().fail(error)

    @property
    def _first_recipe(self) -> Recipe:
        return Recipe.first_for(self.workspace.text, self.workspace.recipes.get("language"))

    def _change(self, change: Callable[[Recipe], Recipe]) -> None:
        try:
            if recipe := self.recipe:
                self._make(change(recipe), reuse=True)
            else:
                self.tell("This model has no counts to smooth anew. Press t to train one.")
        except lx.LexiscopeError as error:
            self.tell(str(error), error=True)

    def _make(self, recipe: Recipe, reuse: bool) -> None:
        recipe.check()
        text, current = self.workspace.text, self.in_use if self.is_ready and reuse else None
        path = self.in_use.path if self.in_use and reuse else None
        recounts = not recipe.suits(current)
        if path and recounts:
            raise lx.SettingError(
                f"{path} lacks the counts for that. Press t, and take the counts from the corpus."
            )

        def work(progress: Progress) -> InUse:
            if recounts:
                warm(progress, *text.kernel_modules, *NGRAM_KERNELS)
            return prime(recipe.make(text, current, progress))

        self._wanted = recipe
        self.job("Training" if recounts else "Smoothing", work, self._adopt)

    def _adopt(self, used: InUse) -> None:
        self._wanted = None
        if not used.path and (recipe := Recipe.of(language_model(used))):
            self.workspace.recipes["language"] = asdict(recipe)
        self.use(used)
        self._show(used)

    def _show(self, used: InUse) -> None:
        model = language_model(used)
        fresh = not self.is_ready or self.model.tokenizer is not model.tokenizer
        self.model = model
        self.show_model(fresh)
        self.ready()
        self.refresh_bindings()


def language_model(used: InUse) -> lx.LanguageModel:
    return cast("lx.LanguageModel", used.model)


def prime(used: InUse) -> InUse:
    """A first query loads kernels and builds tables, which is best done off the app's thread."""
    model = language_model(used)
    for text in () if used.is_primed else ("", "a b"):
        distribution = lx.complete(model, text).distribution
        for token in distribution.ranked(1).tolist():
            model.explain_id(distribution.history, token)
    used.is_primed = True
    return used
