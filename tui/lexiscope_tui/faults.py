"""No error ends the app, which may hold hours of training. It becomes a line of text."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import isawaitable, isfunction
from typing import Any

from textual.actions import SkipAction
from textual.events import Event
from textual.message_pump import MessagePump
from textual.timer import Timer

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


def _guarded(app_of: Callable[..., Any], function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, reporting its errors to the app that `app_of` finds from its arguments."""

    @wraps(function)
    def guard(*arguments: Any, **options: Any) -> Any:
        app = app_of(*arguments)
        with reported(app):
            result = function(*arguments, **options)
            return _awaited(app, result) if isawaitable(result) else result
        return None

    return guard


async def _awaited(app: Any, result: Awaitable[object]) -> None:
    with reported(app):
        await result


class Guarded(MessagePump):
    """For whatever handles messages. Textual would stop it, and the app, at its first error."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name, handler in list(vars(cls).items()):
            if name.startswith("on_") and isfunction(handler):
                setattr(cls, name, _guarded(lambda self, *_: self.app, handler))

    async def on_event(self, event: Event) -> None:
        """Keys, and whatever `call_later` calls, come through here. Other messages do not."""
        with reported(self.app):
            await super().on_event(event)

    def set_timer(self, delay: float, callback: Any = None, **options: Any) -> Timer:
        return super().set_timer(delay, self._guard(callback), **options)

    def set_interval(self, interval: float, callback: Any = None, **options: Any) -> Timer:
        return super().set_interval(interval, self._guard(callback), **options)

    def call_after_refresh(self, callback: Any, *arguments: Any, **options: Any) -> bool:
        return super().call_after_refresh(self._guard(callback), *arguments, **options)

    def _guard(self, callback: Any) -> Any:
        return callback and _guarded(lambda *_: self.app, callback)
