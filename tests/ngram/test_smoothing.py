import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.ngram import estimator
from lexiscope.ngram.smoothing.settings import METHOD_NAMES
from naive_ngrams import Naive, as_text, sentences

SMOOTHED = [name for name in METHOD_NAMES if name != "mle"]
prompts = st.lists(st.sampled_from("abcdez"), max_size=5)


def train(lines, order, method="kneser-ney", **options):
    return lx.NgramModel.train(lx.Corpus.from_text(as_text(lines)), order, method, **options)


def zipfian_lines(seed, count, words=60):
    random = np.random.default_rng(seed)
    draws = (random.zipf(1.3, random.integers(1, 9)) % words for _ in range(count))
    return [[f"w{word}" for word in line] for line in draws]


def assert_agrees(model, naive, reference, prompt):
    """Distributions, batch scores and explanations all give the naive figures."""
    distribution = model.next(" ".join(prompt))
    for word in naive.vocabulary:
        expected = float(reference(naive.context(prompt), word))
        assert distribution[word] == pytest.approx(expected, rel=1e-8)
        explanation = model.explain(" ".join(prompt), word)
        assert sum(step.share for step in explanation.steps) == pytest.approx(expected, rel=1e-8)
    known = [word if word in naive.vocabulary else "<unk>" for word in [*prompt, "</s>"]]
    chain = [float(reference(naive.context(known[:i]), word)) for i, word in enumerate(known)]
    assert [each.prob for each in model.surprisals(" ".join(prompt))] == pytest.approx(chain)


@pytest.mark.parametrize("method", [name for name in METHOD_NAMES if name != "interpolation"])
@settings(max_examples=30)
@given(sentences, st.integers(1, 4), prompts)
def test_equals_the_textbook(method, lines, order, prompt):
    naive = Naive(lines, order)
    reference = getattr(naive, method.replace("-", "_"))
    assert_agrees(train(lines, order, method), naive, reference, prompt)


@given(sentences, st.lists(st.integers(0, 4), min_size=1, max_size=4).filter(any), prompts)
def test_interpolation_equals_the_textbook(lines, parts, prompt):
    lambdas = [Fraction(part, sum(parts)) for part in parts]
    model = train(lines, len(parts), "interpolation", lambdas=list(map(float, lambdas)))
    naive = Naive(lines, len(parts))
    assert_agrees(model, naive, lambda h, w: naive.interpolation(h, w, lambdas), prompt)


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "stupid-backoff"])
@pytest.mark.parametrize("prune", [0, 1])
def test_equals_the_textbook_with_estimated_discounts(method, prune):
    lines = zipfian_lines(seed=3, count=1500)
    naive, model = Naive(lines, 3, prune), train(lines, 3, method, prune=prune)
    assert naive.good_turing(2)
    assert naive.discounts(3)[1] != 0.5
    naive.good_turing = {n: naive.good_turing(n) for n in (2, 3)}.get
    for prompt in (["w1", "w2"], ["w37", "w1"], ["w9", "nope"]):
        assert_agrees(model, naive, getattr(naive, method.replace("-", "_")), prompt)


@pytest.mark.parametrize("method", SMOOTHED)
@given(
    lines=st.one_of(sentences, sentences.map(lambda lines: [["<unk>", *each] for each in lines])),
    order=st.integers(1, 5),
    prompt=prompts,
    prune=st.integers(0, 2),
    closed=st.booleans(),
    boundaries=st.booleans(),
)
def test_distributions_sum_to_one(method, lines, order, prompt, prune, closed, boundaries):
    lines = [*lines, ["a"]]
    options = {"prune": prune, "closed_vocabulary": closed, "boundaries": boundaries}
    model = train(lines, order, method, **options)
    probabilities = model.next(" ".join(prompt)).probabilities
    assert probabilities.sum() == pytest.approx(1, abs=1e-8)
    assert np.all(probabilities[model.estimator.uniform > 0] > 0)


def test_the_lectures_bigram():
    model = lx.NgramModel.train(lx.Corpus.read("gustave"), 2, "mle")
    assert model.next("I")["am"] == 2 / 3
    assert "2 / 3" in model.explain("I", "am").steps[0].formula


