"""How a run of a command starts and ends."""

import os
import signal
import sys
from collections.abc import Sequence

from lexiscope.errors import LexiscopeError
from lexiscope_tui.literal import literal

_INTERRUPTED = 128 + signal.SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A user's error is one line on stderr and a non-zero status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        _stop_cleanly_on_signals()
        if all(map(_is_plainly_a_file, arguments)):  # the first paint need not wait for a parser
            from lexiscope_tui.app import run

            run(arguments)
        else:
            from lexiscope_tui.cli.parsing import run_command

            if misuse := run_command(arguments):
                return _fail(misuse, status=2)
        sys.stdout.flush()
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


def _is_plainly_a_file(argument: str) -> bool:
    """It is there, and could be neither a command nor a flag."""
    return not argument.isalpha() and not argument.startswith("-") and os.path.lexists(argument)


def _stop_cleanly_on_signals() -> None:
    """Unwind as for Ctrl-C, so that half-written files are removed and the terminal restored."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup stays in force
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def _fail(message: str, status: int = 1) -> int:
    print(f"lexiscope: {literal(message)}", file=sys.stderr)
    return status
