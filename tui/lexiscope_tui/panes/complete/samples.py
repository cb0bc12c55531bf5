"""How each strategy would go on from the text, and how much of that the corpus has already."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from lexiscope_tui.look import KEY, NOTICE, QUIET, line
from lexiscope_tui.panes.complete.strategies import Strategy
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.panel import Panel

TOKENS = 24
_LABEL_WIDTH, _ECHO, _NARROW = 14, 16, 60
_COPIED = NOTICE + Style(underline=True)


class Sample(NamedTuple):
    text: str
    """The prompt too. It ends in a newline if the model ended the sequence."""
    copied: Sequence[tuple[int, int]] = ()


class Samples(Panel):
    """Where it is short, it shows the chosen strategy alone."""

    DEFAULT_CSS = "Samples { padding: 0 0 0 2; }"

    def __init__(self, strategies: Sequence[Strategy]) -> None:
        super().__init__("It might go on")
        self._strategies = strategies
        self.chosen = self._typed = 0
        self.samples: dict[int, Sample] = {}
        self._stale = False

    @property
    def wanted(self) -> list[int]:
        every = range(len(self._strategies))
        fit = self.size.height >= len(every) and self.size.width >= _NARROW
        return list(every) if fit else [self.chosen]

    def expect_others(self) -> None:
        """The old samples stay until the new ones come, which is calmer than a blank."""
        self._stale = True
        self.set_title("It might go on", "drawing…")

    def show_samples(self, typed: int, samples: dict[int, Sample]) -> None:
        self._typed, self.samples, self._stale = typed, samples, False
        copied = any(end > typed for each in samples.values() for _, end in each.copied)
        legend = "copied" if self.size.width < _NARROW else "word for word from the corpus"
        self.set_title("It might go on", f"underlined: {legend}" * copied)
        self.redraw()

    @property
    def chosen_text(self) -> str | None:
        sample = None if self._stale else self.samples.get(self.chosen)
        return sample.text if sample else None

    def draw(self, width: int, height: int) -> list[Text]:
        each = max(height // max(len(self.samples), 1), 1)
        indent = _LABEL_WIDTH * (width >= _NARROW)
        lines = []
        for index, sample in self.samples.items():
            rows = wrap(self._body(sample), width - indent - 2)
            if len(rows) > each:
                rows[each - 1].rstrip()
                rows[each - 1].append(" …", QUIET)
            label = self._strategies[index].label if indent else ""
            for row in (rows + [line()] * each)[:each]:
                style = KEY if index == self.chosen else QUIET
                lines.append(line((label.ljust(indent), style), row))
                label = ""
        return lines

    def _body(self, sample: Sample) -> Text:
        text, done = sample.text.removesuffix("\n"), self._typed
        echo = sample.text[:done].rpartition("\n")[2]
        echo = echo if len(echo) <= _ECHO else "…" + echo[-_ECHO:].split(" ", 1)[-1]
        body = line((echo, QUIET))
        for start, end in sample.copied:
            if end > done:
                start = max(start, done + text.startswith(" ", done))
                body, done = line(body, text[done:start], (text[start:end], _COPIED)), end
        return line(body, text[done:], (" </s>" if sample.text.endswith("\n") else " …", QUIET))
