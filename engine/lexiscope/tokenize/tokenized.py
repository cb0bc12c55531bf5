"""A whole corpus as token ids: what every model trains on.

The ids of a large corpus lie in a mapped scratch file, so only its vocabulary takes memory.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.blocks import in_passages
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block, Pieces, Spans
from lexiscope.errors import SettingError, require
from lexiscope.loading import load
from lexiscope.native.arrays import I64, U32, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.scratch import USUAL_LIMIT, Growing, Scratch
from lexiscope.tokenize.characters import Characters
from lexiscope.tokenize.lookup import UNKNOWN, UNKNOWN_ID, LookupTokenizer
from lexiscope.tokenize.piece_table import PieceTable, number_pieces
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace
from lexiscope.tokenize.words import Words

if TYPE_CHECKING:
    from distributed import Client

RULES: dict[str, type[LookupTokenizer]] = {
    rule.kind: rule for rule in (Words, Whitespace, Characters)
}

TokenizerChoice = Tokenizer | PathLike
"""A tokenizer, the name of a rule (`words`, `whitespace`, `chars`) or a file that holds one."""

# A stray sentence marker must not pass for the model's own, so it counts as unknown.
_RESERVED = (UNKNOWN, "<s>", "</s>")


@dataclass(frozen=True, eq=False)
class TokenizedCorpus(Tokens):
    tokenizer: Tokenizer
    corpus: Corpus
    text_bytes: int
    """The size of the sequences, with a newline for each."""

    @cached_property
    def counts(self) -> I64:
        """How often each id occurs."""
        return count_ids(self.ids, self.tokenizer.size)


def choose_tokenizer(
    choice: TokenizerChoice, lowercase: bool | None = None, split: str | None = None
) -> Tokenizer:
    if isinstance(choice, str) and choice in RULES:
        return RULES[choice]() if lowercase is None else RULES[choice](lowercase=lowercase)
    if isinstance(choice, str) and choice.isalpha():
        require(
            os.path.lexists(choice),
            f"There is no tokenizer {choice}. Give {', '.join(RULES)}, "
            "or a file such as `lexiscope train bpe` makes.",
        )
    tokenizer = choice if isinstance(choice, Tokenizer) else load(choice, Tokenizer, split=split)
    require(
        lowercase in (None, tokenizer.normalize("A") == "a"),
        "A tokenizer that is already made keeps its own case. Leave --lowercase out.",
    )
    return tokenizer


def tokenize_corpus(
    corpus: Corpus | TokenizedCorpus,
    tokenizer: TokenizerChoice = "words",
    *,
    min_count: int = 1,
    lowercase: bool | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    cluster: Client | None = None,
    scratch: Scratch | None = None,
) -> TokenizedCorpus:
    """Encode every sequence. A rule with no vocabulary yet learns one on the way: the commonest
    token first, and those seen fewer than `min_count` times as `<unk>`.

    A corpus that is already tokenized is returned as it is, so that models can share the work.
    """
    require(min_count >= 1, "--min-count must be at least 1.")
    workers, scratch = Workers.of(threads, progress, cluster), scratch or Scratch()
    if isinstance(corpus, TokenizedCorpus):
        chosen = corpus.tokenizer
    else:
        Corpus.check(corpus)
        chosen = choose_tokenizer(tokenizer, lowercase)
        if isinstance(chosen, LookupTokenizer) and chosen.size == 1:
            return _learn(corpus, chosen, min_count, workers, scratch)
    require(min_count == 1, "This tokenizer's vocabulary is fixed. Leave --min-count out.")
    if isinstance(corpus, TokenizedCorpus):
        return corpus

    def encode(part: tuple[Block, bool]) -> _Run:
        return _Run.of(chosen.encode_block(part[0]), *part)

    read = _passages if chosen.reads_passages() else _sequences
    return _gather(corpus, chosen, workers.over(corpus, read, encode, corpus.cutting), scratch)


def token_texts(
    corpus: Corpus,
    tokenizer: Tokenizer,
    progress: Progress | None = None,
    spellings: Vocabulary | None = None,
) -> Iterator[list[str]]:
    """The tokens of each sequence, as text. A rule with no vocabulary yet has no unknown ones."""
    for block in corpus.blocks(progress):
        cut: Pieces | Tokens
        if isinstance(tokenizer, LookupTokenizer) and tokenizer.size == 1:
            cut = tokenizer.cut(block)
            distinct, numbers = number_pieces(cut)
            texts = Vocabulary(tokenizer.normalized(distinct)).texts(numbers)
        else:
            cut = tokenizer.encode_block(block)
            texts = (spellings or tokenizer.vocabulary).texts(cut.ids)
        yield from (texts[start:end] for start, end in pairwise(cut.bounds.tolist()))


def count_ids(ids: U32, size: int) -> I64:
    """`np.bincount`, without its 64-bit copy of the ids."""
    counts = np.zeros(size, np.int64)
    _count(ids, counts)
    return counts


class _Run(NamedTuple):
    tokens: Tokens
    text_bytes: int
    resumes: bool
    """Whether its first sequence is the rest of the one before."""

    @staticmethod
    def of(tokens: Tokens, block: Block, resumes: bool) -> _Run:
        return _Run(tokens, int(block.lengths.sum()) + len(block) - resumes, resumes)


def _sequences(corpus: Corpus, progress: Progress) -> Iterator[tuple[Block, bool]]:
    return ((block, False) for block in corpus.blocks(progress))


def _passages(corpus: Corpus, progress: Progress) -> Iterator[tuple[Block, bool]]:
    return chain.from_iterable(map(in_passages, corpus.blocks(progress)))


def _gather(
    corpus: Corpus, tokenizer: Tokenizer, runs: Iterable[_Run], scratch: Scratch
) -> TokenizedCorpus:
    limit = min(scratch.limit, USUAL_LIMIT)
    ids = Growing(np.uint32, replace(scratch, limit=limit))
    by_sequence = replace(scratch, limit=limit // 8)
    bounds, opens = Growing(np.int64, by_sequence), Growing(np.bool_, by_sequence)
    text_bytes = 0
    for tokens, size, resumes in runs:
        bounds.append(len(ids) + tokens.bounds[resumes:-1])
        ids.append(tokens.ids)
        opens.append(tokens.opens[resumes:])
        text_bytes += size
    bounds.append(np.array([len(ids)]))
    columns = ids.finish(), bounds.finish(), opens.finish()
    return TokenizedCorpus(*columns, tokenizer, corpus, text_bytes)


def _learn(
    corpus: Corpus, rule: LookupTokenizer, min_count: int, workers: Workers, scratch: Scratch
) -> TokenizedCorpus:
    """Number the pieces as they are spelled, in each block and then in the whole corpus. Then
    turn those numbers into ids."""

    def number(part: tuple[Block, bool]) -> tuple[Spans, _Run]:
        block, resumes = part
        pieces = rule.cut(block)
        distinct, numbers = number_pieces(pieces)
        return distinct, _Run.of(Tokens(numbers, pieces.bounds, block.opens), block, resumes)

    def renumbered() -> Iterator[_Run]:
        for distinct, run in workers.over(corpus, _passages, number, corpus.cutting):
            _renumber(run.tokens.ids, spellings.add(distinct))
            yield run

    spellings = PieceTable(1 << 14)
    numbered = _gather(corpus, rule, renumbered(), scratch)
    spelling_counts = count_ids(numbered.ids, len(spellings))
    vocabulary, ids = _choose_vocabulary(rule, spellings, spelling_counts, min_count)
    _renumber(numbered.ids, ids)
    return replace(numbered, tokenizer=rule.with_vocabulary(vocabulary))


def _choose_vocabulary(
    rule: LookupTokenizer, spellings: PieceTable, spelling_counts: I64, min_count: int
) -> tuple[Vocabulary, U32]:
    """The vocabulary, and the id in it of each spelling. Ties go to the token seen first."""
    types = PieceTable(len(spellings))
    types.add(Vocabulary.of(_RESERVED).spellings)
    type_of = types.add(rule.normalized(spellings.pieces))
    counts = np.bincount(type_of, spelling_counts, len(types))
    counts[: len(_RESERVED)] = 0
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    if not len(kept):
        most = int(counts.max())
        remedy = f"Use --min-count {most} or lower." if most else "Choose a text with words in it."
        raise SettingError(f"No token occurs --min-count {min_count} times. {remedy}")
    kept = np.append(UNKNOWN_ID, kept)
    ids = np.full(len(types), UNKNOWN_ID, np.uint32)
    ids[kept] = np.arange(len(kept))
    return Vocabulary(types.pieces.take(kept)), ids[type_of]


@kernel
def _count(ids: U32, counts: Out[I64]) -> None:
    for i in range(len(ids)):
        counts[ids[at(i)]] += 1


@kernel
def _renumber(numbers: Out[U32], ids: U32) -> None:
    for i in range(len(numbers)):
        numbers[at(i)] = ids[numbers[at(i)]]
