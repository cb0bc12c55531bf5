"""`.tiktoken` files: on each line a token in base64, and its rank.

They hold no merges. tiktoken joins any two neighbours that spell a token, the lowest rank first,
and takes a piece whole if it is a token. They hold no split or special tokens either, so those
come from the user, or from the hash of a file that OpenAI publishes.
"""

import base64
import hashlib
from pathlib import Path

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.corpus.spans import Spans
from lexiscope.errors import InputError, SettingError, require
from lexiscope.native.arrays import spread
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.tokenize.bpe.added import AddedToken
from lexiscope.tokenize.bpe.alphabet import Alphabet
from lexiscope.tokenize.bpe.learning import MAX_TOKEN_BYTES
from lexiscope.tokenize.bpe.merges import MAX_TOKENS, MergeTable
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.bpe.pipeline import Pipeline
from lexiscope.tokenize.bpe.ranks import NEVER
from lexiscope.tokenize.bpe.splits import SPLITS, named_pattern
from lexiscope.tokenize.piece_table import MISSING
from lexiscope.tokenize.vocabulary import Vocabulary

_END, _PROMPT_END = "<|endoftext|>", "<|endofprompt|>"
_INFILL = {"<|fim_prefix|>": 100258, "<|fim_middle|>": 100259, "<|fim_suffix|>": 100260}
# r50k_base, p50k_base, cl100k_base and o200k_base, by SHA-256.
_PUBLISHED = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": ("gpt2", {_END: 50256}),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": ("gpt2", {_END: 50256}),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": (
        "cl100k",
        {_END: 100257, **_INFILL, _PROMPT_END: 100276},
    ),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": (
        "o200k",
        {_END: 199999, _PROMPT_END: 200018},
    ),
}


def read(path: Path, split: str | None = None) -> BPE:
    ranks = _ranks(path)
    usual, special = _PUBLISHED.get(hashlib.sha256(_lines(ranks)).hexdigest(), (None, {}))
    if not (split := split or usual):
        raise SettingError(
            f"{path} does not say how to split text. Give --split {' or '.join(SPLITS)}."
        )
    spelled = [ranks.get(rank, b"") for rank in range(max([*ranks, *special.values()]) + 1)]
    table = _merges_of(Vocabulary.of(spelled))
    for content, number in special.items():
        spelled[number] = content.encode()
    added = tuple(AddedToken(number, content) for content, number in special.items())
    pipeline = Pipeline((named_pattern(split),), added=added)
    origin = {"source": path.name}
    return BPE(Vocabulary.of(spelled), table, pipeline, whole_pieces=True, origin=origin)


def write(bpe: BPE, path: PathLike) -> None:
    """Special tokens are left out: tiktoken is given them beside the file, with the split."""
    added = bpe.pipeline.added
    _require(bpe.level == "byte", "a char-level tokenizer")
    _require(not bpe.pipeline.normalizers, "a normaliser, such as --lowercase")
    _require(not bpe.pipeline.prefix_space, "a prefix space")
    _require(bpe.pipeline.split_label in SPLITS, f"the split {bpe.pipeline.split_label}")
    _require(all(token.special for token in added), "added tokens that are not special")
    _require(len(bpe.encoder.alphabet.ids) == 256, "a vocabulary that lacks some bytes")
    spelled = bpe.token_bytes
    used = {*bpe.encoder.alphabet.ids.tolist(), *bpe.table.result.tolist()}
    left_out = {token.id for token in added} - used
    if not bpe.whole_pieces:
        # No text reaches these here, but tiktoken would look them up.
        left_out = set(range(bpe.size)) - used
    tokens = Vocabulary.of(b"" if i in left_out else token for i, token in enumerate(spelled))
    ranks = {i: token for i, token in enumerate(spelled) if token and i not in left_out}
    _require(max(map(len, ranks.values())) <= MAX_TOKEN_BYTES, "tokens so long")
    ours, theirs = _in_use(bpe.table, tokens), _merges_of(tokens)
    same = all(map(np.array_equal, (ours.left, ours.right), (theirs.left, theirs.right)))
    whole = bpe.whole_pieces or len(ours) + 256 == len(ranks)
    _require(same and whole, "merges that do not follow from the order of the ids")
    with write_atomically(path) as file:
        file.write(_lines(ranks))


def _require(condition: object, what: str) -> None:
    require(condition, f"A .tiktoken file cannot hold {what}. Save it as .lxs or .json.")


def _lines(ranks: dict[int, bytes]) -> bytes:
    return b"".join(b"%s %d\n" % (base64.b64encode(ranks[rank]), rank) for rank in sorted(ranks))


def _ranks(path: Path) -> dict[int, bytes]:
    ranks: dict[int, bytes] = {}
    for number, line in enumerate(TextFile.at(path).text().split("\n"), 1):
        if not line.strip():
            continue
        try:
            spelling, written = line.split()
            rank, token = int(written), base64.b64decode(spelling, validate=True)
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected a token in base64 and its rank."
            ) from None
        if rank in ranks or not 0 <= rank < MAX_TOKENS or len(token) > MAX_TOKEN_BYTES:
            raise InputError(
                f"{path}, line {number}: ranks must be distinct and below {MAX_TOKENS:,}, "
                f"and tokens no longer than {MAX_TOKEN_BYTES:,} bytes."
            )
        ranks[rank] = token
    tokens = set(ranks.values())
    if len(tokens) < len(ranks) or not all(bytes([byte]) in tokens for byte in range(256)):
        raise InputError(f"{path} repeats a token or lacks a single byte. Copy it again.")
    return ranks


def _merges_of(tokens: Vocabulary) -> MergeTable:
    """The table that does as tiktoken does: every way to cut a token in two, by rank."""
    spans = tokens.spellings
    inner = np.maximum(spans.lengths - 1, 0)
    result = np.repeat(np.arange(len(tokens), dtype=np.uint32), inner)
    cuts = spread(spans.starts + 1, spans.starts + 1 + inner)
    left = tokens.find(Spans(spans.data, spans.starts[result], cuts))
    right = tokens.find(Spans(spans.data, cuts, spans.ends[result]))
    possible = np.flatnonzero((left != MISSING) & (right != MISSING))
    require(len(possible) <= MAX_TOKENS, f"The tokens imply over {MAX_TOKENS:,} merges.")
    return _in_use(MergeTable(left, right, result).take(possible), tokens)


def _in_use(table: MergeTable, tokens: Vocabulary) -> MergeTable:
    """Without the merges that never apply. In any text, a token is made as it is made alone."""
    words = Alphabet(tokens, "byte").spell(tokens.spellings)
    whole = np.diff(table.apply(words).bounds) == 1
    ranks = table.trace(words)[np.repeat(whole, np.diff(words.bounds)), 0]
    return table.take(np.unique(ranks[ranks != NEVER]).astype(np.int64))
