"""How a run of a command starts and ends."""

import os
import shlex
import signal
import sys
from collections.abc import Sequence

from cyclopts import CycloptsError, MissingArgumentError, UnusedCliTokensError

from lexiscope.errors import LexiscopeError
from lexiscope_tui.cli.registry import NAMES, TRAINERS, USAGES, parser
from lexiscope_tui.literal import literal

_INTERRUPTED = 128 + signal.SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A user's error is one line on stderr and a non-zero status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        _stop_cleanly_on_signals()
        asks_help = arguments == ["train"] or not {"-h", "--help"}.isdisjoint(arguments)
        listing = asks_help and {*NAMES[1:], *TRAINERS}.isdisjoint(arguments[:2])
        parser(listing)(arguments, print_error=False, exit_on_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        return _fail(_misuse(error), status=2)
    except LexiscopeError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("Out of memory. Use less text, a higher --min-count or a smaller model.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python would try the unwritten output again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0 if isinstance(error, BrokenPipeError) else _fail(f"{error.strerror or error}.")
    return 0


def _misuse(error: CycloptsError) -> str:
    usage = USAGES.get(" ".join(error.command_chain or ()))
    if isinstance(error, UnusedCliTokensError) and usage:
        extra = shlex.join(error.unused_tokens or ())
        return f"Too many arguments: {extra}. Put text with spaces in quotes. Usage: {usage}"
    if isinstance(error, MissingArgumentError) and error.argument and usage:
        name = error.argument.name
        cause = f"Give a value for {name}" if name.startswith("-") else "Too few arguments"
        return f"{cause}. Usage: {usage}"
    return f"{' '.join(str(error).split())} See --help."


def _stop_cleanly_on_signals() -> None:
    """Unwind as for Ctrl-C, so that half-written files are removed and the terminal restored."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup stays in force
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def _fail(message: str, status: int = 1) -> int:
    print(f"lexiscope: {literal(message)}", file=sys.stderr)
    return status
