"""What counts as one sequence: a line, a sentence, a paragraph or a whole file.

Each unit knows where a long text may be cut without cutting a sequence, and how to rewrite a
cut with one sequence to a line.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from lexiscope.corpus.abbreviations import ABBREVIATIONS, TITLES

Unit = Literal["line", "sentence", "paragraph", "file"]

_BLANK_LINES = re.compile(r"\n\s*\n")
# Sentence markers as the lectures write them. The models add their own.
_MARKERS = re.compile(r"(?m)^[ \t]*<s>[ \t]*|(?<![ \t])[ \t]*</s>[ \t]*(?:$|<s>[ \t]*)")
# Places where no tokenizer's piece can straddle: `word| word`, and between two lines of text.
_BETWEEN_PIECES = re.compile(r"(?s).*(?:[A-Za-z](?= [A-Za-z])|\S\n(?=[^\s/]))")
_PARAGRAPH_END = re.compile(r"(?s).*\n[ \t]*\n")
_SENTENCE_END = re.compile(r"(?s).*(?:\n[ \t]*\n|[a-z]{7}\.\s(?=[A-Z]))")


@dataclass(frozen=True)
class Cutting:
    last_cut: Callable[[str], int]
    """The last safe place to cut a text, or 0 if it has none."""

    to_lines: Callable[[str], str] | None = None
    """None keeps the text whole, white space and all."""


def _after(pattern: re.Pattern[str]) -> Callable[[str], int]:
    return lambda text: match.end() if (match := pattern.match(text)) else 0


def without_markers(text: str) -> str:
    return _MARKERS.sub("\n", text) if "<" in text and "s>" in text else text


def _paragraphs(text: str) -> str:
    """Hard-wrapped lines are joined, and a blank line ends a paragraph."""
    paragraphs = _BLANK_LINES.split(without_markers(text))
    return "\n".join(" ".join(map(str.strip, p.strip().split("\n"))) for p in paragraphs)


def _sentences(text: str) -> str:
    return str(_sentence_gap().sub("\n", _paragraphs(text)))


@cache
def _sentence_gap() -> Any:
    import regex

    numbered = "|".join(sorted(ABBREVIATIONS | {"no", "nos", "p", "art", "sec"}))
    return regex.compile(
        rf"""
        [.!?…؟।॥。！？]
        (?: (?<=[。！？]) [。！？」』”’）]*+ \K [ ]*     # these need no space after them
          | (?<! \b(?i:{"|".join(sorted(TITLES))})\. )  # not Dr. Smith
            (?<! (?<![\w'’])(?!I)\p{{Lu}}\. )           # nor John F. Kennedy or U.S. Army
            (?<! \.\p{{Ll}}\. | \bv\. )                 # nor e.g. Paris or Roe v. Wade
            ["'”’»)\]]*+ \K [ ]++
            (?! \p{{Ll}} | \d (?<=\b(?i:{numbered})\.[ ]\d) )  # nor etc. and, or Jan. 12
        )""",
        regex.VERBOSE,
    )


RAW_LINES = Cutting(lambda text: text.rfind("\n") + 1, str)
UNITS: dict[str, Cutting] = {
    "line": Cutting(RAW_LINES.last_cut, without_markers),
    "sentence": Cutting(_after(_SENTENCE_END), _sentences),
    "paragraph": Cutting(_after(_PARAGRAPH_END), _paragraphs),
    "file": Cutting(lambda text: 0),
}
PASSAGES = Cutting(_after(_BETWEEN_PIECES))
