"""A corpus that is open in the app, and what has been derived from it.

Nothing here imports numpy until a job asks for it, which keeps the first paint quick.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import lexiscope as lx
from lexiscope.errors import InputError
from lexiscope.progress import Progress
from lexiscope_corpora import CORPORA, DEFAULT_CORPUS

if TYPE_CHECKING:
    from lexiscope.corpus.units import Unit
    from lexiscope.tokenize.tokenized import TokenizedCorpus

_Made = TypeVar("_Made")

READING = "lexiscope.corpus"
LESSON_ENDING = ".lesson"
_RULE_MODULES = {"words": "word_rules", "whitespace": "whitespace", "chars": "characters"}


def warm(progress: Progress, *modules: str) -> None:
    """Have these modules' kernels cached, so that compiling them does not freeze the keys."""
    from lexiscope.native.warmup import warm_up

    warm_up(*modules, progress=progress)


def stamp(path: str | Path) -> list[int] | None:
    """Changes whenever the file does. None if there is no such file."""
    try:
        status = Path(os.path.expanduser(path)).stat()  # noqa: PTH111 - this one never raises
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


@dataclass(frozen=True, eq=False)
class OpenText:
    """A corpus and how it is tokenized. Jobs call the methods, which do their work only once."""

    sources: tuple[str, ...] = (DEFAULT_CORPUS,)
    unit: Unit | None = None
    encoding: str = "utf-8"
    tokenizer: str = "words"
    """The name of a rule, or the path of a file."""
    column: str | None = None
    plain: bool = False
    sample_size: str | None = None
    """Set if this is only a sample of the sources."""
    _made: dict[str, Any] = field(default_factory=dict)
    _locks: dict[str, threading.Lock] = field(default_factory=dict)

    @property
    def name(self) -> str:
        names = ("standard input" if s == "-" else Path(s).name or s for s in self.sources)
        return ("a sample of " if self.sample_size else "") + ", ".join(names)

    @property
    def settings(self) -> dict[str, Any]:
        """What it takes to open it again."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @property
    def tokenizer_name(self) -> str:
        return Path(self.tokenizer).name

    @property
    def is_lesson(self) -> bool:
        return all(
            source.endswith(LESSON_ENDING) or (source in CORPORA and CORPORA[source].lesson)
            for source in self.sources
        )

    @property
    def arguments(self) -> list[str]:
        """How a command names this corpus."""
        unit = ["--unit", self.unit] if self.unit else []
        encoding = ["--encoding", self.encoding] if self.encoding != "utf-8" else []
        paths = (f"./{s}" if s.startswith("-") and s != "-" else s for s in self.sources)
        column = ["--column", self.column] if self.column else ["--plain"] * self.plain
        sample = ["--sample-size", self.sample_size] if self.sample_size else []
        return [*paths, *unit, *encoding, *column, *sample]

    @property
    def tokenizer_arguments(self) -> list[str]:
        return [] if self.tokenizer == "words" else ["--tokenizer", self.tokenizer]

    @property
    def kernel_modules(self) -> list[str]:
        """Where the kernels are that it takes to tokenize this text."""
        if self.tokenizer not in _RULE_MODULES:
            return [READING, "lexiscope.tokenize"]
        names = ("piece_table", "tokenized", _RULE_MODULES[self.tokenizer])
        return [READING, *(f"lexiscope.tokenize.{name}" for name in names)]

    @property
    def paths(self) -> list[Path]:
        return self._made["corpus"].paths if "corpus" in self._made else []

    def describe(self) -> dict[str, Any]:
        reading = {"encoding": self.encoding, "column": self.column}
        return {"from": self.sources, "files": len(self.paths) or None, **reading}

    def corpus(self, progress: Progress) -> lx.Corpus:
        def read() -> lx.Corpus:
            return lx.Corpus.read(
                *self.sources,
                unit=self.unit,
                encoding=self.encoding,
                progress=progress,
                column=self.column,
                plain=self.plain,
            )

        return self._once("corpus", read, progress)

    def fitted(self, size: str | None, progress: Progress) -> OpenText:
        """This text, or a sample of it: of the `size` asked for, or because it is too large."""
        from lexiscope.corpus.sampling import megabytes_to_hold
        from lexiscope.native.memory import byte_count

        whole = self.corpus(progress)
        if size is None and (megabytes := megabytes_to_hold(whole)):
            size = f"{megabytes}MB"
            progress.note(f"{self.name} is too large for memory: this is a sample of {size}.")
        limit = byte_count(size, "--sample-size")
        if limit is None or (sample := whole.sample(limit, progress=progress)) is whole:
            return self
        return replace(self, sample_size=size, _made={"corpus": sample}, _locks={})

    def tokenized(self, progress: Progress) -> TokenizedCorpus:
        def tokenize() -> TokenizedCorpus:
            corpus = self.corpus(progress)
            warm(progress, *self.kernel_modules)
            return lx.tokenize_corpus(corpus, self.tokenizer, progress=progress)

        return self.once("tokenized", tokenize, progress)

    def index(self, progress: Progress) -> lx.CorpusIndex:
        def build() -> lx.CorpusIndex:
            warm(progress, "lexiscope.search", "lexiscope.language.stream")
            return lx.CorpusIndex.of(self.tokenized(progress), progress=progress)

        return self.once("index", build, progress)

    def fingerprint(self, progress: Progress) -> str:
        """A hash of the text and the tokenizer, from before anything was derived from them."""
        return self._once("fingerprint", lambda: self._examine(progress), progress)[0]

    def is_unchanged(self, progress: Progress) -> bool:
        """Whether the files still hold what `fingerprint` is of. It reads them again."""
        self.fingerprint(progress)
        try:
            return bool(self._made["fingerprint"] == self._examine(progress))
        except InputError:
            return False

    @property
    def known_fingerprint(self) -> str | None:
        return self._made.get("fingerprint", [None])[0]  # type: ignore[no-any-return]

    def _examine(self, progress: Progress) -> tuple[str, list[object]]:
        """The stamps tell of a file that was changed and then changed back."""
        from lexiscope.corpus.files import TextFile
        from lexiscope.loading import model_file
        from lexiscope.storage.model_cache import files_digest, model_digest

        corpus, tokenizer = self.corpus(progress), self.tokenizer
        files = list(corpus.files)
        if tokenizer not in _RULE_MODULES:
            if (path := model_file(tokenizer)).is_file():
                files.append(TextFile.at(path))
                tokenizer = "the last file"
            else:
                tokenizer = model_digest(lx.load(tokenizer, lx.Tokenizer))
        stamps: list[object] = [stamp(f.content) for f in files if isinstance(f.content, Path)]
        reading = corpus.unit, corpus.default_unit, corpus.column, corpus.plain
        return ascii((files_digest(files, progress), *reading, tokenizer)), stamps

    def once(self, name: str, make: Callable[[], _Made], progress: Progress) -> _Made:
        """Whatever is derived from this text, made by the first job to want it."""
        self.fingerprint(progress)
        return self._once(name, make, progress)

    def _once(self, name: str, make: Callable[[], _Made], progress: Progress) -> _Made:
        lock = self._locks.setdefault(name, threading.Lock())
        while not lock.acquire(timeout=0.05):
            progress.advance(0)
        try:
            made: _Made | None = self._made.get(name)
            if made is None:
                made = self._made[name] = make()
            return made
        finally:
            lock.release()

    def has(self, name: str) -> bool:
        return name in self._made

    def forget(self, name: str) -> None:
        self._made.pop(name, None)

    def put_aside(self) -> None:
        """Free what can be made again."""
        for name in self._made.keys() - {"corpus", "fingerprint"}:
            self.forget(name)

    def is_same_reading(self, other: OpenText) -> bool:
        """Whether both come of one opening of the files, and cut them by the same rule."""
        files = [getattr(each._made.get("corpus"), "files", None) for each in (self, other)]
        by_rule = self.tokenizer in _RULE_MODULES
        return by_rule and self.settings == other.settings and files[0] is files[1]

    def changed(self, tokenizer: str, unit: Unit | None) -> OpenText:
        """The same files, cut another way. Standard input cannot be read again, so it is kept."""
        corpus = self._made.get("corpus")
        kept = {"corpus": replace(corpus, unit=unit)} if corpus else {}
        return replace(self, unit=unit, tokenizer=tokenizer, _made=kept, _locks={})
