"""How the pane's tokenizer is trained: by default, from a form, and as a command."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Literal

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.progress import Progress
from lexiscope_tui.caching import trained
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.workspace import Commands, InUse

_MERGES, _LESSON_MERGES, _LECTURES_MERGES = 8000, 50, 9


@dataclass(frozen=True)
class Recipe:
    merges: int = _MERGES
    level: Literal["byte", "char"] = "byte"
    split: str = "o200k"
    lowercase: bool = False

    @classmethod
    def first_for(cls, text: OpenText) -> Recipe:
        if not text.is_lesson:
            return cls()
        return cls(_LECTURES_MERGES if text.sources == ("low",) else _LESSON_MERGES, "char")

    @classmethod
    def from_answers(cls, answers: Answers) -> Recipe:
        from lexiscope.tokenize.bpe.merges import MAX_TOKENS

        require(0 <= answers["merges"] < MAX_TOKENS, f"Merges must be from 0 to {MAX_TOKENS:,}.")
        return cls(answers["merges"], answers["level"], answers["split"], answers["case"] == "fold")

    def make(self, text: OpenText, progress: Progress) -> InUse:
        def train() -> lx.BPE:
            return lx.BPE.train(
                text.corpus(progress),
                merges=self.merges,
                level=self.level,
                split=self.split if self.level == "byte" else None,
                lowercase=self.lowercase,
                progress=progress,
            )

        return trained(text, ["bpe", asdict(self)], train, progress, self.commands(text))

    def commands(self, text: OpenText) -> Commands:
        start = ["--split", self.split] if self.level == "byte" else ["--level", "char"]
        flags = ["--merges", str(self.merges), *start, *["--lowercase"] * self.lowercase]
        return [["train", "bpe", *text.arguments, *flags, "-o", "bpe.lxs"]]

    @property
    def settings(self) -> list[Setting]:
        from lexiscope.tokenize.bpe.splits import SPLITS

        return [
            Setting("merges", "Merges", self.merges, "Each adds one token to the vocabulary."),
            Setting(
                "level",
                "Level",
                self.level,
                "Start from bytes, or from characters and </w> as the lecture does.",
                ("byte", "char"),
            ),
            Setting(
                "split",
                "Split",
                self.split,
                "At byte level, the pattern that cuts text into pieces before any merge.",
                tuple(SPLITS),
            ),
            Setting(
                "case",
                "Case",
                "fold" if self.lowercase else "keep",
                "Folding makes the text lower case first.",
                ("keep", "fold"),
            ),
        ]
