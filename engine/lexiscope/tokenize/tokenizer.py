"""The one protocol for words, characters and BPE."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lexiscope.corpus.spans import Block
from lexiscope.native.arrays import I64, U32, Flags
from lexiscope.storage.model import Model
from lexiscope.tokenize.vocabulary import Ids, Vocabulary


@dataclass(frozen=True, eq=False)
class Tokens:
    """Sequences of ids. Sequence i is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: U32
    bounds: I64
    opens: Flags
    """Which sequences begin a document."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def stretches(self, size: int) -> list[I64]:
        """`bounds` in parts, each over about `size` ids. None is without any."""
        firsts = self.bounds.searchsorted(np.arange(0, len(self.ids), size), "right") - 1
        return [self.bounds[a : b + 1] for a, b in pairwise([*np.unique(firsts), len(self)])]

    def ended(self, end_id: int) -> U32:
        """The ids, with `end_id` after each sequence."""
        return np.insert(self.ids, self.bounds[1:], end_id)


@dataclass(frozen=True, eq=False)
class LocatedTokens(Tokens):
    """Token j came from the bytes `starts[j]` to `ends[j]` of its block."""

    starts: I64
    ends: I64


class Tokenizer(Model):
    """Its methods may be called from several threads at once."""

    noun = "a tokenizer"

    vocabulary: Vocabulary
    unknown_id: int | None
    """The id of whatever is not in the vocabulary. None where nothing can be unknown."""

    keeps_spacing: bool
    """Whether white space is part of the tokens, or only lies between them."""

    @abstractmethod
    def locate_block(self, block: Block, special: bool = False) -> LocatedTokens:
        """Encode each sequence, and say where in the text each token lies."""

    def encode_block(self, block: Block, special: bool = False) -> Tokens:
        """The ids alone, which a tokenizer may have a faster way to."""
        located = self.locate_block(block, special)
        return Tokens(located.ids, located.bounds, located.opens)

    @abstractmethod
    def reads_passages(self, special: bool = False) -> bool:
        """Whether a long text may be cut between words or lines with no change of ids."""

    @abstractmethod
    def decode(self, ids: Ids) -> str:
        """Join tokens into text."""

    @abstractmethod
    def normalize(self, text: str) -> str:
        """Spell a query as the vocabulary would: in lower case, for instance."""

    @property
    def size(self) -> int:
        return len(self.vocabulary)

    def cuts_like(self, other: Tokenizer) -> bool:
        """Whether the two make the same tokens of any text, but for which they call unknown."""
        return self.label == other.label and self.vocabulary == other.vocabulary

    def encode(self, text: str, *, special: bool = False) -> list[int]:
        """`special` reads `<|endoftext|>` and its like as tokens, if this tokenizer has any."""
        ids: list[int] = self.encode_block(Block.of_texts([text]), special).ids.tolist()
        return ids

    def tokens(self, text: str, *, special: bool = False) -> list[str]:
        """The tokens of a text as the vocabulary spells them."""
        return self.vocabulary.texts(self.encode(text, special=special))

    def offsets(self, text: str, *, special: bool = False) -> list[tuple[int, int]]:
        """For each token, the slice of `text` that it came from. Tokens that share a character
        each cover the whole of it, and a lone `</w>` covers nothing."""
        block = Block.of_texts([text])
        located = self.locate_block(block, special)
        characters_begun = ((block.data & 0xC0) != 0x80).cumsum()
        starts = characters_begun[located.starts] - 1
        ends = characters_begun[located.ends - 1]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))
