"""From what a user names (a file, folder, glob, `-` or catalogue entry) to text files."""

import difflib
import glob
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from lexiscope.corpus.downloads import fetch
from lexiscope.corpus.files import NotTextError, TextFile, reading
from lexiscope.errors import InputError, require
from lexiscope.loading import is_model_file
from lexiscope.progress import Progress
from lexiscope.storage.atomic import user_path
from lexiscope_corpora import CORPORA


@dataclass
class Found:
    files: list[TextFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    unit: str | None = None


def find_files(source: str, encoding: str, progress: Progress | None = None) -> Found:
    """A path that exists comes before a catalogue entry of the same name."""
    path = user_path(source)
    if source == "-":
        require(sys.stdin, "Standard input is closed. Name a file.")
        return Found([TextFile.piped("standard input", sys.stdin.buffer, encoding)])
    if source and os.path.exists(path):  # noqa: PTH110 - Path.exists raises on an overlong name
        if path.is_dir():
            return _gather(source, [path], encoding)
        file = TextFile.at(path, encoding)
        if progress and is_model_file(path) and _is_text(file):  # a guess, so it is not refused
            progress.note(f"{source} looks like a model's file, and was read as text.")
        return Found([file])
    if entry := CORPORA.get(source):
        return Found([TextFile.at(file) for file in fetch(entry, progress)], unit=entry.unit)
    if matches := glob.glob(str(path), recursive=True) if source else []:  # noqa: PTH207
        return _gather(source, sorted(map(Path, matches)), encoding)
    close = difflib.get_close_matches(source, CORPORA, n=1)
    remedy = f"Did you mean the corpus {close[0]}?" if close else "Check the path."
    raise InputError(f"{source or repr(source)} does not exist. {remedy}")


def _gather(source: str, paths: list[Path], encoding: str) -> Found:
    """Every text file at or below `paths`, in name order, but no hidden file and no model."""
    found = Found()
    seen: set[Path] = set()
    pending = paths[::-1]
    while pending:
        path = pending.pop()
        if (real := Path(os.path.realpath(path))) in seen:
            continue
        seen.add(real)
        if path.name.startswith(".") and path not in paths:
            found.skipped.append(f"{path} (hidden)")
        elif path.is_dir():
            with reading(path):
                pending += sorted(path.iterdir(), reverse=True)
        elif is_model_file(path):
            found.skipped.append(f"{path} (a model)")
        elif path.is_file() and _is_text(file := TextFile.at(path, encoding)):
            found.files.append(file)
        else:
            found.skipped.append(f"{path} (not text)")
    if not found.files:
        raise InputError(f"{source} holds no text files. Choose a folder that does.")
    return found


def _is_text(file: TextFile) -> bool:
    try:
        next(file.chunks())
    except NotTextError:
        return False
    return True
