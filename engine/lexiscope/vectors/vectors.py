"""One class for lookup and search, whichever trainer or file the vectors came from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import how_many, require
from lexiscope.loading import restore
from lexiscope.native.arrays import F32, I64
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.model import Model
from lexiscope.storage.record import Record
from lexiscope.storage.scratch import Scratch
from lexiscope.tokenize.tokenized import TokenizedCorpus, TokenizerChoice
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace
from lexiscope.vectors import exploring
from lexiscope.vectors.exploring import Point, Weighted
from lexiscope.vectors.expression import Terms, analogy_terms
from lexiscope.vectors.lexicon import Lexicon
from lexiscope.vectors.search import CosineSearch
from lexiscope.vectors.settings import WEIGHTINGS
from lexiscope.vectors.subwords import Subwords

if TYPE_CHECKING:
    from distributed import Client


class Neighbour(NamedTuple):
    word: str
    similarity: float
    frequency: int | None
    """How often the word occurred in the corpus, where that is known."""


@dataclass(frozen=True, eq=False, repr=False)
class Vectors(Model):
    """Row i of `matrix` is the vector of `words[i]`. Commoner words come first.

    >>> Vectors.of(["cat", "dog", "tax"], [[1, 0], [1, 1], [0, 1]]).similar("cat")[0].word
    'dog'
    """

    kind = "vectors"
    noun = "a set of word vectors"

    vocabulary: Vocabulary
    matrix: F32
    tokenizer: Tokenizer
    counts: I64 | None = None
    context_matrix: F32 | None = None
    """word2vec's second set: the vector of each word as a context, u beside `matrix`'s v."""
    losses: list[float] = field(default_factory=list)
    """For each epoch, the mean loss of an example."""
    settings: dict[str, Any] = field(default_factory=dict)
    subword_table: Subwords | None = None

    def __post_init__(self) -> None:
        """Searches remember what they learn of the matrix, so it must not change."""
        self.matrix.flags.writeable = False

    @classmethod
    def of(cls, words: Iterable[str], matrix: ArrayLike) -> Self:
        """A copy of vectors that were made elsewhere."""
        vocabulary, rows = Vocabulary.of(words), np.array(matrix, np.float32, order="C")
        fits = rows.ndim == 2 and rows.size and len(rows) == len(vocabulary)
        require(fits, f"Give a matrix with one row for each of the {len(vocabulary)} words.")
        require(is_measurable(rows), "The matrix holds NaN or numbers over 1e15. Leave them out.")
        return cls(vocabulary, rows, Whitespace())

    @classmethod
    def train(
        cls,
        corpus: Corpus | TokenizedCorpus,
        method: str = "skipgram",
        *,
        resume: Vectors | None = None,
        tokenizer: TokenizerChoice = "words",
        lowercase: bool | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        on_epoch: Callable[[float], None] | None = None,
        cluster: Client | None = None,
        memory: float | None = None,
        scratch: PathLike | None = None,
        **settings: Any,
    ) -> Vectors:
        """Learn by `skipgram`, `cbow`, `fasttext`, `glove` or `svd`.

        `settings` are the fields of `Settings`, such as `dim`, `window`, `epochs` and `seed`. Those
        left out are chosen to suit the corpus. One seed on one thread always gives the same
        vectors. `resume` goes on from an earlier model, with its tokenizer and settings, and adds
        the new words. `on_epoch` is called with each epoch's loss.

        A `cluster` tokenizes, and counts co-occurrences. `memory` and `scratch` are as in
        `NgramModel.train`.
        """
        from lexiscope.vectors.training import train

        return train(
            corpus,
            method,
            settings,
            earlier=resume,
            tokenizer=tokenizer,
            lowercase=lowercase,
            threads=threads,
            progress=progress or Progress(),
            on_epoch=on_epoch,
            cluster=cluster,
            # The text has three large arrays, and so has the co-occurrence matrix.
            scratch=Scratch.within(memory, 6, scratch, shared=cluster is not None),
        )

    @cached_property
    def words(self) -> list[str]:
        """A list of its own, so that sorting it spoils no search."""
        return self.lexicon.words.copy()

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.matrix)

    def __iter__(self) -> Iterator[str]:
        return iter(self.lexicon.words)

    def __contains__(self, word: str) -> bool:
        return self.lexicon[word] is not None

    def __getitem__(self, word: str) -> F32:
        """A word's vector. fastText makes one for an unseen word out of its subwords."""
        if self.subword_table and word not in self:
            vector = self.subword_table.unseen(self.tokenizer.normalize(word))
            if vector.any():
                return vector
        return self.matrix[self.lexicon.row(word), :].copy()

    def frequency(self, word: str) -> int | None:
        """How often the word occurred in the corpus, where that is known."""
        row = self.lexicon[word]
        return None if self.counts is None else 0 if row is None else int(self.counts[row])

    def similarity(self, first: str, second: str) -> float:
        """The cosine of the angle between two words' vectors."""
        u, v = self[first], self[second]
        return max(-1.0, min(float(u.dot(v)) / (_length(u) * _length(v) or 1), 1.0))

    def similar(self, query: str, limit: int = 10) -> list[Neighbour]:
        """The nearest words to a word, a sum such as `king - man + woman`, or an analogy such as
        `man : king :: woman`. The query's own words are left out. A `limit` of 0 gives all."""
        return self._nearest(self.lexicon.terms(query), limit)

    def analogy(self, a: str, b: str, c: str, limit: int = 10) -> list[Neighbour]:
        """a is to b as c is to what? The nearest words to b − a + c, on unit vectors."""
        return self._nearest(analogy_terms(a, b, c), limit)

    def map(self, query: str, limit: int = 20) -> list[Point]:
        """A query's words and then its neighbours, on the plane that keeps them furthest apart
        (PCA). For an analogy it is the plane of the three words and the answer."""
        return exploring.word_map(self, query, limit)

    def axis(
        self, low: str, high: str, words: str | Sequence[str] = (), limit: int = 20
    ) -> list[Weighted]:
        """The cosine of each word with `high` − `low`, lowest first. With no words given, those
        of the commonest 20,000 that lie furthest toward each pole."""
        return exploring.on_axis(self, low, high, words, limit)

    def contexts(self, word: str, limit: int = 10) -> list[Weighted]:
        """Skip-gram's softmax, P(o | c) = exp(u_o·v_c) / Σ_w exp(u_w·v_c), likeliest first."""
        return exploring.context_probabilities(self, word, limit)

    def subwords(self, word: str) -> list[Weighted]:
        """How much of a fastText vector's length each of its parts gives. The shares sum to 1.
        A word that was seen has a row of its own, which comes last."""
        return exploring.subword_shares(self, word)

    def overlap(self, other: Vectors, query: str, limit: int = 10) -> list[str]:
        """The words that are among the nearest `limit` in both models."""
        theirs = {near.word for near in other.similar(query, limit)}
        return [near.word for near in self.similar(query, limit) if near.word in theirs]

    def _nearest(self, terms: Terms, limit: int) -> list[Neighbour]:
        """An exact search by cosine, from the signed sum of the terms' unit vectors."""
        limit = how_many(limit, len(self))
        direction = np.zeros(self.dim, np.float32)
        for sign, word in terms:
            vector = self[word]
            direction += vector * (sign / (_length(vector) or 1))
        length = _length(direction)
        require(length > 1e-6, "That comes to zero, which is near to nothing. Change a word.")
        asked = {self.lexicon[word] for _, word in terms}
        rows, cosines = self._search.nearest(direction / length, limit + len(asked))
        for row in [row for row in rows if row in asked]:
            del cosines[place := rows.index(row)], rows[place]
        del rows[limit:]
        counts = [None] * len(rows) if self.counts is None else self.counts.take(rows).tolist()
        return list(map(Neighbour, self.lexicon.words_at(rows), cosines, counts))

    @cached_property
    def lexicon(self) -> Lexicon:
        """Finds a word's row. It serves the engine and the app, and is not for users' programs."""
        return Lexicon(self.vocabulary, self.tokenizer)

    @cached_property
    def _search(self) -> CosineSearch:
        return CosineSearch(self.matrix)

    @property
    def label(self) -> str:
        method = self.settings.get("method", "vectors")
        return f"{WEIGHTINGS.get(self.settings.get('weighting', ''), method)} {self.dim}-d"

    def describe(self) -> dict[str, Any]:
        sizes = {"words": len(self), "dim": self.dim, "tokenizer": self.tokenizer.label}
        return sizes | self.settings | ({"loss": self.losses[-1]} if self.losses else {})

    def to_record(self) -> Record:
        arrays = {"matrix": self.matrix, "counts": self.counts, "contexts": self.context_matrix}
        kept = {name: array for name, array in arrays.items() if array is not None}
        parts = {"vocabulary": self.vocabulary.to_record(), "tokenizer": self.tokenizer.to_record()}
        if self.subword_table:
            parts["subwords"] = self.subword_table.to_record()
        return Record(self.kind, self.settings, {**kept, "losses": np.array(self.losses)}, parts)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        vocabulary = Vocabulary.from_record(record.parts["vocabulary"])
        matrix = record.array("matrix", np.float32, len(vocabulary), None)
        record.check(matrix.size, "it has no vectors")
        has, subwords = set(record.arrays), record.parts.get("subwords")
        return cls(
            vocabulary,
            matrix,
            restore(record.parts["tokenizer"], Tokenizer),
            record.array("counts", np.int64, len(matrix)) if "counts" in has else None,
            record.array("contexts", np.float32, *matrix.shape) if "contexts" in has else None,
            record.array("losses", np.float64).tolist(),
            record.settings,
            Subwords.from_record(subwords, *matrix.shape) if subwords else None,
        )

    @classmethod
    def exporters(cls) -> dict[str, Callable[[Any, PathLike], None]]:
        from lexiscope.vectors.formats import fasttext_bin, word2vec_bin, word2vec_text

        def write_binary(vectors: Vectors, path: PathLike) -> None:
            (fasttext_bin if vectors.subword_table else word2vec_bin).write(vectors, path)

        return {".vec": word2vec_text.write, ".bin": write_binary}


def _length(vector: F32) -> float:
    return math.sqrt(vector.dot(vector))


def is_measurable(matrix: F32) -> bool:
    """Whether it is free of NaN, and of numbers whose squares would overflow."""
    return bool(matrix.max() < 1e15 and matrix.min() > -1e15)
