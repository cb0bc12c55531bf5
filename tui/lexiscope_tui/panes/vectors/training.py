"""The trainer as the pane shows it: its form, its loss curve and its settings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, cast

from rich.text import Text

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope.storage.model_cache import model_digest
from lexiscope.vectors.settings import METHODS, WEIGHTINGS, Settings, flag
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.look import QUIET, line
from lexiscope_tui.open_text import OpenText, warm
from lexiscope_tui.training import trained
from lexiscope_tui.widgets.fitting import fit
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.workspace import InUse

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
_METHODS: dict[str, tuple[str, Answers]] = {
    name: (name, {}) for name in ("skipgram", "cbow", "fasttext", "glove")
} | {name: ("svd", {"weighting": weighting}) for weighting, name in WEIGHTINGS.items()}
_STARTS = ("afresh", "from the model in use")


def form(given: Answers) -> list[Setting]:
    numbers = (
        replace(
            setting,
            value=str(given.get(setting.name, _AUTOMATIC)),
            about=f"{setting.about} With “{_AUTOMATIC}” it is chosen for you.",
        )
        for setting in _SETTINGS
    )
    method = WEIGHTINGS.get(given.get("weighting", "")) or given.get("method", "skipgram")
    start = Setting("start", "Start", _STARTS[0], "Going on from a model adds new words.", _STARTS)
    return [Setting("method", "Method", method, choices=list(_METHODS)), *numbers, start]


def read_form(answers: Answers) -> tuple[Answers, bool]:
    """The method with those of its settings that were given, checked, and whether to resume."""
    method, fixed = _METHODS[answers["method"]]
    given = {
        setting.name: setting.parse(text)
        for setting in _SETTINGS
        if setting.name in METHODS[method]
        and (text := answers[setting.name].strip()) not in ("", _AUTOMATIC)
    }
    Settings.suited_to(1, method, **given)
    return {"method": method, **fixed, **given}, answers["start"] != _STARTS[0]


def kernel_modules(given: Answers) -> list[str]:
    """Only this method's, so that a first run does not wait for the others to compile."""
    method = given.get("method", "skipgram")
    shared = ["windows"] if "negative" in METHODS[method] else ["cooccurrence"]
    names = [method, "sketch", *shared, *["subwords", "bags"] * (method == "fasttext")]
    return [f"lexiscope.vectors.{name}" for name in names]


def train(
    text: OpenText,
    given: Answers,
    resume: InUse | None,
    on_epoch: Callable[[float], None],
    progress: Progress,
) -> InUse:
    earlier = cast("lx.Vectors", resume.model) if resume else None

    def learn() -> lx.Vectors:
        tokens = text.tokenized(progress)
        return lx.Vectors.train(
            tokens, progress=progress, on_epoch=on_epoch, resume=earlier, **given
        )

    warm(progress, *kernel_modules(given))
    settings = ["vectors", {"method": "skipgram", **given}, earlier and model_digest(earlier)]
    used = trained(text, settings, learn, progress)
    if not resume:
        used.commands = [command(cast("lx.Vectors", used.model).settings, text, "vectors.lxs")]
    return used


def command(settings: dict[str, Any], text: OpenText, file: str) -> list[str]:
    """How a command asks for a trained model."""
    method = settings["method"]
    flags = [part for name in METHODS[method] for part in (flag(name), str(settings[name]))]
    return ["train", method, *text.arguments, *text.tokenizer_arguments, *flags, "-o", file]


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
        self.show(Plot([Series(range(1, len(losses) + 1), losses)], "epoch", "mean loss"))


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
