"""The n-gram language model: a tokenizer, a trie, and a way to estimate from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import SettingError, require
from lexiscope.language.explanation import Explanation
from lexiscope.language.model import LanguageModel, Predictions
from lexiscope.language.stream import lay_out
from lexiscope.loading import restore
from lexiscope.native.arrays import F64, I64, U32
from lexiscope.ngram.arpa.stored import StoredProbabilities
from lexiscope.ngram.arpa.writing import write_arpa
from lexiscope.ngram.counting import count_ngrams
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.estimator import Estimator
from lexiscope.ngram.explain import explain
from lexiscope.ngram.smoothing.interpolation import Interpolation
from lexiscope.ngram.smoothing.method import Method
from lexiscope.ngram.smoothing.methods import METHODS
from lexiscope.ngram.smoothing.settings import MethodName, Smoothing
from lexiscope.ngram.trie import MAX_ORDER, Trie
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.record import Record
from lexiscope.storage.scratch import Scratch
from lexiscope.tokenize.tokenized import TokenizedCorpus, TokenizerChoice, tokenize_corpus
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens

if TYPE_CHECKING:
    from distributed import Client

_PRUNING_BYTES = 32  # for each occurrence of a shard's token


class NgramModel(LanguageModel):
    """
    >>> model = NgramModel.train(Corpus.read("gustave"), order=2, smoothing="mle")
    >>> round(model.next("I")["am"], 4)
    0.6667
    """

    kind = "ngram"

    def __init__(self, tokenizer: Tokenizer, estimator: Estimator, origin: dict[str, Any]) -> None:
        self.tokenizer, self.estimator, self.origin = tokenizer, estimator, origin
        self.order, self.trie = estimator.order, estimator.trie
        self.boundaries = bool(estimator.uniform[self.end_id])

    @classmethod
    def train(
        cls,
        corpus: Corpus | TokenizedCorpus,
        order: int = 3,
        smoothing: MethodName = "kneser-ney",
        *,
        alpha: float | None = None,
        lambdas: Sequence[float] | None = None,
        valid: Corpus | None = None,
        prune: int | Sequence[int] = 0,
        closed_vocabulary: bool = False,
        boundaries: bool = True,
        tokenizer: TokenizerChoice = "words",
        min_count: int = 1,
        lowercase: bool | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
        memory: float | None = None,
        scratch: PathLike | None = None,
    ) -> Self:
        """Count a corpus up to `order`, and smooth the counts.

        `valid` is held-out text on which to tune the weights of `interpolation`. `prune` drops
        n-grams seen that many times or fewer: one number for every order above 1, or a list from
        order 1 up whose last number repeats.

        `memory` is the bytes that each process may take: half of this machine's, unless given.
        What does not fit goes to mapped files in the folder `scratch`. That is the system's
        temporary folder unless given, or for a `cluster`, which must share it, the current one.
        """
        progress = progress or Progress()
        require(1 <= order <= MAX_ORDER, f"--order must be from 1 to {MAX_ORDER}.")
        weights = None if lambdas is None else tuple(lambdas)
        settings = Smoothing(smoothing, alpha, weights, closed_vocabulary)
        settings.check_order(order)
        tunable = smoothing == "interpolation" and lambdas is None
        require(tunable or not valid, "--valid tunes --smoothing interpolation, with no --lambdas.")
        thresholds = _thresholds(prune, order)
        # An order has four arrays, and so has the text.
        room = Scratch.within(memory, 4 * (order + 1), scratch, shared=cluster is not None)
        workers = Workers.of(threads, progress, cluster, room.folder)

        tokens = tokenize_corpus(
            corpus,
            tokenizer,
            min_count=min_count,
            lowercase=lowercase,
            threads=threads,
            progress=progress,
            cluster=cluster,
            scratch=room,
        )
        chosen = tokens.tokenizer
        origin = {**tokens.corpus.origin, "min_count": min_count, "prune": thresholds}
        origin["openings"] = tokens.corpus.openings
        if memory and any(thresholds):
            needed = 2 * _PRUNING_BYTES * int(np.sort(tokens.counts)[-workers.threads :].sum())
            require(needed <= memory, f"--prune needs --memory {needed / 1e9 + 0.05:.1f}GB here.")
        stream = lay_out(tokens, chosen.size, boundaries, room)
        del tokens
        counts = count_ngrams(stream, chosen.size, thresholds, workers, room)
        model = cls(chosen, METHODS[smoothing](counts, order, settings), origin)
        for note in model.estimator.notes():
            progress.note(note)
        return model.tuned(valid, threads=threads, progress=progress) if valid else model

    @property
    def counts(self) -> NgramCounts | None:
        """None for a model read from an ARPA file, which has only probabilities."""
        return self.trie if isinstance(self.trie, NgramCounts) else None

    @property
    def smoothing(self) -> Smoothing | None:
        return self.estimator.smoothing if isinstance(self.estimator, Method) else None

    def smoothed(self, smoothing: Smoothing | MethodName, order: int | None = None) -> Self:
        """The same counts under another method, or at any order up to the one counted."""
        if self.counts is None:
            raise SettingError("An ARPA model has no counts to smooth anew. Train on the text.")
        order, counted = self.order if order is None else order, self.trie.order
        require(1 <= order <= counted, f"These counts give orders from 1 to {counted}.")
        settings = Smoothing(smoothing) if isinstance(smoothing, str) else smoothing
        method = METHODS[settings.method](self.counts, order, settings)
        return type(self)(self.tokenizer, method, self.origin)

    def tuned(
        self, valid: Corpus, *, threads: int | None = None, progress: Progress | None = None
    ) -> Self:
        """These counts interpolated, with the weights that suit held-out text best."""
        closed = bool(self.smoothing and self.smoothing.closed_vocabulary)
        untuned = self.smoothed(Smoothing("interpolation", closed_vocabulary=closed)).estimator
        assert isinstance(untuned, Interpolation)
        tokens = tokenize_corpus(valid, self.tokenizer, threads=threads, progress=progress)
        lambdas = untuned.tune(*self._events(tokens), progress or Progress())
        return self.smoothed(replace(untuned.smoothing, lambdas=lambdas))

    def probabilities(self, history: Sequence[int]) -> F64:
        return self.estimator.distribution(self._context(history))

    def predict(self, tokens: Tokens, history: Sequence[int] = ()) -> Predictions:
        stream, events = self._events(tokens)
        probabilities, matched = self.estimator.in_stream(stream)
        bounds = tokens.bounds + np.arange(len(tokens) + 1) * self.boundaries
        with np.errstate(divide="ignore"):
            log10 = np.log10(probabilities.take(events))
        return Predictions(stream.take(events), bounds, log10, matched.take(events))

    def explain_id(self, history: Sequence[int], token: int) -> Explanation:
        return explain(self.estimator, self.vocabulary, self._context(history), token)

    def _context(self, history: Sequence[int]) -> U32:
        ids = [self.start_id] * self.boundaries + self.current_sequence(history[-self.order :])
        return np.array(ids[max(len(ids) - self.order + 1, 0) :], np.uint32)

    def _events(self, tokens: Tokens) -> tuple[U32, I64]:
        """The stream, and the positions in it that are predicted."""
        stream = lay_out(tokens, self.tokenizer.size, self.boundaries)
        return stream, np.flatnonzero(stream <= self.end_id)

    @property
    def label(self) -> str:
        return f"{self.order}-gram {self.estimator.name}"

    def describe(self) -> dict[str, Any]:
        settings = asdict(self.smoothing) if self.smoothing else {}
        settings.pop("method", None)
        return {
            "order": self.order,
            "smoothing": self.estimator.name,
            **{name: value for name, value in settings.items() if value},
            "boundaries": self.boundaries,
            "ngrams": [self.trie.length(n) for n in range(1, self.order + 1)],
            "tokenizer": self.tokenizer.label,
            "lowercase": self.tokenizer.normalize("A") == "a",
            "vocabulary": self.tokenizer.size,
            **self.described_origin,
        }

    @classmethod
    def exporters(cls) -> dict[str, Callable[[Any, PathLike], None]]:
        return {".arpa": write_arpa}

    def to_record(self) -> Record:
        smoothing = self.smoothing and asdict(self.smoothing)
        settings = {"order": self.order, "smoothing": smoothing, "origin": self.origin}
        parts = {str(n): level for n, level in enumerate(self.trie.levels, 1)}
        return Record(self.kind, settings, parts={"tokenizer": self.tokenizer.to_record(), **parts})

    @classmethod
    def from_record(cls, record: Record) -> Self:
        tokenizer = restore(record.parts["tokenizer"], Tokenizer)
        levels = [record.parts[str(n)] for n in range(1, len(record.parts))]
        order = record.settings["order"]
        record.check(order in range(1, len(levels) + 1), "it lacks an order")
        origin = dict(record.settings["origin"])
        if record.settings["smoothing"] is None:
            return cls(tokenizer, StoredProbabilities(Trie(levels, tokenizer.size)), origin)
        smoothing = Smoothing(**record.settings["smoothing"])
        method = METHODS[smoothing.method](NgramCounts(levels, tokenizer.size), order, smoothing)
        return cls(tokenizer, method, origin)


def _thresholds(prune: int | Sequence[int], order: int) -> list[int]:
    """A pruning threshold for each order."""
    given: list[int] = np.ravel(prune).tolist()
    if len(given) == 1:
        given = [0, *given]
    else:
        require(0 < len(given) <= order, f"--prune takes from 1 to {order} numbers at this order.")
    require(given[0] == 0, "--prune must start with 0, for order 1. --min-count drops rare words.")
    require(given == sorted(given), "--prune must not fall from one order to the next, or below 0.")
    return (given + given[-1:] * order)[:order]
