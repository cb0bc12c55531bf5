"""Generating text a token at a time, up to `</s>`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.decode.decoding import Decoded, Decoding
from lexiscope.errors import require
from lexiscope.language.distribution import Distribution
from lexiscope.language.model import LanguageModel
from lexiscope.native.arrays import largest
from lexiscope.progress import Progress

Seed = int | np.random.Generator | None


def generate(
    model: LanguageModel,
    prompt: str = "",
    decoding: Decoding | None = None,
    *,
    seed: Seed = None,
    max_tokens: int = 100,
    progress: Progress | None = None,
) -> str:
    """The prompt, as it was given, and then the model's continuation of it."""
    first = model.next(prompt)
    ids = continue_ids(first, decoding, seed, max_tokens, progress)
    continuation = spell_continuation(model, first.history, ids)
    doubled_space = prompt[-1:].isspace() and not model.tokenizer.keeps_spacing
    return prompt + (continuation.lstrip(" ") if doubled_space else continuation)


def continue_ids(
    first: Distribution,
    decoding: Decoding | None = None,
    seed: Seed = None,
    max_tokens: int = 100,
    progress: Progress | None = None,
) -> list[int]:
    """Ids that start with one from `first`, and end in `</s>` if the model got that far."""
    require(max_tokens >= 0, "--max-tokens must be 0 or more.")
    require(not isinstance(seed, int) or seed >= 0, "--seed must be 0 or more.")
    decoding, progress = decoding or Decoding(), progress or Progress()
    progress.start("Generating", max_tokens)
    if decoding.beams > 1:
        return _beam_search(first, decoding, max_tokens, progress)
    random = np.random.default_rng(seed)
    ids: list[int] = []
    while len(ids) < max_tokens and ids[-1:] != [first.model.end_id]:
        decoded = _decode(first, ids, decoding)
        if not decoded.kept:
            progress.note("The model has nothing to follow this. Smoothing would give it some.")
            break
        ids.append(decoded.sample(random))
        progress.advance()
    return ids


def spell_continuation(model: LanguageModel, history: Sequence[int], ids: Sequence[int]) -> str:
    """The text that `ids` add to a history, with any space that goes before them."""
    current = model.current_sequence(history)
    before = model.tokenizer.decode(current)
    whole = model.tokenizer.decode([*current, *(id for id in ids if id != model.end_id)])
    return whole[len(before) :]


def _decode(first: Distribution, ids: list[int], decoding: Decoding) -> Decoded:
    if not ids:
        return decoding.apply(first)
    model, history = first.model, first.history + ids
    return decoding.apply(Distribution(model, history, model.probabilities(history)))


class _Beam(NamedTuple):
    cost: float  # −log probability, so that beams sort best first and ties go by id
    ids: list[int]


def _beam_search(
    first: Distribution, decoding: Decoding, max_tokens: int, progress: Progress
) -> list[int]:
    """Keep the likeliest few continuations at each length. Return the likeliest of all."""

    def extensions(beam: _Beam) -> Iterator[_Beam]:
        progress.advance(1 / decoding.beams)
        decoded = _decode(first, beam.ids, decoding)
        for place in largest(decoded.shares, decoding.beams + 1).tolist():
            # Undo the renormalising, or a beam would gain from whatever was cut beside it.
            step = decoded.shares[place] * decoded.mass
            yield _Beam(beam.cost - float(np.log(step)), [*beam.ids, int(decoded.ids[place])])

    model, beams = first.model, [_Beam(0.0, [])]
    finished: list[_Beam] = []
    for _ in range(max_tokens):
        candidates = sorted(each for beam in beams for each in extensions(beam))
        finished += [beam for beam in candidates if beam.ids[-1] == model.end_id]
        beams = [beam for beam in candidates if beam.ids[-1] != model.end_id][: decoding.beams]
        # A longer text is never likelier, so nothing can overtake a finished leader.
        if not beams or (finished and min(finished) <= beams[0]):
            break
    return min(finished + beams, default=_Beam(0.0, [])).ids
