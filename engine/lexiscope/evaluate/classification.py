"""A downstream task: how well a text's label can be told from the mean of its words' vectors.

Beside it stand two baselines: always the commonest label, and this classifier on a bag of words.
"""

import numpy as np

from lexiscope.corpus.spans import Block
from lexiscope.errors import InputError
from lexiscope.evaluate import logistic
from lexiscope.evaluate.caseless import Caseless
from lexiscope.evaluate.labelled import read_labelled
from lexiscope.evaluate.logistic import Features
from lexiscope.evaluate.score import Score
from lexiscope.evaluate.sheets import Sheet
from lexiscope.native.arrays import F32, I64, Flags, bounds_of
from lexiscope.progress import Progress
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.piece_table import PieceTable
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.words import Words
from lexiscope.vectors.bags import Bags
from lexiscope.vectors.vectors import Vectors

_HELD_OUT = 5  # one text in this many
_MOST_LABELS = 1000
_TEXTS_AT_ONCE = 1024


def score_classification(
    vectors: Vectors, sheet: Sheet, test: Sheet | None, progress: Progress
) -> Score:
    """Accuracy on the `test` texts, or else on a fixed fifth that is kept from the classifier.
    Every text counts, and coverage is the share of their tokens that have a vector."""
    path, examples, more = sheet.path, read_labelled(sheet), read_labelled(test) if test else []
    names, texts = zip(*examples, *more, strict=True)
    kinds, labels = np.unique(np.array(names, object), return_inverse=True)
    if len(kinds) > _MOST_LABELS:
        raise InputError(f"{path} has {len(kinds):,} labels, and {_MOST_LABELS:,} is the most.")
    if test and not set(names[: len(examples)]) & set(names[len(examples) :]):
        raise InputError(f"{test.path} has none of the labels in {path}. Spell them alike.")
    tested = np.arange(len(texts)) >= len(examples) if test else _held_out(texts)
    if tested.all() or not tested.any():
        raise InputError(f"{path} has too few different texts to hold some out. Add more.")
    learn_on, test_on = np.flatnonzero(~tested), np.flatnonzero(tested)

    def accuracy(features: Features) -> float:
        weights = logistic.fit(features, labels, learn_on, progress)
        return float(np.mean(logistic.predict(features, test_on, weights) == labels[test_on]))

    _, words = _cut(Words(), texts, progress)
    means, known, lengths = _mean_vectors(vectors, texts, progress)
    majority = float(np.mean(labels[test_on] == np.bincount(labels[learn_on]).argmax()))
    return Score(
        path.name,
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


def _cut(
    tokenizer: Tokenizer, texts: tuple[str, ...], progress: Progress
) -> tuple[list[str], Bags]:
    """The distinct tokens, and each text as places among them."""
    tokens, places, lengths = PieceTable(1 << 14), [], []
    progress.start("Reading the texts", len(texts))
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        block = Block.of_texts(texts[first : first + _TEXTS_AT_ONCE])
        if isinstance(tokenizer, LookupTokenizer):
            cut = tokenizer.cut(block)
            pieces, bounds = tokenizer.normalized(cut), cut.bounds
        else:
            encoded = tokenizer.encode_block(block)
            pieces, bounds = tokenizer.vocabulary.take(encoded.ids), encoded.bounds
        places.append(tokens.add(pieces))
        lengths.append(np.diff(bounds))
        progress.advance(len(block))
    return tokens.pieces.texts(), Bags(np.concatenate(places), bounds_of(np.concatenate(lengths)))


def _mean_vectors(
    vectors: Vectors, texts: tuple[str, ...], progress: Progress
) -> tuple[F32, I64, I64]:
    """For each text: the mean, how many of its tokens have a vector, and how many it has."""
    rule = Words(lowercase=False) if vectors.tokenizer.kind == "whitespace" else vectors.tokenizer
    (tokens, bags), caseless = _cut(rule, texts, progress), Caseless(vectors, len(vectors)).rows
    rows, found = np.zeros((len(tokens), vectors.dim), np.float32), np.ones(len(tokens), np.bool_)
    for i, token in enumerate(tokens):
        if token in vectors:
            rows[i] = vectors[vectors.lexicon.query_for(token)]
        elif token.upper() in caseless:
            rows[i] = vectors.matrix[caseless[token.upper()]]
        elif vectors.subword_table and (vector := vectors.subword_table.unseen(token)).any():
            rows[i] = vector
        else:
            found[i] = False
    kept = found[bags.rows]
    known = Bags(bags.rows[kept], bounds_of(kept)[bags.bounds])
    return known.means(rows), np.diff(known.bounds), np.diff(bags.bounds)


def _standardised(means: F32, learn_on: I64) -> Features:
    spread = means[learn_on].std(axis=0)
    values = (means - means[learn_on].mean(axis=0)) / np.where(spread > 0, spread, 1)
    count, dim = means.shape
    return Features(np.tile(np.arange(dim), count), values.reshape(-1), np.arange(count + 1) * dim)


def _bag_of_words(texts: Bags) -> Features:
    """A 1 for each word that a text has."""
    firsts = np.arange(len(texts.bounds)) << 32
    cells = np.sort(np.repeat(firsts[:-1], np.diff(texts.bounds)) | texts.rows)
    cells = cells[np.diff(cells, prepend=-1) > 0]
    return Features(cells & 0xFFFFFFFF, np.ones(len(cells), np.float32), cells.searchsorted(firsts))
