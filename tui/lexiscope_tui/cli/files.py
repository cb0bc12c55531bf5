"""Commands for any model file."""

from pathlib import Path

import lexiscope as lx
from lexiscope.storage.atomic import check_output
from lexiscope.storage.container import verify
from lexiscope_tui.cli.options import Json
from lexiscope_tui.cli.output import print_record


def info(file: str, /, *, json: Json = False) -> None:
    """Describe a model file, and check that it is whole.

    Parameters
    ----------
    file
        A tokenizer, a language model or vectors.
    """
    model = lx.load(file)
    verify(model.to_record())
    path = Path(file).expanduser()
    size = path.stat().st_size if path.is_file() else None
    print_record({"kind": model.kind, **model.describe(), "file_bytes": size}, json)


def convert(source: str, output: str, /) -> None:
    """Write a model in another format.

    Parameters
    ----------
    source
        A tokenizer, a language model or vectors.
    output
        The file to write. Its ending picks the format.
    """
    check_output(output, [source])
    lx.load(source).save(output)
