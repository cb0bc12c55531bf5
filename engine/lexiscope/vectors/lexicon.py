"""From a word as it is typed to its row, or else to the words that may have been meant."""

from functools import cached_property

from lexiscope.errors import SettingError, require
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.vectors.expression import Terms, parse

_SCANS_BEFORE_INDEXING = 64
_MOST_REMEMBERED = 1 << 19
_SUGGESTIONS = 5


class UnknownWordError(SettingError):
    def __init__(self, word: str, suggestions: list[str]) -> None:
        self.word, self.suggestions = word, suggestions
        close = ", ".join(map(repr, suggestions))
        remedy = f"Close spellings: {close}." if close else "Try a commoner word."
        super().__init__(f"{word!r} has no vector. {remedy}")

    def __reduce__(self) -> tuple[object, ...]:
        """Without this, a pool of processes would wait for ever on the one that raised it."""
        return type(self), (self.word, self.suggestions)


class Lexicon(dict[str, int | None]):
    """`lexicon[word]` is a row, or None. It holds the words asked for so far, so that one which
    comes again costs a single look-up."""

    def __init__(self, vocabulary: Vocabulary, tokenizer: Tokenizer) -> None:
        self._vocabulary, self._tokenizer, self._scans = vocabulary, tokenizer, 0

    def __missing__(self, word: str) -> int | None:
        require(isinstance(word, str), "A word is a string. For a row, index `matrix`.")
        normal = self._tokenizer.normalize(word)
        # BPE spells a whole word with the space before it, or with a mark after it.
        spellings = [f" {normal}", f"{normal}</w>", normal, word]
        if len(word) > 2 and word[0] == word[-1] == '"':
            spellings.append(word[1:-1])
        for spelling in spellings:
            if (row := self._exactly(spelling)) is not None:
                break
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[word] = row
        return row

    @cached_property
    def words(self) -> list[str]:
        return self._vocabulary.spellings.texts()

    def row(self, word: str) -> int:
        """For a word that must have one."""
        row = self[word]
        if row is None:
            raise UnknownWordError(word, self._close_spellings(word))
        return row

    def words_at(self, rows: list[int]) -> list[str]:
        if self._scans < _SCANS_BEFORE_INDEXING:
            self._scans += 1
            return self._vocabulary.texts(rows)
        return list(map(self.words.__getitem__, rows))

    def terms(self, query: str) -> Terms:
        """The words of a query, each with its sign."""
        return parse(query, lambda word: self[word] is not None)

    def query_for(self, token: str) -> str:
        """A query that finds exactly this one of `words`."""
        return token if self[token] == self._exactly(token) else f'"{token}"'

    def completions(self, prefix: str) -> list[str]:
        """The commonest words that start this way."""
        start = self._tokenizer.normalize(prefix).encode(errors="replace")
        return self._vocabulary.texts(self._vocabulary.starting_with(start)[:_SUGGESTIONS])

    def _exactly(self, spelling: str) -> int | None:
        """Indexing millions of words takes seconds, so the first few are found by scanning.
        Only the index knows a token that holds part of a character, such as `\\xce`."""
        if self._scans >= _SCANS_BEFORE_INDEXING or "\\x" in spelling:
            return self._index.get(spelling)
        self._scans += 1
        wanted, spellings = spelling.encode(errors="surrogatepass"), self._vocabulary.spellings
        rows = self._vocabulary.starting_with(wanted)
        rows = rows[spellings.take(rows).lengths == len(wanted)]
        return int(rows[0]) if len(rows) else None

    def _close_spellings(self, word: str) -> list[str]:
        """Words within an edit or two, nearest first and then commonest."""
        from rapidfuzz import distance, process

        close = process.extract(
            word.lower(),
            self._lowered,
            scorer=distance.OSA.distance,
            score_cutoff=1 if len(word) < 5 else 2,
            limit=_SUGGESTIONS,
        )
        return [self.words[row] for _, _, row in close]

    @cached_property
    def _index(self) -> dict[str, int]:
        """Built backwards, so that of two equal spellings the first is kept."""
        return dict(zip(reversed(self.words), reversed(range(len(self.words))), strict=True))

    @cached_property
    def _lowered(self) -> list[str]:
        return [word.lower() for word in self.words]
