"""What it costs to spell out an unknown token, once a model has said `<unk>`.

The code is a Kneser-Ney model of the bytes in the words that the model does know. So `barking`
costs far less than `qzxvvkp`, and no script is dearer than another just for its UTF-8.
"""

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.spans import Spans
from lexiscope.language.stream import lay_out
from lexiscope.native.arrays import F64, U32, bounds_of, sum_runs
from lexiscope.ngram.counting import count_ngrams
from lexiscope.ngram.smoothing.kneser_ney import KneserNey
from lexiscope.ngram.smoothing.settings import Smoothing
from lexiscope.progress import Progress
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens

LEAST_BITS_PER_BYTE = 3
"""More than ordinary text costs, so that an endless `ationationation` cannot undercut it."""

_ORDER = 4
_WORDS = 20_000  # the first of a vocabulary, which teach as much as all of it in less time
_LONGEST_WORD = 64
_BYTES = 256


class Speller:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        words = tokenizer.vocabulary.spellings.take(slice(_WORDS))
        stream = _stream(words.take(words.lengths <= _LONGEST_WORD))
        counts = count_ngrams(stream, _BYTES, [0] * _ORDER, Workers(1, Progress()))
        self._model = KneserNey(counts, _ORDER, Smoothing())

    def bits(self, tokens: Spans) -> F64:
        """For each token's bytes and its end. One too long to be a word is sent as it is."""
        wordlike = tokens.lengths <= _LONGEST_WORD
        words, tokenizer = tokens.take(wordlike), self._tokenizer
        if isinstance(tokenizer, LookupTokenizer):
            words = tokenizer.normalized(words)
        stream = _stream(words)
        probabilities = self._model.in_stream(stream)[0][stream <= _BYTES]
        bits = 8.0 * (tokens.lengths + 1)
        bits[wordlike] = sum_runs(-np.log2(probabilities), bounds_of(words.lengths + 1))
        return bits.clip(min=LEAST_BITS_PER_BYTE * (tokens.lengths + 1))


def _stream(words: Spans) -> U32:
    """Each word as a sequence, and each byte as a token."""
    ids = np.frombuffer(words.joined(), np.uint8).astype(np.uint32)
    tokens = Tokens(ids, bounds_of(words.lengths), np.ones(len(words), np.bool_))
    return lay_out(tokens, _BYTES, markers=True)
