"""How `--help` lists commands, arguments and flags."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cyclopts.help import HelpEntry, HelpPanel
    from rich.console import Console, ConsoleOptions

_NO_NEWS = ("False", "True", '""', "[]", "()")


def summary_of(target: str) -> str:
    """The first line of the docstring of `module:function`. It is read from the source, since
    importing every command, and the engine with them, would double the time of `--help`."""
    module, function = target.split(":")
    return (ast.get_docstring(_functions(module)[function]) or "").splitlines()[0]


@cache
def _functions(module: str) -> dict[str, ast.FunctionDef]:
    source = ast.parse(Path(__file__).with_name(f"{module}.py").read_bytes())
    return {each.name: each for each in source.body if isinstance(each, ast.FunctionDef)}


def print_panel(console: Console, options: ConsoleOptions, panel: HelpPanel) -> None:
    """As cyclopts would, but without a switch's default or a docstring's own line breaks."""
    from cyclopts.help import DefaultFormatter

    DefaultFormatter()(console, options, panel.copy(entries=list(map(_tidied, panel.entries))))


def _tidied(entry: HelpEntry) -> HelpEntry:
    words = str(entry.description.primary_renderable).split()
    default = None if entry.default in _NO_NEWS else entry.default
    return entry.copy(description=" ".join(words), default=default)
