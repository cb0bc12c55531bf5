"""How `--help` lists arguments and flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cyclopts.help import HelpEntry, HelpPanel
    from rich.console import Console, ConsoleOptions

_NO_NEWS = ("False", "True", '""', "[]", "()")


def print_panel(console: Console, options: ConsoleOptions, panel: HelpPanel) -> None:
    """As cyclopts would, but without a switch's default or a docstring's own line breaks."""
    from cyclopts.help import DefaultFormatter

    DefaultFormatter()(console, options, panel.copy(entries=list(map(_tidied, panel.entries))))


def _tidied(entry: HelpEntry) -> HelpEntry:
    words = str(entry.description.primary_renderable).split()
    default = None if entry.default in _NO_NEWS else entry.default
    return entry.copy(description=" ".join(words), default=default)
