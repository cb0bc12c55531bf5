"""Dividing a corpus into text to train on, text to tune on, and text to test on."""

from __future__ import annotations

import io
import shutil
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from lexiscope.corpus.blocks import NEWLINE
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.files import GivenText
from lexiscope.corpus.spans import Spans
from lexiscope.errors import InputError, require
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, check_output, user_path, write_atomically


class Split(NamedTuple):
    train: Corpus
    valid: Corpus
    test: Corpus

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        *,
        valid: float = 0.1,
        test: float = 0.1,
        seed: int = 1,
        progress: Progress | None = None,
    ) -> Split:
        """Deal out the sequences, a line each and in their order, by a seeded hash of their text.
        So copies of one sequence fall in one part, and none is both trained and tested on."""
        require(
            min(valid, test) > 0 and valid + test < 1,
            "--valid and --test must be above 0, and sum to less than 1.",
        )
        require(0 <= seed < 2**64, "--seed must be 0 or more.")
        Corpus.check(corpus)
        blocks = list(map(_on_single_lines, corpus.blocks(progress)))
        hashes = [_hashes(block, seed) for block in blocks]
        ordered = np.sort(np.concatenate(hashes))
        distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if len(distinct) < 3:
            raise InputError(f"{corpus.name} has under three different sequences. Use more text.")
        tests = min(max(round(test * len(distinct)), 1), len(distinct) - 2)
        valids = min(max(round(valid * len(distinct)), 1), len(distinct) - 1 - tests)
        limits = distinct[[-tests - valids, -tests]]
        owners = [limits.searchsorted(each, side="right") for each in hashes]

        def part(index: int) -> Corpus:
            name = f"{corpus.name} ({cls._fields[index]} part, seed {seed})"
            dealt = zip(blocks, owners, strict=True)
            text = b"".join(block.take(owner == index).joined(NEWLINE) for block, owner in dealt)
            return Corpus(name, (GivenText(name, text),), plain=True)

        return cls(*map(part, range(3)))

    def save(self, folder: PathLike, *, inputs: Corpus | None = None) -> list[Path]:
        """Write train.txt, valid.txt and test.txt, none of which may be among the `inputs`."""
        paths = [user_path(folder) / f"{name}.txt" for name in self._fields]
        try:
            paths[0].parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        for path in paths:
            check_output(path, inputs.paths if inputs else ())
        for path, part in zip(paths, self, strict=True):
            with write_atomically(path) as file, part.files[0].open() as text:
                shutil.copyfileobj(text, file)
        return paths


def _on_single_lines(block: Spans) -> Spans:
    data = np.where(block.data == NEWLINE, np.uint8(ord(" ")), block.data)
    return Spans(data, block.starts, block.ends)


def _hashes(lines: Spans, seed: int) -> NDArray[np.uint64]:
    """Of each line with its newline."""
    ended = io.BytesIO(lines.joined(NEWLINE))
    return np.fromiter(map(xxh3_64_intdigest, ended, repeat(seed)), np.uint64, len(lines))
