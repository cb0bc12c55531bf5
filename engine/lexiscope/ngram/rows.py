"""What there is to say of any n-grams, seen or not: their counts, probabilities and association."""

from typing import Literal, NamedTuple

import numpy as np

from lexiscope.errors import SettingError, require
from lexiscope.language.markers import parse_phrase
from lexiscope.native.arrays import F64
from lexiscope.ngram.association import log_likelihood_ratio, pointwise_mutual_information
from lexiscope.ngram.estimator import ratio
from lexiscope.ngram.model import NgramModel
from lexiscope.ngram.trie import Ngrams

Sort = Literal["count", "prob", "context", "association", "pmi"]


class NgramRow(NamedTuple):
    tokens: tuple[str, ...]
    count: int | None  # type: ignore[assignment]
    """None in an ARPA model, as is `raw`."""
    raw: float | None
    """The unsmoothed C(hw) / C(h)."""
    prob: float

    @property
    def ngram(self) -> str:
        return " ".join(self.tokens)


def measure_ngrams(model: NgramModel, ngrams: Ngrams, measure: Sort) -> F64:
    if measure == "prob":
        return model.estimator.of_ngrams(ngrams)
    if model.counts is None or ngrams.shape[1] != 2:
        raise SettingError(f"{measure} is for the bigrams of a model with counts. Use --order 2.")
    association = log_likelihood_ratio if measure == "association" else pointwise_mutual_information
    return association(model.counts, ngrams)


def rows_for(model: NgramModel, ngrams: Ngrams) -> list[NgramRow]:
    """Rows for any n-grams of one order, seen or not."""
    count, n = ngrams.shape
    distinct, which = np.unique(ngrams, return_inverse=True)
    texts = np.array(model.vocabulary.texts(distinct), object)[which.reshape(count, n)]
    counts, raw = [None] * count, [None] * count
    if model.counts:
        contexts = model.trie.rows_of(ngrams[:, :-1])
        seen = model.counts.column(n).take(model.trie.find(n, contexts, ngrams[:, -1].copy()))
        counts, raw = seen.tolist(), ratio(seen, model.counts.totals(n, contexts)).tolist()
    probabilities = model.estimator.of_ngrams(ngrams).tolist()
    return list(map(NgramRow, map(tuple, texts.tolist()), counts, raw, probabilities))


def bigram_grid(model: NgramModel, text: str) -> list[list[NgramRow]]:
    """Every bigram of the tokens in `text`, for a heat map: a row for each context."""
    require(model.order >= 2, "A heat map needs a model of order 2 or more.")
    ids = list(dict.fromkeys(parse_phrase(model.tokenizer, text)))
    nexts = [id for id in ids if id != model.start_id]
    return [
        rows_for(model, np.array([(first, id) for id in nexts], np.uint32).reshape(-1, 2))
        for first in ids
        if first != model.end_id
    ]
