"""Every model that the app trains goes through here, and so through the cache. For jobs."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from lexiscope.progress import Progress
from lexiscope_tui.jobs import ended, give_way
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.workspace import Commands, InUse

if TYPE_CHECKING:
    from lexiscope.storage.model import Model

_WRITER = "cache writer"
_SECONDS_TO_SHOW_IT = 0.25
_SECONDS_WORTH_A_WAIT = 10
_SECONDS_FOR_WRITERS = 30
_hurry = threading.Event()


def trained(
    text: OpenText,
    settings: object,
    train: Callable[[], Model],
    progress: Progress,
    commands: Commands = (),
) -> InUse:
    """`settings` are plain values: all that `train` depends on, besides the text."""
    from lexiscope.storage.model_cache import ModelCache, cache_key

    cache, key = ModelCache.usual(), cache_key(text.fingerprint(progress), settings)
    if (found := cache.get(key)) is not None and text.is_unchanged(progress):
        return InUse(found, text=text, key=key, commands=commands)
    started = time.monotonic()
    model = train()
    if not text.is_unchanged(progress):
        progress.note(f"The files of {text.name} have changed. Open it again to read them anew.")
        return InUse(model, text=text, commands=commands)

    def write() -> None:
        """No one waits for the disk, and the model's first answer does not compete with it."""
        give_way()
        _hurry.wait(_SECONDS_TO_SHOW_IT)
        cache.put(key, model)

    if time.monotonic() - started < _SECONDS_WORTH_A_WAIT:
        threading.Thread(target=write, name=_WRITER, daemon=True).start()
    else:  # once it is seen to be done, leaving the app must not lose it
        progress.start("Keeping it in the cache")
        cache.put(key, model)
    return InUse(model, text=text, key=key, commands=commands)


def finish_caching(seconds: float) -> bool:
    """Wait for the models that are being written. Returns whether all were in time."""
    _hurry.set()
    try:
        return ended([each for each in threading.enumerate() if each.name == _WRITER], seconds)
    finally:
        _hurry.clear()


def clear_cache(progress: Progress) -> int:
    """Returns the bytes that it held."""
    from lexiscope.storage.model_cache import ModelCache

    finish_caching(_SECONDS_FOR_WRITERS)
    cache = ModelCache.usual()
    size = cache.size
    cache.clear()
    return size
