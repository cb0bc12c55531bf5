"""Fetching what the catalogue names: once, into the cache, and checked against its checksum."""

import logging
import os
from pathlib import Path

from lexiscope.errors import InputError
from lexiscope.native.cache import user_cache
from lexiscope.progress import Progress
from lexiscope_corpora import CORPORA, Download, Entry

_PATIENCE_SECONDS = 15


def fetch(entry: Entry, progress: Progress | None = None) -> list[Path]:
    """An entry's files on this machine."""
    progress = progress or Progress()
    if not is_here(entry):
        progress.note(f"{entry.name}: {entry.credit}.")
    return [*entry.files(), *(_retrieve(each, progress) for each in entry.downloads)]


def named(source: object, entries: dict[str, Entry]) -> Entry | None:
    """A path that exists comes before an entry of the same name."""
    return entries.get(source) if isinstance(source, str) and not os.path.lexists(source) else None


def must_download(source: str) -> bool:
    entry = named(source, CORPORA)
    return entry is not None and not is_here(entry)


def is_here(entry: Entry) -> bool:
    return all(place_of(download).is_file() for download in entry.downloads)


def place_of(download: Download) -> Path:
    return user_cache() / "data" / download.file


class _Bar:
    """A `Progress` in the shape of the bar that pooch drives."""

    def __init__(self, name: str, progress: Progress) -> None:
        self.total, self._stage, self._progress = 0, f"Downloading {name}", progress
        progress.start(self._stage)

    def update(self, amount: int) -> None:
        self._progress.total = self.total or None
        self._progress.advance(amount)

    def reset(self) -> None:
        self._progress.done = 0

    def close(self) -> None:
        pass


def _retrieve(download: Download, progress: Progress) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    place = place_of(download)

    def over_http(url: str, output: str, _: object) -> None:
        bar = _Bar(download.file, progress)
        options = {"chunk_size": 1 << 16, "timeout": _PATIENCE_SECONDS}
        pooch.HTTPDownloader(progressbar=bar, **options)(url, output, None)

    by_hand = f"Get {download.url} some other way, and put it at {place}"
    stale = f"{place} fails its checksum. " if place.exists() else ""
    try:
        pooch.retrieve(
            download.url, download.checksum, place.name, place.parent, downloader=over_http
        )
    except OSError as error:  # the errors of requests are among these
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = (
            f"the server said {status}" if status else error.strerror or "no network, or no answer"
        )
        raise InputError(f"{stale}Cannot download {download.file}: {cause}. {by_hand}") from error
    except ValueError as error:
        raise InputError(
            f"The download of {download.file} fails its checksum. {by_hand}"
        ) from error
    return place
