"""Open any model file, told by its content."""

import pkgutil
from pathlib import Path
from typing import TypeVar, overload

from lexiscope.corpus.files import reading
from lexiscope.errors import InputError, LexiscopeError
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.container import MAGIC, read_record
from lexiscope.storage.model import Model
from lexiscope.storage.record import Record, damaged

_Wanted = TypeVar("_Wanted", bound=Model)

# By name, so that opening one kind of model does not import all the others.
_CLASSES = {
    "words": "lexiscope.tokenize.words:Words",
    "whitespace": "lexiscope.tokenize.whitespace:Whitespace",
    "chars": "lexiscope.tokenize.characters:Characters",
    "bpe": "lexiscope:BPE",
    "ngram": "lexiscope:NgramModel",
    "vectors": "lexiscope:Vectors",
}


@overload
def load(path: PathLike) -> Model: ...
@overload
def load(path: PathLike, wanted: type[_Wanted]) -> _Wanted: ...
def load(path: PathLike, wanted: type[Model] = Model) -> Model:
    """Open a model. With `wanted`, any other kind is refused, except that a model which carries
    a tokenizer serves where a tokenizer is wanted."""
    model = _read(Path(path).expanduser())
    for candidate in (model, getattr(model, "tokenizer", None)):
        if isinstance(candidate, wanted):
            return candidate
    raise InputError(f"{path} holds {model.noun} ({model.label}), but {wanted.noun} is needed.")


def is_model_file(path: PathLike) -> bool:
    """Whether `load` would know the file, as opposed to it being a corpus."""
    path = Path(path).expanduser()
    return path.is_file() and _head(path).startswith(MAGIC)


def restore(record: Record, wanted: type[_Wanted]) -> _Wanted:
    """The model in a record, or in one of its parts."""
    if record.kind not in _CLASSES:
        raise InputError(f"{record.source} holds a {record.kind!r} model. Upgrade Lexiscope.")
    model: _Wanted = pkgutil.resolve_name(_CLASSES[record.kind]).from_record(record)
    record.check(isinstance(model, wanted), f"it has {model.noun} in the wrong place")
    return model


def _read(path: Path) -> Model:
    if not _head(path).startswith(MAGIC):
        raise InputError(f"{path} is not a model file. Make one with `lexiscope train`.")
    try:
        with reading(path):
            return restore(read_record(path), Model)
    except LexiscopeError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(str(path), f"its header makes no sense ({error})") from error


def _head(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        return file.read(len(MAGIC))
