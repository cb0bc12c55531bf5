"""Which tokens of a text get a vector, and in what order."""

import numpy as np

from lexiscope.corpus.spans import Spans, padded
from lexiscope.errors import require
from lexiscope.native.arrays import I64, bounds_of
from lexiscope.tokenize.lookup import UNKNOWN_ID, LookupTokenizer
from lexiscope.tokenize.piece_table import MISSING
from lexiscope.tokenize.tokenized import TokenizedCorpus
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.vectors.vectors import Vectors


def choose_words(
    text: TokenizedCorpus, min_count: int, earlier: Vectors | None = None
) -> tuple[Vocabulary, I64, I64]:
    """The words, commonest first, the id of each, and the count of every id.

    Every word of an `earlier` model is kept, and counted over both texts. One that this text lacks
    takes an id past the end of its vocabulary.
    """
    spellings, counts = text.tokenizer.vocabulary.spellings, text.counts.copy()
    if text.tokenizer.unknown_id is not None:
        counts[text.tokenizer.unknown_id] = 0  # it stands for no one word
    if earlier is None:
        _require_two_words(counts, min_count, text.corpus.name)
        kept = counts >= min_count
    else:
        ids = text.tokenizer.vocabulary.find(earlier.vocabulary.spellings).astype(np.int64)
        absent = ids == MISSING
        ids[absent] = len(spellings) + np.arange(np.count_nonzero(absent))
        spellings = _chained(spellings, earlier.vocabulary.spellings.take(absent))
        counts = np.pad(counts, (0, len(spellings) - len(counts)))
        kept = counts >= min_count
        kept[ids] = True
        counts[ids] += 1 if earlier.counts is None else earlier.counts.clip(1, 2**48)
    ranked = np.argsort(-counts, kind="stable")
    tokens = ranked[kept[ranked]]
    return Vocabulary(spellings.take(tokens)), tokens, counts


def narrowed(tokenizer: Tokenizer, words: Vocabulary) -> Tokenizer:
    """A shared file should not list the rare words that got no vector."""
    if not isinstance(tokenizer, LookupTokenizer):
        return tokenizer
    unknown = tokenizer.vocabulary.take([UNKNOWN_ID])
    return tokenizer.with_vocabulary(Vocabulary(_chained(unknown, words.spellings)))


def _require_two_words(counts: I64, min_count: int, name: str) -> None:
    require(
        np.count_nonzero(counts) >= 2,
        f"{name} has fewer than two different words. Choose a longer text.",
    )
    second = np.partition(counts, -2)[-2]
    require(
        second >= min_count,
        f"Fewer than two words occur --min-count {min_count} times. "
        f"Use --min-count {second} or lower.",
    )


def _chained(*parts: Spans) -> Spans:
    """The strings of each in turn, in one buffer."""
    bounds = bounds_of(np.concatenate([part.lengths for part in parts]))
    return Spans(padded(*(part.joined() for part in parts)), bounds[:-1], bounds[1:])
