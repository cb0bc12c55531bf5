"""Folders for what is kept between runs. That holds users' text, so it is theirs alone."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

OWNER_ONLY = 0o600
_DRAFT = re.compile(r"\.lexiscope-[0-9a-f]{12}\.part")
_SECONDS_UNTIL_ABANDONED = 120


def make_private(folder: Path) -> None:
    """Raises `OSError` for a folder that cannot be made, or that is someone else's."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)


def own_files(folder: Path, name: re.Pattern[str]) -> list[tuple[Path, os.stat_result]]:
    """The regular files whose names match, newest first. Another process may be removing them."""
    found = []
    with suppress(OSError), os.scandir(folder) as listing:
        for item in listing:
            with suppress(OSError):
                if name.fullmatch(item.name) and item.is_file(follow_symlinks=False):
                    found.append((Path(item.path), item.stat()))
    return sorted(found, key=lambda file: -file[1].st_mtime_ns)


def remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def remove_abandoned_drafts(folder: Path) -> None:
    """What `write_atomically` leaves behind when its process is killed."""
    for path, status in own_files(folder, _DRAFT):
        if time.time() - status.st_mtime > _SECONDS_UNTIL_ABANDONED:
            remove(path)
