"""The one protocol for language models. Scoring, decoding and the panes know only this."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, takewhile
from typing import TYPE_CHECKING, Any, BinaryIO

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.units import without_markers
from lexiscope.errors import SettingError
from lexiscope.language import scoring
from lexiscope.language.distribution import Distribution
from lexiscope.language.explanation import Explanation
from lexiscope.language.markers import END, with_markers
from lexiscope.language.spelling import Speller
from lexiscope.native.arrays import F64, I64, U8, U32
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.model import Model
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens
from lexiscope.tokenize.vocabulary import Vocabulary

if TYPE_CHECKING:
    from distributed import Client

    from lexiscope.language.filtering import Filtered, Limits


@dataclass(frozen=True, eq=False)
class Predictions:
    """Each token of some sequences, `</s>` included, with the probability that it was given."""

    ids: U32
    bounds: I64
    log10: F64
    matched: U8
    """The length of the longest n-gram ending here that the model holds; 0 if it holds none."""


class LanguageModel(Model):
    """It predicts its tokenizer's ids and, one above them, `</s>`. `<s>` is one above that.

    A history is the ids of a document so far, with `end_id` after each finished sequence.
    """

    noun = "a language model"

    tokenizer: Tokenizer
    order: int
    """It sees the last `order - 1` tokens."""

    memory = 0
    """How many tokens of the document's earlier sequences it draws on."""
    batch_bytes = 1 << 20
    """How much text to score in one go: less for a slow model, so that it can be cancelled."""
    boundaries = True
    """Whether sequences start with `<s>` and end with `</s>`."""
    origin: dict[str, Any]
    """Where it came from: for a model trained here, its corpus's `origin` and `openings`."""

    # What each kind of model defines.

    @abstractmethod
    def probabilities(self, history: Sequence[int]) -> F64:
        """P(w | history) for every id w up to `end_id`."""

    @abstractmethod
    def predict(self, tokens: Tokens, history: Sequence[int] = ()) -> Predictions:
        """The log-probability of every token in a batch of sequences. `history` is what came
        before the first of them, unless that opens a document."""

    @abstractmethod
    def explain_id(self, history: Sequence[int], token: int) -> Explanation:
        """How P(token | history) comes about."""

    # Ids and histories, for the engine.

    @property
    def end_id(self) -> int:
        return self.tokenizer.size

    @property
    def start_id(self) -> int:
        return self.tokenizer.size + 1

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The tokenizer's tokens, then `</s>` and `<s>`."""
        return with_markers(self.tokenizer.vocabulary)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.tokenizer)

    def was_trained_on(self, corpus: Corpus) -> bool:
        """Whether any of these files went into the model. Copied text may go unseen."""
        return not set(self.origin.get("openings", ())).isdisjoint(corpus.openings)

    @property
    def described_origin(self) -> dict[str, Any]:
        return {name: value for name, value in self.origin.items() if name != "openings"}

    def history(self, prompt: str) -> list[int]:
        """The ids of a prompt. A line break ends a sequence."""
        *finished, current = without_markers(prompt.replace("\r\n", "\n")).split("\n")
        ids: list[int] = []
        for line in filter(str.strip, finished):
            ids += [*self.tokenizer.encode(line), self.end_id]
        return ids + self.tokenizer.encode(current)

    def current_sequence(self, history: Sequence[int]) -> list[int]:
        """The part of a history since the last `</s>`."""
        return list(takewhile(lambda id: id != self.end_id, reversed(history)))[::-1]

    def token_id(self, token: str) -> int:
        """The id of one token as a user types it, or of `<unk>` if it has none."""
        if token == END:
            return self.end_id
        for spelling in (token, self.tokenizer.normalize(token)):
            if (found := self.tokenizer.vocabulary.id(spelling)) is not None:
                return found
        ids = self.tokenizer.encode(token)
        if len(ids) != 1:
            tokens = self.tokenizer.vocabulary.texts(ids)
            raise SettingError(f"{token!r} is not one token of this model, but {tokens}. Give one.")
        return ids[0]

    # What a user asks.

    def next(self, prompt: str = "") -> Distribution:
        """What may follow a prompt, which starts a sequence."""
        history = self.history(prompt)
        return Distribution(self, history, self.probabilities(history))

    def explain(self, prompt: str, token: str) -> Explanation:
        return self.explain_id(self.history(prompt), self.token_id(token))

    def score(self, text: str) -> scoring.Score:
        """The probability of one sequence."""
        return scoring.score_text(self, text)

    def surprisals(self, text: str) -> list[scoring.Surprisal]:
        """The factors of the chain rule for one sequence, a token at a time."""
        return scoring.surprisals(self, text)

    def corpus_surprisals(
        self,
        corpus: Corpus,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
    ) -> Iterator[list[scoring.Surprisal]]:
        """`surprisals` for each sequence, in the light of its document so far."""
        workers, report = Workers.of(threads, progress, cluster), scoring.ScoredBlock.surprisals
        return chain.from_iterable(scoring.score_corpus(self, corpus, workers, report))

    def scores(
        self,
        corpus: Corpus,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
    ) -> Iterator[scoring.Score]:
        """A score for each sequence, in order."""
        workers, report = Workers.of(threads, progress, cluster), scoring.ScoredBlock.rows
        return chain.from_iterable(scoring.score_corpus(self, corpus, workers, report))

    def perplexity(
        self,
        corpus: Corpus,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
    ) -> scoring.Score:
        """One score for a whole corpus."""
        return scoring.total(self, corpus, Workers.of(threads, progress, cluster))

    def filter(
        self,
        corpus: Corpus,
        output: PathLike | BinaryIO,
        *,
        threshold: Limits = None,
        percentile: Limits = None,
        buckets: int | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
    ) -> Filtered:
        """Write, in their order, the documents with at most `threshold` bits per byte, or the most
        probable `percentile` (50 unless given). Documents that tie go together.

        Several numbers deal all the documents into `out.1.txt`, `out.2.txt` and so on. So does a
        number of `buckets`, in equal shares.
        """
        from lexiscope.language.filtering import filter_corpus

        workers = Workers.of(threads, progress, cluster)
        return filter_corpus(self, corpus, output, threshold, percentile, buckets, workers)
