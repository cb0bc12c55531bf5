"""Keys that arrive together, as they do over a slow link, take effect in the order typed.

Textual sends each key to the focused widget at once, and handles bindings later. So in `/war`, the
letters would go to the table that `/` was about to leave.
"""

from collections import deque
from dataclasses import dataclass
from typing import TypeVar

from textual import events
from textual.app import App
from textual.message import Message
from textual.timer import Timer

_Result = TypeVar("_Result")

# The first lap follows the key itself, and the second whatever message the key caused.
_LAPS = 2
_SECONDS_UNTIL_LOST = 0.05
_TEXT_KEYS = ("backspace", "enter")


@dataclass
class Chaser(Message):
    """Bubbles up behind a key, so when it reaches the app that key has been dealt with."""

    key: events.Event
    laps: int


class OrderedKeys(App[_Result]):
    def __init__(self, ansi_color: bool) -> None:
        super().__init__(ansi_color=ansi_color)
        self._typed_ahead: deque[events.Event] = deque()
        self._held: list[events.Event] = []
        self._in_hand: events.Event | None = None
        self._watchdog: Timer | None = None

    @property
    def has_keys_in_hand(self) -> bool:
        return self._in_hand is not None

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        self._typed_ahead.append(event)
        if self._in_hand is None:
            await self._hand_on()

    async def on_chaser(self, chaser: Chaser) -> None:
        if chaser.key is not self._in_hand:
            return
        if chaser.laps > 1:
            self._chase(chaser.key, chaser.laps - 1)
        else:
            await self._hand_on()

    def before_key(self) -> None:
        """Called as each key's turn comes."""

    def search_must_wait(self) -> bool:
        """Whether the text box that `/` leads to is not there yet."""
        return False

    async def release_keys(self) -> None:
        """Hand on a search that was typed too early."""
        self._typed_ahead.extendleft(reversed(self._held))
        self._held = []
        if self._in_hand is None:
            await self._hand_on()

    def _hold(self, key: events.Event) -> bool:
        """`/` and its text wait for their box, or the `q` of `/quay` would quit. Any other key
        gives the search up."""
        if isinstance(key, events.Key) and not key.is_printable and key.key not in _TEXT_KEYS:
            self._held = []
        elif self._held or (getattr(key, "character", "") == "/" and self.search_must_wait()):
            self._held.append(key)
        return bool(self._held)

    async def _hand_on(self) -> None:
        while self._typed_ahead and self._hold(self._typed_ahead[0]):
            self._typed_ahead.popleft()
        self._in_hand = key = self._typed_ahead.popleft() if self._typed_ahead else None
        if self._watchdog:
            self._watchdog.stop()
        if key is None:
            return
        # A chaser goes down with a dialog that closes under it.
        self._watchdog = self.set_interval(_SECONDS_UNTIL_LOST, lambda: self._chase(key, 1))
        self.before_key()
        await super().on_event(key)
        self._chase(key, _LAPS)

    def _chase(self, key: events.Event, laps: int) -> None:
        if self.screen_stack:
            (self.focused or self.screen).post_message(Chaser(key, laps))
