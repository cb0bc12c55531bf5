"""A weighted mean of language models: P(w | h) = Σ λᵢ Pᵢ(w | h)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.errors import require
from lexiscope.language.explanation import Explanation, Step
from lexiscope.language.model import LanguageModel, Predictions
from lexiscope.language.scoring import with_histories
from lexiscope.language.weights import check_weights, tune_weights
from lexiscope.loading import restore
from lexiscope.mixture.cache import MEMORY, Cache
from lexiscope.mixture.member import Member, shared_tokenizer
from lexiscope.native.arrays import F64, Flags
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.storage.record import Record
from lexiscope.tokenize.tokenizer import Tokens

DEFAULT_CACHE_WEIGHT = 0.1


class Mixture(LanguageModel):
    """`weights` has one for each model and then, with `cache`, one for that. While the cache is
    empty its weight goes to the models. It is emptied at the start of each document."""

    kind = "mixture"

    def __init__(
        self,
        models: Sequence[LanguageModel],
        weights: Sequence[float] | None = None,
        *,
        cache: bool = False,
    ) -> None:
        require(len(models) + cache >= 2, "A mixture needs two models, or one and --cache.")
        require(all(m.boundaries for m in models), "A model with --no-boundaries cannot be mixed.")
        self.models = list(models)
        self.tokenizer = shared_tokenizer([model.tokenizer for model in models])
        self.cache = Cache(self.end_id, self.tokenizer.unknown_id) if cache else None
        self.order = max(model.order for model in models)
        self.memory = max(MEMORY * cache, *(model.memory for model in models))
        self.batch_bytes = min(model.batch_bytes for model in models)
        self._members = [Member(model, self.tokenizer) for model in models]

        if weights is None:
            weights = [1 / len(models)] * len(models)
        check_weights(weights, "--weights")
        if cache and len(weights) == len(models):
            weights = [*((1 - DEFAULT_CACHE_WEIGHT) * w for w in weights), DEFAULT_CACHE_WEIGHT]
        last = ", and one for the cache" if cache else ""
        require(len(weights) == len(models) + cache, f"--weights needs one for each model{last}.")
        require(any(weights[: len(models)]), "--weights must give some to a model.")
        self.weights = tuple(float(weight) / math.fsum(weights) for weight in weights)

    def tuned(
        self, valid: Corpus, *, threads: int | None = None, progress: Progress | None = None
    ) -> Self:
        """The same parts, with the weights that suit held-out text best."""
        Corpus.check(valid)
        progress = progress or Progress()

        def predict(item: tuple[Block, list[int]]) -> tuple[Predictions, F64, Flags]:
            return self._parts(self.tokenizer.encode_block(item[0]), item[1])

        blocks = with_histories(self, valid.blocks(progress))
        _, probabilities, present = zip(*in_order(predict, blocks, threads), strict=True)
        weights = tune_weights(np.hstack(probabilities), np.hstack(present), progress)
        if self.was_trained_on(valid):
            progress.note("A model was trained on that text, and so gets too much weight.")
        return type(self)(self.models, weights, cache=bool(self.cache))

    def probabilities(self, history: Sequence[int]) -> F64:
        parts = self._distributions(history)
        mixed = sum(weight * part for weight, part in zip(self.weights, parts, strict=False))
        return np.divide(mixed, sum(self.weights[: len(parts)]))

    def predict(self, tokens: Tokens, history: Sequence[int] = ()) -> Predictions:
        predictions, probabilities, present = self._parts(tokens, history)
        weights = np.array(self.weights)[:, None]
        mixed = (weights * probabilities).sum(axis=0) / (weights * present).sum(axis=0)
        with np.errstate(divide="ignore"):
            return replace(predictions, log10=np.log10(mixed))

    def explain_id(self, history: Sequence[int], token: int) -> Explanation:
        parts = self._distributions(history)
        total = sum(self.weights[: len(parts)])
        steps = []
        for name, weight, part in zip(self._names, self.weights, parts, strict=False):
            own, share = float(part[token]), weight / total
            facts = {"own": own, "lambda": share}
            steps.append(Step(name, share * own, f"{share:.4g} × {own:.4g}", facts=facts))
        context = [self.start_id, *self.current_sequence(history)]
        each = (m.model.explain_id(m.history(history), int(m.ids[token])) for m in self._members)
        return Explanation(
            token=self.vocabulary.texts([token])[0],
            context=tuple(self.vocabulary.texts(context[max(len(context) - self.order + 1, 0) :])),
            prob=sum(step.share for step in steps),
            steps=steps,
            rule="P(w | h) = Σ λᵢ · Pᵢ(w | h),  Σ λᵢ = 1",
            matched=max(explanation.matched for explanation in each),
            vocabulary_size=self.end_id + 1,
        )

    def _distributions(self, history: Sequence[int]) -> list[F64]:
        """One for each model, and then the cache's unless it is empty."""
        parts = [member.probabilities(history) for member in self._members]
        cached = self.cache.distribution(np.array(history, np.uint32)) if self.cache else None
        return parts if cached is None else [*parts, cached]

    def _parts(self, tokens: Tokens, history: Sequence[int]) -> tuple[Predictions, F64, Flags]:
        """What each part gives each token, and whether it had a say."""
        each = [member.predict(tokens, history) for member in self._members]
        predictions = replace(each[0], matched=np.max([one.matched for one in each], axis=0))
        probabilities = np.zeros((len(self.weights), len(predictions.ids)))
        present = np.ones_like(probabilities, np.bool_)
        probabilities[: len(each)] = [10**one.log10 for one in each]
        if self.cache:
            ids, bounds = predictions.ids, predictions.bounds
            for start, end in pairwise(sorted({0, *bounds[:-1][tokens.opens].tolist(), len(ids)})):
                earlier = np.array(() if start or tokens.opens[0] else history, np.uint32)
                cached = self.cache.in_document(np.append(earlier, ids[start:end]), len(earlier))
                probabilities[-1, start:end], present[-1, start:end] = cached
        return predictions, probabilities, present

    def was_trained_on(self, corpus: Corpus) -> bool:
        return any(model.was_trained_on(corpus) for model in self.models)

    @property
    def _names(self) -> list[str]:
        return [model.label for model in self.models] + ["cache"] * bool(self.cache)

    @property
    def label(self) -> str:
        return " + ".join(self._names)

    def describe(self) -> dict[str, Any]:
        tokenizer = {"tokenizer": self.tokenizer.label, "vocabulary": self.tokenizer.size}
        return {"models": self._names, "weights": list(self.weights), **tokenizer}

    def to_record(self) -> Record:
        parts = {str(index): model.to_record() for index, model in enumerate(self.models)}
        return Record(self.kind, {"weights": self.weights, "cache": bool(self.cache)}, parts=parts)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        models = [restore(record.parts[str(i)], LanguageModel) for i in range(len(record.parts))]
        return cls(models, record.settings["weights"], cache=bool(record.settings["cache"]))
