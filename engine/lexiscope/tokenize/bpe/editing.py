"""New tokenizers from old: with added tokens, or with fewer merges."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiscope.corpus.spans import utf8
from lexiscope.errors import require
from lexiscope.tokenize.bpe.added import AddedToken
from lexiscope.tokenize.bpe.merges import MAX_TOKENS, MergeTable
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.vocabulary import Vocabulary

_PRINTABLE_ASCII = re.compile("[!-~]+")


def add_tokens(base: BPE, contents: Sequence[str], special: bool) -> BPE:
    require(not isinstance(contents, str), "Give the tokens to add as a list of strings.")
    require(all(contents), "A special or added token cannot be empty.")
    known = {token.content for token in base.pipeline.added}
    spelled, added = base.token_bytes, list(base.pipeline.added)
    for content in dict.fromkeys(contents):
        if content in known:
            continue
        # Hugging Face gives an added token the id of an ordinary one that its files spell alike.
        alike = not special and base.level == "byte" and _PRINTABLE_ASCII.fullmatch(content)
        twin = base.ordinary.id(content) if alike else None
        number = len(spelled) if twin is None else twin
        added.append(AddedToken(number, content, special, ordinary=twin is not None))
        spelled += [utf8(content)] * (twin is None)
    require(len(spelled) <= MAX_TOKENS, f"A vocabulary holds at most {MAX_TOKENS:,} tokens.")
    pipeline = replace(base.pipeline, added=tuple(added))
    return replace(base, raw=Vocabulary.of(spelled), pipeline=pipeline)


def truncate(base: BPE, merges: int) -> BPE:
    total = len(base.table)
    require(0 <= merges <= total, f"--merges must be from 0 to {total:,}, which is all it has.")
    if merges == total:
        return base
    table = base.table.take(slice(merges))
    # A token that no merge makes is inert, unless pieces are looked up whole.
    kept = np.full(base.size, not base.whole_pieces)
    kept[base.table.result] = False
    added = [token.id for token in base.pipeline.added]
    for needed in (base.encoder.alphabet.ids, table.left, table.right, table.result):
        kept[needed] = True
    kept[added + base.template.ids] = True
    ids = (np.cumsum(kept) - 1).astype(np.uint32)
    renumbered = tuple(replace(token, id=int(ids[token.id])) for token in base.pipeline.added)
    return replace(
        base,
        raw=Vocabulary(base.raw.spellings.take(kept)),
        table=MergeTable(ids[table.left], ids[table.right], ids[table.result]),
        pipeline=replace(base.pipeline, added=renumbered),
        counts=base.counts[: max(len(base.counts) - (total - merges), 0)],
        template=base.template.renumbered(ids),
    )
