"""`<s>` and `</s>`: their ids, which lie just above a tokenizer's own, and how they are typed."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote_to_bytes

import numpy as np

from lexiscope.corpus.spans import Spans, padded
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary

START, END = "<s>", "</s>"


def with_markers(vocabulary: Vocabulary) -> Vocabulary:
    """The same tokens, then `</s>` and `<s>`."""
    own, markers = vocabulary.spellings, Vocabulary.of([END, START]).spellings
    starts = np.append(own.starts, markers.starts + len(own.data))
    ends = np.append(own.ends, markers.ends + len(own.data))
    return Vocabulary(Spans(padded(own.data.data, markers.data.data), starts, ends))


def parse_phrase(tokenizer: Tokenizer, text: str) -> list[int]:
    """The ids of a phrase in which `<s>`, `</s>` and `{token}` may stand between spaces. Braces
    name one token exactly, spelled as in a URL: `{%20the}`, `{est</w>}`, `{*}`."""
    markers = {END: tokenizer.size, START: tokenizer.size + 1}
    ids: list[int] = []
    done = 0
    for match in re.finditer(r" ?(?<![^ ])(?:(</?s>)|\{([^ ]+)\})(?: |$)", text):
        named = (
            markers[match[1]] if match[1] else tokenizer.vocabulary.id(unquote_to_bytes(match[2]))
        )
        if named is not None:
            ids += [*tokenizer.encode(text[done : match.start()]), named]
            done = match.end()
    return ids + tokenizer.encode(text[done:])


def exact_phrase(tokenizer: Tokenizer, ids: Iterable[int]) -> str:
    """What `parse_phrase` reads back as these very ids, which their plain text may not be."""
    markers, spellings = (
        {tokenizer.size: END, tokenizer.size + 1: START},
        tokenizer.vocabulary.spellings,
    )
    return " ".join(markers.get(id) or f"{{{quote(spellings[id], safe='</>*')}}}" for id in ids)


def parse_pattern(tokenizer: Tokenizer, text: str) -> list[int | None]:
    """A phrase in which `*` between spaces, read as None, stands for any one token."""
    ids: list[int | None] = []
    for index, part in enumerate(re.split(r"(?:^| )\*(?= |$)", text)):
        if index:
            ids.append(None)
        ids += parse_phrase(tokenizer, part)
    return ids
