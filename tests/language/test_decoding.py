import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.decode.completion import take_back
from lexiscope.decode.generation import continue_ids
from lexiscope.language.distribution import Distribution
from lexiscope.native.arrays import largest

TEXT = """the owls hunt
the owls hunt mice
the owl sleeps
the cat hunts, the cat sleeps.
the cat eats"""


@pytest.fixture(scope="module")
def model():
    return lx.NgramModel.train(lx.Corpus.from_text(TEXT), 2)


def naive(weights, temperature, top_k, top_p, min_p):
    def normalised(kept):
        return {id: weight / sum(kept.values()) for id, weight in kept.items()}

    kept = {id: weight ** (1 / temperature) for id, weight in enumerate(weights) if id and weight}
    ranked = sorted(kept, key=lambda id: (-kept[id], id))[: top_k or None]
    kept = normalised({id: kept[id] for id in ranked})
    kept = {
        id: kept[id] for i, id in enumerate(ranked) if sum(map(kept.get, ranked[:i])) < top_p - 1e-9
    }
    kept = normalised({id: p for id, p in kept.items() if p >= min_p * max(kept.values()) - 1e-12})
    return [kept.get(id, 0) for id in range(len(weights))]


@given(
    st.lists(st.integers(0, 9), min_size=2, max_size=200).filter(lambda weights: any(weights[1:])),
    st.sampled_from([0.5, 1, 2]),
    st.sampled_from([0, 1, 3.0, 500]),
    st.sampled_from([0.1, 0.5, 0.95, 1]),
    st.sampled_from([0, 0.5, 1]),
)
def test_the_pipeline_equals_a_naive_one(model, weights, temperature, top_k, top_p, min_p):
    probabilities = np.array(weights) / sum(weights)
    decoding = lx.Decoding(temperature=temperature, top_k=top_k, top_p=top_p, min_p=min_p)
    decoded = decoding.apply(Distribution(model, [], probabilities))
    expected = np.array(naive(weights, temperature, int(top_k), top_p, min_p))
    assert decoded.probabilities == pytest.approx(expected)
    assert decoded.kept == np.count_nonzero(expected)
    assert decoded.mass == pytest.approx(probabilities[expected > 0].sum())


@given(st.integers(0, 99), st.sampled_from([2, 50, 10**6]), st.sampled_from([0, 1, 7, 300, 9000]))
def test_largest_equals_a_stable_sort(seed, distinct, count):
    values = np.random.default_rng(seed).integers(0, distinct, 8000)
    assert np.array_equal(largest(values, count), np.argsort(-values, kind="stable")[:count])


def test_samples_follow_the_decoded_probabilities(model):
    decoded, random = lx.Decoding(top_p=0.9).apply(model.next("the")), np.random.default_rng(0)
    drawn = Counter(decoded.sample(random) for _ in range(20_000))
    frequencies = np.array([drawn[id] for id in range(len(decoded.probabilities))]) / 20_000
    assert frequencies == pytest.approx(decoded.probabilities, abs=0.01)
    assert len(drawn) == decoded.kept


def test_generation_is_seeded_keeps_the_prompt_and_stops(model):
    assert lx.generate(model, "The  Owls", lx.Decoding(greedy=True)) == "The  Owls hunt"
    assert lx.generate(model, "owls ", lx.Decoding(temperature=0)) == "owls hunt"
    assert lx.generate(model, max_tokens=1, decoding=lx.Decoding(top_k=1)) == "the"
    texts = [lx.generate(model, seed=seed) for seed in range(20)]
    assert texts == [lx.generate(model, seed=seed) for seed in range(20)]
    assert len(set(texts)) > 5


def test_unknown_is_generated_only_on_request():
    model = lx.NgramModel.train(lx.Corpus.from_text(TEXT), 2, min_count=3)
    assert "<unk>" not in dict(model.next("the").top(99))
    assert not any("<" in lx.generate(model, seed=seed) for seed in range(30))
    assert "<unk>" in lx.generate(model, "cat", lx.Decoding(greedy=True, allow_unknown=True))


def test_the_repetition_penalty_raises_used_tokens_to_its_power(model):
    plain = model.next("the cat").probabilities.copy()
    plain[0] = 0
    plain[model.history("the cat")] **= 2
    decoded = lx.Decoding(repetition_penalty=2).apply(model.next("the cat"))
    assert decoded.probabilities == pytest.approx(plain / plain.sum())


