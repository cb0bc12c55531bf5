"""Session files: one for each piece of work, named after the folder that it was done in."""

import json
import os
import re
import secrets
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from lexiscope.storage import private
from lexiscope.storage.atomic import user_path, write_atomically

Session = dict[str, Any]

VERSION = 1
_MOST_KEPT = 40
_FILE = re.compile(r"[0-9a-f]{8}-[0-9a-f]{8}\.json")


def new_file() -> Path:
    return _folder() / f"{_checksum(str(Path.cwd())):08x}-{secrets.token_hex(4)}.json"


def sessions_here() -> Iterator[tuple[Path, Session]]:
    """Newest first. One that is damaged, or of another version, is passed over."""
    here = str(Path.cwd())
    for path, _ in private.own_files(_folder(), _FILE):
        if path.name.startswith(f"{_checksum(here):08x}"):
            with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
                stored = json.loads(path.read_bytes())
                found = stored["version"], stored["folder"], stored["checksum"]
                if found == (VERSION, here, _checksum(stored["session"])):
                    yield path, stored["session"]


def write(path: Path, session: Session) -> None:
    head = {"version": VERSION, "folder": str(Path.cwd()), "checksum": _checksum(session)}
    private.make_private(path.parent)
    with write_atomically(path) as file:
        os.chmod(file.name, private.OWNER_ONLY)  # noqa: PTH101
        file.write(json.dumps({**head, "session": session}).encode())
    private.remove_abandoned_drafts(path.parent)
    for old, _ in private.own_files(path.parent, _FILE)[_MOST_KEPT:]:
        private.remove(old)


def as_stored(value: object) -> Any:
    """A copy, just as it would be read back."""
    return json.loads(json.dumps(value))


def _folder() -> Path:
    state = os.environ.get("LEXISCOPE_STATE") or platformdirs.user_state_path("lexiscope")
    return user_path(state) / "sessions"


def _checksum(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())
