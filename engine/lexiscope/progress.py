"""The one object through which long work reports, and is told to stop."""

from __future__ import annotations

from collections.abc import Callable

from lexiscope.errors import CancelledError


class Progress:
    """Work goes through named stages; `on_change` is called, on the working thread, as it moves.

    `notes` collects what the user should know of a result, such as files that were skipped.
    """

    def __init__(self, on_change: Callable[[Progress], None] | None = None) -> None:
        self.stage = ""
        self.done = 0.0
        self.total: float | None = None
        self.notes: list[str] = []
        self.cancelled = False
        self._on_change = on_change

    @property
    def fraction(self) -> float | None:
        """How much of this stage is done, or None where its length is unknown."""
        return min(self.done / self.total, 1.0) if self.total else None

    def start(self, stage: str, total: float | None = None) -> None:
        self.stage, self.done, self.total = stage, 0.0, total
        self.advance(0)

    def advance(self, amount: float = 1) -> None:
        """Count work as done. This is also where cancelled work stops."""
        if self.cancelled:
            raise CancelledError("Cancelled.")
        self.done += amount
        if self._on_change:
            self._on_change(self)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def cancel(self) -> None:
        """Ask the work to stop. Safe from any thread."""
        self.cancelled = True
