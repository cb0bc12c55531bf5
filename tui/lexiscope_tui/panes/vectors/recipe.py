"""The settings of a set of vectors: in a form, as training, and as a command."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope.storage.model_cache import model_digest
from lexiscope.vectors.settings import METHODS, WEIGHTINGS, Settings, flag
from lexiscope_tui.caching import trained
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.open_text import OpenText, warm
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
