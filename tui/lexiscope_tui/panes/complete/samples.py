"""How each strategy would go on from the text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope.progress import Progress
from lexiscope_tui.look import KEY, QUIET, line
from lexiscope_tui.panes.complete.strategies import Strategy
from lexiscope_tui.widgets.panel import Panel, wrap

if TYPE_CHECKING:
    import lexiscope as lx
    from lexiscope.decode.completion import Completion

TOKENS = 24
_LABEL_WIDTH, _ECHO = 14, 16


def continuation(
    completion: Completion, decoding: lx.Decoding, seed: int, progress: Progress
) -> str:
    """The whole text, with a half-typed word finished first. It ends in a newline at `</s>`."""
    import numpy as np

    from lexiscope.decode.generation import continue_ids, spell_continuation

    model, history = completion.distribution.model, completion.distribution.history
    random = np.random.default_rng(seed)
    if not (first := decoding.apply(completion.distribution)).kept:
        return completion.settled + completion.partial
    ids = [first.sample(random)]
    if ids != [model.end_id]:
        ids += continue_ids(model, [*history, *ids], decoding, random, TOKENS - 1, progress)
    settled = completion.settled
    settled = settled if model.tokenizer.keeps_spacing else settled.rstrip(" ")
    return settled + spell_continuation(model, history, ids) + "\n" * (ids[-1] == model.end_id)


class Samples(Panel):
    """Where it is short, it shows the chosen strategy alone."""

    DEFAULT_CSS = "Samples { padding: 0 0 0 2; }"

    def __init__(self, strategies: Sequence[Strategy]) -> None:
        super().__init__("It might go on")
        self._strategies = strategies
        self.chosen = self._typed = 0
        self.texts: dict[int, str] = {}
        self._stale = False

    @property
    def wanted(self) -> list[int]:
        every = range(len(self._strategies))
        return list(every) if self.size.height >= len(every) else [self.chosen]

    def fade(self) -> None:
        """The old samples stay until the new ones come, which is calmer than a blank."""
        if not self._stale:
            self._stale = True
            self.redraw()

    def show_texts(self, typed: int, texts: dict[int, str]) -> None:
        self._typed, self.texts, self._stale = typed, texts, False
        self.redraw()

    @property
    def chosen_text(self) -> str | None:
        return None if self._stale else self.texts.get(self.chosen)

    def draw(self, width: int, height: int) -> list[Text]:
        each = max(height // max(len(self.texts), 1), 1)
        lines = []
        for index, text in self.texts.items():
            echo = text[: self._typed].rpartition("\n")[2]
            echo = echo if len(echo) <= _ECHO else "…" + echo[-_ECHO:].split(" ", 1)[-1]
            ending = " </s>" if text.endswith("\n") else " …"
            body = line((echo, QUIET), text[self._typed :].removesuffix("\n"), (ending, QUIET))
            if self._stale:
                body.stylize(QUIET)
            rows = wrap(body, width - _LABEL_WIDTH - 2)
            if len(rows) > each:
                rows[each - 1].rstrip()
                rows[each - 1].append(" …", QUIET)
            label = self._strategies[index].label
            for row in (rows + [line()] * each)[:each]:
                style = KEY if index == self.chosen else QUIET
                lines.append(line((label.ljust(_LABEL_WIDTH), style), row))
                label = ""
        return lines
