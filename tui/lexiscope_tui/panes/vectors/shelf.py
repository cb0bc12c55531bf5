"""The vectors that have been trained or opened so far, to go back to, compare and score."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lexiscope_tui.look import counted
from lexiscope_tui.workspace import InUse, Workspace

if TYPE_CHECKING:
    import lexiscope as lx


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


def shelved(workspace: Workspace) -> list[Shelved]:
    """Oldest first, each with a name of its own."""
    found: dict[str, Shelved] = {}
    for used in workspace.loaded("vectors"):
        name = Path(used.path).name if used.path else used.label
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        name = next(name for name in names if name not in found)
        found[name] = Shelved(used, name)
    return list(found.values())
