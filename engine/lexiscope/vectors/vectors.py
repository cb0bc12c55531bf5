"""One class for lookup and search, whichever trainer or file the vectors came from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import SettingError, require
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
from lexiscope.vectors.expression import Terms, analogy_terms, parse
from lexiscope.vectors.search import CosineSearch, inverse_lengths
from lexiscope.vectors.settings import WEIGHTINGS
from lexiscope.vectors.subwords import Subwords

if TYPE_CHECKING:
    from distributed import Client


class Neighbour(NamedTuple):
    word: str
    similarity: float
    frequency: int | None
    """How often the word occurred in the corpus, where that is known."""


class UnknownWordError(SettingError):
    def __init__(self, word: str, suggestions: list[str]) -> None:
        self.word, self.suggestions = word, suggestions
        close = ", ".join(map(repr, suggestions))
        remedy = f"Close spellings: {close}." if close else "Try a commoner word."
        super().__init__(f"{word!r} has no vector. {remedy}")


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
    contexts: F32 | None = None
    """word2vec's second set: the vector of each word as a context, u beside `matrix`'s v."""
    losses: list[float] = field(default_factory=list)
    """For each epoch, the mean loss of an example."""
    settings: dict[str, Any] = field(default_factory=dict)
    subwords: Subwords | None = None

    @classmethod
    def of(cls, words: Iterable[str], matrix: ArrayLike) -> Self:
        """Vectors that were made elsewhere."""
        vocabulary, rows = Vocabulary.of(words), np.ascontiguousarray(matrix, np.float32)
        fits = rows.ndim == 2 and rows.size and len(rows) == len(vocabulary)
        require(fits, f"Give a matrix with one row for each of the {len(vocabulary)} words.")
        require(np.isfinite(rows).all(), "The matrix holds NaN or infinity. Leave those rows out.")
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
        memory: int | None = None,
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

        progress = progress or Progress()
        # The text has three large arrays, and so has the co-occurrence matrix.
        room = Scratch.within(memory, 6, scratch, shared=cluster is not None)
        return train(
            corpus,
            method,
            settings,
            resume,
            tokenizer,
            lowercase,
            threads,
            progress,
            on_epoch,
            cluster,
            room,
        )

    @cached_property
    def words(self) -> list[str]:
        return self.vocabulary.spellings.texts()

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.matrix)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: str) -> bool:
        return self._find(word) is not None

    def __getitem__(self, word: str) -> F32:
        """A word's vector. fastText makes one for an unseen word out of its subwords."""
        if self.subwords and word not in self:
            vector = self.subwords.unseen(self.tokenizer.normalize(word))
            if vector.any():
                return vector
        return np.array(self.matrix[self.row(word)])

    def row(self, word: str) -> int:
        """Where a word is in `words` and `matrix`, once it is spelled as the tokenizer would."""
        row = self._find(word)
        if row is None:
            raise UnknownWordError(word, self.close_spellings(word))
        return row

    def frequency(self, word: str) -> int | None:
        row = self._find(word)
        return None if self.counts is None else 0 if row is None else int(self.counts[row])

    def query_for(self, token: str) -> str:
        """A query that finds exactly this one of `words`."""
        return token if self._find(token) == self._rows.get(token) else f'"{token}"'

    def unit(self, rows: I64 | list[int] | slice) -> F32:
        """These rows, scaled to length 1."""
        return _unit(self.matrix[rows])

    def directions(self, words: Iterable[str]) -> F32:
        """These words' vectors, scaled to length 1."""
        return _unit(np.array([self[word] for word in words]))

    def similarity(self, first: str, second: str) -> float:
        """The cosine of the angle between two words' vectors."""
        u, v = self.directions([first, second])
        return float(np.clip(u @ v, -1, 1))

    def terms(self, query: str) -> Terms:
        """The words of a query, each with its sign."""
        return parse(query, self.__contains__)

    def similar(self, query: str, limit: int = 10) -> list[Neighbour]:
        """The nearest words to a word, a sum such as `king - man + woman`, or an analogy such as
        `man : king :: woman`. The query's own words are left out. A `limit` of 0 gives all."""
        return self.nearest(self.terms(query), limit)

    def analogy(self, a: str, b: str, c: str, limit: int = 10) -> list[Neighbour]:
        """a is to b as c is to what? The nearest words to b − a + c, on unit vectors."""
        return self.nearest(analogy_terms(a, b, c), limit)

    def nearest(self, terms: Terms, limit: int = 10) -> list[Neighbour]:
        """An exact search by cosine, from the signed sum of the terms' unit vectors."""
        require(limit >= 0, "--limit must be at least 1, or 0 for every word.")
        signs, words = zip(*terms, strict=True)
        direction = np.array(signs, np.float32) @ self.directions(words)
        length = np.linalg.norm(direction)
        require(length > 1e-6, "That comes to zero, which is near to nothing. Change a word.")
        asked = {self.row(word) for word in words if word in self}
        best, cosines = self._search.nearest(direction / length, limit or len(self), asked)
        counts = [None] * len(best) if self.counts is None else self.counts[best].tolist()
        return list(map(Neighbour, self.vocabulary.texts(best), cosines.tolist(), counts))

    def completions(self, prefix: str, limit: int = 5) -> list[str]:
        """The commonest words that start this way."""
        start = self.tokenizer.normalize(prefix).encode(errors="replace")
        return self.vocabulary.texts(self.vocabulary.starting_with(start)[:limit])

    def close_spellings(self, word: str, limit: int = 5) -> list[str]:
        """Words within an edit or two, nearest first and then commonest."""
        from rapidfuzz import distance, process

        edits = 1 if len(word) < 5 else 2
        close = process.extract(
            word.lower(),
            self._lowered,
            scorer=distance.OSA.distance,
            score_cutoff=edits,
            limit=limit,
        )
        return [self.words[row] for _, _, row in close]

    def _find(self, word: str) -> int | None:
        normal = self.tokenizer.normalize(word)
        # BPE spells a whole word with the space before it, or with a mark after it.
        spellings = [f" {normal}", f"{normal}</w>", normal, word]
        if len(word) > 2 and word[0] == word[-1] == '"':
            spellings.append(word[1:-1])
        return next((self._rows[each] for each in spellings if each in self._rows), None)

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Built backwards, so that of two equal spellings the first is kept."""
        return dict(zip(reversed(self.words), reversed(range(len(self))), strict=True))

    @cached_property
    def _lowered(self) -> list[str]:
        return [word.lower() for word in self.words]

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
        arrays = {"matrix": self.matrix, "counts": self.counts, "contexts": self.contexts}
        kept = {name: array for name, array in arrays.items() if array is not None}
        parts = {"vocabulary": self.vocabulary.to_record(), "tokenizer": self.tokenizer.to_record()}
        if self.subwords:
            parts["subwords"] = self.subwords.to_record()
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
            (fasttext_bin if vectors.subwords else word2vec_bin).write(vectors, path)

        return {".vec": word2vec_text.write, ".bin": write_binary}


def _unit(rows: F32) -> F32:
    return rows * inverse_lengths(rows)[:, None]
