"""Other tools' files: how each is told by its content, and which function reads it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import webencodings

HEAD_BYTES = 1 << 14


@dataclass(frozen=True)
class Head:
    """The start of a file, decompressed."""

    data: bytes

    @cached_property
    def text(self) -> str:
        return str(webencodings.decode(self.data, "utf-8")[0])

    @cached_property
    def lines(self) -> list[str]:
        """Whole lines, stripped, without the blank ones."""
        lines = re.split(r"[\r\n]", self.text)[: -1 if len(self.data) == HEAD_BYTES else None]
        return [stripped for line in lines if (stripped := line.strip(" \t"))]


@dataclass(frozen=True)
class Format:
    matches: Callable[[Head], object]
    reader: str
    """A function of a path, by name, so that it is imported only when needed."""
    options: tuple[str, ...] = ()
    """The keywords of `load` that the reader takes: what the file itself does not say."""


_TOKENIZER_PARTS = "added_tokens|normalizer|pre_tokenizer|post_processor|decoder|model"
_TOKENIZER_JSON = re.compile(rf'\s*\{{\s*"(version|truncation|padding|{_TOKENIZER_PARTS})"\s*:')
_TOKENIZER_KEY = re.compile(r'"(added_tokens|pre_tokenizer|vocab|merges)"\s*:\s*[\[{]')
_RANKED_TOKEN = re.compile(r"(?:[\w+/]{4})*[\w+/]{2}[\w+/=]{2} \d+", re.ASCII)


def _is_tokenizer_json(head: Head) -> object:
    return _TOKENIZER_JSON.match(head.text) and _TOKENIZER_KEY.search(head.text)


def _is_tiktoken(head: Head) -> bool:
    return "== " in head.text and all(map(_RANKED_TOKEN.fullmatch, head.lines[:100]))


def _is_subword_nmt(head: Head) -> bool:
    pairs = all(line.count(" ") == 1 for line in head.lines[:100])
    return pairs and (head.text.startswith("#version: ") or "</w>" in head.text)


def _is_arpa(head: Head) -> bool:
    return any(a == "\\data\\" and b.startswith("ngram") for a, b in pairwise(head.lines))


_BPE = "lexiscope.tokenize.bpe.formats"
FORMATS = [
    Format(_is_arpa, "lexiscope.ngram.arpa.reading:read_arpa", ("tokenizer", "progress")),
    Format(_is_tokenizer_json, f"{_BPE}.huggingface:read"),
    Format(_is_tiktoken, f"{_BPE}.tiktoken:read", ("split",)),
    Format(_is_subword_nmt, f"{_BPE}.subword_nmt:read"),
]
"""The first that matches reads the file."""
