"""What the catalogue says of a corpus, an evaluation set or a set of pretrained vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Download:
    file: str
    """Its name in the cache."""
    url: str
    checksum: str


@dataclass(frozen=True)
class Entry:
    name: str
    summary: str
    credit: str
    files: Callable[[], list[Path]] = list
    """Those that come with the installation."""
    unit: str = "line"
    lesson: bool = False
    downloads: tuple[Download, ...] = ()
