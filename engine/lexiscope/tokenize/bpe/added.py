"""Added tokens: strings that are taken out of the text whole, before it is split."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_SPACE_RUN = re.compile(f"[{_SPACES}]*")


@dataclass(frozen=True)
class AddedToken:
    """The fields are Hugging Face's, but for the last."""

    id: int
    content: str
    special: bool = True
    """A special token is plain text unless special tokens are asked for."""
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False
    normalized: bool = False
    """Whether it is looked for after the text is normalised, rather than before."""
    ordinary: bool = False
    """Whether it is a token of the vocabulary proper too, which merges may make or use."""


class Finder:
    """Finds the leftmost, longest token, again and again."""

    def __init__(self, tokens: Iterable[AddedToken], spell: Callable[[str], str] = str) -> None:
        self._tokens = {spell(token.content): token for token in tokens}
        longest_first = sorted(self._tokens, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))
        self._all_special = all(token.special for token in self._tokens.values())

    def split(self, text: str, special: bool) -> Iterator[tuple[int, int, int | None]]:
        """The start and end of each part of the text, with its id if it is an added token."""
        done = 0
        idle = not self._tokens or (self._all_special and not special)
        for match in () if idle else self._pattern.finditer(text):
            token, (start, end) = self._tokens[match[0]], match.span()
            if (token.special and not special) or (
                token.single_word and _in_word(text, start, end)
            ):
                continue
            if token.lstrip:
                start = done + len(text[done:start].rstrip(_SPACES))
            if token.rstrip and (spaces := _SPACE_RUN.match(text, end)):
                end = spaces.end()
            if done < start:
                yield done, start, None
            if start < end:
                yield start, end, token.id
            done = end
        if done < len(text):
            yield done, len(text), None


def _in_word(text: str, start: int, end: int) -> bool:
    import regex

    return bool(regex.search(r"\w", text[max(start - 1, 0) : start] + text[end : end + 1]))
