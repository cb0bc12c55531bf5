"""How the pane's tokenizer is trained: by default, from a form, and as a command."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.workspace import OpenText

_LESSON_MERGES = 9
_MERGES = 8000


@dataclass(frozen=True)
class Recipe:
    merges: int = _MERGES
    level: Literal["byte", "char"] = "byte"
    split: str = "o200k"
    lowercase: bool = False

    @classmethod
    def first_for(cls, text: OpenText) -> Recipe:
        return cls(_LESSON_MERGES, "char") if text.is_lesson else cls()

    @classmethod
    def from_answers(cls, answers: Answers) -> Recipe:
        from lexiscope.tokenize.bpe.merges import MAX_TOKENS

        require(0 <= answers["merges"] < MAX_TOKENS, f"Merges must be from 0 to {MAX_TOKENS:,}.")
        return cls(answers["merges"], answers["level"], answers["split"], answers["case"] == "fold")

    def make(self, corpus: lx.Corpus, progress: Progress) -> lx.BPE:
        return lx.BPE.train(
            corpus,
            merges=self.merges,
            level=self.level,
            split=self.split if self.level == "byte" else None,
            lowercase=self.lowercase,
            progress=progress,
        )

    @property
    def arguments(self) -> list[str]:
        start = ["--split", self.split] if self.level == "byte" else ["--level", "char"]
        return ["--merges", str(self.merges), *start, *["--lowercase"] * self.lowercase]

    @property
    def settings(self) -> list[Setting]:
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
                ("o200k", "cl100k", "gpt2"),
            ),
            Setting("case", "Case", "fold" if self.lowercase else "keep", "", ("keep", "fold")),
        ]
