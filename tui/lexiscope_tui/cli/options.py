"""Arguments and flags that mean the same in every command."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.corpus.downloads import must_download
from lexiscope.corpus.units import Unit
from lexiscope.errors import SettingError, require
from lexiscope.native.memory import byte_count
from lexiscope.storage.atomic import check_output, user_path
from lexiscope_tui.cli.output import note, reporting

if TYPE_CHECKING:
    from distributed import Client

    from lexiscope.storage.model import Model

    FileName = str
else:
    # It arrives as typed, since `./sotu` is not `sotu`. `Path` has shells complete file names.
    FileName = Annotated[str | Path, Parameter(metavar="PATH")]

_Model = TypeVar("_Model", bound="Model")
_Number = TypeVar("_Number", int, float)

Corpora = Annotated[
    FileName, Parameter(help="Files, folders, globs, catalogue names, or - for standard input.")
]
Files = Annotated[FileName, Parameter(help="The text: as for a corpus. Standard input if none.")]
Output = Annotated[
    FileName, Parameter(alias="-o", help="The file to write. Its ending picks the format.")
]
ModelFile = Annotated[FileName, Parameter(help="A language model's file.")]
TokenizerFile = Annotated[
    FileName, Parameter(help="A tokenizer's or a model's file, or a Hugging Face name.")
]
MinCount = Annotated[int, Parameter(help="Count rarer tokens as unknown.")]
Json = Annotated[bool, Parameter(help="Print JSON Lines.")]
Limit = Annotated[int, Parameter(help="Print this many rows at most (0: all).")]
Threads = Annotated[int | None, Parameter(help="Threads to use. All the cores if not given.")]
Cluster = Annotated[
    str | None,
    Parameter(
        help="Run on Dask: local (a worker for each of --threads), or a scheduler's address."
    ),
]
Memory = Annotated[
    str | None,
    Parameter(help="The most for each process, as in 4GB. Half the machine's if not given."),
]
ScratchFolder = Annotated[
    FileName | None,
    Parameter(help="Where to put what does not fit. The output's folder if not given."),
]
Encoding = Annotated[str, Parameter(help="The text's encoding, unless it has a byte order mark.")]
Column = Annotated[
    str | None, Parameter(help="Which column of JSON Lines, CSV or TSV to read, if not text.")
]
UnitOption = Annotated[
    Unit | None, Parameter(help="What one sequence is. A line, unless the catalogue says not.")
]
First = Annotated[
    int | None, Parameter(help="Read only this many words of another tool's vectors.")
]
SplitName = Literal["o200k", "cl100k", "gpt2", "llama3", "qwen"]
FileSplit = Annotated[
    SplitName | None, Parameter(help="How to split text, for a .tiktoken file, which does not say.")
]


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class Reading:
    unit: UnitOption = None
    encoding: Encoding = "utf-8"
    column: Column = None
    plain: bool = False
    """Read JSON Lines, CSV and TSV as plain text."""
    sample_size: str | None = None
    """Read only a sample of this size, such as 100MB."""

    def corpus(self, *sources: str) -> lx.Corpus:
        size = byte_count(self.sample_size, "--sample-size")
        with reporting(bar=any(map(must_download, sources))) as progress:
            whole = lx.Corpus.read(
                *sources,
                unit=self.unit,
                encoding=self.encoding,
                column=self.column,
                plain=self.plain,
                progress=progress,
            )
            return whole if size is None else whole.sample(size, progress=progress)

    def text(self, *sources: str) -> lx.Corpus:
        """A corpus that is standard input unless named."""
        require(sources or not sys.stdin.isatty(), "Name a file, pipe text in, or give - to type.")
        return self.corpus(*(sources or ["-"]))


@Parameter(name="*", group="Tokenizing")
@dataclass(frozen=True, kw_only=True)
class Tokenizing:
    tokenizer: FileName = "words"
    """words, whitespace, chars, or a file that holds a tokenizer."""
    lowercase: Annotated[bool | None, Parameter(negative="--no-lowercase")] = None
    """Fold case. words does unless told not to; the others do only if told."""
    expand_contractions: bool = False
    """Have words write can't as can not."""
    split: FileSplit = None

    def choice(self) -> lx.Tokenizer:
        from lexiscope.tokenize.tokenized import choose_tokenizer

        if self.expand_contractions:
            require(self.tokenizer == "words", "--expand-contractions goes with --tokenizer words.")
            return lx.Words(lowercase=self.lowercase is not False, expand_contractions=True)
        return choose_tokenizer(self.tokenizer, self.lowercase, self.split)


@Parameter(name="*", group="Other tools' files")
@dataclass(frozen=True, kw_only=True)
class Opening:
    tokenizer: FileName | None = None
    """For an ARPA file: words, chars or a file. By default the one beside it, or whitespace."""
    split: FileSplit = None
    first: First = None

    def model(self, path: str, wanted: type[_Model]) -> _Model:
        chosen = self.tokenizer and Tokenizing(tokenizer=self.tokenizer, split=self.split).choice()
        with reporting(bar=not path.endswith(".lxs")) as progress:
            return lx.load(
                path,
                wanted,
                tokenizer=chosen,
                split=self.split,
                first=self.first,
                progress=progress,
            )


READING, TOKENIZING, OPENING = Reading(), Tokenizing(), Opening()


def check_destination(output: str, kind: type[Model], corpus: lx.Corpus, *inputs: str) -> None:
    """Refuse a bad `-o` before training, not after."""
    check_output(output, [*corpus.paths, *inputs])
    kind.check_ending(output)


def joining(cluster: str | None, threads: int | None) -> AbstractContextManager[Client | None]:
    return nullcontext() if cluster is None else lx.connect(cluster, threads)


def note_companion(output: str) -> None:
    """An ARPA file may be two files, and whoever copies it must know."""
    from lexiscope.ngram.arpa.spelling import tokenizer_beside

    if (beside := tokenizer_beside(user_path(output))).exists():
        note(f"Its tokenizer is in {beside}. Keep the two together.")


def row_limit(limit: int) -> int | None:
    """`--limit` as a slice would take it."""
    require(limit >= 0, "--limit must be 0 (all) or more.")
    return min(limit, sys.maxsize) or None


def numbers(text: str, flag: str, kind: Callable[[str], _Number]) -> list[_Number]:
    try:
        return [kind(part) for part in re.split(r"[,\s]+", text.strip())]
    except ValueError:
        raise SettingError(f"{flag} takes numbers with commas between, not {text!r}.") from None
