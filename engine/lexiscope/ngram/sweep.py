"""Held-out perplexity at every order, under every smoothing method, from one count."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexiscope.corpus.splitting import Split
from lexiscope.language.comparison import ModelFit
from lexiscope.ngram.model import NgramModel
from lexiscope.ngram.smoothing.settings import METHOD_NAMES, MethodName
from lexiscope.progress import Progress


class Trial(NamedTuple):
    method: MethodName
    order: int
    model: NgramModel
    fit: ModelFit


def sweep(
    counted: NgramModel,
    split: Split,
    methods: Sequence[MethodName] = METHOD_NAMES,
    progress: Progress | None = None,
) -> Iterator[Trial]:
    """`counted` is a model of `split.train`. Interpolation is tuned on `split.valid`, and each
    model is scored on `split.test`."""
    for method in methods:
        for order in range(1, counted.order + 1):
            model = counted.smoothed(method, order)
            if method == "interpolation":
                model = model.tuned(split.valid, progress=progress)
            yield Trial(
                method, order, model, ModelFit.of(model.label, model, split.test, None, progress)
            )
