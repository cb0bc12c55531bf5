"""A scored corpus that is kept, so that its sequences can be ranked and then read closely."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.language.explanation import Explanation
from lexiscope.language.model import LanguageModel
from lexiscope.language.scoring import (
    Score,
    ScoredBlock,
    Sums,
    Surprisal,
    score_block,
    with_histories,
)
from lexiscope.native.arrays import I64, bounds_of
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress


@dataclass(frozen=True, eq=False)
class ScoredSequence:
    model: LanguageModel
    score: Score
    surprisals: list[Surprisal]
    ids: list[int]
    history: list[int]
    """What the model remembers of the document before this sequence."""

    def explain(self, index: int) -> Explanation:
        return self.model.explain_id(self.history + self.ids[:index], self.ids[index])


class ScoredText:
    """
    >>> from lexiscope import NgramModel
    >>> model = NgramModel.train(Corpus.read("gustave"), order=2)
    >>> scored = ScoredText(model, Corpus.from_text(["am I", "I am Gustave"]))
    >>> [scored[index].score.text for index in scored.ranking]
    ['I am Gustave', 'am I']
    >>> scored.total.tokens
    7
    """

    def __init__(
        self,
        model: LanguageModel,
        corpus: Corpus,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        def score(item: tuple[Block, Sequence[int]]) -> tuple[ScoredBlock, Sequence[int]]:
            return score_block(model, *item), item[1]

        self.model = model
        self._parts = list(in_order(score, with_histories(model, corpus.blocks(progress)), threads))
        self._bounds = bounds_of(np.array([len(part.block) for part, _ in self._parts]))
        self.bits_per_byte = np.concatenate(
            [part.sums.measures()["bits_per_byte"] for part, _ in self._parts]
        )
        self.ranking: I64 = np.argsort(self.bits_per_byte, kind="stable")
        """The sequences' indices, best first."""
        columns = zip(*(part.sums for part, _ in self._parts), strict=True)
        sums = Sums._make(np.concatenate(column).sum(keepdims=True) for column in columns)
        worst = self[int(self.bits_per_byte.argmax())].score if np.isinf(sums.bits[0]) else None
        self.total = sums.scores([corpus.name], [worst.impossible if worst else None])[0]
        """All of it as one test set."""

    def __len__(self) -> int:
        return len(self.ranking)

    def __getitem__(self, index: int) -> ScoredSequence:
        number = int(np.searchsorted(self._bounds, index, side="right")) - 1
        (part, earlier), row = self._parts[number], int(index - self._bounds[number])
        ids, bounds, memory = part.predictions.ids, part.predictions.bounds, self.model.memory
        history: list[int] = []
        if memory:
            opened = np.flatnonzero(part.block.opens[: row + 1])
            since = ids[bounds[opened[-1] if len(opened) else 0] : bounds[row]][-memory:]
            history = [*(() if len(opened) else earlier), *since.tolist()][-memory:]
        sums = Sums._make(column[row : row + 1] for column in part.sums)
        score = sums.scores([part.block[row].decode()], [part.impossible_in(row)])[0]
        own = ids[bounds[row] : bounds[row + 1]].tolist()
        return ScoredSequence(self.model, score, part.surprisals(row, row + 1)[0], own, history)
