"""From a corpus to `Vectors`: choose the words and the settings, then hand over to a method."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import require
from lexiscope.native.arrays import F32
from lexiscope.native.lanes import aligned_zeros, unpadded
from lexiscope.native.threads import thread_count
from lexiscope.progress import Progress
from lexiscope.storage.scratch import Scratch
from lexiscope.tokenize.tokenized import TokenizedCorpus, TokenizerChoice, tokenize_corpus
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.vectors import cbow, fasttext, glove, resuming, skipgram, svd, word2vec
from lexiscope.vectors.choosing import choose_words, narrowed
from lexiscope.vectors.run import Run
from lexiscope.vectors.settings import Settings
from lexiscope.vectors.subwords import LONGEST_WORD, Hashing, Subwords, bags_of
from lexiscope.vectors.vectors import Vectors

if TYPE_CHECKING:
    from distributed import Client


def train(
    corpus: Corpus | TokenizedCorpus,
    method: str,
    given: dict[str, Any],
    *,
    earlier: Vectors | None,
    tokenizer: TokenizerChoice,
    lowercase: bool | None,
    threads: int | None,
    progress: Progress,
    on_epoch: Callable[[float], None] | None,
    cluster: Client | None,
    scratch: Scratch,
) -> Vectors:
    """See `Vectors.train`."""
    if earlier is not None:
        given = resuming.settings(earlier, method, given)
        corpus = corpus.corpus if isinstance(corpus, TokenizedCorpus) else corpus
        tokenizer = resuming.tokenizer(earlier, tokenizer)
    Settings.suited_to(1, method, **given)  # refuses a bad setting before the long read
    threads = thread_count(threads)

    text = tokenize_corpus(
        corpus,
        tokenizer,
        lowercase=lowercase,
        threads=threads,
        progress=progress,
        cluster=cluster,
        scratch=scratch,
    )
    settings = Settings.suited_to(max(len(text.ids), 1), method, **given)
    words, tokens, counts = choose_words(text, settings.min_count, earlier)
    run = Run(text, tokens, counts, settings, threads, progress, on_epoch, cluster, scratch)

    contexts = subwords = None
    if method == "svd":
        matrix = svd.train(run)
    elif method == "glove":
        matrix, contexts = glove.train(run)
    else:
        matrix, contexts, subwords = _predict(run, words, earlier)
    require(np.isfinite(matrix).all(), "Training diverged. Try a lower --learning-rate.")
    return Vectors(
        words,
        matrix,
        narrowed(text.tokenizer, words),
        counts[tokens],
        contexts,
        [*(earlier.losses if earlier else []), *run.losses],
        {**settings.plain(), "tokens": len(text.ids), **text.corpus.origin},
        subwords,
    )


def _predict(
    run: Run, words: Vocabulary, earlier: Vectors | None
) -> tuple[F32, F32, Subwords | None]:
    """The methods that learn by predicting words: their vectors, contexts and subwords."""
    settings, dim, used = run.settings, run.settings.dim, np.zeros(0, np.int64)
    hashing = Hashing(int(settings.min_n), int(settings.max_n), int(settings.buckets))
    if settings.method == "fasttext":
        require(
            words.spellings.lengths.max() <= LONGEST_WORD,
            f"A word is over {LONGEST_WORD:,} bytes, too long to cut into subwords. "
            "Use a higher --min-count, or another --tokenizer.",
        )
        run.progress.start("Hashing subwords")
        kept = earlier.subword_table.used if earlier and earlier.subword_table else used
        bags, used = bags_of(words.spellings, hashing, kept)
    inputs, outputs = run.random_rows(len(words) + len(used)), aligned_zeros(len(words), dim)
    if earlier is not None:
        resuming.carry_over(earlier, words, used, inputs[:, :dim], outputs[:, :dim])

    if settings.method != "fasttext":
        word2vec.train(
            run, cbow.learn if settings.method == "cbow" else skipgram.learn, inputs, outputs
        )
        return unpadded(inputs, dim), unpadded(outputs, dim), None
    learn = partial(fasttext.learn, bags, int(settings.window))
    word2vec.train(run, learn, inputs, outputs, fasttext.NOISE_POWER)
    rows = unpadded(inputs, dim)
    return bags.means(rows), unpadded(outputs, dim), Subwords(hashing, used, rows)
