"""Matching a set's words to vectors as gensim does: in capitals, among the commonest words."""

from functools import cached_property

import numpy as np

from lexiscope.native.arrays import I64
from lexiscope.vectors.vectors import Vectors


class Caseless:
    """The first `top` words. Of those that differ only in case, the commonest stands for all."""

    def __init__(self, vectors: Vectors, top: int) -> None:
        self._words = _without_marks(list(map(str.upper, vectors.lexicon.words[:top])))
        self.rows = dict(zip(reversed(self._words), reversed(range(len(self._words))), strict=True))

    @cached_property
    def forms(self) -> I64:
        """For each row, the row that stands for it."""
        return np.fromiter(map(self.rows.__getitem__, self._words), np.int64)


def _without_marks(words: list[str]) -> list[str]:
    """BPE's whole words lose their marks, and then the pieces that are spelled alike get one."""
    if " " not in (letters := "".join(words)) and "</W>" not in letters:
        return words
    bare = [word.removeprefix(" ").removesuffix("</W>") for word in words]
    whole = {plain for plain, word in zip(bare, words, strict=True) if plain != word}
    return [f" {w}" if w in whole else plain for plain, w in zip(bare, words, strict=True)]
