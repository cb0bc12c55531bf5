"""The benchmark's texts, each prepared once into a work folder."""

import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Part = Literal["train", "test"]

_QUICK_CHARACTERS = {"train": 5_000_000, "test": 500_000}
_TOKEN = re.compile(r"\w+|[^\w\s]")


@dataclass(frozen=True)
class Data:
    source: Path
    """Holds `wiki/train.txt.xz`, `wiki/test.txt.xz` and `evaluation/`."""
    work: Path
    quick: bool
    """Use only the start of each text."""

    def text(self, part: Part = "train") -> Path:
        """The wiki text as it was written."""
        return self._prepared(f"wiki.{part}", lambda: self._lines(part))

    def tokens(self, part: Part = "train") -> Path:
        """Lower-cased, with punctuation split off and no blank lines: read it by white space."""

        def lines() -> Iterator[str]:
            for line in self._lines(part):
                if tokens := _TOKEN.findall(line.lower()):
                    yield " ".join(tokens) + "\n"

        return self._prepared(f"wiki.tokens.{part}", lines)

    def prepare(self) -> None:
        """Make every text now, so that no contender's clock runs over it."""
        for part in ("train", "test"):
            self.text(part)
            self.tokens(part)

    def _lines(self, part: Part) -> Iterator[str]:
        packed = self.source / "wiki" / f"{part}.txt.xz"
        with lzma.open(packed, "rt", encoding="utf-8", newline="\n") as file:
            yield from file.readlines(_QUICK_CHARACTERS[part]) if self.quick else file

    def _prepared(self, name: str, lines: Callable[[], Iterator[str]]) -> Path:
        path = self.work / f"{name}{'.quick' if self.quick else ''}.txt"
        if not path.exists():
            unfinished = path.with_suffix(".part")
            with unfinished.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(lines())
            unfinished.replace(path)
        return path
