"""No error ends the app, which may hold hours of training. It becomes a line of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from textual.actions import SkipAction
from textual.message import Message
from textual.message_pump import MessagePump

from lexiscope.errors import CancelledError, LexiscopeError


def explained(error: Exception) -> LexiscopeError:
    """Any failure as one line, since none of them may end the app."""
    if isinstance(error, LexiscopeError):
        return error
    if isinstance(error, MemoryError):
        return LexiscopeError("Out of memory. Try a smaller corpus or smaller settings.")
    return _fault(error)


def _fault(error: Exception) -> LexiscopeError:
    return LexiscopeError(f"A fault in Lexiscope: {type(error).__name__}: {error}")


@contextmanager
def reported(app: Any) -> Iterator[None]:
    try:
        yield
    except SkipAction:
        raise
    except Exception as error:
        app.tell(str(explained(error)), error=not isinstance(error, CancelledError))


class Guarded(MessagePump):
    """For whatever handles messages. Textual would stop it, and the app, at its first error."""

    async def _dispatch_message(self, message: Message) -> None:
        with reported(self.app):
            await super()._dispatch_message(message)
