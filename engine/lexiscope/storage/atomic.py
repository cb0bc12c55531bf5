"""Writing files so that a crash, a kill or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lexiscope.errors import InputError

PathLike = str | os.PathLike[str]


def user_path(path: PathLike) -> Path:
    """With `~` expanded. `Path.expanduser` would raise on a file called `~notes.txt`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, a path that cannot be written or that is an input."""
    given = user_path(path)  # a link to a pipe, such as /dev/stdout, resolves to nothing
    target = given.resolve()
    if os.fspath(path) == "-" or _is_redirected_to(given):
        raise InputError(f"Cannot write to standard output ({path}). Give a file's name.")
    if given.exists() and not given.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file. Give a file's name.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not all(os.access(place, os.W_OK) for place in (target.parent, target) if place.exists()):
        raise InputError(f"Cannot write {path}: permission denied. Choose another place.")
    sources = (user_path(source) for source in inputs)
    if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
        raise InputError(f"{path} is also an input and would be lost. Choose another output.")


def _is_redirected_to(target: Path) -> bool:
    """Replacing the file behind `>> all.txt` would lose what it held."""
    with suppress(OSError):
        return os.path.samestat(target.stat(), os.fstat(1))
    return False


@contextmanager
def write_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is complete and on the disk."""
    check_output(path)
    target = user_path(path).resolve()
    draft = target.with_name(f".lexiscope-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
