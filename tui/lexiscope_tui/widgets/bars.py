"""Horizontal bars, to an eighth of a cell."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from lexiscope_tui.look import ACCENT, QUIET, line

_EIGHTHS = " ▏▎▍▌▋▊▉"


@dataclass(frozen=True)
class Bar:
    """A table cell that fills `fraction` of its column, with a figure before it if given."""

    fraction: float
    label: str = ""
    style: Style = ACCENT

    def draw(self, width: int) -> Text:
        if width <= len(self.label) + 1:
            return line(self.label)
        label = f"{self.label} " if self.label else ""
        return line(label, (bar(self.fraction, width - len(label)), self.style))


def bar(fraction: float, width: int) -> str:
    """Exactly `width` cells. Anything above zero shows."""
    eighths = max(round(min(fraction, 1) * width * 8), 1) if fraction > 0 and width > 0 else 0
    whole, part = divmod(eighths, 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(width)


def slider(fraction: float, width: int) -> Text:
    """A position on a track: `━━━━●─────`."""
    done = round(min(max(fraction, 0), 1) * (width - 1))
    return line(("━" * done + "●", ACCENT), ("─" * (width - 1 - done), QUIET))
