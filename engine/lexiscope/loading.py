"""Open any model file, told by its content."""

import os
import pkgutil
import re
from pathlib import Path
from typing import Any, TypeVar, overload

from lexiscope.corpus.downloads import fetch, named
from lexiscope.corpus.files import TextFile, reading, rereadable
from lexiscope.errors import InputError, LexiscopeError, require
from lexiscope.formats import FORMATS, HEAD_BYTES, Format, Head
from lexiscope.storage.atomic import PathLike, user_path
from lexiscope.storage.container import MAGIC, read_record
from lexiscope.storage.model import Model
from lexiscope.storage.record import Record, damaged
from lexiscope_corpora import PRETRAINED

_Wanted = TypeVar("_Wanted", bound=Model)

# By name, so that opening one kind of model does not import all the others.
_CLASSES = {
    "words": "lexiscope.tokenize.words:Words",
    "whitespace": "lexiscope.tokenize.whitespace:Whitespace",
    "chars": "lexiscope.tokenize.characters:Characters",
    "bpe": "lexiscope:BPE",
    "ngram": "lexiscope:NgramModel",
    "neural": "lexiscope:NeuralModel",
    "mixture": "lexiscope:Mixture",
    "vectors": "lexiscope:Vectors",
}
# `owner/name`, where the name has no file ending (`Qwen2.5-0.5B` has none).
_HUB_NAME = re.compile(r"(\w[\w-]*)/(?!.*\.[A-Za-z]\w*$)\w[\w.-]*", re.ASCII)


@overload
def load(path: PathLike, **options: Any) -> Model: ...
@overload
def load(path: PathLike, wanted: type[_Wanted], **options: Any) -> _Wanted: ...
def load(path: PathLike, wanted: type[Model] = Model, **options: Any) -> Model:
    """Open a model: a file of ours or of another tool's, vectors by their name in the catalogue,
    or a tokenizer by its Hugging Face name.

    With `wanted`, any other kind is refused, except that a model serves for the tokenizer or
    the vectors that it carries. `options` give what a foreign file does not say, such as the
    `split` of a `.tiktoken` file. A file that has no use for one ignores it.
    """
    known = {option for format_ in FORMATS for option in format_.options}
    if unknown := options.keys() - known:
        raise TypeError(f"load() has no option {min(unknown)}: it has {', '.join(sorted(known))}")
    if entry := named(path, PRETRAINED):
        require(
            wanted is Model or wanted.noun.endswith("vectors"), f"{path} is a set of word vectors."
        )
        (path,) = fetch(entry, options.get("progress"))
    if is_hub_name(path) and (wanted is Model or wanted.noun.endswith("tokenizer")):
        model: Model = pkgutil.resolve_name("lexiscope.tokenize.bpe.formats.hub:read")(path)
    else:
        with rereadable(model_file(path)) as file:
            model = _read(file, options)
    return pick(model, wanted, path)


def pick(model: Model, wanted: type[_Wanted], name: object) -> _Wanted:
    """The model itself, or the tokenizer or the vectors that it carries."""
    if isinstance(model, wanted):
        return model
    for part in ("tokenizer", "vectors"):
        if isinstance(candidate := getattr(model, part, None), wanted):
            return candidate
    raise InputError(f"{name} holds {model.noun} ({model.label}), but {wanted.noun} is needed.")


def is_model_file(path: PathLike) -> bool:
    """Whether `load` would know the file, as opposed to it being a corpus."""
    path = user_path(path)
    return path.is_file() and (_is_ours(path) or _format_of(path) is not None)


def model_file(path: PathLike) -> Path:
    """The file that `load` reads. In a Hugging Face folder, that is its tokenizer."""
    inner = user_path(path) / "tokenizer.json"
    return inner if os.path.lexists(inner) else inner.parent


def is_hub_name(name: PathLike) -> bool:
    """Whatever could be a mistyped path is taken for one, and so never leaves the machine."""
    match = _HUB_NAME.fullmatch(name) if isinstance(name, str) else None
    return match is not None and not os.path.lexists(match[1])


def restore(record: Record, wanted: type[_Wanted]) -> _Wanted:
    """The model in a record, or in one of its parts."""
    if record.kind not in _CLASSES:
        raise InputError(f"{record.source} holds a {record.kind!r} model. Upgrade Lexiscope.")
    model: _Wanted = pkgutil.resolve_name(_CLASSES[record.kind]).from_record(record)
    record.check(isinstance(model, wanted), f"it has {model.noun} in the wrong place")
    return model


def _read(path: Path, options: dict[str, Any]) -> Model:
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a long name
        raise InputError(f"{path} is a folder with no tokenizer.json. Name a model file.")
    if _is_ours(path):
        if options.get("first") and (progress := options.get("progress")):
            progress.note(f"--first is for other tools' files, so {path} was opened whole.")
        return _read_ours(path)
    format_ = _format_of(path)
    if format_ is None:
        raise InputError(
            f"{path} is not a model file. Check the order of arguments, "
            "or make one with `lexiscope train`."
        )
    given = {name: options[name] for name in format_.options if options.get(name) is not None}
    model: Model = pkgutil.resolve_name(format_.reader)(path, **given)
    return model


def _read_ours(path: Path) -> Model:
    try:
        with reading(path):
            return restore(read_record(path), Model)
    except LexiscopeError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise damaged(str(path), f"its header makes no sense ({error})") from error


def _is_ours(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _format_of(path: Path) -> Format | None:
    head = Head(TextFile(str(path), path).head(HEAD_BYTES))
    return next((format_ for format_ in FORMATS if format_.matches(head)), None)
