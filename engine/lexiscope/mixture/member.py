"""Models that cut text alike but know different words, over the union of their vocabularies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiscope.errors import require
from lexiscope.language.model import LanguageModel, Predictions
from lexiscope.native.arrays import F64
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.piece_table import MISSING, PieceTable
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens
from lexiscope.tokenize.vocabulary import Vocabulary


def shared_tokenizer(tokenizers: Sequence[Tokenizer]) -> Tokenizer:
    first = tokenizers[0]
    for other in tokenizers[1:]:
        require(
            first.cuts_like(other),
            f"These models have different tokenizers ({_named(first)}; {_named(other)}), so their "
            "probabilities are of different things. Train them with the same --tokenizer.",
        )
    if not isinstance(first, LookupTokenizer):
        return first
    union = PieceTable(first.size)
    for tokenizer in tokenizers:
        union.add(tokenizer.vocabulary.spellings)
    return first.with_vocabulary(Vocabulary(union.pieces))


def _named(tokenizer: Tokenizer) -> str:
    return tokenizer.label + (", lower case" if tokenizer.normalize("A") == "a" else "")


class Member:
    """A model, asked in the mixture's ids. The words that it lacks share its `<unk>` evenly."""

    def __init__(self, model: LanguageModel, tokenizer: Tokenizer) -> None:
        self.model = model
        ids = np.arange(tokenizer.size, dtype=np.uint32)
        if isinstance(model.tokenizer, LookupTokenizer):
            ids = model.tokenizer.vocabulary.find(tokenizer.vocabulary.spellings)
            ids[ids == MISSING] = model.tokenizer.unknown_id
        self.ids = np.append(ids, np.uint32(model.end_id))
        self.shares = 1 / np.bincount(self.ids)[self.ids]

    def history(self, history: Sequence[int]) -> list[int]:
        own: list[int] = self.ids[list(history)].tolist()
        return own

    def probabilities(self, history: Sequence[int]) -> F64:
        return self.model.probabilities(self.history(history))[self.ids] * self.shares

    def predict(self, tokens: Tokens, history: Sequence[int]) -> Predictions:
        own = Tokens(self.ids[tokens.ids], tokens.bounds, tokens.opens)
        predictions = self.model.predict(own, self.history(history))
        ids = tokens.ended(len(self.ids) - 1)
        return replace(predictions, ids=ids, log10=predictions.log10 + np.log10(self.shares[ids]))
