"""A tokenizer that the user names: a file, or a name on Hugging Face."""

from __future__ import annotations

from dataclasses import dataclass

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.opening import open_model
from lexiscope_tui.workspace import InUse

_OWN = "its own"


@dataclass(frozen=True)
class Named:
    name: str
    split: str | None = None

    @staticmethod
    def settings() -> list[Setting]:
        from lexiscope.tokenize.bpe.splits import SPLITS

        return [
            Setting("name", "Tokenizer", "", "A file, or a name such as openai-community/gpt2."),
            Setting(
                "split",
                "Split",
                _OWN,
                "Only a .tiktoken file needs to be told.",
                (_OWN, *SPLITS),
            ),
        ]

    @classmethod
    def from_answers(cls, answers: Answers) -> Named:
        require(answers["name"].strip(), "Give a file, or a name such as openai-community/gpt2.")
        return cls(answers["name"].strip(), None if answers["split"] == _OWN else answers["split"])

    def open(self, kind: type[lx.Tokenizer], progress: Progress) -> InUse:
        return open_model(self.name, progress, kind, {"split": self.split})

    @property
    def arguments(self) -> list[str]:
        return ["--split", self.split] if self.split else []
