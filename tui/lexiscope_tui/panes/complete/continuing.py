"""Writing on from the prompt, and finding what of that the corpus has word for word. For jobs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes.complete.samples import TOKENS, Sample

if TYPE_CHECKING:
    from lexiscope.decode.completion import Completion

_COPIED_TOKENS, _COPIED_IN_A_LESSON, _CHARACTERS_A_WORD = 6, 3, 5
_LOOK_BACK = 200  # characters of the prompt in which a copied run may start


def continued(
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
