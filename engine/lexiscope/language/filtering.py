"""Keeping the documents that a model finds probable, by their bits per byte.

One pass scores every document, and a second copies those that pass. Here a document is a record
of JSON Lines, or a sequence of plain text.
"""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import compress, islice, pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from xopen import xopen

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.blocks import owned_spans
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.files import COMPRESSED_ENDINGS
from lexiscope.corpus.sampling import Sample
from lexiscope.corpus.spans import Block, Spans
from lexiscope.corpus.units import UNITS
from lexiscope.errors import InputError, require
from lexiscope.language.model import LanguageModel
from lexiscope.language.scoring import score_block, with_histories
from lexiscope.native.arrays import F64, I64
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, check_output, user_path, write_atomically
from lexiscope.storage.scratch import Growing, Scratch

Limits = float | Sequence[float] | None

_MOST_BUCKETS = 100
_BINS = 16
_RECORDS_AT_ONCE = 64
_SCORES_IN_MEMORY = 8 << 20


class Bucket(NamedTuple):
    path: Path | None
    """None for a file that was open already."""
    documents: int
    max_bits_per_byte: float


class Bin(NamedTuple):
    """The documents with more bits per byte than `above`, and at most `up_to`."""

    above: float
    up_to: float
    documents: int
    kept: int


@dataclass(frozen=True)
class Filtered:
    documents: int
    buckets: list[Bucket]
    histogram: list[Bin]


def filter_corpus(
    model: LanguageModel,
    corpus: Corpus,
    output: PathLike | BinaryIO,
    threshold: Limits,
    percentile: Limits,
    buckets: int | None,
    workers: Workers,
) -> Filtered:
    Corpus.check(corpus)
    limits = _limits(threshold, percentile, buckets)
    outputs = _outputs(output, len(limits) + 1 if buckets or limits[1:] else 1)
    paths = [each if isinstance(each, Path) else None for each in outputs]
    for path in filter(None, paths):
        check_output(path, corpus.paths)
    require(not isinstance(corpus, Sample), "filter reads a whole corpus. Leave --sample-size out.")
    # A blank file is of neither kind, and holds no document.
    filled = (file for file in corpus.files if any(map(str.strip, file.chunks())))
    corpus = replace(corpus, files=tuple(filled))
    as_records = _has_records(corpus)
    to_json = ".jsonl" in map(str.lower, paths[0].suffixes) if paths[0] else corpus.unit == "file"
    require(
        as_records or to_json or corpus.unit != "file",
        "Whole files would run together. Give an output that ends in .jsonl, for a record each.",
    )
    scratch = Scratch(paths[0] and user_path(paths[0]).parent, _SCORES_IN_MEMORY)

    scores = Growing(np.float64, scratch)
    for batch in _scores(model, corpus, as_records, workers):
        scores.append(batch)
    bits = scores.finish()
    ranked = scratch.empty(len(bits), np.float64)
    ranked[:] = bits
    ranked.sort()
    if threshold is None:
        # What is impossible ties at infinity, and must not all be let in by the first of it.
        worst = float(ranked[: ranked.searchsorted(np.inf)].max(initial=0))
        limits = [min(_at_percentile(ranked, x), worst if x < 100 else math.inf) for x in limits]
    limits += [math.inf] * (len(paths) > 1)

    _copy(_stored(corpus, as_records, to_json, workers.progress), bits, limits, outputs)
    counts = np.diff(ranked.searchsorted(limits, "right"), prepend=0).tolist()
    return Filtered(len(bits), list(map(Bucket, paths, counts, limits)), _bins(ranked, sum(counts)))


def _limits(threshold: Limits, percentile: Limits, buckets: int | None) -> list[float]:
    require(
        sum(each is not None for each in (threshold, percentile, buckets)) <= 1,
        "Give only one of --threshold, --percentile and --buckets.",
    )
    if buckets is not None:
        require(2 <= buckets <= _MOST_BUCKETS, f"--buckets must be from 2 to {_MOST_BUCKETS}.")
        return [100 * cut / buckets for cut in range(1, buckets)]
    given = next(each for each in (threshold, percentile, 50) if each is not None)
    limits: list[float] = np.ravel(np.asarray(given, np.float64)).tolist()
    if threshold is None:
        require(all(0 < x <= 100 for x in limits), "--percentile must be above 0, and at most 100.")
    else:
        require(all(0 < x < math.inf for x in limits), "--threshold must be a number above 0.")
    require(
        0 < len(limits) < _MOST_BUCKETS and limits == sorted(set(limits)),
        f"Give from 1 to {_MOST_BUCKETS - 1} thresholds or percentiles, each above the last.",
    )
    return limits


def _outputs(output: PathLike | BinaryIO, buckets: int) -> Sequence[Path | BinaryIO]:
    """A bucket's number goes before the endings: `out.1.jsonl.gz`."""
    if not isinstance(output, str | os.PathLike):
        require(buckets == 1, "Buckets need a file each. Give --output a file's name.")
        return [output]
    path = Path(output)
    ending = "".join(path.suffixes[-2 if path.suffix.lower() in COMPRESSED_ENDINGS else -1 :])
    stem = path.name.removesuffix(ending)
    numbered = [path.parent / f"{stem}.{number + 1}{ending}" for number in range(buckets)]
    return numbered if buckets > 1 else [path]


def _has_records(corpus: Corpus) -> bool:
    examples = {corpus.layout(file): file.name for file in corpus.files}
    for layout in ("array", "delimited"):
        if layout in examples:
            raise InputError(
                f"filter takes plain text or JSON Lines, and {examples[layout]} is another kind "
                "of table. Convert it to JSON Lines."
            )
    if len(examples) > 1:
        raise InputError(
            f"{examples['lines']} is JSON Lines and {examples['text']} is plain text. "
            "Filter each kind by itself."
        )
    return "lines" in examples


