"""The neural language model: a tokenizer and a network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import require
from lexiscope.language.explanation import Explanation, Step
from lexiscope.language.model import LanguageModel, Predictions
from lexiscope.loading import restore
from lexiscope.native.arrays import F64
from lexiscope.native.threads import one_blas_thread
from lexiscope.neural.adam import Adam
from lexiscope.neural.examples import Examples
from lexiscope.neural.network import Network
from lexiscope.neural.preparing import initial_network, prepare
from lexiscope.neural.settings import NeuralSettings
from lexiscope.neural.softmax import FEW_CONTEXTS, Context, Softmax
from lexiscope.neural.training import Epoch, Training
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.record import Record
from lexiscope.tokenize.tokenized import TokenizedCorpus, TokenizerChoice, tokenize_corpus
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens
from lexiscope.tokenize.vocabulary import Vocabulary

if TYPE_CHECKING:
    from lexiscope.vectors.vectors import Vectors

DEFAULT_EPOCHS = 8

_LEAST_STEPS = 300  # by default, so that a tiny text is learned too
_STATE = ("network", "means", "squares")


@dataclass(eq=False, repr=False)
class NeuralModel(LanguageModel):
    kind = "neural"

    tokenizer: Tokenizer
    network: Network
    settings: NeuralSettings
    origin: dict[str, Any]
    epochs: list[Epoch] = field(default_factory=list)
    training: Training | None = None
    """The optimiser's state, which only a checkpoint has."""

    def __post_init__(self) -> None:
        self.order = self.settings.order
        self._softmax = Softmax(self.network)
        self.batch_bytes = 3 * 10**10 // self.network.embeddings.size

    @classmethod
    def train(
        cls,
        corpus: Corpus | TokenizedCorpus,
        *,
        valid: Corpus | None = None,
        epochs: int | None = None,
        vectors: Vectors | None = None,
        resume: NeuralModel | None = None,
        checkpoint: PathLike | None = None,
        tokenizer: TokenizerChoice = "words",
        min_count: int = 1,
        lowercase: bool | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        on_epoch: Callable[[Epoch], None] | None = None,
        **settings: Any,
    ) -> NeuralModel:
        """Train for up to `epochs`, and keep the weights that did best on `valid`. With no
        `valid`, a little of the corpus is set aside, unless it is tiny.

        `settings` are those of `NeuralSettings`. `vectors` gives the embeddings a start.
        `checkpoint` is a file to write after each epoch. To `resume` from one goes on exactly
        as if training had never stopped; any other model is trained further from its weights.
        """
        progress = progress or Progress()
        require(epochs is None or 1 <= epochs <= 10**5, "--epochs must be from 1 to 100,000.")
        require(not (resume and vectors), "Start from --resume or from --vectors, not both.")
        if vectors:
            settings = {"dim": vectors.dim, **settings}
        chosen = replace(resume.settings if resume else NeuralSettings(), **settings)
        text = tokenize_corpus(
            corpus,
            resume.tokenizer if resume else tokenizer,
            min_count=min_count,
            lowercase=lowercase,
            threads=threads,
            progress=progress,
        )
        trainer, counts = prepare(text, valid, chosen, threads, progress)
        if resume:
            training = resume._resumed(text, chosen)
        else:
            training = Training.start(initial_network(text.tokenizer, counts, chosen, vectors))
        steps = -(-len(trainer.examples) // chosen.batch)
        last = epochs or max(DEFAULT_EPOCHS, _LEAST_STEPS // steps)

        earlier = resume.origin.get("openings", []) if resume else []

        def model(state: Training | None) -> NeuralModel:
            origin = {**text.corpus.origin, "openings": sorted({*earlier, *text.corpus.openings})}
            return cls(text.tokenizer, training.best, chosen, origin, training.epochs, state)

        progress.start("Training", (last - len(training.epochs)) * len(trainer.examples))
        with one_blas_thread():
            while len(training.epochs) < last and not training.has_stalled:
                epoch = trainer.run_epoch(training)
                if checkpoint:
                    model(training).save(checkpoint)
                if on_epoch:
                    on_epoch(epoch)
        return model(None)

    def _resumed(self, text: TokenizedCorpus, settings: NeuralSettings) -> Training:
        require(
            text.tokenizer.vocabulary == self.tokenizer.vocabulary
            and Network.shapes(self.end_id, settings) == [each.shape for each in self.network],
            "A resumed model keeps its own tokenizer, --order, --dim and --hidden.",
        )
        same_text = text.corpus.origin["fingerprint"] == self.origin.get("fingerprint")
        return (
            deepcopy(self.training) if self.training and same_text else Training.start(self.network)
        )

    def probabilities(self, history: Sequence[int]) -> F64:
        return self._softmax.after(self._context(history)).probabilities.copy()

    def predict(self, tokens: Tokens, history: Sequence[int] = ()) -> Predictions:
        examples = Examples(tokens, self.end_id, self.order)
        if len(examples) <= FEW_CONTEXTS:
            natural = self._softmax.log_probabilities(*examples.at(examples.places))
        else:
            with one_blas_thread():
                natural = np.concatenate(list(examples.log_probabilities(self.network, threads=1)))
        bounds = tokens.bounds + np.arange(len(tokens) + 1)
        matched = np.zeros(len(natural), np.uint8)
        return Predictions(examples.stream[examples.places], bounds, natural / np.log(10), matched)

    def explain_id(self, history: Sequence[int], token: int) -> Explanation:
        ids, logits, log_sum, probabilities = self._softmax.after(self._context(history))
        probability = float(probabilities[token])
        bias = float(self.network.token_bias[token, 0])
        fit = float(logits[token]) - bias
        formula = (
            f"exp(fit to the context {fit:.3f} + the token's bias {bias:.3f} − ln Σ {log_sum:.3f})"
        )
        context = tuple(self.vocabulary.texts(ids))
        facts = {"fit": fit, "bias": bias, "log_sum": log_sum}
        return Explanation(
            token=self.vocabulary.texts([token])[0],
            context=context,
            prob=probability,
            steps=[Step("softmax", probability, formula, context=context, facts=facts)],
            rule="P(w | h) = exp(z(h) · e(w) + c(w)) / Σ, the same summed over V",
            vocabulary_size=len(logits),
        )

    def _context(self, history: Sequence[int]) -> Context:
        window = self.order - 1
        return (*[self.start_id] * window, *self.current_sequence(history[-window:]))[-window:]

    @cached_property
    def vectors(self) -> Vectors:
        """The embeddings, as word vectors."""
        from lexiscope.vectors.vectors import Vectors

        ids = np.flatnonzero(np.arange(self.end_id) != self.tokenizer.unknown_id)
        words = Vocabulary(self.tokenizer.vocabulary.take(ids))
        settings = {"method": "neural", **self.described_origin}
        return Vectors(words, self.network.embeddings[ids], self.tokenizer, settings=settings)

    @property
    def label(self) -> str:
        return f"neural, order {self.order}"

    def describe(self) -> dict[str, Any]:
        scores = [epoch.valid_perplexity for epoch in self.epochs if epoch.valid_perplexity]
        return {
            **asdict(self.settings),
            "weights": sum(each.size for each in self.network),
            "epochs": len(self.epochs),
            "valid_perplexity": min(scores, default=None),
            "checkpoint": self.training is not None,
            "tokenizer": self.tokenizer.label,
            "vocabulary": self.tokenizer.size,
            **self.described_origin,
        }

    def to_record(self) -> Record:
        settings = {"settings": asdict(self.settings), "origin": self.origin, "epochs": self.epochs}
        parts = {"tokenizer": self.tokenizer.to_record()}
        if self.training:
            adam = self.training.optimiser
            states = zip(_STATE, (self.training.network, adam.means, adam.squares), strict=True)
            parts |= {name: Record(name, {"steps": adam.steps}, w._asdict()) for name, w in states}
        return Record(self.kind, settings, self.network._asdict(), parts)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        tokenizer = restore(record.parts["tokenizer"], Tokenizer)
        settings = NeuralSettings(**record.settings["settings"])
        shapes = dict(zip(Network._fields, Network.shapes(tokenizer.size, settings), strict=True))

        def network(part: Record) -> Network:
            return Network(
                *(part.array(name, np.float32, *shape) for name, shape in shapes.items())
            )

        epochs = [Epoch(*each) for each in record.settings["epochs"]]
        model = cls(tokenizer, network(record), settings, dict(record.settings["origin"]), epochs)
        if "network" in record.parts:
            weights, means, squares = (network(record.parts[name]) for name in _STATE)
            adam = Adam(weights)
            adam.means, adam.squares = means, squares
            adam.steps = int(record.parts["network"].settings["steps"])
            model.training = Training(weights, adam, model.network, epochs)
        return model
