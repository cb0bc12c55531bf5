"""Opening whatever a user names, corpora and model files alike. This runs in a job."""

import os
import pkgutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import lexiscope as lx
from lexiscope.corpus.downloads import named
from lexiscope.errors import require
from lexiscope.progress import Progress
from lexiscope_corpora import PRETRAINED
from lexiscope_tui.panes import PANES
from lexiscope_tui.workspace import READING, InUse, OpenText, Role, warm


@dataclass
class Opened:
    text: OpenText
    models: dict[Role, InUse] = field(default_factory=dict)
    rivals: list[InUse] = field(default_factory=list)
    """Language models after the first."""
    vectors: list[InUse] = field(default_factory=list)


def open_paths(
    paths: Sequence[str],
    current: OpenText,
    how: OpenText,
    loading: Mapping[str, Any],
    progress: Progress,
) -> Opened:
    """A new corpus is read as `how` says, and a model with the options in `loading`. The corpus's
    start is read here, so that one which is missing, empty or not text never replaces `current`."""
    from lexiscope.loading import is_model_file

    piped = "-" not in paths or not sys.stdin.isatty()
    require(piped, "Nothing is piped in for - to read. Try: cat notes.txt | lexiscope -")
    model_paths = [
        path
        for path in paths
        if named(path, PRETRAINED) or (_is_file(path) and is_model_file(path))
    ]
    opened = Opened(current)
    if sources := tuple(path for path in paths if path not in model_paths):
        opened.text = OpenText(
            sources, how.unit, how.encoding, current.tokenizer, how.column, how.plain
        )
        corpus = opened.text.corpus(progress)
        warm(progress, READING)
        next(corpus.blocks(progress))
        opened.text = opened.text.fitted(how.sample_size, progress)
    for path in model_paths:
        warm(progress, "lexiscope")  # there is no telling which kernels it will need
        progress.start("Checking the file")
        model = lx.load(path, progress=progress, **loading)
        if model.kind == "bpe":
            opened.models["bpe"] = InUse(model, path)
        elif isinstance(model, lx.Tokenizer):
            opened.text = opened.text.changed(path, opened.text.unit)
        elif isinstance(model, lx.LanguageModel) and "language" in opened.models:
            opened.rivals.append(InUse(model, path))
        elif model.kind == "vectors":
            opened.vectors.append(InUse(model, path))
            opened.models["vectors"] = opened.vectors[0]
        else:
            opened.models["language"] = InUse(model, path)
    return opened


def get_ready_for_anything(progress: Progress) -> None:
    """Import every pane and compile every kernel, so that no later key waits for either."""
    for entry in PANES.values():
        progress.advance(0)
        pkgutil.resolve_name(entry.class_path)
    warm(progress, "lexiscope")


def _is_file(path: str) -> bool:
    return os.path.isfile(os.path.expanduser(path))  # noqa: PTH111, PTH113 - these never raise
