"""A program in a pseudo-terminal: what it shows, and when each piece of its output came."""

import fcntl
import os
import select
import struct
import termios
import time
from collections.abc import Sequence
from typing import NamedTuple, Self

import psutil
import pyte
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.keys import _character_to_key

Size = tuple[int, int]
SMALL, LARGE = (80, 24), (160, 48)

_BUSY = "^C stop"
_LOSS_CURVE = "─ Loss"
_SAMPLING = "drawing…"  # the busy state of the samples, which wait for a pause in the typing
_SEQUENCES = {
    keys[0].value: sequence
    for sequence, keys in reversed(ANSI_SEQUENCES_KEYS.items())
    if isinstance(keys, tuple)
} | {"enter": "\r", "tab": "\t", "backspace": "\x7f"}
CHARACTERS = {_character_to_key(each): each for each in map(chr, range(32, 127))}
"""By Textual's names for their keys."""


class Response(NamedTuple):
    waited: float | None
    """Seconds until the result was painted whole, or a busy state was. None if nothing changed."""
    finished: float
    size: int


class Terminal:
    def __init__(
        self,
        command: Sequence[str],
        size: Size = SMALL,
        /,
        **variables: str,
    ) -> None:
        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", *reversed(size), 0, 0))
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.started = time.perf_counter()
        self.process = psutil.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color"} | variables,
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            self.quit()
        os.close(self._ours)

    def shows(self, text: str) -> bool:
        return any(text in self._row(y) for y in range(self._screen.lines))

    @property
    def is_busy(self) -> bool:
        return _BUSY in self._row(self._status_row)

    @property
    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def wait_for(self, text: str, patience: float = 300) -> float:
        """The time at which the text was painted."""
        came = time.perf_counter()
        while not self.shows(text):
            if self.shows("✗") or not (output := self._read(patience)):
                raise RuntimeError("\n".join([f"{text!r} never appeared:", *self._screen.display]))
            came = time.perf_counter()
            self._stream.feed(output)
        return came

    def press(
        self, key: str = "", quiet: float = 0.06, to_the_end: bool = True, once: bool = False
    ) -> Response:
        """Send a key, by Textual's name for it, and watch until nothing has happened for `quiet`
        seconds. Unless `to_the_end`, some other work is under way, and only the pane is watched.
        A key that starts a show is watched only until the screen has changed `once`."""
        sequence = _SEQUENCES.get(key) or CHARACTERS.get(key, key)
        sent = time.perf_counter()
        os.write(self._ours, sequence.encode())
        changed = busy = None
        size, watched = 0, self._cells(to_the_end)
        while True:
            cpu, moved = self.cpu_seconds, False
            for came, output in self._listen(quiet):
                sampling = self.shows(_SAMPLING)
                self._stream.feed(output)
                size += len(output)
                before, watched = watched, self._cells(to_the_end)
                if watched != before and not (sampling and not self.shows(_SAMPLING)):
                    changed, moved = came - sent, True
                if busy is None and to_the_end and self.is_busy:
                    busy = came - sent
            working = to_the_end and (self.is_busy or self.cpu_seconds > cpu + 0.015)
            unanswered = key and changed is None and time.perf_counter() < sent + 0.3
            if not ((moved and not once) or working or unanswered):
                return Response(busy or changed, changed or 0, size)

    def watch(self, seconds: float) -> int:
        """The bytes that come in this time."""
        output = b"".join(piece for _, piece in self._listen(seconds))
        self._stream.feed(output)
        return len(output)

    def quit(self) -> float:
        """The seconds from Ctrl-Q to the end of the process."""
        sent = time.perf_counter()
        os.write(self._ours, b"\x11")
        try:
            while self.process.poll() is None and time.perf_counter() < sent + 10:
                self._read(0.005)
            self.process.wait(1)
        except OSError:  # the terminal has closed
            self.process.wait()
        except psutil.TimeoutExpired:
            self.process.kill()
        return time.perf_counter() - sent

    @property
    def _status_row(self) -> int:
        return self._screen.lines - 2

    def _row(self, y: int) -> str:
        row = self._screen.buffer[y]
        return "".join(row[x].data for x in range(self._screen.columns))

    def _corner_of(self, title: str) -> tuple[int, int]:
        """The column and row at which a panel starts: below the screen, if it is not shown."""
        for y in range(self._screen.lines):
            if (x := self._row(y).find(title)) >= 0:
                return x, y
        return 0, self._screen.lines

    def _cells(self, everything: bool) -> dict[tuple[int, int], object]:
        """Unless `everything`, less what other work redraws: the status and the loss curve."""
        rows = range(self._screen.lines if everything else self._status_row)
        left, top = (0, self._screen.lines) if everything else self._corner_of(_LOSS_CURVE)
        blank = self._screen.default_char
        return {
            (x, y): cell
            for y in rows
            for x, cell in self._screen.buffer[y].items()
            if cell != blank and (x < left or y < top)
        }

    def _listen(self, seconds: float) -> list[tuple[float, bytes]]:
        """Output is only timed here. Drawing it would delay the next piece."""
        pieces, end = [], time.perf_counter() + seconds
        while output := self._read(end - time.perf_counter()):
            pieces.append((time.perf_counter(), output))
        return pieces

    def _read(self, seconds: float) -> bytes:
        ready, _, _ = select.select([self._ours], [], [], max(seconds, 0))
        return os.read(self._ours, 1 << 16) if ready else b""