def test_a_wide_beam_finds_the_likeliest_continuation(model):
    def probability(ids):
        return np.prod([model.probabilities(ids[:i])[id] for i, id in enumerate(ids)])

    words = range(1, model.end_id)
    finished = [
        [*ids, model.end_id] for n in range(3) for ids in itertools.product(words, repeat=n)
    ]
    every = finished + [list(ids) for ids in itertools.product(words, repeat=3)]
    found = continue_ids(model.next(), lx.Decoding(beams=200), max_tokens=3)
    assert probability(found) == pytest.approx(max(map(probability, every)))


def test_an_unseen_context_ends_unsmoothed_generation(model):
    progress = lx.Progress()
    assert lx.generate(model.smoothed("mle"), "zebras", progress=progress) == "zebras"
    assert "Smoothing" in progress.notes[0]


def test_a_half_typed_word_narrows_the_candidates(model):
    completion = lx.complete(model, "The Ow")
    assert [token for token, _ in completion.distribution.top()] == ["owls", "owl"]
    assert completion.accept(model.token_id("owls")) == "The owls "
    assert lx.complete(model, "the cat hunts ").accept(model.token_id(",")) == "the cat hunts, "
    assert lx.complete(model, "the cat").accept(model.token_id("eats")) == "the cat eats "
    assert take_back(model, "the cat eats ") == "the cat "


def test_completion_heals_a_word_that_bpe_would_cut():
    corpus = lx.Corpus.from_text((TEXT + "\n") * 3)
    model = lx.NgramModel.train(corpus, 3, tokenizer=lx.BPE.train(corpus, merges=60))
    completion = lx.complete(model, "the owl sle")
    assert completion.accept(int(completion.distribution.ranked(1)[0])) == "the owl sleeps"


@pytest.mark.parametrize(
    "setting",
    [{"temperature": -1}, {"temperature": np.nan}, {"top_k": -1}, {"top_p": 0}, {"beams": 0}],
)
def test_bad_settings_are_named(setting):
    with pytest.raises(lx.SettingError, match=next(iter(setting)).replace("_", "-")):
        lx.Decoding(**setting)


@given(
    st.integers(0, 999),
    st.floats(0.3, 2),
    st.integers(1, 60),
    st.floats(0.05, 1),
    st.floats(0, 0.5),
)
def test_filters_agree_with_transformers(model, seed, temperature, top_k, top_p, min_p):
    torch, peer = pytest.importorskip("torch"), pytest.importorskip("transformers")
    probabilities = np.append(0, np.random.default_rng(seed).dirichlet(np.ones(50)))
    history, scores = torch.tensor([[2, 3]]), torch.tensor(probabilities).log()[None]
    for stage in [
        peer.RepetitionPenaltyLogitsProcessor(1.3),
        peer.TemperatureLogitsWarper(temperature),
        peer.TopKLogitsWarper(top_k),
        peer.TopPLogitsWarper(top_p),
        peer.MinPLogitsWarper(min_p),
    ]:
        scores = stage(history, scores)
    decoding = lx.Decoding(False, temperature, top_k, top_p, min_p, repetition_penalty=1.3)
    decoded = decoding.apply(Distribution(model, [2, 3], probabilities))
    assert decoded.probabilities == pytest.approx(scores.softmax(1)[0].numpy())


@pytest.mark.parametrize("top_p", [0.3, 0.8, 0.999])
def test_a_wide_nucleus_is_the_likeliest_with_ties_to_the_lower_id(top_p):
    text = " ".join(f"w{n}" for n in range(3000) for _ in range(1 + n % 3))
    distribution = lx.NgramModel.train(lx.Corpus.from_text(text), 1, "mle").next()
    probabilities = distribution.probabilities
    ranked = np.argsort(-probabilities, kind="stable")
    count = int((np.cumsum(probabilities[ranked]) < top_p).sum()) + 1
    kept = np.flatnonzero(lx.Decoding(top_p=top_p).apply(distribution).probabilities)
    assert count > 256
    assert kept.tolist() == sorted(ranked[:count].tolist())


def test_a_draw_from_many_tokens_follows_the_running_sum(model):
    probabilities = np.random.default_rng(0).dirichlet(np.full(3000, 0.1))
    decoded = lx.Decoding(allow_unknown=True).apply(Distribution(model, [], probabilities))
    ours, plain = np.random.default_rng(1), np.random.default_rng(1)
    expected = np.searchsorted(np.cumsum(probabilities), plain.random(500), side="right")
    assert [decoded.sample(ours) for _ in range(500)] == expected.tolist()
