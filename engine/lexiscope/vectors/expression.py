"""Reading a query: a word, a sum such as `king - man + woman`, or `man : king :: woman`."""

import re
from collections.abc import Callable

from lexiscope.errors import require

Terms = list[tuple[int, str]]
"""Words, each with its sign."""

_SIGN = re.compile(r"([+−-])")
_LEADING_SIGN = re.compile(r"^([+−-])")
_ANALOGY = re.compile(r"(\S+?)\s*:\s*(\S+?)\s*::\s*(\S+?)(?:\s*:\s*\??)?")


def analogy_terms(a: str, b: str, c: str) -> Terms:
    """a is to b as c is to b − a + c."""
    return [(1, b), (-1, a), (1, c)]


def parse(query: str, is_word: Callable[[str], bool]) -> Terms:
    """A hyphen inside a word belongs to it, except in a run such as `king-man+woman`.

    >>> parse("well-known - known", lambda word: False)
    [(1, 'well-known'), (-1, 'known')]
    """
    for whole in (query, query.strip()):
        if is_word(whole):
            return [(1, whole)]
    if analogy := _ANALOGY.fullmatch(query.strip()):
        return analogy_terms(*analogy.groups())
    parts = query.split()
    require(":" not in parts and "::" not in parts, "Write an analogy as man : king :: woman.")
    terms, sign = [], 1
    for part in parts:
        signs = _SIGN if "+" in part or "−" in part else _LEADING_SIGN
        for piece in [part] if is_word(part) else filter(None, signs.split(part)):
            if _SIGN.fullmatch(piece):
                sign = sign if piece == "+" else -sign
            else:
                terms.append((sign, piece))
                sign = 1
    require(terms, "Give a word, or a sum such as king - man + woman.")
    return terms
