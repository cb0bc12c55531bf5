"""Splits: patterns that cut text into the pieces which no merge may cross."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans
from lexiscope.errors import InputError, require
from lexiscope.native.arrays import bounds_of
from lexiscope.tokenize.bpe import scanners
from lexiscope.tokenize.scanning import scan

_CONTRACTION = "'s|'t|'re|'ve|'m|'ll|'d"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SYMBOLS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s+(?!\S)|\s+"
_LINES = rf"\s*[\r\n]+|{_SPACES}"
_WORD = rf"(?i:{_CONTRACTION})|{_LEAD}\p{{L}}+"
_CASED_WORD = "|".join(
    f"{_LEAD}{letters}(?i:{_CONTRACTION})?"
    for letters in (f"{_UPPER}*{_LOWER}+", f"{_UPPER}+{_LOWER}*")
)
# Syntax that means one thing to Hugging Face's engine and another to `regex`.
_AMBIGUOUS = re.compile(r"\{[\d,]+\}\+|(?<!\\)\\[hHZ]|\(\?[a-z]*m")
_SECONDS_PER_BYTE = 1e-5  # a hundred times what a sound pattern takes


@dataclass(frozen=True)
class Split:
    """A pattern, and the settings of the scanner that does the same."""

    pattern: str
    family: int
    digits: int = 3
    whole_tail: bool = False


SPLITS = {
    "o200k": Split(rf"{_CASED_WORD}|\p{{N}}{{1,3}}|{_SYMBOLS}[\r\n/]*|{_LINES}", scanners.O200K),
    "cl100k": Split(
        rf"{_WORD}|\p{{N}}{{1,3}}|{_SYMBOLS}[\r\n]*|\s+(?![\s\S])|{_LINES}",
        scanners.CL100K,
        whole_tail=True,
    ),
    "gpt2": Split(rf"{_CONTRACTION}| ?\p{{L}}+| ?\p{{N}}+|{_SYMBOLS}|{_SPACES}", scanners.GPT2),
    "llama3": Split(rf"{_WORD}|\p{{N}}{{1,3}}|{_SYMBOLS}[\r\n]*|{_LINES}", scanners.CL100K),
    "qwen": Split(rf"{_WORD}|\p{{N}}|{_SYMBOLS}[\r\n]*|{_LINES}", scanners.CL100K, digits=1),
}
"""The splits that a byte-level tokenizer can be given by name."""

DIGITS = Split(r"\p{N}", scanners.DIGITS)
WORDS = Split(r"\S+", scanners.WORDS)
"""The only split that drops what its pattern does not match. It serves the char level."""

_NAMED = {**SPLITS, "digits": DIGITS, "words": WORDS}
_NAMES = {split.pattern: name for name, split in _NAMED.items()}


def named_pattern(name: str) -> str:
    require(name in SPLITS, f"--split must be one of {', '.join(SPLITS)}.")
    return SPLITS[name].pattern


def split_name(pattern: str) -> str | None:
    """The name of a pattern that has a scanner."""
    return _NAMES.get(pattern)


def cut(texts: Spans, pattern: str, drop_spaces: bool = False) -> Pieces:
    """Each match is a piece, and so is whatever lies between two matches."""
    name = "words" if drop_spaces else split_name(pattern)
    if name is None or (name == "words" and not drop_spaces):
        return _cut_by_regex(texts, pattern)
    split = _NAMED[name]
    settings = split.family, split.digits, split.whole_tail
    return scan(texts, scanners.scan_pieces, scanners.split_classes(), *settings)


def checked(pattern: str) -> str:
    """A pattern from a file, which must mean here what it meant there."""
    if ambiguous := _AMBIGUOUS.search(pattern):
        raise NotImplementedError(f"a split pattern with {ambiguous[0]}")
    if split_name(pattern) is None:
        compiled(pattern)
    return pattern


@cache
def compiled(pattern: str) -> Any:
    import regex

    try:
        return regex.compile(pattern, regex.V1 | regex.MULTILINE)
    except regex.error as error:
        raise NotImplementedError(f"a split pattern that `regex` cannot read ({error})") from None


def _cut_by_regex(texts: Spans, pattern: str) -> Pieces:
    find = compiled(pattern).finditer
    lengths: list[int] = []
    bounds = [0]
    try:
        for text in texts.texts():
            matches = find(text, timeout=2 + _SECONDS_PER_BYTE * len(text))
            edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
            lengths += [len(text[a:b].encode()) for a, b in pairwise(edges) if a < b]
            bounds.append(len(lengths))
    except TimeoutError:
        raise InputError(
            "This tokenizer's split pattern takes too long on the text. Use another tokenizer."
        ) from None
    packed = bounds_of(np.array(lengths, np.int64))
    shifts = np.repeat(texts.starts - packed[bounds[:-1]], np.diff(bounds))
    return Pieces(texts.data, packed[:-1] + shifts, packed[1:] + shifts, np.array(bounds))
