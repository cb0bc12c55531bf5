"""Opening whatever a user names, corpora and model files alike. This runs in a job."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import lexiscope as lx
from lexiscope.corpus.downloads import named
from lexiscope.errors import require
from lexiscope.progress import Progress
from lexiscope_corpora import CORPORA, PRETRAINED
from lexiscope_tui.open_text import READING, OpenText, stamp, warm
from lexiscope_tui.workspace import InUse, Workspace

if TYPE_CHECKING:
    from lexiscope.storage.model import Model

_BESIDE_A_TOKENIZER = ("tokenizer_config.json", "config.json")
_OPTIONS_BY_KIND = {"bpe": ["split"], "ngram": ["tokenizer", "split"], "vectors": ["first"]}


@dataclass(frozen=True)
class Request:
    """What the user named, and how to read it."""

    paths: Sequence[str] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)
    """For a corpus: fields of `OpenText`."""
    loading: Mapping[str, Any] = field(default_factory=dict)
    """For a model: options of `load`."""

    @classmethod
    def of(
        cls, paths: Sequence[str], reading: Mapping[str, Any], loading: Mapping[str, Any]
    ) -> Request:
        """With only the options that the user gave."""
        usual = OpenText().settings
        given = {name: value for name, value in reading.items() if value != usual[name]}
        return cls(list(paths), given, {name: value for name, value in loading.items() if value})


@dataclass
class Opened:
    text: OpenText | None = None
    models: list[InUse] = field(default_factory=list)
    outdated: list[OpenText] = field(default_factory=list)
    """Earlier openings of the text, whose files have changed since."""


def open_paths(request: Request, workspace: Workspace, progress: Progress) -> Opened:
    models = {path: model for path in request.paths if (model := _model_path(path))}
    opened, current = Opened(), workspace.text
    if sources := tuple(path for path in request.paths if path not in models):
        text = OpenText(sources, tokenizer=current.tokenizer, **request.reading)
        opened.text = open_text(text, progress)
    for path in models.values():
        used = open_model(path, progress, options=request.loading)
        if isinstance(used.model, lx.Tokenizer) and used.role != "bpe":
            text = opened.text or current
            opened.text = text.changed(path, text.unit)
        else:
            opened.models.append(used)
    if opened.text:
        opened.text = _already_open(opened.text, workspace, progress) or opened.text
        opened.outdated = [t for t in workspace.texts if _outdates(opened.text, t, progress)]
    return opened


def open_text(text: OpenText, progress: Progress) -> OpenText:
    """Its start is read here, so one that is missing, empty or not text never replaces another."""
    piped = "-" not in text.sources or not sys.stdin.isatty()
    require(piped, "Nothing is piped in for - to read. Try: cat notes.txt | lexiscope -")
    whole = replace(text, sample_size=None)
    corpus = whole.corpus(progress)
    warm(progress, READING)
    next(corpus.blocks(progress))
    return whole.fitted(text.sample_size, progress)


def _already_open(text: OpenText, workspace: Workspace, progress: Progress) -> OpenText | None:
    """The same files read the same way, if they are as they were. It has its models with it."""
    for known in workspace.texts:
        if known.settings == text.settings and known.has("corpus"):
            same = known.fingerprint(progress) == text.fingerprint(progress)
            if same and known.is_unchanged(progress):
                return known
    return None


def _outdates(text: OpenText, known: OpenText, progress: Progress) -> bool:
    if known is text or known.sources != text.sources:
        return False
    has_changed = known.known_fingerprint is not None and not known.is_unchanged(progress)
    return has_changed or known.settings == text.settings


def open_model(
    path: str,
    progress: Progress,
    wanted: type[Model] | None = None,
    options: Mapping[str, Any] | None = None,
) -> InUse:
    from lexiscope.storage.model import Model

    warm(progress, "lexiscope")  # there is no telling which kernels it will need
    progress.start("Checking the file")
    stamps, given = {path: stamp(path)}, options or {}
    model = lx.load(path, wanted or Model, progress=progress, **given)
    needed = {name: given[name] for name in _OPTIONS_BY_KIND.get(model.kind, ()) if given.get(name)}
    return InUse(model, path, needed, stamps=stamps)


def _model_path(path: str) -> str | None:
    """What `load` should be given, unless this is a corpus."""
    from lexiscope.loading import is_hub_name, is_model_file, model_file

    if named(path, CORPORA):
        return None
    if named(path, PRETRAINED) or is_hub_name(path) or (_is_file(path) and is_model_file(path)):
        return path
    # A folder of texts may have a tokenizer in it too, but not a model's other files.
    if any(_is_file(f"{path}/{name}") for name in _BESIDE_A_TOKENIZER):
        return str(file) if (file := model_file(path)).is_file() else None
    return None


def _is_file(path: str) -> bool:
    return os.path.isfile(os.path.expanduser(path))  # noqa: PTH111, PTH113 - these never raise
