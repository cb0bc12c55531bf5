"""The app as a process: getting the keyboard, and leaving promptly."""

from __future__ import annotations

import gc
import os
import select
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from lexiscope.errors import InputError
from lexiscope_tui.caching import finish_caching

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp

_NO_TERMINAL = (
    "The app needs a terminal, on stderr too. "
    "Over SSH use `ssh -t`; in a script see `lexiscope --help`."
)
_SECONDS_TO_STOP = 0.35
# How long a job's Python code may keep the keys waiting. Python's own figure is five times this.
_SWITCH_SECONDS = 0.001
# Small collections of garbage, often. A large one would hold a key up for a tenth of a second.
_COLLECTIONS = (2000, 5, 2000)


def take_keyboard() -> None:
    """Where text is piped in, keep the pipe as `sys.stdin` and read keys from the terminal."""
    if not os.isatty(2):
        raise InputError(_NO_TERMINAL)
    if os.isatty(0):
        return
    try:
        keyboard = os.open("/dev/tty", os.O_RDWR)
    except OSError:
        raise InputError(_NO_TERMINAL) from None
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(keyboard, 0)
    os.close(keyboard)


def run_to_the_end(app: LexiscopeApp) -> None:
    def leave_soon(*_: object) -> None:
        # On a thread, since a message posted from a signal handler would not wake an idle app.
        threading.Thread(target=_leave, args=(app,), daemon=True).start()

    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*_COLLECTIONS)
    if app.driver_class.__name__ == "LinuxDriver":
        from lexiscope_tui.terminal.escape import PromptEscapeDriver

        app.driver_class = PromptEscapeDriver
    for name in ("SIGHUP", "SIGTERM", "SIGINT"):
        if number := getattr(signal, name, None):
            signal.signal(number, leave_soon)
    if hasattr(select, "poll"):
        threading.Thread(target=_leave_with_the_terminal, args=(app,), daemon=True).start()
    app.run()
    if app.jobs.unstoppable_threads:
        with suppress(OSError):  # the terminal may be gone
            print("Waiting for a model to be saved…", file=sys.stderr)
    if not _finish(app):
        # A thread is still in compiled code, on arrays that an orderly exit would free.
        os._exit(app.return_code or 0)
    if app.return_code:
        sys.exit(app.return_code)


def _leave_with_the_terminal(app: LexiscopeApp) -> None:
    """A terminal can close with no SIGHUP, and Textual would then spin on its end of file."""
    watch = select.poll()
    watch.register(0, select.POLLHUP)
    if any(events & select.POLLHUP for _, events in watch.poll()):
        _leave(app)


def _leave(app: LexiscopeApp) -> None:
    """Ask, then insist: with its terminal gone, the app may never finish writing to it."""
    app.call_later(app.exit)
    time.sleep(_SECONDS_TO_STOP)
    _finish(app)
    os._exit(1)


def _finish(app: LexiscopeApp) -> bool:
    """Stop the jobs, except that a model which is being saved is saved. Returns whether every
    thread has ended."""
    app.jobs.close(0)
    for thread in app.jobs.unstoppable_threads:
        thread.join()
    started = time.monotonic()
    is_cached = finish_caching(_SECONDS_TO_STOP)
    return app.jobs.close(started + _SECONDS_TO_STOP - time.monotonic()) and is_cached