def test_the_fruit_zero_and_its_repair():
    unsmoothed = lx.NgramModel.train(lx.Corpus.read("fruit"), 2, "mle")
    score = unsmoothed.score("I love apples")
    assert (score.perplexity, score.impossible) == (math.inf, "love apples")
    assert all(unsmoothed.smoothed(name).next("love")["apples"] > 0 for name in SMOOTHED)
    laplace = unsmoothed.smoothed("laplace")
    assert laplace.next("love")["apples"] == pytest.approx(1 / 8)
    assert 10 ** laplace.score("I love apples").log10_prob == pytest.approx(
        3 / 9 * 2 / 9 / 8 * 2 / 8
    )
    assert len(laplace.explain("love", "apples").members) == 7


def test_a_students_five_word_vocabulary():
    options = {"closed_vocabulary": True, "boundaries": False}
    model = lx.NgramModel.train(lx.Corpus.read("fruit"), 2, "laplace", **options)
    assert model.next("love")["apples"] == pytest.approx(1 / 6)
    assert 10 ** model.score("I love apples").log10_prob == pytest.approx(3 / 11 * 2 / 7 * 1 / 6)


def test_a_closed_vocabulary_gives_the_lectures_interpolation_exactly():
    options = {"lambdas": [0.75, 0.25], "closed_vocabulary": True}
    model = lx.NgramModel.train(lx.Corpus.read("fruit"), 2, "interpolation", **options)
    assert model.next("I")["love"] == pytest.approx(0.75 / 2 + 0.25 / 8, rel=1e-14)


def test_interpolation_is_worked_with_the_lambdas_that_were_given():
    model = lx.NgramModel.train(
        lx.Corpus.read("gustave"), 3, "interpolation", lambdas=[0.5, 0.3, 0.2]
    )
    working = [step.formula for step in model.explain("I am", "Gustave").steps]
    assert working[:3] == ["0.5 × 1 / 2", "0.3 × 1 / 2", "0.2 × 2 / 14"]
    assert model.explain("love am", "Gustave").steps[0].formula.startswith("0.6 × 1 / 2; λ = 0.3,")


def test_too_little_text_falls_back_and_says_so():
    progress = lx.Progress()
    model = train([["we", "row"]] * 3, 5, progress=progress)
    assert "fallback" in progress.notes[0]
    assert model.next("we").top(1)[0].token == "row"


@given(sentences, st.integers(1, 3), prompts)
def test_a_lower_order_needs_no_recount(lines, order, prompt):
    direct, derived = train(lines, order), train(lines, 4, "mle").smoothed("kneser-ney", order)
    text = " ".join(prompt)
    assert np.array_equal(derived.next(text).probabilities, direct.next(text).probabilities)


def test_tuned_weights_beat_every_point_of_a_grid():
    lines = zipfian_lines(seed=1, count=800, words=12)
    lines = [line + line[:2] for line in lines]
    held_out = lx.Corpus.from_text(as_text(lines[600:]))
    model = train(lines[:600], 3, "interpolation", valid=held_out)
    tuned = model.perplexity(held_out).perplexity_known
    grid = [(a / 10, b / 10, (10 - a - b) / 10) for a in range(10) for b in range(10 - a)]
    rivals = [model.smoothed(lx.Smoothing("interpolation", lambdas=point)) for point in grid]
    assert tuned <= min(rival.perplexity(held_out).perplexity_known for rival in rivals) + 1e-4


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"order": 0}, "--order"),
        ({"order": 10**6}, "--order"),
        ({"smoothing": "good"}, "--smoothing"),
        ({"smoothing": "laplace", "alpha": 0}, "--alpha"),
        ({"smoothing": "laplace", "alpha": math.nan}, "--alpha"),
        ({"alpha": 0.5}, "--alpha"),
        ({"smoothing": "interpolation", "lambdas": [0.5, 0.5]}, "3 weights"),
        ({"smoothing": "interpolation", "lambdas": [0.5, 0.4, 0.3]}, "sum to 1.2"),
        ({"prune": [0, 2, 1]}, "--prune"),
        ({"prune": [1, 1]}, "--min-count"),
        ({"min_count": 5}, "--min-count 2 or lower"),
    ],
)
def test_bad_settings_are_named(options, named):
    with pytest.raises(lx.SettingError, match=named):
        lx.NgramModel.train(lx.Corpus.read("fruit"), **options)


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_long_line_is_scored_in_windows_as_it_is_whole(monkeypatch, method):
    lines = zipfian_lines(seed=4, count=200, words=5)
    model, text = train(lines, 4, method), " ".join(word for line in lines[:20] for word in line)
    whole = model.surprisals(text)
    for window in (2, 7):
        monkeypatch.setattr(estimator, "_WINDOW", window)
        assert model.surprisals(text) == whole
