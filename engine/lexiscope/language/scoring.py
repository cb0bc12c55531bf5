"""How probable a text is: log-probability, perplexity, cross-entropy and bits per byte.

Perplexity flatters a model that calls much of the text `<unk>`, since `<unk>` is then common.
Bits per byte is what it would take to send the text, so it also pays for spelling out each
unknown token. Use it to rank or filter text, and to compare different vocabularies.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lexiscope.cluster.workers import Result, Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block, Spans
from lexiscope.corpus.units import UNITS, without_markers
from lexiscope.errors import require
from lexiscope.language.markers import START
from lexiscope.native.arrays import F64, I64, bounds_of, sum_runs
from lexiscope.progress import Progress
from lexiscope.tokenize.tokenizer import LocatedTokens

if TYPE_CHECKING:
    from lexiscope.language.model import LanguageModel, Predictions

BITS_PER_DIGIT = math.log2(10)


class Score(NamedTuple):
    text: str
    log10_prob: float
    tokens: int
    """`</s>` counts as one."""
    unknown: int
    perplexity: float
    perplexity_known: float
    """With unknown tokens left out of both the sum and the count."""
    cross_entropy_bits: float
    bits_per_byte: float
    impossible: str | None
    """The first n-gram that had probability zero."""


class Surprisal(NamedTuple):
    token: str
    start: int
    end: int
    """The token is `text[start:end]`."""
    prob: float
    bits: float
    matched: int
    unknown: bool


class Sums(NamedTuple):
    """What adds up from sequence to sequence. Each field has a value for each."""

    log10_prob: F64
    log10_known: F64
    tokens: I64
    unknown: I64
    spelling_bits: F64
    text_bytes: I64

    @property
    def bits(self) -> F64:
        """What it takes to send the text."""
        return -self.log10_prob * BITS_PER_DIGIT + self.spelling_bits

    def measures(self) -> dict[str, Any]:
        with np.errstate(all="ignore"):
            return {
                "log10_prob": self.log10_prob,
                "tokens": self.tokens,
                "unknown": self.unknown,
                "perplexity": 10 ** (-self.log10_prob / self.tokens),
                "perplexity_known": 10 ** (-self.log10_known / (self.tokens - self.unknown)),
                "cross_entropy_bits": -self.log10_prob * BITS_PER_DIGIT / self.tokens,
                "bits_per_byte": self.bits / self.text_bytes,
            }

    def scores(self, texts: list[str], impossible: Iterable[str | None]) -> list[Score]:
        columns = [values.tolist() for values in self.measures().values()]
        return list(map(Score, texts, *columns, impossible))


@dataclass(frozen=True, eq=False)
class ScoredBlock:
    model: LanguageModel
    block: Block
    predictions: Predictions
    sums: Sums

    def rows(self) -> list[Score]:
        impossible: list[str | None] = [None] * len(self.block)
        for sequence in np.flatnonzero(np.isinf(self.sums.log10_prob)).tolist():
            impossible[sequence] = self.impossible_in(sequence)
        return self.sums.scores(self.block.texts(), impossible)

    def surprisals(self, start: int = 0, stop: int | None = None) -> list[list[Surprisal]]:
        """For each of a run of its sequences."""
        model, which = self.model, range(len(self.block))[start:stop]
        bounds = self.predictions.bounds[which.start : which.stop + 1]
        own = slice(bounds[0], bounds[-1])
        ids, log10 = self.predictions.ids[own], self.predictions.log10[own]
        distinct, places = np.unique(ids, return_inverse=True)
        columns = (
            np.array(model.vocabulary.texts(distinct), object)[places],
            *_offsets(model, self.block.take(slice(start, stop)).texts()),
            10**log10,
            -log10 * BITS_PER_DIGIT,
            self.predictions.matched[own],
            ids == model.tokenizer.unknown_id,
        )
        tokens = map(Surprisal, *(column.tolist() for column in columns))
        return [list(islice(tokens, length)) for length in np.diff(bounds).tolist()]

    def impossible_in(self, sequence: int) -> str | None:
        """The first n-gram in it with probability zero."""
        if np.isfinite(self.sums.log10_prob[sequence]):
            return None
        ids, (start, end) = self.predictions.ids, self.predictions.bounds[sequence : sequence + 2]
        stop = start + int(np.argmin(self.predictions.log10[start:end])) + 1
        ngram = [self.model.start_id, *ids[max(start, stop - self.model.order) : stop]]
        return " ".join(self.model.vocabulary.texts(ngram[-self.model.order :]))


def _offsets(model: LanguageModel, texts: list[str]) -> tuple[I64, I64]:
    """Where each predicted token starts and ends, in characters of its own sequence."""
    block = Block.of_texts(texts)
    tokens = model.tokenizer.locate_block(block)
    starts, ends, sizes = tokens.starts, tokens.ends, np.diff(tokens.bounds) + model.boundaries
    if model.boundaries:
        starts, ends = (np.insert(each, tokens.bounds[1:], block.ends) for each in (starts, ends))
    begun = bounds_of((block.data & 0xC0) != 0x80)  # the characters that start before each byte
    origins = np.repeat(begun[block.starts], sizes)
    return begun[starts + 1] - 1 - origins, begun[ends] - origins


def score_block(model: LanguageModel, block: Block, history: Sequence[int] = ()) -> ScoredBlock:
    tokenizer = model.tokenizer
    spelling_bits, text_bytes = np.zeros(len(block)), block.lengths + 1
    if tokenizer.unknown_id is None:
        predictions = model.predict(tokenizer.encode_block(block), history)
    else:
        tokens = tokenizer.locate_block(block)
        predictions = model.predict(tokens, history)
        missed = np.flatnonzero(tokens.ids == tokenizer.unknown_id)
        if len(missed):
            bits = model.speller.bits(Spans(block.data, tokens.starts[missed], tokens.ends[missed]))
            spelling_bits = sum_runs(bits, np.searchsorted(missed, tokens.bounds))
        if not tokenizer.keeps_spacing:
            text_bytes = _bytes_without_padding(tokens)
    unknown = predictions.ids == (-1 if tokenizer.unknown_id is None else tokenizer.unknown_id)
    bounds = predictions.bounds
    sums = Sums(
        log10_prob=sum_runs(predictions.log10, bounds),
        log10_known=sum_runs(np.where(unknown, 0, predictions.log10), bounds),
        tokens=np.diff(bounds),
        unknown=sum_runs(unknown, bounds),
        spelling_bits=spelling_bits,
        text_bytes=text_bytes,
    )
    return ScoredBlock(model, block, predictions, sums)


def _bytes_without_padding(tokens: LocatedTokens) -> I64:
    """White space costs such a model nothing, so a run of it must earn only one byte."""
    reach = np.minimum(tokens.ends + 1, np.append(tokens.starts[1:], np.iinfo(np.int64).max))
    return sum_runs(reach - tokens.starts, tokens.bounds).clip(min=1)


def score_corpus(
    model: LanguageModel, corpus: Corpus, workers: Workers, report: Callable[[ScoredBlock], Result]
) -> Iterator[Result]:
    """What `report` makes of each block's scores, in order."""
    Corpus.check(corpus)

    def read(part: Corpus, progress: Progress) -> Iterator[tuple[Block, list[int]]]:
        return with_histories(model, part.blocks(progress))

    def score(item: tuple[Block, list[int]]) -> Result:
        return report(score_block(model, *item))

    return workers.over(corpus, read, score, UNITS["file"] if model.memory else corpus.cutting)


