"""What training starts from: the examples, the validation text, and the first weights."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.errors import require
from lexiscope.native.arrays import I64
from lexiscope.native.memory import require_memory
from lexiscope.native.threads import thread_count
from lexiscope.neural.examples import Examples
from lexiscope.neural.network import EMBEDDING_SCALE, Network
from lexiscope.neural.sampling import Sampler
from lexiscope.neural.settings import NeuralSettings
from lexiscope.neural.training import Trainer
from lexiscope.progress import Progress
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.tokenized import TokenizedCorpus, tokenize_corpus
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.vectors.search import unit_rows

if TYPE_CHECKING:
    from lexiscope.vectors.vectors import Vectors

_TINY = 10_000  # tokens. A text this short can spare none, and all its words are rare
_SET_ASIDE, _MOST_SET_ASIDE = 0.05, 20_000
_STRETCH = 100


def prepare(
    text: TokenizedCorpus,
    valid: Corpus | None,
    settings: NeuralSettings,
    threads: int | None,
    progress: Progress,
) -> tuple[Trainer, I64]:
    """The trainer, and how often each id is to be predicted."""
    size = text.tokenizer.size
    weights = sum(rows * columns for rows, columns in Network.shapes(size, settings))
    remedy = "Raise --min-count, or lower --dim, --hidden or --order."
    # Training holds the weights, their gradient, Adam's two averages, the mean and the best.
    require_memory(6 * 4 * weights, f"A network of {weights:,} weights", remedy)
    logits = settings.batch * min(settings.samples, size)
    require_memory(4 * logits, "One step", "Lower --batch or --samples.")
    examples, held_out = Examples(text, size, settings.order), None
    tiny = len(examples) < _TINY
    if valid:
        tokens = tokenize_corpus(valid, text.tokenizer, threads=threads, progress=progress)
        held_out = Examples(tokens, size, settings.order)
    elif not tiny:
        # Stretches from all through the text, which works for one endless line as well.
        period = max(round(1 / _SET_ASIDE), len(examples) // _MOST_SET_ASIDE)
        aside = np.arange(len(examples)) // _STRETCH % period == period - 1
        examples, held_out = examples.only(~aside), examples.only(aside)
        progress.note(f"Set {len(held_out):,} tokens aside for validation. --valid gives your own.")

    counts = np.append(text.counts, len(text))
    rare = None
    if isinstance(text.tokenizer, LookupTokenizer) and not tiny:
        rare = np.append(text.counts == 1, [False, False])
    sampler = Sampler(counts, settings.samples)
    trainer = Trainer(examples, held_out, sampler, rare, settings, thread_count(threads), progress)
    return trainer, counts


def initial_network(
    tokenizer: Tokenizer, counts: I64, settings: NeuralSettings, vectors: Vectors | None
) -> Network:
    network = Network.initial(counts, settings, np.random.default_rng([settings.seed, 0]))
    if vectors:
        require(settings.dim == vectors.dim, f"These vectors need --dim {vectors.dim}.")
        tokens = tokenizer.vocabulary.spellings.texts()
        ids = [id for id, token in enumerate(tokens) if token in vectors]
        require(ids, "No token of the text has a vector. Use vectors for the same language.")
        directions = unit_rows([vectors[tokens[id]] for id in ids])
        network.embeddings[ids] = directions * (EMBEDDING_SCALE * settings.dim**0.5)
    return network
