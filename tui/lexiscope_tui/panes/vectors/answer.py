"""What to show for a query that may be half typed or misspelled. This runs in a job."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import lexiscope as lx
from lexiscope.errors import SettingError

if TYPE_CHECKING:
    from lexiscope.vectors.expression import Terms
    from lexiscope.vectors.vectors import Neighbour

NEIGHBOURS = 100
_EXAMPLE = "peace"


@dataclass(frozen=True)
class Answer:
    query: str = ""
    """What was searched for, which is more than was typed if its last word was completed."""
    terms: Terms | tuple[()] = ()
    neighbours: Sequence[Neighbour] = ()
    problem: str = ""
    unknown: str = ""
    spellings: Sequence[str] = ()
    """Offered in place of the `unknown` word."""
    completions: Sequence[str] = ()

    @property
    def words(self) -> Sequence[str]:
        return [neighbour.word for neighbour in self.neighbours] or self.spellings

    def respelled(self, word: str) -> str:
        """The query with this word in place of the unknown one."""
        whole = rf"(?<!\w){re.escape(self.unknown)}(?!\w)"
        return re.sub(whole, lambda _: word, self.query)


def answer(vectors: lx.Vectors, typed: str) -> Answer:
    query = typed if typed.strip() or (typed and typed in vectors) else _example(vectors)
    unfinished = _unfinished_word(vectors, query)
    if unfinished and (completions := vectors.lexicon.completions(unfinished)):
        completed = _search(vectors, query.removesuffix(unfinished) + completions[0])
        return replace(completed, completions=completions)
    return _search(vectors, query)


def _unfinished_word(vectors: lx.Vectors, query: str) -> str:
    """The word that ends the query, if it is the first with no vector. Searching would tell that
    too, but only after a slow look for close spellings."""
    if vectors.subword_table:
        return ""
    try:
        terms = vectors.lexicon.terms(query)
    except SettingError:
        return ""
    unknown = next((word for _, word in terms if word not in vectors), "")
    return unknown if query.endswith(unknown) else ""


def _search(vectors: lx.Vectors, query: str) -> Answer:
    try:
        terms = vectors.lexicon.terms(query)
        return Answer(query, terms, vectors.similar(query, NEIGHBOURS))
    except lx.UnknownWordError as error:
        problem = f"“{error.word}” has no vector."
        return Answer(query, problem=problem, unknown=error.word, spellings=error.suggestions)
    except SettingError as error:
        return Answer(query, problem=str(error))


def _example(vectors: lx.Vectors) -> str:
    """A common word, though not one of the short ones that mean little."""
    common = vectors.vocabulary.texts(range(min(len(vectors), 500)))
    long_words = (word for word in common if len(word) > 5 and word.isalpha())
    return _EXAMPLE if _EXAMPLE in common else next(long_words, common[0])
