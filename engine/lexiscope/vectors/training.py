"""From a corpus to `Vectors`: choose the words and the settings, then hand over to a method."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import require
from lexiscope.native.arrays import F32, I64
from lexiscope.native.lanes import aligned_zeros
from lexiscope.native.threads import thread_count
from lexiscope.progress import Progress
from lexiscope.storage.scratch import Scratch
from lexiscope.tokenize.lookup import UNKNOWN_ID, LookupTokenizer
from lexiscope.tokenize.tokenized import TokenizedCorpus, TokenizerChoice, tokenize_corpus
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.vectors import cbow, fasttext, glove, resuming, skipgram, svd, word2vec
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
    if earlier is None:
        counts, tokens = text.counts, frequent_tokens(text, settings.min_count)
        spellings = text.tokenizer.vocabulary
    else:
        spellings, counts, tokens = resuming.words(earlier, text, settings.min_count)
    words = Vocabulary(spellings.take(tokens))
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
        _narrowed(text.tokenizer, words),
        counts[tokens],
        contexts,
        [*(earlier.losses if earlier else []), *run.losses],
        {**settings.plain(), "tokens": len(text.ids), **text.corpus.origin},
        subwords,
    )


def frequent_tokens(text: TokenizedCorpus, min_count: int) -> I64:
    """The ids that get a vector, commonest first. `<unk>` stands for no one word, and gets none."""
    counts = text.counts.copy()
    if text.tokenizer.unknown_id is not None:
        counts[text.tokenizer.unknown_id] = 0
    ranked = np.argsort(-counts, kind="stable")
    require(
        np.count_nonzero(counts) >= 2,
        f"{text.corpus.name} has fewer than two different words. Choose a longer text.",
    )
    require(
        counts[ranked[1]] >= min_count,
        f"Fewer than two words occur --min-count {min_count} times. "
        f"Use --min-count {counts[ranked[1]]} or lower.",
    )
    return ranked[: np.count_nonzero(counts >= min_count)]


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
        return inputs[:, :dim].copy(), outputs[:, :dim].copy(), None
    learn = partial(fasttext.learn, bags, int(settings.window))
    word2vec.train(run, learn, inputs, outputs, fasttext.NOISE_POWER)
    rows = inputs[:, :dim].copy()
    return bags.means(rows), outputs[:, :dim].copy(), Subwords(hashing, used, rows)


def _narrowed(tokenizer: Tokenizer, words: Vocabulary) -> Tokenizer:
    """A shared file should not list the rare words that got no vector."""
    if not isinstance(tokenizer, LookupTokenizer):
        return tokenizer
    unknown = tokenizer.vocabulary.take([UNKNOWN_ID])
    return tokenizer.with_vocabulary(Vocabulary(resuming.joined(unknown, words.spellings)))
