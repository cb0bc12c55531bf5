"""Writing out English contractions: `can't` → `can not`.

`'s` and `'d` stay as they are, since each stands for more than one word.
"""

import re

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans, padded
from lexiscope.native.arrays import bounds_of, spread
from lexiscope.tokenize.piece_table import number_pieces

_ENDING = re.compile(r"(?i)(.*\w)(n['’]t|['’](?:re|ve|ll|m))")
_IN_FULL = {"nt": "not", "re": "are", "ve": "have", "ll": "will", "m": "am"}
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
_LAST_BYTES = (b"'"[-1], "’".encode()[-1])
_LONGEST_WORD = 64


def expand(word: str) -> list[str]:
    """
    >>> expand("Shouldn't've"), expand("won't"), expand("Smith's")
    (['Should', 'not', 'have'], ['will', 'not'], ["Smith's"])
    """
    match = _ENDING.fullmatch(word) if len(word) <= _LONGEST_WORD else None
    if not match or match[1].lower() == "ai":  # ain't is am, is, are, has or have
        return [word]
    stem, ending = match[1], _IN_FULL.get(re.sub("['’]", "", match[2].lower()))
    if ending is None:  # a letter that only folds to one of these, such as a long s
        return [word]
    if ending == "not":
        stem = stem[0] + _STEMS.get(stem.lower(), stem)[1:]
    words = [*expand(stem), ending]
    return [each.upper() for each in words] if word.isupper() else words


def expand_pieces(pieces: Pieces) -> Pieces:
    """The new words are spelled after the block's text, and placed where their contraction was."""
    data, ends = pieces.data, pieces.ends
    marked = np.isin(data[ends - 2], _LAST_BYTES) | np.isin(data[ends - 3], _LAST_BYTES)
    distinct, numbers = number_pieces(pieces.take(marked))
    expansions = [expand(word) for word in distinct.texts()]
    words = Spans.of(word.encode() for expansion in expansions for word in expansion)
    firsts = bounds_of(np.array([len(expansion) for expansion in expansions], np.int64))

    repeats = np.ones(len(pieces), np.int64)
    repeats[marked] = np.diff(firsts)[numbers]
    places = Spans(data, np.repeat(pieces.starts, repeats), np.repeat(ends, repeats))
    starts, ends = places.starts.copy(), places.ends.copy()
    rewritten, chosen = np.repeat(marked, repeats), spread(firsts[numbers], firsts[numbers + 1])
    starts[rewritten] = len(data) + words.starts[chosen]
    ends[rewritten] = len(data) + words.ends[chosen]
    bounds = bounds_of(repeats)[pieces.bounds]
    return Pieces(padded(data.data, words.data.data), starts, ends, bounds, places)
