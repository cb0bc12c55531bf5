"""Every model that the app trains goes through here, and so through the cache. For jobs."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from lexiscope.progress import Progress
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.workspace import Commands, InUse

if TYPE_CHECKING:
    from lexiscope.storage.model import Model

_WRITER = "cache writer"
_SECONDS_TO_SHOW_IT = 0.25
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
    model = train()
    if not text.is_unchanged(progress):
        progress.note(f"The files of {text.name} have changed. Open it again to read them anew.")
        return InUse(model, text=text, commands=commands)

    def write() -> None:
        """No one waits for the disk, and the model's first answer does not compete with it."""
        _hurry.wait(_SECONDS_TO_SHOW_IT)
        cache.put(key, model)

    threading.Thread(target=write, name=_WRITER, daemon=True).start()
    return InUse(model, text=text, key=key, commands=commands)


def finish_caching(seconds: float) -> bool:
    """Wait for the models that are being written. Returns whether all were in time."""
    _hurry.set()
    deadline = time.monotonic() + seconds
    writers = [thread for thread in threading.enumerate() if thread.name == _WRITER]
    for writer in writers:
        writer.join(max(deadline - time.monotonic(), 0))
    _hurry.clear()
    return not any(writer.is_alive() for writer in writers)
