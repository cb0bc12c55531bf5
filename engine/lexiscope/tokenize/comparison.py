"""How well tokenizers suit a text."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import InputError
from lexiscope.progress import Progress
from lexiscope.tokenize.documents import encode_documents
from lexiscope.tokenize.tokenized import count_ids
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.whitespace import Whitespace


class TokenizerFit(NamedTuple):
    name: str
    vocabulary: int
    tokens: int
    tokens_per_word: float
    """A word is whatever lies between white space."""
    bytes_per_token: float
    unknown_rate: float
    unused_tokens: int
    """How many of the vocabulary's tokens the text never calls for."""


def compare_tokenizers(
    tokenizers: Mapping[str, Tokenizer],
    corpus: Corpus,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[TokenizerFit]:
    """Each tokenizer on the same documents, read as `encode_documents` reads them."""
    Corpus.check(corpus)
    words = size = 0
    read = partial(corpus.passages, exact=True) if corpus.by_document else corpus.blocks
    for block in read(progress):
        words += len(Whitespace().cut(block))
        size += int(block.lengths.sum())
    if not words:
        raise InputError(f"{corpus.name} is empty. Choose a file with some text in it.")
    fits = []
    for name, tokenizer in tokenizers.items():
        counts = np.zeros(tokenizer.size, np.int64)
        for run in encode_documents(tokenizer, corpus, threads=threads, progress=progress).runs():
            counts += count_ids(run, tokenizer.size)
        tokens = int(counts.sum())
        unknown = 0 if tokenizer.unknown_id is None else int(counts[tokenizer.unknown_id])
        real = tokenizer.vocabulary.spellings.lengths > 0
        unused = int(np.count_nonzero(real & (counts == 0)))
        rates = tokens / words, size / max(tokens, 1), unknown / max(tokens, 1)
        fits.append(TokenizerFit(name, int(real.sum()), tokens, *rates, unused))
    return fits
