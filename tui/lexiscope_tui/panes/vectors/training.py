"""The trainer as the pane shows it: its form, its loss curve and its settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from rich.text import Text

from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.look import QUIET, line
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import fit

if TYPE_CHECKING:
    import lexiscope as lx

_AUTOMATIC = "auto"
# Each value here only gives the type of its answer.
_SETTINGS = [
    Setting("dim", "Dimensions", 0, "Numbers in each vector."),
    Setting("window", "Window", 0, "How many words each way count as near."),
    Setting("negative", "Negatives", 0, "Random words to tell each true one from."),
    Setting("sample", "Subsampling", 0.0, "Words more frequent than this are often skipped."),
    Setting("epochs", "Epochs", 0, "Passes over the text."),
    Setting("min_count", "Minimum count", 0, "Rarer words get no vector."),
    Setting("learning_rate", "Learning rate", 0.0, "The size of the first steps."),
    Setting("seed", "Seed", 0, "Picks the starting vectors and the random draws."),
]


def form(given: Answers) -> list[Setting]:
    return [
        replace(
            setting,
            value=str(given.get(setting.name, _AUTOMATIC)),
            about=f"{setting.about} With “{_AUTOMATIC}” it is chosen for you.",
        )
        for setting in _SETTINGS
    ]


def read_form(answers: Answers) -> Answers:
    """The settings that were given as numbers, checked."""
    from lexiscope.vectors.settings import Settings

    given = {
        setting.name: setting.parse(text)
        for setting in _SETTINGS
        if (text := answers[setting.name].strip()) not in ("", _AUTOMATIC)
    }
    Settings.suited_to(1, **given)
    return given


def flags(settings: dict[str, Any]) -> list[str]:
    """How a command asks for a trained model's settings."""
    pairs = ((f"--{each.name.replace('_', '-')}", str(settings[each.name])) for each in _SETTINGS)
    return [part for pair in pairs for part in pair]


class LossCurve(Panel):
    def __init__(self) -> None:
        super().__init__("Loss")

    def present(self, losses: Sequence[float], otherwise: str = "") -> None:
        from lexiscope_tui.widgets.plot import Plot, Series

        if not losses:
            self.set_title("Loss")
            self.say(otherwise)
            return
        self.set_title(f"Loss {losses[-1]:.3f}, epoch {len(losses)}")
        self.show(Plot([Series(range(1, len(losses) + 1), losses)], "epoch", "nats a pair"))


class Facts(Panel):
    DEFAULT_CSS = "Facts { height: 5; }"

    def __init__(self) -> None:
        super().__init__("Model")

    def present(self, vectors: lx.Vectors | None) -> None:
        about = vectors.describe() if vectors else {}
        names = ("words", "dim", "window", "negative", "sample", "min_count", "corpus")
        facts = [
            line((f"{name.replace('_', ' ')} ", QUIET), _readable(about[name]))
            for name in names
            if name in about
        ]

        def draw(width: int, height: int) -> list[Text]:
            rows = zip_longest(facts[::2], facts[1::2])
            column = min(width // 2 + 1, 20)
            return [line(fit(left, column), " ", right) if right else left for left, right in rows]

        self.show(draw)


def _readable(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)
