"""What counts as one sequence: a line, a sentence, a paragraph or a whole file.

Each unit knows where a long text may be cut without cutting a sequence, and how to rewrite a
cut with one sequence to a line.
"""

import codecs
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
_MARKER = re.compile(rb"</?s>")
# Places where no tokenizer's piece can straddle: `word| word`, and between two lines of text.
_BETWEEN_PIECES = re.compile(r"(?s).*(?:[A-Za-z](?= [A-Za-z])|\S\n(?=[^\s/]))")
_PARAGRAPH_END = re.compile(r"(?s).*\n[ \t]*\n")
_SENTENCE_END = re.compile(r"(?s).*(?:\n[ \t]*\n|[a-z]{7}\.\s(?=[A-Z]))")
_CONTINUATIONS = bytes(range(0x80, 0xC0))
_NEAR_THE_END = 1 << 12


@dataclass(frozen=True)
class Cutting:
    """Both work on UTF-8."""

    last_cut: Callable[[bytes], int]
    """The last safe place to cut a text, or 0 if it has none. The text may start and end in the
    middle of a character."""

    to_lines: Callable[[bytes], bytes] | None = None
    """None keeps the text whole, white space and all."""


def _after(pattern: re.Pattern[str]) -> Callable[[bytes], int]:
    def last_cut(data: bytes) -> int:
        for tail in (data[-_NEAR_THE_END:], data):
            whole = tail.lstrip(_CONTINUATIONS)
            text, _ = codecs.utf_8_decode(whole, "surrogateescape")
            if match := pattern.match(text):
                return len(data) - len(whole) + len(match[0].encode(errors="surrogateescape"))
        return 0

    return last_cut


def without_markers(text: str) -> str:
    return _MARKERS.sub("\n", text) if "<" in text and ("<s>" in text or "</s>" in text) else text


def _lines(data: bytes) -> bytes:
    marked = b"<" in data and _MARKER.search(data)
    return without_markers(data.decode()).encode() if marked else data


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


RAW_LINES = Cutting(lambda data: data.rfind(b"\n") + 1, bytes)
UNITS: dict[str, Cutting] = {
    "line": Cutting(RAW_LINES.last_cut, _lines),
    "sentence": Cutting(_after(_SENTENCE_END), lambda data: _sentences(data.decode()).encode()),
    "paragraph": Cutting(_after(_PARAGRAPH_END), lambda data: _paragraphs(data.decode()).encode()),
    "file": Cutting(lambda data: 0),
}
PASSAGES = Cutting(_after(_BETWEEN_PIECES))