def with_histories(
    model: LanguageModel, blocks: Iterable[Block]
) -> Iterator[tuple[Block, list[int]]]:
    """Each block with what the model remembers of its document, so that all can be scored apart."""
    history: list[int] = []
    for block in blocks:
        for part in block.parts(model.batch_bytes):
            yield part, history
            if model.memory:
                opened = np.flatnonzero(part.opens)
                document = part.sequences(slice(opened[-1] if len(opened) else 0, None))
                ids = model.tokenizer.encode_block(document).ended(model.end_id)[-model.memory :]
                history = [*([] if len(opened) else history), *ids.tolist()][-model.memory :]


def total(model: LanguageModel, corpus: Corpus, workers: Workers) -> Score:
    def report(scored: ScoredBlock) -> tuple[Sums, str | None]:
        return scored.sums, scored.impossible_in(int(np.isinf(scored.sums.log10_prob).argmax()))

    totals: list[Any] = [[0]] * len(Sums._fields)
    impossible = None
    for sums, first in score_corpus(model, corpus, workers, report):
        # Added strictly in turn, so that the rounding does not depend on where blocks end.
        totals = [np.append(*pair).cumsum()[-1:] for pair in zip(totals, sums, strict=True)]
        impossible = impossible or first
    return Sums(*totals).scores([corpus.name], [impossible])[0]


def score_text(model: LanguageModel, text: str) -> Score:
    return score_block(model, Block.of_texts([_bare(text)])).rows()[0]


def surprisals(model: LanguageModel, text: str) -> list[Surprisal]:
    bare = _bare(text)
    shift = text.find(bare, text.index(">") + 1 if text.lstrip().startswith(START) else 0)
    require(shift >= 0, "Markers make this text several sequences. Use corpus_surprisals.")
    tokens = score_block(model, Block.of_texts([bare])).surprisals()[0]
    if not shift:
        return tokens
    return [token._replace(start=token.start + shift, end=token.end + shift) for token in tokens]


def _bare(text: str) -> str:
    """One sequence as a corpus would give it, without its markers or line ending."""
    return without_markers(text).strip("\r\n")
