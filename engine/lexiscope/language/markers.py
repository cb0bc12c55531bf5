"""`<s>` and `</s>`: their ids, which lie just above a tokenizer's own, and how they are typed."""

import re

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
    """The ids of a phrase in which `<s>` and `</s>` may stand between spaces."""
    markers = {END: tokenizer.size, START: tokenizer.size + 1}
    ids: list[int] = []
    for part in re.split(r" ?(?<![^ ])(</?s>)(?: |$)", text):
        ids += [markers[part]] if part in markers else tokenizer.encode(part)
    return ids


def parse_pattern(tokenizer: Tokenizer, text: str) -> list[int | None]:
    """A phrase in which `*` between spaces, read as None, stands for any one token."""
    ids: list[int | None] = []
    for index, part in enumerate(re.split(r"(?:^| )\*(?= |$)", text)):
        if index:
            ids.append(None)
        ids += parse_phrase(tokenizer, part)
    return ids
