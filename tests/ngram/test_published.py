"""Against published figures and other tools."""

import pytest

import lexiscope as lx
from naive_ngrams import as_text


def perplexities(train, test):
    model = lx.NgramModel.train(train, 5, tokenizer="whitespace")
    return [model.smoothed("kneser-ney", order).perplexity(test) for order in (3, 5)]


def test_wikitext_2(shared_data):
    train, test = (
        lx.Corpus.read(shared_data / f"wikitext-2/{p}.txt.gz") for p in ("train", "test")
    )
    three, five = perplexities(train, test)
    assert five.tokens == 244_102
    assert (three.perplexity, five.perplexity) == pytest.approx((230.89, 224.81), abs=0.01)


def test_penn_treebank():
    """Mikolov's thesis, table 4.1. The corpus is not openly licensed: install it yourself."""
    penn = pytest.importorskip("treebank").penn
    three, five = perplexities(*(lx.Corpus.from_text(penn[part]) for part in ("train", "test")))
    assert five.tokens == 82_430
    assert (three.perplexity, five.perplexity) == pytest.approx((148.3, 141.2), abs=0.05)


@pytest.mark.parametrize(
    ("theirs", "arguments", "ours", "options"),
    [
        ("MLE", [], "mle", {}),
        ("Laplace", [], "laplace", {}),
        ("Lidstone", [0.2], "laplace", {"alpha": 0.2}),
        ("WittenBellInterpolated", [], "witten-bell", {"closed_vocabulary": True}),
        ("StupidBackoff", [0.4], "stupid-backoff", {"closed_vocabulary": True}),
    ],
)
def test_agrees_with_nltk(theirs, arguments, ours, options):
    """With no sentence markers, since nltk counts <s> in its vocabulary."""
    nltk = pytest.importorskip("nltk")
    lines = [line.split() for line in ("a b c a b d", "b c a a b c e", "d a b c c", "e b a")]
    words = [word for line in lines for word in line]
    peer = getattr(pytest.importorskip("nltk.lm"), theirs)(*arguments, 3)
    peer.fit([nltk.everygrams(line, max_len=3) for line in lines], words)
    corpus = lx.Corpus.from_text(as_text(lines))
    model = lx.NgramModel.train(corpus, 3, ours, boundaries=False, **options)
    for context in (["a", "b"], ["b", "c"], ["e", "a"], ["c"]):
        scores = {word: peer.score(word, context) for word in set(words)}
        total = sum(scores.values()) if ours == "stupid-backoff" else 1
        distribution = model.next(" ".join(context))
        assert {w: distribution[w] * total for w in scores} == pytest.approx(scores)
