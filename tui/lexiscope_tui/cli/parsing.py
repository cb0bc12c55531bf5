"""From a command line to a call, or to what is wrong with the line."""

import shlex

from cyclopts import CycloptsError, MissingArgumentError, UnusedCliTokensError

from lexiscope_tui.cli.registry import NAMES, TRAINERS, USAGES, parser


def run_command(arguments: list[str]) -> str | None:
    """Returns a message if the command line is wrong."""
    asks_help = arguments == ["train"] or not {"-h", "--help"}.isdisjoint(arguments)
    listing = asks_help and {*NAMES[1:], *TRAINERS}.isdisjoint(arguments[:2])
    try:
        parser(listing)(arguments, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        return _misuse(error)
    return None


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
