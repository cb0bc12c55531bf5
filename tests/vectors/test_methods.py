"""CBOW, fastText, GloVe and SVD against their formulas, and going on from a saved model."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus.spans import Spans
from lexiscope.native.lanes import aligned_zeros
from lexiscope.vectors import cbow, cooccurrence, fasttext, glove, skipgram
from lexiscope.vectors.bags import Bags
from lexiscope.vectors.choosing import choose_words
from lexiscope.vectors.run import Run
from lexiscope.vectors.settings import METHODS, Settings
from lexiscope.vectors.subwords import Hashing
from lexiscope.vectors.windows import WindowSampler

ANIMALS, METALS = ["cat", "dog", "fox", "owl"], ["tin", "zinc", "iron", "lead"]
SENTENCES = st.lists(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=12), max_size=6)


def two_topics(animals=ANIMALS):
    pick = random.Random(0).choice
    return lx.Corpus.from_text(
        f"The {pick(animals)} {pick(['hunts', 'sleeps'])} at night\n"
        f"We {pick(['melt', 'mine'])} {pick(METALS)} for profit\n"
        for _ in range(300)
    )


def random_rows(count, dim, seed):
    rows = aligned_zeros(count, dim)
    rows[:, :dim] = np.random.default_rng(seed).normal(0, 0.3, (count, dim))
    return rows


def windows_over(size, window):
    """Every word occurs once."""
    sampler = WindowSampler(np.arange(size), np.ones(size, np.int64), window, 4, 0)
    return sampler.draw(np.arange(size, dtype=np.uint32), np.array([0]), np.array([size]), 1)


def naive_counts(sentences, words, weights):
    counts = np.zeros((len(words), len(words)))
    for sentence in sentences:
        rows = [words.index(word) for word in sentence if word in words]
        for place, i in enumerate(rows):
            for j, weight in zip(rows[place + 1 :], weights, strict=False):
                counts[i, j] += weight
                counts[j, i] += weight
    return counts


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_topics_and_repeats_to_the_byte(method, tmp_path):
    for name in ("a.lxs", "b.lxs"):
        lx.Vectors.train(two_topics(), method, threads=1).save(tmp_path / name)
    assert (tmp_path / "a.lxs").read_bytes() == (tmp_path / "b.lxs").read_bytes()
    vectors = lx.load(tmp_path / "a.lxs")
    for topic in (ANIMALS, METALS):
        ranked = [n.word for n in vectors.similar(topic[0], 0) if n.word in ANIMALS + METALS]
        assert set(ranked[:3]) == set(topic[1:])
    assert method == "svd" or vectors.losses[-1] < 0.8 * vectors.losses[0]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_can_be_cancelled_and_refuses_lone_words(method):
    def cancel_once_started(progress):
        if progress.stage in ("Training", "Factoring") and progress.done:
            progress.cancel()

    with pytest.raises(lx.CancelledError):
        lx.Vectors.train(two_topics(), method, progress=lx.Progress(cancel_once_started))
    with pytest.raises(lx.SettingError, match="--unit paragraph"):
        lx.Vectors.train(lx.Corpus.from_text("one\ntwo"), method)


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("glove", {"learning_rate": 50}, "--learning-rate"),
        ("glove", {"x_max": 0}, "--x-max"),
        ("glove", {"negative": 5}, "glove has no --negative"),
        ("fasttext", {"min_n": 7}, "--min-n"),
        ("fasttext", {"buckets": 0}, "--buckets"),
        ("svd", {"weighting": "tfidf"}, "--weighting"),
        ("lsa", {}, "no method"),
    ],
)
def test_bad_settings_are_named(method, settings, message):
    with pytest.raises(lx.SettingError, match=message):
        lx.Vectors.train(two_topics(), method, **settings)


def test_cbow_equals_its_formula():
    windows, inputs, outputs = windows_over(30, 3), random_rows(30, 20, 1), random_rows(30, 20, 2)
    v, u, loss = inputs.astype(float), outputs.astype(float), 0
    for middle, targets in enumerate(windows.targets.reshape(30, -1)):
        bag = [i for i in range(windows.firsts[middle], windows.ends[middle]) if i != middle]
        mean, y = v[bag].mean(axis=0), np.append(1, -1.0 * (targets[1:] != middle))
        margins = y * (u[targets] @ mean)
        loss += np.logaddexp(0, -margins) @ abs(y)
        g = 0.1 * y / (1 + np.exp(margins))
        v[bag] += g @ u[targets]
        np.add.at(u, targets, np.outer(g, mean))
    assert cbow.learn(windows, inputs, outputs, 0.1) == pytest.approx((loss, 30), rel=1e-4)
    np.testing.assert_allclose(inputs, v, atol=1e-4)
    np.testing.assert_allclose(outputs, u, atol=1e-4)


@pytest.mark.parametrize("window", [1, 4, 40])
def test_fasttext_is_skipgram_on_the_means(window):
    windows, rows, outputs = (
        windows_over(30, window),
        random_rows(90, 20, 1),
        random_rows(30, 20, 2),
    )
    means, u = rows.reshape(30, 3, -1).mean(axis=1), outputs.copy()
    offsets = rows - means.repeat(3, axis=0)
    bags = Bags(np.arange(90, dtype=np.uint32), np.arange(31) * 3)
    result = fasttext.learn(bags, window, windows, rows, outputs, 0.05)
    assert result == pytest.approx(skipgram.learn(windows, means, u, 0.05), rel=1e-4)
    np.testing.assert_allclose(rows, means.repeat(3, axis=0) + offsets, atol=1e-4)


def test_the_lectures_fourteen_subwords_of_where():
    lecture = "<wh whe her ere re> <whe wher here ere> <wher where here> <where where>"
    assert Hashing(3, 6, 10).cut(Spans.of([b"where"]))[0].texts() == lecture.split()


def test_an_unseen_word_is_made_of_its_subwords():
    vectors = lx.Vectors.train(two_topics(), "fasttext", threads=1)
    assert "sleeeeps" not in vectors
    assert vectors.similar("Sleeeeps")[0].word == "sleeps"
    for word in ("sleeeeps", "night"):
        assert sum(part.value for part in vectors.subwords(word)) == pytest.approx(1, 1e-4)
    with pytest.raises(lx.UnknownWordError):
        vectors.similar("qqq")


@given(SENTENCES, st.integers(1, 5), st.integers(1, 2))
def test_cooccurrences_equal_a_naive_count(sentences, window, min_count):
    sentences = [*sentences, list("abab")]
    text = lx.tokenize_corpus(lx.Corpus.from_text("\n".join(map(" ".join, sentences))))
    tokens, weights = choose_words(text, min_count)[1], 1 / np.arange(1, window + 1)
    run = Run(text, tokens, text.counts, Settings.suited_to(1), 1, lx.Progress())
    counts = np.zeros((len(tokens), len(tokens)))
    for tile in cooccurrence.count(run, weights, lambda strip, seed: glove._tiles(3, strip, seed)):
        np.add.at(counts, (tile.rows, tile.columns), tile.values)
    words = text.tokenizer.vocabulary.texts(tokens)
    np.testing.assert_allclose(counts, naive_counts(sentences, words, weights), rtol=1e-6)


def test_glove_equals_its_formula():
    chance = np.random.default_rng(0)
    rows, columns = chance.integers(5, size=(2, 200), dtype=np.uint32)
    cells = cooccurrence.Cells(rows, columns, chance.uniform(0.1, 30, 200).astype(np.float32))
    vectors, figures = random_rows(10, 20, 1), aligned_zeros(10, 3)
    figures[:, 1:3] = 1
    w, bias, (squares, bias_squares), loss = (
        vectors.astype(float),
        np.zeros(10),
        np.ones((2, 10)),
        0,
    )
    for i, j, x in zip(rows, columns + 5, cells.values, strict=True):
        error = w[i] @ w[j] + bias[i] + bias[j] - np.log(x)
        gradient = min(x / 10, 1) ** 0.75 * error
        loss += gradient * error / 2
        for row, step in [(i, 0.05 * gradient * w[j]), (j, 0.05 * gradient * w[i])]:
            w[row] -= step / squares[row] ** 0.5
            bias[row] -= gradient / bias_squares[row] ** 0.5
            squares[row] += step @ step / 20
            bias_squares[row] += gradient**2
    assert glove.learn(cells, vectors, figures, 20, 10, 0.05) == pytest.approx(loss, rel=1e-4)
    np.testing.assert_allclose(vectors, w, atol=1e-4)


@pytest.mark.parametrize(
    ("weighting", "label", "weigh"),
    [
        ("raw", "svd", lambda x: x),
        ("sqrt", "svd-s", np.sqrt),
        ("log", "svd-l", np.log1p),
        ("ppmi", "ppmi", lambda x: np.log((x * x.sum() / np.outer(x.sum(0), x.sum(0))).clip(1))),
    ],
)
def test_svd_equals_numpys(weighting, label, weigh):
    chance = np.random.default_rng(0)
    sentences = [[f"w{n}" for n in chance.integers(20, size=8) + 20 * (i % 4)] for i in range(900)]
    corpus = lx.Corpus.from_text("\n".join(map(" ".join, sentences)))
    vectors = lx.Vectors.train(corpus, "svd", weighting=weighting, dim=4, window=2)
    u, s, _ = np.linalg.svd(weigh(naive_counts(sentences, vectors.words, [1, 1])))
    expected = u[:, :4] * s[:4] @ u[:, :4].T
    np.testing.assert_allclose(vectors.matrix @ vectors.matrix.T, expected, atol=s[0] / 1e4)
    assert vectors.label == f"{label} 4-d"


@pytest.mark.parametrize("method", ["skipgram", "cbow", "fasttext"])
def test_resuming_keeps_old_words_and_adds_new_ones(method, tmp_path):
    lx.Vectors.train(two_topics(), method, dim=20, threads=1).save(tmp_path / "old.lxs")
    old, more = lx.load(tmp_path / "old.lxs"), two_topics(["Cat", "dog", "fox", "lynx"])
    still = lx.Vectors.train(more, method, resume=old, epochs=1, learning_rate=1e-9)
    np.testing.assert_allclose([still[word] for word in old], old.matrix, atol=1e-5)
    new = lx.Vectors.train(more, method, resume=old, threads=1)
    assert {n.word for n in new.similar("lynx", 4)} == set(ANIMALS)
    assert (new.frequency("night"), new.frequency("owl")) == (600, old.frequency("owl"))
    with pytest.raises(lx.SettingError, match="--dim 20"):
        lx.Vectors.train(more, method, resume=old, dim=30)
    with pytest.raises(lx.SettingError, match="cannot resume"):
        lx.Vectors.train(more, "glove", resume=old)
