"""Autocomplete: the candidates for text that may stop in the middle of a word."""

from dataclasses import dataclass

import numpy as np

from lexiscope.decode.decoding import Decoding
from lexiscope.decode.generation import Seed, continue_ids, spell_continuation
from lexiscope.language.distribution import Distribution
from lexiscope.language.model import LanguageModel
from lexiscope.progress import Progress


@dataclass(frozen=True, eq=False)
class Completion:
    settled: str
    partial: str
    """The half-typed token after `settled`, which each candidate begins with. May be empty."""
    distribution: Distribution
    """P(token | settled, and that the token begins with `partial`)."""

    def accept(self, token: int) -> str:
        """The text with this candidate in place. `</s>` ends the line."""
        tokenizer = self.distribution.model.tokenizer
        if token == self.distribution.model.end_id:
            return self.settled + "\n"
        spelling = tokenizer.decode([token])
        if tokenizer.keeps_spacing:
            return self.settled + spelling
        ends_word = tokenizer.encode(spelling) == [token]
        settled = self.settled
        if settled.strip() and not self.partial and ends_word:
            last = self.distribution.model.current_sequence(self.distribution.history)[-1:]
            spaced = " " in tokenizer.decode([*last, token])
            settled = settled.rstrip(" ") + " " * spaced
        return settled + spelling + " " * ends_word

    def continued(
        self, decoding: Decoding, seed: Seed, max_tokens: int, progress: Progress | None = None
    ) -> str:
        """The whole text, with a half-typed word finished first. It ends in a newline at `</s>`."""
        model, history = self.distribution.model, self.distribution.history
        if not (ids := continue_ids(self.distribution, decoding, seed, max_tokens, progress)):
            return self.settled + self.partial
        settled = self.settled if model.tokenizer.keeps_spacing else self.settled.rstrip(" ")
        return settled + spell_continuation(model, history, ids) + "\n" * (ids[-1] == model.end_id)


def complete(model: LanguageModel, text: str) -> Completion:
    """Take back the tokens of an unfinished last word, as far as some longer token begins with
    what they spell. `stro` may be on its way to `strong`, whatever it encodes to now."""
    tokenizer = model.tokenizer
    line_start = text.rfind("\n") + 1
    line = text[line_start:]
    history = model.history(text)
    word_start = line.rfind(" ") + (not tokenizer.keeps_spacing)
    offsets = tokenizer.offsets(line)[-len(history) :]
    for index, (start, _) in enumerate(offsets):
        if start < word_start or (index and start == offsets[index - 1][0]):
            continue
        prefix = tokenizer.normalize(line[start:]).encode()
        ids = tokenizer.vocabulary.starting_with(prefix)
        earlier = history[: len(history) - len(offsets) + index]
        if np.any(tokenizer.vocabulary.take(ids).lengths > len(prefix)) and (
            prefix.isspace() or any(map(str.isalnum, line[start:]))
        ):
            narrowed = np.zeros(model.end_id + 1)
            narrowed[ids] = model.probabilities(earlier)[ids]
            if narrowed.any():
                distribution = Distribution(model, earlier, narrowed / narrowed.sum())
                return Completion(text[: line_start + start], line[start:], distribution)
    return Completion(text, "", Distribution(model, history, model.probabilities(history)))


def take_back(model: LanguageModel, text: str) -> str:
    """The text without its last token."""
    if text.endswith("\n"):
        return text[:-1]
    offsets = model.tokenizer.offsets(text)
    return text[: offsets[-1][0]] if offsets else ""
