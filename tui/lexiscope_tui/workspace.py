"""What the panes share: the open corpus, its tokens, and the models in use.

Nothing here imports numpy until a job asks for it, which keeps the first paint quick.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_corpora import CORPORA, DEFAULT_CORPUS

if TYPE_CHECKING:
    from lexiscope.corpus.units import Unit
    from lexiscope.storage.model import Model
    from lexiscope.tokenize.tokenized import TokenizedCorpus

Role = Literal["language", "bpe", "vectors"]
_Made = TypeVar("_Made")

READING = "lexiscope.corpus"
_RULE_MODULES = {"words": "word_rules", "whitespace": "whitespace", "chars": "characters"}


def warm(progress: Progress, *modules: str) -> None:
    """Have these modules' kernels cached, so that compiling them does not freeze the keys."""
    from lexiscope.native.warmup import warm_up

    warm_up(*modules, progress=progress)


@dataclass(eq=False)
class InUse:
    model: Model
    path: str | None = None
    """The file that it was opened from, if it was not trained here."""
    saved_as: str | None = None
    altered: bool = False
    """Whether neither a file nor a command gives it as it is now."""
    commands: Sequence[Sequence[str]] = ()
    """What makes it, where a pane cannot tell. The last argument of all names its file."""
    part: str = ""
    """The share of the corpus that it was trained on, if not all."""
    is_primed: bool = False
    """Whether it has answered a first query, which is slow."""

    @property
    def label(self) -> str:
        return self.model.label + (f" ({self.part})" if self.part else "")

    @property
    def file(self) -> str | None:
        """How a command can name it."""
        return self.saved_as or (None if self.altered else self.path)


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
    def tokenizer_name(self) -> str:
        return Path(self.tokenizer).name

    @property
    def is_lesson(self) -> bool:
        return all(source in CORPORA and CORPORA[source].lesson for source in self.sources)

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

        return self.once("corpus", read, progress)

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
            return lx.CorpusIndex.build(self.tokenized(progress), progress=progress)

        return self.once("index", build, progress)

    def once(self, name: str, make: Callable[[], _Made], progress: Progress) -> _Made:
        """Whatever is derived from this text, made by the first job to want it."""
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

    def changed(self, tokenizer: str, unit: Unit | None) -> OpenText:
        """The same files, cut another way. Standard input cannot be read again, so it is kept."""
        corpus = self._made.get("corpus")
        kept = {"corpus": replace(corpus, unit=unit)} if corpus else {}
        return replace(self, unit=unit, tokenizer=tokenizer, _made=kept, _locks={})


@dataclass
class Workspace:
    text: OpenText = field(default_factory=OpenText)
    models: dict[Role, InUse] = field(default_factory=dict)
    rival: InUse | None = None
    """A second language model, to show beside the one in use."""
    shelf: list[InUse] = field(default_factory=list)
    """Language models that were opened or took long to make, and may be wanted again."""
    vector_files: list[InUse] = field(default_factory=list)
    """Word vectors that were opened, to compare with those in use."""

    def shelve(self, *models: InUse | None) -> None:
        self.shelf = list(dict.fromkeys([*self.shelf, *filter(None, models)]))

    @property
    def input_paths(self) -> list[Path]:
        """Files that must not be written over."""
        models = (*self.models.values(), *self.shelf, *self.vector_files)
        return [*self.text.paths, *(Path(used.path) for used in models if used.path)]

    def switch_to(self, text: OpenText) -> None:
        """Models trained on the old text go with it. Those that came from files stay."""
        self.text = text
        self.models = {role: used for role, used in self.models.items() if used.path}
        self.rival = self.rival if self.rival and self.rival.path else None
        self.shelf = [used for used in self.shelf if used.path]
