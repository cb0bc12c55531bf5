"""A program in a pseudo-terminal, with the time at which each piece of its output came."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Sequence
from typing import Self

ROWS, COLUMNS = 24, 80

# A move with text after it. Every frame ends in a bare move, to where the user is typing.
_MOVE = re.compile(rb"\x1b\[(\d+);\d+H(?:\x1b\[[0-9;]*m)*[^\x1b]")
_ESCAPE = re.compile(rb"\x1b\[[0-9;?<>$]*[A-Za-z]")


class Terminal:
    def __init__(
        self, command: Sequence[str], size: tuple[int, int] = (ROWS, COLUMNS), /, **environment: str
    ) -> None:
        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color"} | environment,
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            self.quit()
        os.close(self._ours)

    def send(self, keys: str) -> float:
        sent = time.perf_counter()
        os.write(self._ours, keys.encode())
        return sent

    def read(self, seconds: float) -> bytes:
        """The next output, or nothing if there is none for this long."""
        ready, _, _ = select.select([self._ours], [], [], max(seconds, 0))
        return os.read(self._ours, 1 << 16) if ready else b""

    def wait_for(self, text: str, patience: float = 120) -> float:
        """The time at which the text was painted."""
        seen = b""
        while text.encode() not in _ESCAPE.sub(b"", seen):
            if not (more := self.read(patience)):
                raise TimeoutError(f"{text!r} never appeared")
            seen = seen[-4096:] + more
        return time.perf_counter()

    def wait_for_quiet(self, seconds: float) -> None:
        while self.read(seconds):
            pass

    def painted(self, rows: range, quiet: float, patience: float) -> tuple[float | None, bytes]:
        """When these rows were last written to before being left `quiet`, and all the output."""
        last, output = None, b""
        deadline = time.perf_counter() + patience
        while more := self.read(deadline - time.perf_counter()):
            output += more
            if rows_written(more).intersection(rows):
                last = time.perf_counter()
                deadline = last + quiet
        return last, output

    def quit(self) -> float:
        """The seconds from Ctrl-Q to the end of the process."""
        sent = self.send("\x11")
        try:
            while self.process.poll() is None:
                self.read(0.005)
        except OSError:  # the terminal has closed
            self.process.wait()
        return time.perf_counter() - sent


def rows_written(output: bytes) -> set[int]:
    return {int(row) for row in _MOVE.findall(output)}
