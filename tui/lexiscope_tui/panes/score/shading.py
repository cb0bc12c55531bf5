"""Surprisal as a style. Weight and underlining say what the colours do."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text

from lexiscope_tui.look import BAD, NOTICE, PLAIN, QUIET, STRONG, line

if TYPE_CHECKING:
    from lexiscope.language.scored_text import ScoredSequence

_STEPS = (3, 8, 13)
_STYLES = (QUIET, PLAIN, NOTICE + STRONG, BAD + Style(underline=True))
_LEVELS, _BITS_A_LEVEL = "▁▂▃▄▅▆▇█", 2.5


def level(bits: float) -> str:
    return _LEVELS[int(min(bits / _BITS_A_LEVEL, len(_LEVELS) - 1))]


def shade(bits: float) -> Style:
    return _STYLES[bisect_right(_STEPS, round(bits, 1))]  # as the figure is shown


def legend() -> Text:
    names = (f"under {_STEPS[0]} bits", *(f"from {step}" for step in _STEPS))
    return Text("  ").join(line(each) for each in zip(names, _STYLES, strict=True))


def shaded(sequence: ScoredSequence, most: int) -> Text:
    """The start of a sequence as it was written, with each token in its shade."""
    text, shown, done = sequence.score.text, line(), 0
    for token in sequence.surprisals:
        if done > most:
            break
        start = max(token.start, done)
        shown.append_text(line(text[done:start], (text[start : token.end], shade(token.bits))))
        done = max(token.end, done)
        if token.token == "</s>" and not token.prob:  # or nothing would show what is impossible
            shown.append_text(line(" ", (token.token, shade(token.bits))))
    return shown
