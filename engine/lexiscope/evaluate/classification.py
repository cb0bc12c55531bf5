"""A downstream task: how well a text's label can be told from the mean of its words' vectors.

Beside it stand two baselines: always the commonest label, and this classifier on a bag of words.
"""

from itertools import chain
from pathlib import Path

import numpy as np

from lexiscope.errors import InputError
from lexiscope.evaluate import logistic
from lexiscope.evaluate.labelled import read_labelled
from lexiscope.evaluate.logistic import Features
from lexiscope.evaluate.score import Score, caseless_rows
from lexiscope.evaluate.sheets import Sheet
from lexiscope.native.arrays import F32, I64, Flags, bounds_of
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.words import Words
from lexiscope.vectors.vectors import Vectors

_HELD_OUT = 5  # one text in this many
_MOST_LABELS = 1000


def evaluate_classification(
    vectors: Vectors,
    path: PathLike,
    test: PathLike | None = None,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> Score:
    """Accuracy on the `test` file, or else on a fixed fifth of the texts that is kept from the
    classifier. Every text counts, and coverage is the share of their tokens that have a vector."""
    progress = progress or Progress()
    examples = read_labelled(Sheet.read(path, encoding))
    more = read_labelled(Sheet.read(test, encoding)) if test else []
    names, texts = zip(*examples, *more, strict=True)
    kinds, labels = np.unique(np.array(names, object), return_inverse=True)
    if len(kinds) > _MOST_LABELS:
        raise InputError(f"{path} has {len(kinds):,} labels, and {_MOST_LABELS:,} is the most.")
    if more and not set(names[: len(examples)]) & set(names[len(examples) :]):
        raise InputError(f"{test} has none of the labels in {path}. Spell them alike.")
    tested = np.arange(len(texts)) >= len(examples) if test else _held_out(texts)
    if tested.all() or not tested.any():
        raise InputError(f"{path} has too few different texts to hold some out. Add more.")
    learn_on, test_on = np.flatnonzero(~tested), np.flatnonzero(tested)

    def accuracy(features: Features) -> float:
        weights = logistic.fit(features, labels, learn_on, progress)
        return float(np.mean(logistic.predict(features, test_on, weights) == labels[test_on]))

    words = _cut(Words(), texts, progress)
    means, known, lengths = _mean_vectors(vectors, texts, progress)
    majority = float(np.mean(labels[test_on] == np.bincount(labels[learn_on]).argmax()))
    return Score(
        Path(path).stem,
        "accuracy",
        accuracy(_standardised(means, learn_on)),
        int(known[test_on].sum()),
        int(lengths[test_on].sum()),
        baselines={"majority": majority, "bag of words": accuracy(_bag_of_words(words))},
    )


def _held_out(texts: tuple[str, ...]) -> Flags:
    """Copies of a text stay on one side, and the order of the rows does not matter."""
    distinct, which = np.unique(
        np.array([t.casefold() for t in texts], object), return_inverse=True
    )
    held: Flags = np.random.default_rng(0).permutation(len(distinct)) % _HELD_OUT == 0
    return held[which]


def _cut(tokenizer: Tokenizer, texts: tuple[str, ...], progress: Progress) -> list[list[str]]:
    cut = tokenizer.split if isinstance(tokenizer, LookupTokenizer) else tokenizer.tokens
    progress.start("Reading the texts", len(texts))
    tokens = []
    for text in texts:
        tokens.append(cut(text))
        progress.advance()
    return tokens


def _mean_vectors(
    vectors: Vectors, texts: tuple[str, ...], progress: Progress
) -> tuple[F32, I64, I64]:
    """For each text: the mean, how many of its tokens have a vector, and how many it has."""
    rule = Words(lowercase=False) if vectors.tokenizer.kind == "whitespace" else vectors.tokenizer
    cut, caseless = _cut(rule, texts, progress), caseless_rows(vectors, len(vectors))
    found: dict[str, F32] = {}
    for token in set(chain(*cut)):
        if token in vectors:
            found[token] = vectors[vectors.query_for(token)]
        elif token.upper() in caseless:
            found[token] = vectors.matrix[caseless[token.upper()]]
        elif vectors.subwords and (vector := vectors.subwords.unseen(token)).any():
            found[token] = vector
    means, known = np.zeros((len(cut), vectors.dim), np.float32), np.zeros(len(cut), np.int64)
    for i, tokens in enumerate(cut):
        if rows := [found[token] for token in tokens if token in found]:
            means[i], known[i] = np.mean(rows, axis=0), len(rows)
    return means, known, np.array(list(map(len, cut)))


def _standardised(means: F32, learn_on: I64) -> Features:
    spread = means[learn_on].std(axis=0)
    values = (means - means[learn_on].mean(axis=0)) / np.where(spread > 0, spread, 1)
    count, dim = means.shape
    return Features(np.tile(np.arange(dim), count), values.reshape(-1), np.arange(count + 1) * dim)


def _bag_of_words(texts: list[list[str]]) -> Features:
    """A 1 for each word that a text has."""
    ids: dict[str, int] = {}
    bags = [sorted({ids.setdefault(word, len(ids)) for word in words}) for words in texts]
    columns = np.fromiter(chain(*bags), np.int64)
    return Features(
        columns, np.ones(len(columns), np.float32), bounds_of(np.array(list(map(len, bags))))
    )
