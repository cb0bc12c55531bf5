"""subword-nmt's codes: a merge on each line, and no vocabulary.

Under the header `#version: 0.2`, `</w>` starts out joined to a word's last character. With no
header it is a symbol of its own, as in the lecture.
"""

from pathlib import Path

from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError
from lexiscope.tokenize.bpe.alphabet import END_MARK, END_OF_WORD, UNKNOWN
from lexiscope.tokenize.bpe.merges import MAX_TOKENS, MergeTable
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.bpe.pipeline import Pipeline
from lexiscope.tokenize.bpe.splits import WORDS
from lexiscope.tokenize.vocabulary import Vocabulary

_END = END_MARK.decode()
# The codes name only the characters that take part in a merge. Latin-1, and the blocks of common
# punctuation and signs, get ids as well.
_COMMON = "".join(map(chr, [*range(0x21, 0x100), *range(0x2010, 0x2150), 0xFFFD]))


def read(path: Path) -> BPE:
    glued, pairs = _pairs(path)
    if not any(right.endswith(_END) for _, right in pairs) and "Ġ" in {left for left, _ in pairs}:
        raise InputError(f"{path} holds a byte-level tokenizer's merges. Open its tokenizer.json.")
    characters = sorted(set("".join(map("".join, pairs)) + _COMMON) - {_END})
    endings = [character + _END for character in characters] if glued else [_END]
    results = [left + right for left, right in pairs]
    parts = [part for pair in pairs for part in pair]
    tokens = list(dict.fromkeys([*characters, *endings, *results, *parts]))
    if len(tokens) >= MAX_TOKENS or len(pairs) > MAX_TOKENS:
        raise InputError(f"{path} has over {MAX_TOKENS:,} tokens, which is the limit.")
    ids = {token: number for number, token in enumerate(tokens, 1)}
    return BPE(
        Vocabulary.of([UNKNOWN, *tokens]),
        MergeTable.of(pairs, ids),
        Pipeline((WORDS.pattern,), drop_spaces=True),
        "char",
        glued,
        origin={"source": path.name},
    )


def _pairs(path: Path) -> tuple[bool, list[tuple[str, str]]]:
    """Whether `</w>` is glued, and the merges. Of two that are equal, the first counts."""
    version = "0.1"
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate(TextFile.at(path).text().split("\n"), 1):
        fields = [field for field in line.split(" ") if field]
        if not pairs and line.startswith("#version:"):
            version = line.removeprefix("#version:").split()[0] if len(fields) > 1 else ""
        elif len(fields) == 2:
            left, right = fields
            ends = right.endswith(END_OF_WORD)
            pairs.append((left, right.removesuffix(END_OF_WORD) + _END * ends))
        elif fields:
            raise InputError(f"{path}, line {number}: expected the two parts of a merge.")
    if version not in ("0.1", "0.2"):
        raise InputError(f"{path} has codes of version {version!r}. Only 0.1 and 0.2 are read.")
    return version == "0.2", list(dict.fromkeys(pairs))
