"""Texts small, large and odd, for finding what is slow where nothing was tuned."""

import argparse
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import lexiscope as lx
from benchmarks.data import Data
from lexiscope.native.cache import user_cache
from lexiscope.native.warmup import warm_up

TEXT = "TEXT"


def _text(*sources: Path | str) -> str:
    return "\n".join(lx.Corpus.read(*sources, unit="line").sequences()) + "\n"


INPUTS: dict[str, Callable[[Data], str]] = {
    "line": lambda _: "the cat sat on the mat and the dog sat on the cat\n",
    "sotu": lambda _: _text("sotu"),
    "wiki": lambda data: _text(data.text()),
    "chinese": lambda data: _text(data.source / "languages" / "zh.txt.gz"),
    "arabic": lambda data: _text(data.source / "languages" / "ar.txt.gz"),
    "code": lambda _: _text(*sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))),
    "short-lines": lambda _: _text("sotu").replace(" ", "\n"),
    "endless-line": lambda _: _text("sotu").replace("\n", " "),
}


def input_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Parse the command line, with the arguments that `each_input` reads."""
    parser.add_argument("inputs", nargs="*", default=list(INPUTS), help=", ".join(INPUTS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    if unknown := [name for name in options.inputs if name not in INPUTS]:
        parser.error(f"there is no input {unknown[0]}: choose from {', '.join(INPUTS)}")
    return options


def each_input(options: argparse.Namespace) -> Iterator[tuple[str, list[str]]]:
    """Each input's name and commonest words, in a new working folder where it is the file TEXT."""
    data = Data(options.data.resolve(), user_cache() / "benchmarks", quick=False)
    data.work.mkdir(parents=True, exist_ok=True)
    warm_up("lexiscope")
    for name in options.inputs:
        text = INPUTS[name](data)
        counts = lx.CorpusStats.of(lx.Corpus.from_text(text[:100_000])).commonest(0, 50)
        with TemporaryDirectory(dir=data.work) as folder, chdir(folder):
            Path(TEXT).write_text(text, encoding="utf-8")
            yield name, [word for word, *_ in counts if word.isalpha()]
