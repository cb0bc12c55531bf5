"""Tokenizers that cut text by a fixed rule and look each piece up: words, white space, chars."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, Self

import numpy as np

from lexiscope.corpus.spans import Block, Pieces, Spans, padded
from lexiscope.errors import require
from lexiscope.storage.record import Record
from lexiscope.tokenize.piece_table import MISSING, number_pieces
from lexiscope.tokenize.tokenizer import LocatedTokens, Tokenizer
from lexiscope.tokenize.vocabulary import Ids, Vocabulary

UNKNOWN = "<unk>"
UNKNOWN_ID = 0

_SEPARATOR = 0xFF  # no UTF-8 text holds this byte


class LookupTokenizer(Tokenizer):
    """A new one knows only `<unk>`: training a model gives it a vocabulary."""

    unknown_id = UNKNOWN_ID
    keeps_spacing = False

    def __init__(self, *, lowercase: bool = False) -> None:
        self.lowercase = lowercase
        self.vocabulary = Vocabulary.of([UNKNOWN])

    @abstractmethod
    def cut(self, block: Block) -> Pieces:
        """The rule: where the pieces of each sequence lie."""

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this tokenizer's rule again."""
        return {"lowercase": self.lowercase}

    @property
    def label(self) -> str:
        return self.kind

    def cuts_like(self, other: Tokenizer) -> bool:
        return type(other) is type(self) and other.settings == self.settings

    def require_vocabulary(self) -> None:
        """Without one, every id would be that of `<unk>`."""
        require(
            self.size > 1,
            f"The rule {self.kind} has no vocabulary yet, and can only split. "
            "Take the tokenizer of a model, or of tokenize_corpus.",
        )

    def encode(self, text: str, *, special: bool = False) -> list[int]:
        self.require_vocabulary()
        return super().encode(text, special=special)

    def split(self, text: str) -> list[str]:
        """The pieces of a text, whether or not they are in the vocabulary."""
        return self.normalized(self.cut(Block.of_texts([text]))).texts()

    def normalize(self, text: str) -> str:
        return text.lower() if self.lowercase else text

    @property
    def changes_text(self) -> bool:
        return self.lowercase

    def normalized(self, pieces: Spans) -> Spans:
        """`normalize` for many pieces, in one call on one string."""
        if not self.changes_text or not len(pieces):
            return pieces
        text = pieces.joined(_SEPARATOR).decode(errors="surrogateescape")
        data = padded(self.normalize(text).encode(errors="surrogateescape"))
        ends = np.flatnonzero(data == _SEPARATOR)
        return Spans(data, np.append(0, ends[:-1] + 1), ends)

    def with_vocabulary(self, vocabulary: Vocabulary) -> Self:
        """The same rule over these tokens, of which the first is `<unk>`."""
        other = type(self)(**self.settings)
        other.vocabulary = vocabulary
        return other

    def reads_passages(self, special: bool = False) -> bool:
        return True

    def locate_block(self, block: Block, special: bool = False) -> LocatedTokens:
        pieces = self.cut(block)
        ids = self.vocabulary.find(pieces)
        missed = np.flatnonzero(ids == MISSING)
        if self.changes_text and len(missed):
            # Most pieces are already in normal form, so only the distinct misses are rewritten.
            distinct, numbers = number_pieces(pieces.take(missed))
            ids[missed] = self.vocabulary.find(self.normalized(distinct))[numbers]
            missed = missed[ids[missed] == MISSING]
        ids[missed] = UNKNOWN_ID
        places = pieces if pieces.places is None else pieces.places
        return LocatedTokens(ids, pieces.bounds, block.opens, places.starts, places.ends)

    def decode(self, ids: Ids) -> str:
        return ("" if self.keeps_spacing else " ").join(self.vocabulary.texts(ids))

    def describe(self) -> dict[str, Any]:
        return {"tokenizer": self.kind, "vocabulary": self.size, **self.settings}

    def to_record(self) -> Record:
        return Record(self.kind, self.settings, parts={"vocabulary": self.vocabulary.to_record()})

    @classmethod
    def from_record(cls, record: Record) -> Self:
        vocabulary = Vocabulary.from_record(record.parts["vocabulary"])
        record.check(vocabulary.texts([UNKNOWN_ID]) == [UNKNOWN], f"it has no {UNKNOWN}")
        return cls(**record.settings).with_vocabulary(vocabulary)
