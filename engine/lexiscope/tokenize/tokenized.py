"""A whole corpus as token ids: what every model trains on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block, Pieces
from lexiscope.errors import SettingError, require
from lexiscope.loading import load
from lexiscope.native.arrays import I64, U32, Out, bounds_of
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.native.memory import require_memory
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.tokenize.characters import Characters
from lexiscope.tokenize.lookup import UNKNOWN, UNKNOWN_ID, LookupTokenizer
from lexiscope.tokenize.piece_table import PieceTable
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace
from lexiscope.tokenize.words import Words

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
        return RULES[choice]() if lowercase is None else RULES[choice](lowercase)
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
) -> TokenizedCorpus:
    """Encode every sequence. A rule with no vocabulary yet learns one on the way: the commonest
    token first, and those seen fewer than `min_count` times as `<unk>`.

    A corpus that is already tokenized is returned as it is, so that models can share the work.
    """
    require(min_count >= 1, "--min-count must be at least 1.")
    if isinstance(corpus, TokenizedCorpus):
        chosen = corpus.tokenizer
    else:
        chosen = choose_tokenizer(tokenizer, lowercase)
        # Ids take 4 bytes for every 5 or 6 of text, and are held twice while they are gathered.
        require_memory(corpus.size, f"Tokenizing {corpus.name}", "Use a part of it.")
        if isinstance(chosen, LookupTokenizer) and chosen.size == 1:
            return _learn(corpus, chosen, min_count, threads, progress)
    require(min_count == 1, "This tokenizer's vocabulary is fixed. Leave --min-count out.")
    if isinstance(corpus, TokenizedCorpus):
        return corpus

    def encode(block: Block) -> tuple[Block, Tokens]:
        return block, chosen.encode_block(block)

    return _gather(corpus, chosen, in_order(encode, corpus.blocks(progress), threads))


def token_texts(
    corpus: Corpus, tokenizer: Tokenizer, progress: Progress | None = None
) -> Iterator[list[str]]:
    """The tokens of each sequence, as text. A rule with no vocabulary yet has no unknown ones."""
    for block in corpus.blocks(progress):
        cut: Pieces | Tokens
        if isinstance(tokenizer, LookupTokenizer) and tokenizer.size == 1:
            cut = tokenizer.cut(block)
            texts = tokenizer.normalized(cut).texts()
        else:
            cut = tokenizer.encode_block(block)
            texts = tokenizer.vocabulary.texts(cut.ids)
        yield from (texts[start:end] for start, end in pairwise(cut.bounds.tolist()))


def count_ids(ids: U32, size: int) -> I64:
    """`np.bincount`, without its 64-bit copy of the ids."""
    counts = np.zeros(size, np.int64)
    _count(ids, counts)
    return counts


def _gather(
    corpus: Corpus, tokenizer: Tokenizer, encoded: Iterable[tuple[Block, Tokens]]
) -> TokenizedCorpus:
    parts = []
    text_bytes = count = 0
    for block, tokens in encoded:
        parts.append((tokens.ids, np.diff(tokens.bounds), tokens.opens))
        text_bytes += int(block.lengths.sum()) + len(block)
        count += len(tokens.ids)
        require_memory(8 * count, f"Tokenizing {corpus.name}", "Use a part of it.")
    ids, lengths, opens = (np.concatenate(column) for column in zip(*parts, strict=True))
    return TokenizedCorpus(ids, bounds_of(lengths), opens, tokenizer, corpus, text_bytes)


def _learn(
    corpus: Corpus,
    rule: LookupTokenizer,
    min_count: int,
    threads: int | None,
    progress: Progress | None,
) -> TokenizedCorpus:
    """Number the pieces as they are spelled, then turn those numbers into ids."""

    def cut(block: Block) -> tuple[Block, Pieces]:
        return block, rule.cut(block)

    spellings = PieceTable(1 << 14)
    numbered = _gather(
        corpus,
        rule,
        (
            (block, Tokens(spellings.add(pieces), pieces.bounds, block.opens))
            for block, pieces in in_order(cut, corpus.blocks(progress), threads)
        ),
    )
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
