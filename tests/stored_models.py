"""One small model of each kind, and what is asked of it. Run this file to store any that is new.

The files in tests/stored are what users' files look like. They are never made again: every later
version must open them, with the same results.
"""

import json
from pathlib import Path

import lexiscope as lx

FOLDER = Path(__file__).parent / "stored"
SENTENCE = "I love lowest apples, they're «nice»"


def likes():
    return lx.Corpus.read("likes")


def ngram(folder, **options):
    return lx.NgramModel.train(likes(), **options)


def neural(folder):
    lx.NeuralModel.train(likes(), order=3, dim=4, hidden=6, epochs=5, checkpoint=folder / "n.lxs")
    return lx.load(folder / "n.lxs")


def arpa(folder):
    ngram(folder).save(folder / "model.arpa")
    return lx.load(folder / "model.arpa")


MAKERS = {
    "words": lambda _: lx.tokenize_corpus(likes(), lx.Words(expand_contractions=True)).tokenizer,
    "whitespace": lambda _: lx.tokenize_corpus(likes(), "whitespace").tokenizer,
    "chars": lambda _: lx.tokenize_corpus(likes(), "chars").tokenizer,
    "bpe-byte": lambda _: lx.BPE.train(likes(), merges=20),
    "bpe-char": lambda _: lx.BPE.train(lx.Corpus.read("low"), merges=9, level="char"),
    "ngram": ngram,
    "ngram-pruned": lambda folder: ngram(folder, smoothing="katz", prune=1),
    "ngram-arpa": arpa,
    "neural": neural,
    "mixture": lambda folder: lx.Mixture([ngram(folder, order=2), neural(folder)], cache=True),
    "fasttext": lambda _: lx.Vectors.train(likes(), "fasttext", dim=4, epochs=3, threads=1),
    "glove": lambda _: lx.Vectors.train(likes(), "glove", dim=4, epochs=3, threads=1),
    "skipgram": lambda _: lx.Vectors.train(likes(), dim=4, epochs=3, threads=1),
}


def results(model):
    """Labels and numbers, in two lists."""
    if isinstance(model, lx.Tokenizer):
        ids = model.encode(SENTENCE)
        return [*model.tokens(SENTENCE), model.decode(ids)], ids
    if isinstance(model, lx.LanguageModel):
        tokens, probabilities = zip(*model.next("we love").top(4), ("", 0), strict=True)
        explained = model.explain("I love", "pears").prob
        return list(tokens), [*probabilities, explained, model.score(SENTENCE).log10_prob]
    neighbours = model.similar("love", 4)
    return [each.word for each in neighbours], [each.similarity for each in neighbours]


if __name__ == "__main__":
    from tempfile import TemporaryDirectory

    FOLDER.mkdir(exist_ok=True)
    for name, make in MAKERS.items():
        if not (path := FOLDER / f"{name}.lxs").exists():
            with TemporaryDirectory() as scratch:
                make(Path(scratch)).save(path)
            path.with_suffix(".json").write_text(json.dumps(results(lx.load(path))) + "\n")
