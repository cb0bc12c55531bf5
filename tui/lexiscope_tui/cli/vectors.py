"""Commands that search and score word vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.errors import require
from lexiscope_tui.cli.options import Encoding, FileName, First, Json, Limit
from lexiscope_tui.cli.output import note, print_rows, reporting

VectorsFile = Annotated[
    FileName, Parameter(help="Word vectors: a file of ours or another tool's, or a catalogue name.")
]
Query = Annotated[str, Parameter(help="A word, or a sum such as king - man + woman.")]

_COLUMNS = ["word", "similarity", "frequency"]


@Parameter(name="*", group="Parameters")
@dataclass(frozen=True, kw_only=True)
class Options:
    first: First = None
    json: Json = False

    def open(self, path: str) -> "lx.Vectors":
        with reporting(bar=not path.endswith(".lxs")) as progress:
            return lx.load(path, lx.Vectors, first=self.first, progress=progress)


OPTIONS = Options()


def similar(
    vectors: VectorsFile, /, *word: Query, limit: Limit = 10, options: Options = OPTIONS
) -> None:
    """List the nearest words by cosine.

    Example: lexiscope similar vectors.lxs peace
    """
    model, query = options.open(vectors), " ".join(word)
    print_rows(_COLUMNS, model.similar(query, limit), options.json)
    for unseen in (term for _, term in model.lexicon.terms(query) if term not in model):
        note(f"{unseen!r} was not seen in training, so its vector is made of its subwords.")


def analogy(
    vectors: VectorsFile,
    a: str,
    b: str,
    c: str,
    /,
    *,
    limit: Limit = 10,
    options: Options = OPTIONS,
) -> None:
    """A is to B as C is to what?

    Example: lexiscope analogy vectors.lxs war peace old

    Parameters
    ----------
    a
        For example, man.
    b
        For example, king.
    c
        For example, woman.
    """
    print_rows(_COLUMNS, options.open(vectors).analogy(a, b, c, limit), options.json)


def word_map(
    vectors: VectorsFile, /, *word: Query, limit: Limit = 20, options: Options = OPTIONS
) -> None:
    """Place a query's words and its neighbours on a plane.

    Example: lexiscope map vectors.lxs peace
    """
    points = options.open(vectors).map(" ".join(word), limit)
    print_rows(["word", "x", "y"], points, options.json)


def axis(
    vectors: VectorsFile,
    low: str,
    high: str,
    /,
    *words: str,
    limit: Limit = 20,
    options: Options = OPTIONS,
) -> None:
    """Place words on the line between two poles.

    Example: lexiscope axis vectors.lxs war peace world people

    Parameters
    ----------
    low
        One pole, such as war.
    high
        The other, such as peace.
    words
        The words to place. With none, those that lie furthest toward each pole.
    """
    places = options.open(vectors).axis(low, high, words, limit)
    print_rows(["word", "position"], places, options.json)


def contexts(
    vectors: VectorsFile, word: str, /, *, limit: Limit = 10, options: Options = OPTIONS
) -> None:
    """Skip-gram's own softmax: P(context | centre).

    Example: lexiscope contexts vectors.lxs peace

    Parameters
    ----------
    word
        The centre word.
    """
    likeliest = options.open(vectors).contexts(word, limit)
    print_rows(["word", "prob"], likeliest, options.json)


def subwords(vectors: VectorsFile, word: str, /, *, options: Options = OPTIONS) -> None:
    """The subwords behind a fastText vector, and the share that each gives.

    Example: lexiscope subwords fasttext.bin peacefulness

    Parameters
    ----------
    word
        Any word, seen in training or not.
    """
    print_rows(["subword", "share"], options.open(vectors).subwords(word), options.json)


def overlap(
    vectors: VectorsFile,
    other: VectorsFile,
    /,
    *word: Query,
    limit: Limit = 10,
    options: Options = OPTIONS,
) -> None:
    """The neighbours in two models, side by side.

    Example: lexiscope overlap vectors.lxs glove.vec peace
    """
    models, query = [options.open(vectors), options.open(other)], " ".join(word)
    shared = set(models[0].overlap(models[1], query, limit))
    rows = [
        (path, near.word, near.similarity, near.word in shared)
        for path, model in zip((vectors, other), models, strict=True)
        for near in model.similar(query, limit)
    ]
    print_rows(["model", "word", "similarity", "shared"], rows, options.json)
    note(f"Neighbours in common: {len(shared)}.")


def evaluate(
    vectors: VectorsFile,
    /,
    *sets: FileName,
    sections: bool = False,
    top: int = 300_000,
    test: FileName | None = None,
    kind: Literal["similarity", "analogy", "classification"] | None = None,
    encoding: Encoding = "utf-8",
    options: Options = OPTIONS,
) -> None:
    """Score vectors on similarity, analogies or classification.

    Example: lexiscope evaluate vectors.lxs pairs.csv

    Parameters
    ----------
    sets
        Files, or names such as wordsim353, analogies and sst2. `lexiscope corpora` lists them.
    sections
        Add a row for each section of the analogies.
    top
        For pairs and analogies, use only this many of the commonest words.
    test
        Labelled texts to score the classifier on. Otherwise a fifth of the set is held out.
    kind
        What the files hold, if that is not told rightly from their content.
    """
    require(sets, "Name a set: a file, or one such as wordsim353, analogies or sst2.")
    model = options.open(vectors)

    def rows(progress: lx.Progress) -> Iterator[tuple[Any, ...]]:
        for source in sets:
            for score in lx.evaluate_vectors(
                model, source, kind=kind, test=test, top=top, encoding=encoding, progress=progress
            ):
                yield from score.rows(sections)

    with reporting() as progress:
        found = list(rows(progress))
    print_rows(["set", "metric", "score", "coverage", "covered", "total"], found, options.json)
