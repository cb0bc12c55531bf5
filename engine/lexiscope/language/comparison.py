"""Language models side by side on one text."""

from collections.abc import Mapping
from typing import NamedTuple

from lexiscope.corpus.corpus import Corpus
from lexiscope.language.model import LanguageModel
from lexiscope.progress import Progress


class ModelFit(NamedTuple):
    name: str
    bits_per_byte: float
    """The one figure that is fair between different vocabularies."""
    perplexity: float
    unknown_rate: float
    perplexity_known: float
    tokens: int
    held_out: bool
    """False if the model was trained on this very text, which makes its figures flattery."""

    @classmethod
    def of(
        cls,
        name: str,
        model: LanguageModel,
        corpus: Corpus,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> "ModelFit":
        score = model.perplexity(corpus, threads=threads, progress=progress)
        return cls(
            name,
            score.bits_per_byte,
            score.perplexity,
            score.unknown / score.tokens,
            score.perplexity_known,
            score.tokens,
            held_out=not model.was_trained_on(corpus),
        )


def compare_models(
    models: Mapping[str, LanguageModel],
    corpus: Corpus,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[ModelFit]:
    """Best first by bits per byte, after which come any that were trained on the text."""
    fits = [ModelFit.of(name, model, corpus, threads, progress) for name, model in models.items()]
    return sorted(fits, key=lambda fit: (not fit.held_out, fit.bits_per_byte))
