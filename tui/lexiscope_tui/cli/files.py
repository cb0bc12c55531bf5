"""Commands for any model file."""

from pathlib import Path

import lexiscope as lx
from lexiscope.loading import model_file
from lexiscope.storage.atomic import check_output, user_path
from lexiscope.storage.container import verify
from lexiscope.storage.model import Model
from lexiscope_tui.cli.options import OPENING, FileName, Json, Opening, note_companion
from lexiscope_tui.cli.output import note, print_record


def info(file: FileName, /, *, opening: Opening = OPENING, json: Json = False) -> None:
    """Describe a model file, and check that it is whole.

    Example: lexiscope info model.lxs

    Parameters
    ----------
    file
        A tokenizer, a language model or vectors.
    """
    model = opening.model(file, Model)
    verify(model.to_record())
    path = user_path(file)
    size = path.stat().st_size if path.is_file() else None
    print_record({"kind": model.kind, **model.describe(), "file_bytes": size}, json)


def convert(source: FileName, output: FileName, /, *, opening: Opening = OPENING) -> None:
    """Write a model in another format.

    Example: lexiscope convert model.lxs model.arpa

    Parameters
    ----------
    source
        A tokenizer, a language model or vectors.
    output
        The file to write. Its ending picks the format.
    """
    check_output(output, [model_file(source)])
    as_vectors = Path(output).suffix.lower() in lx.Vectors.exporters()  # a neural model has some
    model = opening.model(source, lx.Vectors if as_vectors else Model)
    model.save(output)
    note(f"Saved {output}: {model.label}.")
    note_companion(output)
