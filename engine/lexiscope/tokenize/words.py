"""The default tokenizer: words and punctuation, by rule."""

import re
import unicodedata
from typing import Any

from lexiscope.corpus.spans import Block, Pieces
from lexiscope.tokenize.contractions import expand_pieces
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.unicode import UNSPACED, character_classes
from lexiscope.tokenize.vocabulary import Ids
from lexiscope.tokenize.word_rules import cut_words

_INNER_APOSTROPHE = re.compile(r"’(?<=\w’)")
_CLINGS_LEFT = frozenset([*".,;:!?%)]}”’»…،؛؟।/", "..."])
_CLINGS_RIGHT = frozenset("([{“‘«$£€¿¡/")
_STRAIGHT_QUOTES = ('"', "'")


class Words(LookupTokenizer):
    """Text is normalised to NFC, a curly apostrophe in a word is straightened, and case is
    folded unless `lowercase` is false.

    >>> Words().split("Dr. Lee isn’t in (yet).")
    ['dr.', 'lee', "isn't", 'in', '(', 'yet', ')', '.']
    """

    kind = "words"
    changes_text = True

    def __init__(self, *, lowercase: bool = True, expand_contractions: bool = False) -> None:
        super().__init__(lowercase=lowercase)
        self.expand_contractions = expand_contractions

    @property
    def settings(self) -> dict[str, Any]:
        return {**super().settings, "expand_contractions": self.expand_contractions}

    def cut(self, block: Block) -> Pieces:
        pieces = cut_words(block)
        return expand_pieces(pieces) if self.expand_contractions else pieces

    def normalize(self, text: str) -> str:
        return _INNER_APOSTROPHE.sub("'", unicodedata.normalize("NFC", super().normalize(text)))

    def decode(self, ids: Ids) -> str:
        """Space the tokens as people write: none before a comma, inside quotes or in Chinese."""
        parts = []
        open_quotes: set[str] = set()
        previous, glued = "", True
        for token in self.vocabulary.texts(ids):
            possessive = token == "'" and previous.endswith("s")
            closes = token in open_quotes or possessive
            opens = token in _STRAIGHT_QUOTES and not closes
            open_quotes = open_quotes | {token} if opens else open_quotes - {token}
            unspaced = _is_unspaced(token[:1]) and _is_unspaced(previous[-1:])
            parts.append(
                token if glued or closes or unspaced or token in _CLINGS_LEFT else " " + token
            )
            previous, glued = token, opens or token in _CLINGS_RIGHT
        return "".join(parts)


def _is_unspaced(character: str) -> bool:
    """Chinese or Japanese, with their full-width punctuation."""
    if character.isascii():
        return False
    wide_punctuation = "\u3000" <= character <= "\u30ff" or "\uff00" <= character <= "\uff65"
    return wide_punctuation or bool(character_classes()[ord(character)] & UNSPACED)
