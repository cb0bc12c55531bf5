"""A workspace as plain data, and back. A model is kept as its file or its key in the cache."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import lexiscope as lx
from lexiscope.errors import CancelledError, InputError, LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.open_text import OpenText, stamp, warm
from lexiscope_tui.opening import open_model, open_text
from lexiscope_tui.panes.language import NGRAM_KERNELS
from lexiscope_tui.workspace import InUse, Workspace, latest_unchanged

if TYPE_CHECKING:
    from lexiscope.storage.model import Model

Data = dict[str, Any]


def describe(workspace: Workspace) -> Data:
    """Quick, and it touches no file."""
    texts, loaded = workspace.texts, workspace.loaded()
    return {
        "texts": [{"settings": t.settings, "fingerprint": t.known_fingerprint} for t in texts],
        "models": [
            {
                "kind": used.model.kind,
                "shape": _shape(used.model),
                "text": texts.index(used.text) if used.text in texts else None,
                "options": dict(used.options),
                **{n: getattr(used, n) for n in ("path", "key", "commands", "part", "stamps")},
                "in_use": used in workspace.models.values(),
                "is_rival": used is workspace.rival,
                "is_shelved": used in workspace.shelf,
            }
            for used in loaded
        ],
        "recipes": workspace.recipes,
    }


def rebuild(data: Data, named: Sequence[str], progress: Progress) -> Workspace:
    """Only the corpus in use must be there. Whatever else is gone or has changed gets a note.
    A pipe is read only if it is among the paths `named` at this start."""
    texts: dict[int, OpenText] = {}
    unchanged = set()
    for index, entry in enumerate(data["texts"]):
        text = OpenText(**entry["settings"] | {"sources": tuple(entry["settings"]["sources"])})
        try:
            _refuse_pipes([source for source in text.sources if source not in named])
            texts[index] = text = open_text(text, progress)
            if entry["fingerprint"] in (None, text.fingerprint(progress)):
                unchanged.add(index)
            else:
                progress.note(f"{text.name} has changed, so its models are trained anew.")
        except LexiscopeError as error:
            if index == 0 or isinstance(error, CancelledError):
                raise
            texts.pop(index, None)
            progress.note(str(error))
    current, *others = texts.values()
    workspace = Workspace(current, other_texts=others, recipes=data["recipes"])
    for entry in data["models"]:
        if entry["text"] is None or entry["text"] in unchanged:
            try:
                _place(workspace, entry, _revive(entry, texts.get(entry["text"]), progress))
            except (InputError, lx.SettingError) as error:
                progress.note(str(error))
    return workspace


def _place(workspace: Workspace, entry: Data, used: InUse) -> None:
    if entry["is_shelved"]:
        workspace.shelf.append(used)
    if entry["in_use"]:
        workspace.models[used.role] = used
    if entry["is_rival"] and used.role == "language":
        workspace.rival = used


def _revive(entry: Data, text: OpenText | None, progress: Progress) -> InUse:
    if path := entry["path"]:
        _refuse_pipes([path])
        used = open_model(path, progress, options=entry["options"])
        if entry["stamps"].get(path, stamp(path)) != stamp(path):
            progress.note(f"{path} has changed, and is shown as it is now.")
            return used
    else:
        if text and entry["kind"] == "ngram":
            warm(progress, *text.kernel_modules, *NGRAM_KERNELS)
        else:
            warm(progress, "lexiscope")
        progress.start("Checking the cache")
        if (model := _kept_model(entry)) is None:
            source = text.name if text else entry["part"]
            raise InputError(f"A model of {source} is not in the cache, so it must be retrained.")
        used = InUse(model, text=text, key=entry["key"], part=entry["part"])
    used = used.derived(_reshaped(used.model, entry["kind"], entry["shape"]), entry["commands"])
    return replace(used, stamps=entry["stamps"])


def _kept_model(entry: Data) -> Model | None:
    """From the cache, or else from a file that the user saved it to."""
    from lexiscope.storage.model_cache import ModelCache

    if entry["key"] and (model := ModelCache.usual().get(entry["key"])) is not None:
        return model
    return lx.load(file) if (file := latest_unchanged(entry["stamps"])) else None


def _refuse_pipes(paths: Sequence[str]) -> None:
    for path in paths:
        if path == "-" or path.startswith("/dev/fd/") or (stamp(path) and Path(path).is_fifo()):
            raise InputError("Piped text cannot be read again: run the same command to go back.")


def _shape(model: Model) -> Data:
    """Whatever may set a derived model apart from the one in its file or in the cache."""
    if model.kind == "bpe":
        return {"merges": len(cast("lx.BPE", model).table)}
    if model.kind == "ngram" and (smoothing := cast("lx.NgramModel", model).smoothing):
        return {"order": cast("lx.NgramModel", model).order, "smoothing": asdict(smoothing)}
    return {}


def _reshaped(model: Model, kind: str, shape: Data) -> Model:
    from lexiscope.loading import pick

    if kind == "vectors":
        return pick(model, lx.Vectors, "The file")
    if model.kind != kind or shape == _shape(model) or not shape:
        return model
    if kind == "bpe":
        return cast("lx.BPE", model).truncated(shape["merges"])
    settings = shape["smoothing"]
    weights = settings["lambdas"] and tuple(settings["lambdas"])
    smoothing = lx.Smoothing(**settings | {"lambdas": weights})
    return cast("lx.NgramModel", model).smoothed(smoothing, shape["order"])
