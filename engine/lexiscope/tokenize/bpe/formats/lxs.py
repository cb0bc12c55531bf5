"""A BPE tokenizer as a record of a `.lxs` file."""

from dataclasses import asdict
from typing import Any

import numpy as np

from lexiscope.storage.record import Record
from lexiscope.tokenize.bpe import splits
from lexiscope.tokenize.bpe.added import AddedToken
from lexiscope.tokenize.bpe.merges import MAX_TOKENS, MergeTable
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.bpe.pipeline import NORMALIZERS, Pipeline
from lexiscope.tokenize.bpe.template import Template
from lexiscope.tokenize.vocabulary import Vocabulary


def to_record(bpe: BPE) -> Record:
    settings = {
        "level": bpe.level,
        "glued": bpe.glued,
        "whole_pieces": bpe.whole_pieces,
        "pipeline": asdict(bpe.pipeline),
        "template": bpe.template.part,
        "origin": bpe.origin,
    }
    merges = np.stack([bpe.table.left, bpe.table.right, bpe.table.result])
    arrays: dict[str, Any] = {"merges": merges, "counts": bpe.counts}
    return Record(bpe.kind, settings, arrays, {"vocabulary": bpe.raw.to_record()})


def from_record(record: Record) -> dict[str, Any]:
    """The fields of a `BPE`."""
    settings = record.settings
    spellings = Vocabulary.from_record(record.parts["vocabulary"])
    merges, counts = record.array("merges", np.uint32, 3, None), record.array("counts", np.int64)
    size, lengths = len(spellings), spellings.spellings.lengths
    record.check(size > 0 and max(size, merges.shape[1]) <= MAX_TOKENS, "it has too many tokens")
    record.check(merges.max(initial=0) < size, "a merge names a token that is not there")
    left, right, result = lengths[merges]
    record.check(((left > 0) & (right > 0) & (left + right == result)).all(), "a merge is wrong")
    record.check(len(counts) <= merges.shape[1], "it has more counts than merges")
    record.check(settings["level"] in ("byte", "char"), "its level is unknown")
    pipeline, template = _pipeline(settings["pipeline"]), Template(settings["template"])
    named = [*(token.id for token in pipeline.added), *template.ids]
    record.check(all(isinstance(i, int) and 0 <= i < size for i in named), "an id is wrong")
    record.check(all(token.content.encode() for token in pipeline.added), "a token is empty")
    record.check(set(pipeline.normalizers) <= set(NORMALIZERS), "a normaliser is unknown")
    return {
        "raw": spellings,
        "table": MergeTable(*merges),
        "pipeline": pipeline,
        "level": settings["level"],
        "glued": bool(settings["glued"]),
        "whole_pieces": bool(settings["whole_pieces"]),
        "counts": counts,
        "template": template,
        "origin": dict(settings["origin"]),
    }


def _pipeline(settings: dict[str, Any]) -> Pipeline:
    return Pipeline(
        tuple(map(splits.checked, settings["patterns"])),
        tuple(settings["normalizers"]),
        tuple(AddedToken(**token) for token in settings["added"]),
        bool(settings["prefix_space"]),
        bool(settings["drop_spaces"]),
    )
