"""The `lexiscope` command."""

from lexiscope_tui.cli.commands import main

__all__ = ["main"]
