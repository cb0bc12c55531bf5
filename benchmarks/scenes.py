"""The states of the app that are worth timing. What can be pressed in each is asked of the app."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from textual.screen import Screen
from textual.widgets import Input

from benchmarks.terminal import CHARACTERS, Size, Terminal
from lexiscope_tui.app import LexiscopeApp

_LEAVE_THE_CORPUS = ("quit", "interrupt", "tour_")
_DIALOG, _TYPING, _HEAT_MAP = "╭", "more keys", "P(column | row)"


@dataclass(frozen=True)
class Scene:
    name: str
    way_in: str
    """The keys that lead here from any other scene. WORD is a common word of the corpus."""
    sign: str
    """Text that is on the screen in this scene."""
    typing: bool = False
    """Whether the cursor is in a text box."""
    own_keys: Sequence[str] | None = None
    """If given, these are timed in place of the bindings. Each is a way to its last key."""

    @property
    def pane(self) -> str:
        return self.name.partition(",")[0]

    def enter(self, terminal: Terminal, word: str) -> bool:
        """Come here, from wherever the last key led. Some corpora have no such scene."""
        for attempt in range(4):
            if terminal.shows(self.sign) and terminal.shows(_TYPING) == self.typing:
                return True
            if attempt and terminal.shows(_HEAT_MAP):
                terminal.press("m")
            self.go(terminal, word)
        return False

    def go(self, terminal: Terminal, word: str) -> None:
        for key in self.way_in.replace("WORD", word).split():
            terminal.press(key, 0.03)
        terminal.press(quiet=0.15)


def in_dialog(terminal: Terminal) -> bool:
    return terminal.shows(_DIALOG)


def _choices(key: str, rows: Sequence[int], then: str = "") -> list[str]:
    return [f"{key} home {'down ' * row}enter {then}" for row in rows]


_TO_NGRAMS = "f3 slash ctrl+u enter"
_TO_NEIGHBOURS = "f5 escape slash ctrl+u WORD enter"
SCENES = [
    Scene("Complete, typing", "f4 ctrl+u", "Next token", typing=True),
    Scene("Complete, candidates", "f4 ctrl+u WORD space escape", "Next token"),
    Scene("N-grams, table", _TO_NGRAMS, "smoothed"),
    Scene("N-grams, sorts", _TO_NGRAMS, "smoothed", own_keys=_choices("r", [1, 2, 3, 4, 0])),
    Scene(
        "N-grams, longest", f"{_TO_NGRAMS} l l l", "smoothed", own_keys=["R", "G", "g", "d", "j"]
    ),
    Scene("N-grams, filter", "f3 slash ctrl+u", "smoothed", typing=True),
    Scene("N-grams, heat map", f"{_TO_NGRAMS} m", _HEAT_MAP),
    Scene("Corpus, types", "f1 x", "Types"),
    Scene("Corpus, text", "f1 x tab", "Types", own_keys=["j", "k", "pagedown", "pageup", "G", "g"]),
    Scene("Corpus, search", "f1 slash ctrl+u", "search", typing=True),
    Scene("Corpus, concordance", "f1 slash ctrl+u WORD enter", "Concordance"),
    Scene("BPE, merges", "f2 right right", "Merges"),
    Scene("BPE, sentence", "f2 i", "Merges", typing=True),
    Scene("BPE, find", "f2 slash", "Merges", typing=True),
    Scene("Score, typing", "f6 slash ctrl+u", "Surprisal", typing=True),
    Scene("Score, sentences", "f6 slash ctrl+u WORD space WORD enter WORD down", "Surprisal"),
    Scene("Score, models", "f6 tab", "On held-out text"),
    Scene("Vectors, typing", "f5 escape slash ctrl+u", "similarity", typing=True),
    Scene("Vectors, neighbours", _TO_NEIGHBOURS, "Nearest to"),
    Scene("Vectors, views", _TO_NEIGHBOURS, "Nearest to", own_keys=_choices("s", [2, 4, 6, 0])),
    Scene("Vectors, map", f"{_TO_NEIGHBOURS} s enter", "widest", own_keys=["j", "k", "enter"]),
    Scene("Tour", "escape", "Lexiscope", own_keys=["f8", "f8 f8", "f7", "f9"]),
]


@cache
def bindings(scene: Scene, size: Size) -> dict[str, str]:
    """A key for each action that works in the scene, found by going there on a lesson. The keys
    that every pane has are left to the pane's first scene."""
    first = scene is next(each for each in SCENES if each.pane == scene.pane and not each.typing)

    async def ask() -> dict[str, str]:
        app = LexiscopeApp(["gustave"])
        async with app.run_test(size=size) as pilot:
            for key in ["home", *scene.way_in.replace("WORD", "l o v e").split(), "home"]:
                await pilot.press(key)
                while not (app.jobs.idle and app.pane.is_ready):
                    await pilot.pause(0.01)
            keys: dict[str, str] = {}
            for node, binding, enabled, _ in app.screen.active_bindings.values():
                ours = not isinstance(node, Input | Screen) and (first or node is not app)
                letter = scene.typing and binding.key in CHARACTERS
                if (
                    ours
                    and enabled
                    and not letter
                    and not binding.action.startswith(_LEAVE_THE_CORPUS)
                ):
                    keys.setdefault(binding.action, binding.key)
            return keys

    return asyncio.run(ask())
