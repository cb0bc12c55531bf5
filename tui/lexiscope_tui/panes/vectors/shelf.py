"""The vectors that have been trained or opened so far, to go back to, compare and score."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lexiscope.errors import require
from lexiscope_tui.look import counted
from lexiscope_tui.workspace import InUse

if TYPE_CHECKING:
    import lexiscope as lx

_MOST_TRAINED = 10


@dataclass(frozen=True, eq=False)
class Shelved:
    used: InUse
    name: str

    @property
    def vectors(self) -> lx.Vectors:
        return cast("lx.Vectors", self.used.model)

    @property
    def about(self) -> str:
        source = self.vectors.settings.get("corpus", self.vectors.label)
        return f"{counted(len(self.vectors), 'word')}, {source}"


class Shelf:
    def __init__(self) -> None:
        self.models: list[Shelved] = []

    def keep(self, used: InUse) -> Shelved:
        """Of those trained here, the oldest makes way once there are many."""
        if found := next((each for each in self.models if each.used.model is used.model), None):
            return found
        name = Path(used.path).name if used.path else used.model.label
        taken = {each.name for each in self.models}
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        shelved = Shelved(used, next(name for name in names if name not in taken))
        stale = [each for each in self.models if not each.used.path][: 1 - _MOST_TRAINED]
        self.models = [each for each in (*self.models, shelved) if each not in stale]
        return shelved


def commands_for(
    models: Sequence[InUse],
    command: Callable[[str], list[str]] | None,
    unsaved: str = "vectors.lxs",
) -> list[Sequence[str]]:
    """`command` on each model's file. One that has none is first trained into `unsaved`."""
    commands: list[Sequence[str]] = []
    for used in models:
        if not used.file:
            require(used.commands and not used.altered, "Save these vectors first, with ^S.")
            commands.append([*used.commands[-1][:-1], unsaved])
        if command:
            commands.append(command(used.file or unsaved))
    return commands
