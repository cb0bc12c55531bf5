"""An ARPA file's entries in, a model out."""

from __future__ import annotations

from itertools import chain, groupby
from pathlib import Path
from urllib.parse import unquote_to_bytes

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.corpus.spans import Spans
from lexiscope.errors import InputError
from lexiscope.language.markers import END, START, with_markers
from lexiscope.loading import load
from lexiscope.native.arrays import U32
from lexiscope.native.threads import in_order
from lexiscope.ngram.arpa.building import Placed, TrieBuilder
from lexiscope.ngram.arpa.parsing import Entries, read_sections
from lexiscope.ngram.arpa.spelling import arpa_words, is_escaped, tokenizer_beside
from lexiscope.ngram.arpa.stored import StoredProbabilities
from lexiscope.ngram.model import NgramModel
from lexiscope.progress import Progress
from lexiscope.tokenize.lookup import UNKNOWN, LookupTokenizer
from lexiscope.tokenize.piece_table import MISSING, PieceTable
from lexiscope.tokenize.tokenized import TokenizerChoice, choose_tokenizer
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace

_ABSENT_UNKNOWN = -100.0  # what KenLM gives an unknown word when a file has no <unk>


def read_arpa(
    path: Path,
    tokenizer: TokenizerChoice | None = None,
    progress: Progress | None = None,
) -> NgramModel:
    """Text is read by the tokenizer given, or the one saved beside the file, or `whitespace`."""
    file, progress = TextFile.at(path), progress or Progress()
    sections = groupby(read_sections(file, progress), lambda lines: lines.n)
    words = PieceTable()
    unigrams = Entries.join(lines.parse(words.add) for lines in next(sections)[1])
    chosen = _choose(path, tokenizer, words.pieces)
    if tokenizer is None and not is_escaped(chosen) and chosen.vocabulary.id("%20") is not None:
        beside = tokenizer_beside(path).name
        progress.note(
            f"{path} seems to hold subwords. Put {beside} beside it, or give --tokenizer."
        )
    ids, builder = _ids(chosen, words.pieces), TrieBuilder(file, chosen.size)

    def numbered(entries: Entries) -> Entries:
        return entries._replace(ngrams=ids.take(entries.ngrams))

    def place(entries: Entries) -> Placed:
        useless = entries.ngrams == MISSING
        return builder.place(entries.only(~useless.any(axis=1)) if useless.any() else entries)

    builder.add_order([place(_every_unigram(numbered(unigrams), chosen))])
    for _, section in sections:
        builder.add_order(in_order(lambda lines: place(numbered(lines.parse(words.find))), section))
    return NgramModel(chosen, StoredProbabilities(builder.finish()), {"source": path.name})


def _choose(path: Path, choice: TokenizerChoice | None, words: Spans) -> Tokenizer:
    """A tokenizer whose vocabulary covers the file's words."""
    # The CMU tools write <UNK>. In a file that also has <unk>, it is a word like any other.
    unknown = "<UNK>" if Vocabulary(words).id(UNKNOWN) is None else UNKNOWN
    ordinary = words.take(Vocabulary.of([START, END, unknown]).find(words) == MISSING)

    def covers(tokenizer: Tokenizer) -> bool:
        return bool(np.all(arpa_words(tokenizer).find(ordinary) != MISSING))

    def matches(tokenizer: Tokenizer) -> bool:
        known = tokenizer.size - (tokenizer.unknown_id is not None)
        return known == len(ordinary) and covers(tokenizer)

    if choice is None and tokenizer_beside(path).is_file():
        beside = load(tokenizer_beside(path), Tokenizer)
        if matches(beside):  # or else it was left by an earlier file of this name
            return beside
    tokenizer = Whitespace() if choice is None else choose_tokenizer(choice)
    if isinstance(tokenizer, LookupTokenizer) and not matches(tokenizer):
        spellings = ordinary.joined(ord("\n")).split(b"\n")[:-1]
        tokens = map(unquote_to_bytes, spellings) if is_escaped(tokenizer) else spellings
        tokenizer = tokenizer.with_vocabulary(Vocabulary.of(chain([UNKNOWN], tokens)))
    if not covers(tokenizer):
        raise InputError(
            f"{path} has words that this --tokenizer lacks. Give the one that made it."
        )
    return tokenizer


def _ids(tokenizer: Tokenizer, words: Spans) -> U32:
    """The id of each word. An `<unk>` that the tokenizer has no use for is `MISSING`."""
    ids = with_markers(arpa_words(tokenizer)).find(words)
    if tokenizer.unknown_id is not None:
        ids[ids == MISSING] = tokenizer.unknown_id
    return ids


def _every_unigram(given: Entries, tokenizer: Tokenizer) -> Entries:
    """A row for every id. One that the file lacks is scored as KenLM would: as `<unk>`."""
    ids = given.ngrams[:, 0]
    unknown = given.log10[(ids == MISSING) | (ids == tokenizer.unknown_id)]
    absent = np.setdiff1d(np.arange(tokenizer.size + 2, dtype=np.uint32), ids)
    log10 = np.full(len(absent), unknown[0] if len(unknown) else _ABSENT_UNKNOWN, np.float32)
    return Entries.join([given, Entries(absent[:, None], log10, np.zeros_like(log10))])
