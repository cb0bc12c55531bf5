"""word2vec's binary format: a line `words dim`, then each word, a space, and its 32-bit floats."""

from pathlib import Path

from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace
from lexiscope.vectors.formats.stream import CHUNK_BYTES, opened, plain_words
from lexiscope.vectors.vectors import Vectors


def read(path: Path, first: int | None = None, progress: Progress | None = None) -> Vectors:
    with opened(path, first, progress) as stream:
        count, dim = map(int, stream.until(b"\n").split())
        if not count or not 0 < 4 * dim <= CHUNK_BYTES:
            raise stream.fault(f"it claims {count:,} words of {dim:,} numbers")
        words, numbers = [], bytearray()
        for _ in range(min(count, first or count)):
            words.append(stream.until(b" ").lstrip(b"\n"))  # the C tool ends a vector with one
            numbers += stream.take(4 * dim)
        if len(words) == count and stream.chunk().strip():
            raise stream.fault(f"it goes on after the {count:,} words that it claims")
        return Vectors(Vocabulary.of(words), stream.matrix(numbers, dim), Whitespace())


def write(vectors: Vectors, path: PathLike) -> None:
    words = plain_words(vectors)
    with write_atomically(path) as file:
        file.write(b"%d %d\n" % vectors.matrix.shape)
        for word, row in zip(words, vectors.matrix, strict=True):
            file.write(b"%b %b\n" % (word, row.tobytes()))
