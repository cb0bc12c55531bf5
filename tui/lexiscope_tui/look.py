"""The app's few styles. They use the terminal's own colours, so they suit light and dark alike,
and whatever they mark is also marked by a sign or by position."""

from rich.style import Style
from rich.text import Text

from lexiscope_tui.literal import literal

PLAIN = Style()
STRONG = Style(bold=True)
QUIET = Style(dim=True)
ACCENT = Style(color="cyan")
KEY = ACCENT + STRONG
SECOND = Style(color="magenta")
GOOD = Style(color="green")
NOTICE = Style(color="magenta")  # yellow is lost on a white terminal
BAD = Style(color="red", bold=True)
SELECTED = Style(reverse=True, dim=False)

Part = str | Text | tuple[str, Style]


def line(*parts: Part) -> Text:
    """Join parts into one line. Strings are shown literally, so they may be a user's text."""
    text = Text(no_wrap=True, end="")
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            words, style = (part, None) if isinstance(part, str) else part
            text.append(literal(words), style)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    """`left`, with `right` at the far edge if there is room for both."""
    gap = width - left.cell_len - right.cell_len
    return line(left, " " * gap, right) if gap >= 2 else left


def probability(value: float) -> str:
    """At most five characters: `1.00`, `.212`, `.0042`, `3e-7` or `0`."""
    if value == 0:
        return "0"
    value *= 1 + 1e-12  # so that 1/16 rounds up, as it does on paper
    if value >= 0.9995:
        return f"{value:.2f}"
    if value >= 0.00095:
        return f"{value:.{3 if value >= 0.00995 else 4}f}"[1:]
    return f"{value:.0e}".replace("e-0", "e-")


def brief(value: float) -> str:
    """A number in a few characters: `950`, `12k`, `1.9M`."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size * 0.9995:
            return f"{value / size:.3g}{letter}"
    return f"{value:.3g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
