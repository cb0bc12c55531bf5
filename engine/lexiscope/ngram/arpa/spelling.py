"""Tokens as ARPA words, which white space separates, and the tokenizer that ARPA cannot hold."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.files import unpacked_name
from lexiscope.progress import Progress
from lexiscope.tokenize.lookup import UNKNOWN, LookupTokenizer
from lexiscope.tokenize.tokenized import token_texts
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary

_NEEDS_ESCAPE = re.compile(r"[\s\x00-\x1f%\udc80-\udcff]|^<(?=(?:/?s|unk|UNK)>$)")


def tokenizer_beside(path: Path) -> Path:
    """`model.arpa` and `model.arpa.gz` both keep theirs in `model.arpa.tokenizer.lxs`."""
    return path.with_name(f"{unpacked_name(path.name)}.tokenizer.lxs")


def is_escaped(tokenizer: Tokenizer) -> bool:
    return tokenizer.keeps_spacing or not isinstance(tokenizer, LookupTokenizer)


def arpa_words(tokenizer: Tokenizer) -> Vocabulary:
    """Words stay as they are. In characters and subwords, white space, `%` and bytes that make
    no character are written as in a URL: `%20the`."""
    if not is_escaped(tokenizer):
        return tokenizer.vocabulary
    spellings = tokenizer.vocabulary.spellings
    return Vocabulary.of(
        UNKNOWN if id == tokenizer.unknown_id else escape(spellings[id])
        for id in range(tokenizer.size)
    )


def escape(token: bytes) -> str:
    def percent(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogateescape"))

    return _NEEDS_ESCAPE.sub(percent, token.decode(errors="surrogateescape"))


def arpa_lines(corpus: Corpus, tokenizer: Tokenizer, progress: Progress | None) -> Iterator[str]:
    """Each sequence as ARPA words between spaces, which is how KenLM takes its training text."""
    if not is_escaped(tokenizer):
        return map(" ".join, token_texts(corpus, tokenizer, progress))
    if tokenizer.size > 1:
        return map(" ".join, token_texts(corpus, tokenizer, progress, arpa_words(tokenizer)))
    spell = cache(lambda token: token if token == UNKNOWN else escape(token.encode()))
    return (" ".join(map(spell, tokens)) for tokens in token_texts(corpus, tokenizer, progress))
