"""Writing on from the prompt, and finding what of that the corpus has word for word."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.timer import Timer

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.panes.complete.samples import TOKENS, Sample
from lexiscope_tui.panes.complete.side import Side
from lexiscope_tui.panes.complete.strategies import Strategy

if TYPE_CHECKING:
    from lexiscope.decode.completion import Completion

_SECONDS_BEFORE_SAMPLING = 0.12
_COPIED_TOKENS, _COPIED_IN_A_LESSON, _CHARACTERS_A_WORD = 6, 3, 5
_LOOK_BACK = 200  # characters of the prompt in which a copied run may start


class Sampler:
    """Fills each side's samples, in a job."""

    def __init__(self, pane: Pane, strategies: Sequence[Strategy]) -> None:
        self.seed = 1
        self.indexed: OpenText | None = None
        """The text whose index has been asked for."""
        self._pane, self._strategies = pane, strategies
        self._sides: Sequence[Side] = ()
        self._typed = 0
        self._timer: Timer | None = None

    def stop(self) -> None:
        self._pane.drop_job("samples")
        if self._timer:
            self._timer.stop()

    def draw_soon(self, sides: Sequence[Side], prompt: str) -> None:
        """Sampling waits for a pause in the typing, which it would slow."""
        self.stop()
        self._sides, self._typed = sides, len(prompt.rstrip(" "))
        for side in sides:
            side.samples.expect_others()
        self._timer = self._pane.set_timer(_SECONDS_BEFORE_SAMPLING, self._draw)

    def _draw(self) -> None:
        if not (self._pane.is_ready and self._sides):
            return
        text, seed, typed = self._pane.workspace.text, self.seed, self._typed
        decodings = {i: self._strategies[i].decoding for i in self._sides[0].samples.wanted}
        completions = {side: side.completion for side in self._sides if side.completion}

        def work(progress: Progress) -> dict[Side, dict[int, Sample]]:
            return {
                side: {
                    i: _continued(completion, each, seed, text, typed, progress)
                    for i, each in decodings.items()
                }
                for side, completion in completions.items()
            }

        def show(drawn: dict[Side, dict[int, Sample]]) -> None:
            for side, samples in drawn.items():
                side.samples.show_samples(typed, samples)
            self._index_once([each.distribution.model for each in completions.values()])

        self._pane.job("", work, show, key="samples")

    def _index_once(self, models: Sequence[lx.LanguageModel]) -> None:
        """A file opened alone has nothing to do with the default corpus, unless it came of it."""
        text, used = self._pane.workspace.text, self._pane.in_use
        if text.has("index") or text is self.indexed:
            return
        self.indexed = text
        doubtful = bool(used and used.path) and text.sources == OpenText().sources

        def work(progress: Progress) -> None:
            if not doubtful or any(model.was_trained_on(text.corpus(progress)) for model in models):
                text.index(progress)
            progress.notes.clear()

        def done(_: None) -> None:
            if text.has("index"):
                self._draw()

        self._pane.desk.job("index", "Looking for copied text", work, done)


def _continued(
    completion: Completion,
    decoding: lx.Decoding,
    seed: int,
    text: OpenText,
    typed: int,
    progress: Progress,
) -> Sample:
    """`typed` is the length of the prompt. Copied runs are marked once the text has an index."""
    whole = completion.continued(decoding, seed, TOKENS, progress)
    progress.notes.clear()
    if not text.has("index"):
        return Sample(whole)
    least = _COPIED_IN_A_LESSON if text.is_lesson else _COPIED_TOKENS
    least *= _CHARACTERS_A_WORD if text.tokenizer == "chars" else 1
    start = max(whole.rfind("\n", 0, typed) + 1, typed - _LOOK_BACK)
    spans = text.index(progress).copied(whole[start:].removesuffix("\n"), least)
    return Sample(whole, [(start + first, start + last) for first, last in spans])