def _written(corpus: Corpus, progress: Progress) -> Iterator[Block]:
    """The sequences of plain text. A line is copied out as it came, `<s>` and all."""
    return corpus.lines(progress) if corpus.cutting is UNITS["line"] else corpus.blocks(progress)


def _scores(
    model: LanguageModel, corpus: Corpus, as_records: bool, workers: Workers
) -> Iterator[F64]:
    """The bits per byte of each document, a run at a time. One with no text gets infinity."""
    cutting = corpus.cutting

    def sequences(part: Corpus, progress: Progress) -> Iterator[Block]:
        return (run for block in _written(part, progress) for run in block.parts(model.batch_bytes))

    def score_sequences(block: Block) -> F64:
        if b"s>" in block.data.tobytes():  # sentence markers, which only the model is to drop
            return score_records(block.texts())
        bits, sizes = _costs(model, block, np.arange(len(block)))
        return bits / sizes

    def records(part: Corpus, progress: Progress) -> Iterator[list[str]]:
        return part.unless_empty(_batches(part, progress, model.batch_bytes // 4))

    def score_records(texts: list[str]) -> F64:
        bits, sizes = np.zeros((2, len(texts)))
        # A document of one string is never cut, so each lies whole in one run.
        for spans, owners in owned_spans(map(str.encode, texts), cutting):
            for total, costs in zip((bits, sizes), _costs(model, spans, owners), strict=True):
                np.add.at(total, owners, costs)
        scores = np.full(len(texts), np.inf)
        np.divide(bits, sizes, out=scores, where=sizes > 0)
        return scores

    if as_records:
        return workers.over(corpus, records, score_records, cutting)
    return workers.over(corpus, sequences, score_sequences, cutting)


def _costs(model: LanguageModel, spans: Spans, owners: I64) -> tuple[F64, I64]:
    """The bits and the bytes of each sequence, in the light of its own document alone."""
    block = Block(spans.data, spans.starts, spans.ends, np.diff(owners, prepend=-1) != 0)
    sums = [score_block(model, *part).sums for part in with_histories(model, [block])]
    return np.concatenate([s.bits for s in sums]), np.concatenate([s.text_bytes for s in sums])


def _batches(corpus: Corpus, progress: Progress, size: int) -> Iterator[list[str]]:
    texts: list[str] = []
    held = 0
    for document in corpus.documents(progress):
        texts.append(document)
        held += len(texts[-1]) + 1
        if held >= size:
            yield texts
            texts, held = [], 0
    yield from filter(None, [texts])


def _stored(
    corpus: Corpus, as_records: bool, to_json: bool, progress: Progress
) -> Iterator[list[bytes]]:
    """Each document as it is to be written, a run at a time."""
    if not as_records:
        end = b"\n\n" if corpus.unit == "paragraph" else b"\n"
        for block in _written(corpus, progress):
            if to_json:
                texts = (json.dumps({"text": text}, ensure_ascii=False) for text in block.texts())
                yield [f"{text}\n".encode() for text in texts]
                continue
            data, edges = block.data.tobytes(), (block.starts.tolist(), block.ends.tolist())
            yield [data[start:stop] + end for start, stop in zip(*edges, strict=True)]
        return
    progress.start("Writing", corpus.size)
    lines = (line for file in corpus.files for line in file.lines(progress, exact=True))
    records = (line for line in lines if not line.isspace())
    while run := list(islice(records, _RECORDS_AT_ONCE)):
        yield [(line if line[-1] in "\r\n" else line + "\n").encode() for line in run]


def _copy(
    runs: Iterator[list[bytes]], bits: F64, limits: list[float], outputs: Sequence[Path | BinaryIO]
) -> None:
    with ExitStack() as stack:
        files = [_create(each, stack) if isinstance(each, Path) else each for each in outputs]
        done = 0
        for run in runs:
            buckets = np.searchsorted(limits, bits[done : done + len(run)])
            done += len(run)
            for bucket, file in enumerate(files):
                file.write(b"".join(compress(run, (buckets == bucket).tolist())))
        if done != len(bits):
            raise InputError("The corpus changed while it was being filtered. Try again.")


def _create(path: Path, stack: ExitStack) -> BinaryIO:
    file = stack.enter_context(write_atomically(path))
    if (ending := path.suffix.lower()) not in COMPRESSED_ENDINGS:
        return file
    return stack.enter_context(xopen(file, "wb", threads=0, format=ending[1:]))


def _at_percentile(ranked: F64, share: float) -> float:
    return float(ranked[max(math.ceil(round(len(ranked) * share / 100, 6)), 1) - 1])


def _bins(ranked: F64, kept: int) -> list[Bin]:
    """Bins of a round width over all but the outliers, and one beyond each end for those."""
    finite = ranked[: ranked.searchsorted(np.inf)]
    low, high = (_at_percentile(finite, share) if len(finite) else 1 for share in (1, 99))
    width = 2.0 ** math.ceil(math.log2(max(high - low, 0.1) / _BINS))
    inner = np.arange(math.ceil(low / width) - 1, math.ceil(high / width) + 1) * width
    edges = [0.0, *inner[inner > 0].tolist(), math.inf]
    ranks = [0, *ranked.searchsorted(edges[1:], "right").tolist()]
    bins = [
        Bin(*span, last - first, min(last, kept) - min(first, kept))
        for span, (first, last) in zip(pairwise(edges), pairwise(ranks), strict=True)
    ]
    return bins[not bins[0].documents : len(bins) - (not bins[-1].documents)]
