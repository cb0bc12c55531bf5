"""The app as a process: getting the keyboard, and leaving promptly."""

from __future__ import annotations

import os
import signal
import sys
from typing import TYPE_CHECKING

from lexiscope.errors import InputError

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp

_SECONDS_TO_STOP = 0.5
# How long a job's Python code may keep the keys waiting. Python's own figure is five times this.
_SWITCH_SECONDS = 0.001


def take_keyboard() -> None:
    """Where text is piped in, keep the pipe as `sys.stdin` and read keys from the terminal."""
    if os.isatty(0):
        return
    try:
        keyboard = os.open("/dev/tty", os.O_RDWR)
    except OSError:
        raise InputError(
            "The app needs a terminal. Over SSH use `ssh -t`; in a script see `lexiscope --help`."
        ) from None
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(keyboard, 0)
    os.close(keyboard)


def run_to_the_end(app: LexiscopeApp) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    for name in ("SIGHUP", "SIGTERM"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: app.call_later(app.exit))
    app.run()
    if not app.jobs.close(_SECONDS_TO_STOP):
        # A thread is still in compiled code, on arrays that an orderly exit would free.
        os._exit(app.return_code or 0)
    if app.return_code:
        sys.exit(app.return_code)
