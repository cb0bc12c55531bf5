"""The spelling of each token id, and the id of each spelling."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexiscope.corpus.spans import Spans, padded, utf8
from lexiscope.errors import SettingError, require
from lexiscope.native.arrays import I64, U32, bounds_of
from lexiscope.storage.record import Record
from lexiscope.tokenize.piece_table import MISSING, PieceTable

Ids = Sequence[int] | U32 | I64


class Vocabulary:
    """Tokens are bytes, since a byte-level token may hold part of a character."""

    def __init__(self, spellings: Spans) -> None:
        self.spellings = spellings

    @classmethod
    def of(cls, tokens: Iterable[str | bytes]) -> Vocabulary:
        return cls(Spans.of(utf8(token) if isinstance(token, str) else token for token in tokens))

    def __len__(self) -> int:
        return len(self.spellings)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Vocabulary)
            and np.array_equal(self.spellings.lengths, other.spellings.lengths)
            and self.spellings.joined() == other.spellings.joined()
        )

    def take(self, ids: Ids) -> Spans:
        """The spellings of these ids, which are checked."""
        return self.spellings.take(self._checked(ids))

    def texts(self, ids: Ids) -> list[str]:
        wanted = self._checked(ids)
        if 4 * len(wanted) < len(self):
            return self.spellings.take(wanted).texts()
        texts: list[str] = self._texts[wanted].tolist()
        return texts

    @cached_property
    def _texts(self) -> NDArray[np.object_]:
        return np.array(self.spellings.texts(), object)

    def _checked(self, ids: Ids) -> I64:
        wanted = np.asarray(ids)
        require(
            wanted.ndim == 1 and (wanted.dtype.kind in "iu" or not len(wanted)),
            "Token ids are a flat list or array of whole numbers, as `encode` gives them.",
        )
        outside = wanted[(wanted < 0) | (wanted >= len(self))]
        if len(outside):
            raise SettingError(
                f"There is no token {outside[0]}: this tokenizer's ids run from 0 to "
                f"{len(self) - 1}. Use the tokenizer that made them."
            )
        return wanted.astype(np.int64, copy=False)

    def find(self, pieces: Spans) -> U32:
        """The id of each piece, or `MISSING`. Of two equal spellings, the first is found."""
        table, ids = self._index
        numbers = table.find(pieces)
        return numbers if ids is None else ids.take(numbers, mode="clip")

    def id(self, token: str | bytes) -> int | None:
        found = int(self.find(Vocabulary.of([token]).spellings)[0])
        return None if found == MISSING else found

    def starting_with(self, prefix: bytes) -> I64:
        """The ids whose spelling begins with `prefix`, in order."""
        data, starts = self.spellings.data, self.spellings.starts
        ids = np.flatnonzero(self.spellings.lengths >= len(prefix))
        for offset, byte in enumerate(prefix):
            ids = ids[data[starts[ids] + offset] == byte]
        return ids

    @cached_property
    def _index(self) -> tuple[PieceTable, U32 | None]:
        table = PieceTable(len(self))
        numbers = table.add(self.spellings)
        if len(table) == len(self):
            return table, None
        return table, np.append(np.unique(numbers, return_index=True)[1], MISSING).astype(np.uint32)

    def to_record(self) -> Record:
        text = np.frombuffer(self.spellings.joined(), np.uint8)
        lengths = self.spellings.lengths.astype(np.uint32)
        return Record("vocabulary", arrays={"text": text, "lengths": lengths})

    @classmethod
    def from_record(cls, record: Record) -> Vocabulary:
        bounds = bounds_of(record.array("lengths", np.uint32))
        text = record.array("text", np.uint8, int(bounds[-1]))
        return cls(Spans(padded(text.data), bounds[:-1], bounds[1:]))
