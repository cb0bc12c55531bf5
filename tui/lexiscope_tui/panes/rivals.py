"""A second language model beside the one in use, for the panes that can show two."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.caching import trained
from lexiscope_tui.open_text import warm
from lexiscope_tui.panes.language import LanguagePane, language_model, prime
from lexiscope_tui.workspace import InUse

_LESSON_IN_GENERALISING = ("likes",)


class TwoModelPane(LanguagePane):
    """It has the class `-two` while there is a second model."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v,ctrl+l", "versus", "versus", tooltip="Set a second model beside it"),
        Binding("x", "swap", "swap", tooltip="Swap the two models"),
    ]

    _rival_shown: InUse | None = None

    def show_models(self, first: InUse, second: InUse | None) -> None:
        raise NotImplementedError

    def show_model(self, fresh: bool) -> None:
        assert self.in_use
        text, rival = self.workspace.text, self.workspace.rival
        self._rival_shown = rival
        if rival and not rival.is_primed:
            cold, rival = rival, None
            self.job("Opening", lambda progress: prime(cold), self.set_rival, key="rival")
        elif not rival and text.sources == _LESSON_IN_GENERALISING and self._is_first_look:
            self._train_rival()
        self.set_class(bool(rival), "-two")
        self.show_models(self.in_use, rival)

    @property
    def shown_models(self) -> list[InUse]:
        return [used for used in (self.in_use, self.workspace.rival) if used]

    @property
    def _is_first_look(self) -> bool:
        """Whether the user has yet to see a neural model of this corpus."""
        return "neural" not in self.workspace.recipes

    def catch_up(self, visit: str | None = None, again: bool = False) -> None:
        super().catch_up(visit, again)
        if self.is_ready and self._rival_shown is not self.workspace.rival:
            self.show_model(fresh=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "swap":
            return self.is_ready and self.has_class("-two")
        return super().check_action(action, parameters)

    def set_rival(self, rival: InUse | None) -> None:
        self.workspace.rival = rival
        if self.is_ready:
            self.show_model(fresh=False)
            self.refresh_bindings()

    def action_swap(self) -> None:
        if rival := self.workspace.rival:
            self.workspace.rival, self.workspace.models["language"] = self.in_use, rival
            self.shell.workspace_changed()

    def action_versus(self) -> None:
        options: list[tuple[str, str, Callable[[], object]]] = [
            (used.label, used.file or "made here", partial(self.set_rival, used))
            for used in self.workspace.loaded("language")
            if used is not self.in_use and used.text in (None, self.workspace.text)
        ]
        keep = partial(self.set_rival, self.in_use)
        options.append(("This one, as it is now", "then change the first: Esc, s or n", keep))
        options.append(("A file…", "n-gram, ARPA, neural or mixture", self._pick_rival))
        options.append(("A new neural model", "trained on the whole corpus", self._train_rival))
        if self.workspace.rival:
            options.insert(0, ("None", "show one model", partial(self.set_rival, None)))
        listed = [(name, about) for name, about, _ in options]
        self.choose("Set a second model beside it", listed, lambda index: options[index][2]())

    def _pick_rival(self) -> None:
        from lexiscope_tui.dialogs.picker import Picker
        from lexiscope_tui.opening import open_model

        def load(path: str, progress: Progress) -> InUse:
            return prime(open_model(path, progress, lx.LanguageModel))

        def picked(path: str | None) -> None:
            if path:
                self.desk.job(f"open {path}", "Opening", partial(load, path), self._rival_made)

        self.app.push_screen(Picker("Open a second language model", {}), picked)

    def _train_rival(self) -> None:
        text = self.workspace.text
        command = ["train", "neural", *text.arguments, *text.tokenizer_arguments]

        def work(progress: Progress) -> InUse:
            def train() -> lx.NeuralModel:
                return lx.NeuralModel.train(text.tokenized(progress), progress=progress)

            warm(progress, "lexiscope.neural")
            used = trained(text, "neural", train, progress, [[*command, "-o", "neural.lxs"]])
            progress.notes.clear()
            return prime(used)

        # Its key is no one pane's, so that it outlasts a change of the first model.
        if not self.desk.is_running_job("rival"):
            self.desk.job("rival", "Neural model", work, self._rival_made)

    def _rival_made(self, rival: InUse) -> None:
        self.workspace.shelve(rival)
        self.workspace.recipes["neural"] = {}
        self.workspace.rival = rival
        self.shell.workspace_changed()
        self.refresh_bindings()


def both(first: InUse, second: InUse | None) -> list[lx.LanguageModel]:
    return [language_model(used) for used in (first, second) if used]
