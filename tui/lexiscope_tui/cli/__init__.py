"""The `lexiscope` command."""

from lexiscope_tui.cli.running import main

__all__ = ["main"]
