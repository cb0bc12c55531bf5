"""Turning a user's file into text. Everything that reads text comes through here."""

import codecs
import io
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, AnyStr, BinaryIO, Self, cast

import webencodings

from lexiscope.errors import InputError, SettingError
from lexiscope.progress import Progress
from lexiscope.storage.container import MAGIC
from lexiscope.storage.scratch import writing_scratch

CHUNK_BYTES = 1 << 19
COMPRESSED_ENDINGS = (".gz", ".bz2", ".xz", ".zst")
PIPE_BYTES = 16 << 20


class NotTextError(InputError):
    """A file that holds something other than text, such as a picture."""


def unpacked_name(name: str) -> str:
    """`notes.csv` for `notes.csv.gz`."""
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED_ENDINGS) else name


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turn the ways in which reading can fail into one line that names the file."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the path.") from None
    except (OSError, EOFError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {str(cause).rstrip('.')}.") from error


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The path itself, or for a pipe, which can be neither read twice nor mapped, a copy."""
    if not (os.path.exists(path) and path.is_fifo()):  # noqa: PTH110 - this one never raises
        yield path
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with reading(path), path.open("rb") as pipe, Path(folder, path.name).open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        yield Path(copy.name)


def with_line_feeds(text: AnyStr) -> AnyStr:
    """Every kind of line ending as LF."""
    cr, lf = _line_ends(text)
    return text.replace(cr + lf, lf).replace(cr, lf) if cr in text else text


def _line_ends(text: AnyStr) -> tuple[AnyStr, AnyStr]:
    return ("\r", "\n") if isinstance(text, str) else (b"\r", b"\n")


def _all_with_line_feeds(chunks: Iterable[AnyStr]) -> Iterator[AnyStr]:
    """A CRLF may lie across two chunks."""
    after_cr = False
    for chunk in chunks:
        cr, lf = _line_ends(chunk)
        yield with_line_feeds(chunk.removeprefix(lf) if after_cr else chunk)
        after_cr = chunk.endswith(cr) if chunk else after_cr


@dataclass(frozen=True)
class TextFile:
    """Text that can be read again and again: a file on disk, or bytes already in memory."""

    name: str
    content: Path | bytes
    encoding: str = "utf-8"
    span: tuple[int, int] | None = None
    """The range of bytes to read, if not all. The file must be UTF-8, with no compression."""
    spool: IO[bytes] | None = None
    """A temporary file that holds the content, and lasts as long as this does."""

    @classmethod
    def at(cls, path: Path, encoding: str = "utf-8") -> Self:
        with reading(path):
            if path.is_file():
                return cls(str(path), path, encoding)
            with path.open("rb") as pipe:
                return cls.piped(str(path), pipe, encoding)

    @classmethod
    def piped(cls, name: str, pipe: BinaryIO, encoding: str) -> Self:
        """A pipe gives its bytes only once, so they are kept: on disk, if they are many."""
        head = pipe.read(PIPE_BYTES)
        if len(head) < PIPE_BYTES:
            return cls(name, head, encoding)
        with writing_scratch(None):
            spool = tempfile.NamedTemporaryFile(prefix="lexiscope-")  # noqa: SIM115
            spool.write(head)
            shutil.copyfileobj(pipe, spool)
            spool.flush()
        return cls(name, Path(spool.name), encoding, spool=spool)

    @property
    def size(self) -> int:
        """Bytes as stored, so compressed if the file is."""
        if self.span:
            return self.span[1] - self.span[0]
        with reading(self.name):
            stored = self.content
            return len(stored) if isinstance(stored, bytes) else stored.stat().st_size

    @property
    def is_compressed(self) -> bool:
        with reading(self.name), self.open() as stored:
            return self.whole.head(64) != stored.read(64)

    @property
    def whole(self) -> Self:
        return replace(self, span=None)

    @property
    def lines_before(self) -> int:
        """How many lie ahead of the span. Slow, and so only for a message."""
        before = replace(self, span=(0, self.span[0])).chunks() if self.span else ()
        return sum(chunk.count("\n") for chunk in before)

    def chunks(self, exact: bool = False, progress: Progress | None = None) -> Iterator[str]:
        """The text in arbitrary cuts. Unless `exact`, every kind of line ending becomes LF.

        `progress` advances by the stored bytes.
        """
        texts = (text for text, _ in self._decoded(progress))
        return texts if exact else _all_with_line_feeds(texts)

    def utf8_chunks(self, exact: bool = False, progress: Progress | None = None) -> Iterator[bytes]:
        """`chunks` as UTF-8, where a cut may fall inside a character."""
        chunks = (text.encode() if data is None else data for text, data in self._decoded(progress))
        return chunks if exact else _all_with_line_feeds(chunks)

    def lines(self, progress: Progress | None = None, exact: bool = False) -> Iterator[str]:
        """Each line with its newline, which the last may lack."""
        held: list[bytes] = []
        for chunk in self.utf8_chunks(exact, progress):
            if cut := chunk.rfind(b"\n") + 1:
                yield from map(bytes.decode, b"".join([*held, chunk[:cut]]).splitlines(True))
                held = []
            held.append(chunk[cut:])
        yield from map(bytes.decode, b"".join(held).splitlines(True))

    def text(self, exact: bool = False) -> str:
        return "".join(self.chunks(exact))

    def head(self, size: int) -> bytes:
        """The first bytes, with any compression undone."""
        with self.unpacked() as (file, _):
            return self._read(file, size)

    def open(self) -> BinaryIO:
        """The bytes as stored."""
        if isinstance(self.content, bytes):
            return cast(BinaryIO, io.BufferedReader(io.BytesIO(self.content)))
        return self.content.open("rb")

    @contextmanager
    def unpacked(self) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        """The bytes with any compression undone, and the stored file that they come from."""
        from xopen import xopen

        with reading(self.name), self.open() as stored:
            if self.span:
                stored.seek(self.span[0])
                yield stored, stored
                return
            with xopen(stored, "rb", threads=0) as file:
                yield file, stored

    def _decoded(self, progress: Progress | None) -> Iterator[tuple[str, bytes | None]]:
        """Each chunk's text, and its bytes if they are UTF-8 already."""
        decoder = webencodings.IncrementalDecoder(self._codec(), errors="strict")
        consumed = self.span[0] if self.span else 0
        with self.unpacked() as (file, stored):
            data, mark = self._read(file), codecs.BOM_UTF8
            if not consumed:
                self._refuse_binary(data)
            while True:
                try:
                    text = decoder.decode(data, final=not data)
                except UnicodeError:
                    raise self._wrongly_encoded(file) from None
                if progress:
                    progress.advance(stored.tell() - consumed)
                consumed = stored.tell()
                is_utf8 = decoder.encoding and decoder.encoding.codec_info.name == "utf-8"
                yield text, data.removeprefix(mark) if data and is_utf8 else None
                if not data:
                    return
                data, mark = self._read(file), b""

    def _read(self, file: BinaryIO, size: int | None = None) -> bytes:
        size = size or CHUNK_BYTES
        try:
            return file.read(min(self.span[1] - file.tell(), size) if self.span else size)
        except Exception as error:  # each decompressor has errors of its own, with no common root
            raise OSError(error) from error

    def _codec(self) -> object:
        try:
            "".encode(self.encoding)  # refuses codecs that are not for text, such as hex
            return webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        except LookupError:
            raise SettingError(
                f"There is no encoding {self.encoding!r}. Try utf-8, cp1252 or utf-16."
            ) from None

    def _refuse_binary(self, head: bytes) -> None:
        opening, _ = webencodings.decode(head[:4096], self._codec(), errors="replace")
        if opening.startswith("%PDF-"):
            raise NotTextError(f"{self.name} is a PDF, not a text file. Extract its text first.")
        if head.startswith(MAGIC):
            raise NotTextError(f"{self.name} is a model, not text. Check the order of arguments.")
        if "\0" in opening:
            raise NotTextError(
                f"{self.name} is not a text file: it holds binary data. "
                "If it is UTF-16, give --encoding utf-16-le."
            )

    def _wrongly_encoded(self, file: BinaryIO) -> InputError:
        """Read again to find the line, since counting lines would slow every good file."""
        decoder = webencodings.IncrementalDecoder(self._codec(), errors="strict")
        file.seek(0)
        line = 1
        try:
            for data in io.BufferedReader(file):  # type: ignore[type-var]
                line += decoder.decode(data).count("\n")
        except UnicodeError:
            pass
        return InputError(
            f"{self.name}, line {line}: this is not {self.encoding} text. "
            "Give its encoding, as in --encoding cp1252."
        )


@dataclass(frozen=True)
class GivenText(TextFile):
    """UTF-8 that was a string already, so there is no compression or encoding to tell."""

    content: bytes

    @property
    def size(self) -> int:
        return len(self.content)

    @property
    def is_compressed(self) -> bool:
        return False

    def _decoded(self, progress: Progress | None) -> Iterator[tuple[str, bytes | None]]:
        decoder = codecs.getincrementaldecoder("utf-8")()
        for start in range(0, len(self.content) or 1, CHUNK_BYTES):
            data = self.content[start : start + CHUNK_BYTES]
            if progress:
                progress.advance(len(data))
            yield decoder.decode(data), data
