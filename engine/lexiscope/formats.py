"""Other tools' files: how each is told by its content, and which function reads it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

import webencodings

HEAD_BYTES = 1 << 14
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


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


_SIZES = re.compile(r"(\d{1,18})[ \t]+(\d{1,18})", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def _numbers_at_end(line: str) -> int:
    return len(list(takewhile(_DECIMAL.fullmatch, reversed(line.split()[1:]))))


def _is_vector_text(head: Head) -> bool:
    # A first row may be longer than the head, which then ends inside a number.
    cut = head.text.rstrip("-+.eE") if len(head.data) == HEAD_BYTES else head.text
    first, *rest = [line.strip() for line in re.split(r"[\r\n]+", cut.strip(), maxsplit=3)]
    if sizes := _SIZES.fullmatch(first):
        return bool(rest) and _numbers_at_end(rest[0]) >= min(max(int(sizes[2]), 1), 3)
    return _numbers_at_end(first) >= 2 and "." in first and all(map(_numbers_at_end, rest[:1]))


def _is_word2vec_binary(head: Head) -> object:
    sizes = re.match(rb"\d{1,18} \d{1,18}\r?\n", head.data)
    return sizes and re.search("[\0-\b\ufffd]", head.text)


def _is_fasttext(head: Head) -> bool:
    return head.data.startswith(FASTTEXT_MAGIC)


_VECTORS, _VECTOR_OPTIONS = "lexiscope.vectors.formats", ("first", "progress")
_BPE = "lexiscope.tokenize.bpe.formats"
FORMATS = [
    Format(_is_arpa, "lexiscope.ngram.arpa.reading:read_arpa", ("tokenizer", "progress")),
    Format(_is_tokenizer_json, f"{_BPE}.huggingface:read"),
    Format(_is_tiktoken, f"{_BPE}.tiktoken:read", ("split",)),
    Format(_is_subword_nmt, f"{_BPE}.subword_nmt:read"),
    Format(_is_fasttext, f"{_VECTORS}.fasttext_bin:read", _VECTOR_OPTIONS),
    Format(_is_vector_text, f"{_VECTORS}.word2vec_text:read", _VECTOR_OPTIONS),
    Format(_is_word2vec_binary, f"{_VECTORS}.word2vec_bin:read", _VECTOR_OPTIONS),
]
"""The first that matches reads the file."""
