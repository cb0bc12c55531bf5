"""Training: count the pieces, start from an alphabet or an existing tokenizer, learn merges."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import InputError, SettingError, require
from lexiscope.native.arrays import I64
from lexiscope.tokenize.bpe.alphabet import BYTE_ORDER, END_MARK, UNKNOWN, Level
from lexiscope.tokenize.bpe.counting import PieceCounts
from lexiscope.tokenize.bpe.learning import learn_merges
from lexiscope.tokenize.bpe.merges import MAX_TOKENS, MergeTable
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.bpe.pipeline import Pipeline
from lexiscope.tokenize.bpe.splits import WORDS, named_pattern
from lexiscope.tokenize.piece_table import MISSING
from lexiscope.tokenize.vocabulary import Vocabulary

DEFAULT_VOCAB_SIZE = 8000
DEFAULT_SPLIT = "o200k"


def untrained(level: Level, split: str | None, lowercase: bool, special: Sequence[str]) -> BPE:
    """A tokenizer of no merges. Ids run as Hugging Face's do: special tokens, then the alphabet."""
    require(level in ("byte", "char"), "--level must be byte or char.")
    if level == "byte":
        pipeline = Pipeline((named_pattern(split or DEFAULT_SPLIT),))
    else:
        require(split is None, "--level char splits at white space. Leave --split out.")
        pipeline = Pipeline((WORDS.pattern,), drop_spaces=True)
    pipeline = replace(pipeline, normalizers=("Lowercase",) if lowercase else ())
    nothing = MergeTable.of([], {})
    first = Vocabulary.of([UNKNOWN] if level == "char" else [])
    bare = BPE(first, nothing, pipeline, level).with_tokens(special)
    alphabet = [END_MARK] if level == "char" else [bytes([byte]) for byte in BYTE_ORDER]
    return replace(bare, raw=Vocabulary.of([*bare.token_bytes, *alphabet]))


def extend(
    base: BPE,
    text: Corpus | Mapping[str, int],
    vocab_size: int | None,
    merges: int | None,
    min_count: int,
    workers: Workers,
) -> BPE:
    """`base` with more merges, learnt from the text as `base` tokenizes it."""
    require(vocab_size is None or merges is None, "Give --vocab-size or --merges, not both.")
    require(min_count >= 1, "--min-count must be at least 1.")
    _steps(base, vocab_size, merges)  # a bad size is refused before the corpus is read
    if isinstance(text, Corpus):
        counted = PieceCounts.of_corpus(text, base.pipeline, workers)
        origin = {**text.origin, "unit": text.unit or "file"}
    else:
        require(isinstance(text, Mapping), "Train on a Corpus, or on a mapping of word counts.")
        counted, origin = PieceCounts.of_words(text, base.pipeline), {"corpus": "word counts"}
    if not len(counted.pieces):
        raise InputError("There are no words to train on. Choose a text with some in it.")
    if base.level == "char":
        base = _with_characters(base, counted)
    steps = _steps(base, vocab_size, merges)
    pieces, counts = counted.pieces, counted.counts
    del counted  # its hash table makes room for the pairs
    learnt = learn_merges(
        base.encoder.merge(pieces),
        counts,
        base.raw.spellings.lengths,
        steps,
        first_seen=base.level == "char",
        min_count=min_count,
        progress=workers.progress,
    )
    model = replace(_with_merges(base, *learnt.T), origin=origin)
    if len(learnt) < steps:
        often = f" that occurs {min_count:,} times" if min_count > 1 else ""
        workers.progress.note(
            f"Stopped early at {model.size:,} tokens ({len(model.table):,} merges): "
            f"the text has no pair left{often}."
        )
    return model


def _steps(base: BPE, vocab_size: int | None, merges: int | None) -> int:
    if merges is not None:
        most = MAX_TOKENS - max(base.size, len(base.table))
        require(0 <= merges <= most, f"--merges must be from 0 to {most:,}.")
        return merges
    wanted = DEFAULT_VOCAB_SIZE if vocab_size is None else vocab_size
    if not base.size <= wanted <= MAX_TOKENS - max(len(base.table) - base.size, 0):
        raise SettingError(
            f"--vocab-size must be from {base.size:,} (the tokens that training starts with) "
            f"to {MAX_TOKENS:,}, not {wanted:,}. Or give --merges."
        )
    return wanted - base.size


def _with_characters(base: BPE, counted: PieceCounts) -> BPE:
    """Add the characters that the alphabet lacks, in code point order."""
    pieces = counted.pieces
    characters = sorted(set(pieces.data[: pieces.ends[-1]].tobytes().decode()))
    endings = (b"", END_MARK) if base.glued else (b"",)
    wanted = [character.encode() + ending for character in characters for ending in endings]
    found = base.ordinary.find(Vocabulary.of(wanted).spellings)
    new = [symbol for symbol, known in zip(wanted, found != MISSING, strict=True) if not known]
    return replace(base, raw=Vocabulary.of([*base.token_bytes, *new]))


def _with_merges(base: BPE, left: I64, right: I64, counts: I64) -> BPE:
    spelled = list(base.token_bytes)
    for first, second in zip(left.tolist(), right.tolist(), strict=True):
        spelled.append(spelled[first] + spelled[second])
    # A foreign vocabulary may already hold a token that none of its merges made.
    existing = base.ordinary.find(Vocabulary.of(spelled[base.size :]).spellings)
    new = np.append(np.ones(base.size, np.bool_), existing == MISSING)
    ids = (np.cumsum(new) - 1).astype(np.uint32)
    ids[~new] = existing[existing != MISSING]
    table = MergeTable(
        np.append(base.table.left, ids[left]),
        np.append(base.table.right, ids[right]),
        np.append(base.table.result, ids[base.size :]),
    )
    return replace(
        base,
        raw=Vocabulary.of(compress(spelled, new.tolist())),
        table=table,
        counts=np.append(base.counts, counts),
    )
