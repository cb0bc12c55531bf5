"""A BPE tokenizer: a text pipeline, a vocabulary and an ordered table of merges."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block, Spans
from lexiscope.errors import require
from lexiscope.native.arrays import I64
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.record import Record
from lexiscope.tokenize.bpe.alphabet import END_MARK, END_OF_WORD, UNKNOWN_ID, Alphabet, Level
from lexiscope.tokenize.bpe.encoder import Encoder
from lexiscope.tokenize.bpe.merges import MergeTable
from lexiscope.tokenize.bpe.pipeline import Pipeline
from lexiscope.tokenize.bpe.template import Template
from lexiscope.tokenize.tokenizer import LocatedTokens, Tokenizer, Tokens
from lexiscope.tokenize.vocabulary import Ids, Vocabulary

if TYPE_CHECKING:
    from distributed import Client

    from lexiscope.tokenize.bpe.history import History

_FEW_IDS = 256  # quicker one by one than as an array


class Merge(NamedTuple):
    step: int
    left: str
    right: str
    token: str
    id: int
    count: int | None  # type: ignore[assignment]
    """How often the pair stood in the training text. Other tools' files do not say."""


@dataclass(eq=False, repr=False)
class BPE(Tokenizer):
    """
    >>> bpe = BPE.train(Corpus.read("low"), merges=9, level="char")
    >>> bpe.tokens("lowest")
    ['low', 'est</w>']
    """

    kind = "bpe"
    noun = "a BPE tokenizer"

    raw: Vocabulary
    """`vocabulary`, but with `</w>` as `END_MARK`. An id that stands for nothing is empty."""
    table: MergeTable
    pipeline: Pipeline
    level: Level = "byte"
    glued: bool = False
    """Whether `</w>` starts out joined to a word's last character."""
    whole_pieces: bool = False
    """Whether a piece that is in the vocabulary is that token, whatever the merges say."""
    counts: I64 = field(default_factory=lambda: np.zeros(0, np.int64))
    """The count at each of the last `len(counts)` merges."""
    template: Template = field(default_factory=Template)
    origin: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.keeps_spacing = self.level == "byte"
        self.unknown_id = None if self.level == "byte" else UNKNOWN_ID
        self.vocabulary = self.raw
        if self.level == "char":
            added, ending = {token.id for token in self.pipeline.added}, END_OF_WORD.encode()
            self.vocabulary = Vocabulary.of(
                token if i in added else token.replace(END_MARK, ending)
                for i, token in enumerate(self.token_bytes)
            )

    @classmethod
    def train(
        cls,
        corpus: Corpus | Mapping[str, int],
        vocab_size: int | None = None,
        *,
        merges: int | None = None,
        level: Level = "byte",
        split: str | None = None,
        special_tokens: Sequence[str] = (),
        lowercase: bool = False,
        min_count: int = 1,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
    ) -> BPE:
        """Learn from a corpus or from word counts, up to `vocab_size` tokens in all (8,000 unless
        given) or for so many `merges`. No pair seen fewer than `min_count` times is merged.

        The byte level's `split` is `o200k` unless given. The char level splits at white space.
        """
        from lexiscope.tokenize.bpe.training import extend, untrained

        base = untrained(level, split, lowercase, special_tokens)
        workers = Workers.of(threads, progress, cluster)
        return extend(base, corpus, vocab_size, merges, min_count, workers)

    def continued(
        self,
        corpus: Corpus | Mapping[str, int],
        vocab_size: int | None = None,
        *,
        merges: int | None = None,
        min_count: int = 1,
        threads: int | None = None,
        progress: Progress | None = None,
        cluster: Client | None = None,
    ) -> BPE:
        """This tokenizer with further merges, learnt from new text. Every token keeps its id."""
        from lexiscope.tokenize.bpe.training import extend

        require(vocab_size is not None or merges is not None, "Give --vocab-size or --merges.")
        workers = Workers.of(threads, progress, cluster)
        return extend(self, corpus, vocab_size, merges, min_count, workers)

    def truncated(self, merges: int) -> BPE:
        """This tokenizer with only its first merges. Later tokens go, and the ids close up."""
        from lexiscope.tokenize.bpe.editing import truncate

        return truncate(self, merges)

    def with_tokens(self, tokens: Sequence[str], *, special: bool = True) -> BPE:
        """This tokenizer with strings that are never split. Other tokens keep their ids."""
        from lexiscope.tokenize.bpe.editing import add_tokens

        return add_tokens(self, tokens, special)

    def history(
        self, corpus: Corpus, *, threads: int | None = None, progress: Progress | None = None
    ) -> History:
        """The merges replayed on a corpus, to be looked at step by step."""
        from lexiscope.tokenize.bpe.history import History

        return History(self, corpus, threads, progress or Progress())

    def merges(self, start: int = 0, stop: int | None = None) -> list[Merge]:
        """The merges in order, or a slice of them. Steps count from 1."""
        ranks = range(len(self.table))[start:stop]
        part = self.table.take(slice(ranks.start, ranks.stop))
        left, right, token = map(self.vocabulary.texts, (part.left, part.right, part.result))
        uncounted = len(self.table) - len(self.counts)
        counts = [int(self.counts[r - uncounted]) if r >= uncounted else None for r in ranks]
        steps = range(ranks.start + 1, ranks.stop + 1)
        return list(map(Merge, steps, left, right, token, part.result.tolist(), counts))

    def encode(self, text: str, *, special: bool = False, template: bool = False) -> list[int]:
        """`special` reads `<|endoftext|>` and its like as tokens, rather than as plain text.
        `template` adds those that a loaded file puts round a text, such as RoBERTa's `<s>`."""
        ids = self.encoder.encode_text(text, special)
        return [*self.template.before, *ids, *self.template.after] if template else ids

    def subwords(self, text: str) -> str:
        """The text as subword-nmt prints it, with `@@ ` wherever a word is cut."""
        require(self.level == "char", "Only a char-level tokenizer marks subwords with @@.")
        cuts = sorted({end for _, end in self.offsets(text) if text[end : end + 1].strip()})
        return "@@ ".join(text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))

    def encode_block(self, block: Block, special: bool = False) -> Tokens:
        return self.encoder.encode(block, special)

    def locate_block(self, block: Block, special: bool = False) -> LocatedTokens:
        return self.encoder.locate(block, special)

    def reads_passages(self, special: bool = False) -> bool:
        return self.pipeline.reads_passages(special)

    def decode_bytes(self, ids: Ids) -> bytes:
        """At byte level, exactly the text that was encoded. At char level, each `</w>` is a
        space, so the words come back with one after each."""
        if isinstance(ids, list) and len(ids) <= _FEW_IDS:
            try:
                return b"".join(map(self._spelling_of, ids))
            except (KeyError, TypeError):
                pass  # the long way round names what is wrong
        spelled = self.raw.take(ids)
        gaps = np.asarray(ids)[spelled.lengths == 0] if len(spelled) else []
        require(not len(gaps), f"There is no token {min(gaps, default=0)} in this tokenizer.")
        return spelled.joined()

    @cached_property
    def _spelling_of(self) -> Callable[[int], bytes]:
        return {i: token for i, token in enumerate(self.token_bytes) if token}.__getitem__

    def decode(self, ids: Ids) -> str:
        """Bytes that make no character appear as `\\xce`."""
        text = self.decode_bytes(ids).decode(errors="backslashreplace")
        return text if self.level == "byte" else text.removesuffix(END_MARK.decode())

    def normalize(self, text: str) -> str:
        return self.pipeline.normalize(text)

    @property
    def token_bytes(self) -> list[bytes]:
        spans = self.raw.spellings
        data = spans.data.tobytes()
        return [data[a:b] for a, b in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)]

    @cached_property
    def ordinary(self) -> Vocabulary:
        """`raw` with only the tokens that plain text can be merged into."""
        spans = self.raw.spellings
        hidden = [token.id for token in self.pipeline.added if not token.ordinary]
        hidden += [UNKNOWN_ID] * (self.level == "char")
        ends = spans.ends.copy()
        ends[hidden] = spans.starts[hidden]
        return Vocabulary(Spans(spans.data, spans.starts, ends))

    @cached_property
    def encoder(self) -> Encoder:
        alphabet = Alphabet(self.ordinary, self.level, self.glued)
        whole = self.ordinary if self.whole_pieces else None
        return Encoder(self.pipeline, alphabet, self.table, whole)

    @property
    def label(self) -> str:
        return f"{self.level} BPE, {self.size:,} tokens"

    def describe(self) -> dict[str, Any]:
        return {
            "tokenizer": self.kind,
            "level": self.level,
            "vocabulary": self.size,
            "merges": len(self.table),
            "split": self.pipeline.split_label,
            "normalizers": list(self.pipeline.normalizers),
            "added_tokens": len(self.pipeline.added),
            **self.origin,
        }

    def to_record(self) -> Record:
        from lexiscope.tokenize.bpe.formats.lxs import to_record

        return to_record(self)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        from lexiscope.tokenize.bpe.formats.lxs import from_record

        return cls(**from_record(record))

    @classmethod
    def exporters(cls) -> dict[str, Callable[[Any, PathLike], None]]:
        from lexiscope.tokenize.bpe.formats import huggingface, tiktoken

        return {".json": huggingface.write, ".tiktoken": tiktoken.write}
