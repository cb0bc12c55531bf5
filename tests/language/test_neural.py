import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.neural.adam import Adam
from lexiscope.neural.network import Change, Dropout, Network
from lexiscope.neural.sampling import Sampler
from lexiscope.neural.settings import NeuralSettings

SMALL = {"order": 3, "dim": 8, "hidden": 16}
COUNTS = np.array([50, 20, 9, 4, 2, 1, 1, 0, 7])


@pytest.fixture(scope="module")
def likes():
    return lx.Corpus.read("likes")


@pytest.fixture(scope="module")
def model(likes):
    return lx.NeuralModel.train(likes)


def test_sizes_from_a_numpy_array_give_the_same_model(likes):
    sizes = {name: np.int64(size) for name, size in SMALL.items()}
    plain, other = (lx.NeuralModel.train(likes, epochs=1, **each) for each in (SMALL, sizes))
    assert other.score("I love apples") == plain.score("I love apples")


def small_network(seed):
    random = np.random.default_rng(seed)
    shapes = Network.shapes(len(COUNTS) - 1, NeuralSettings(order=3, dim=3, hidden=5))
    return Network(*(random.normal(size=shape) for shape in shapes)), random


@pytest.mark.parametrize(("samples", "rate"), [(99, 0), (4, 0), (4, 0.3)])
def test_gradients_equal_finite_differences(samples, rate):
    network, random = small_network(samples)
    contexts, targets = random.integers(0, 10, (6, 2)), random.integers(0, 9, 6)
    dropout = Dropout.draw(network, 6, rate, random) if rate else None
    batch = contexts, targets, Sampler(COUNTS, samples).draw(random), dropout
    analytic = Network(*map(np.zeros_like, network))
    for name, rows, values in network.gradient(*batch)[1]:
        np.add.at(getattr(analytic, name), rows, values)
    for weights, expected in zip(network, analytic, strict=True):
        for index in np.ndindex(weights.shape):
            losses = []
            for nudge in (1e-6, -2e-6, 1e-6):
                weights[index] += nudge
                losses.append(network.gradient(*batch)[0])
            assert (losses[0] - losses[1]) / 2e-6 == pytest.approx(expected[index], abs=1e-6)


def test_a_sample_of_everything_is_the_full_softmax():
    network, random = small_network(0)
    contexts, targets = random.integers(0, 10, (6, 2)), random.integers(0, 9, 6)
    hidden = network.embeddings[contexts].reshape(6, -1) @ network.hidden + network.hidden_bias
    logits = hidden.clip(0) @ network.projection @ network.embeddings[:9].T + network.token_bias.T
    expected = np.log(np.exp(logits)[range(6), targets] / np.exp(logits).sum(axis=1))
    assert network.log_probabilities(contexts, targets) == pytest.approx(expected)
    loss, _ = network.gradient(contexts, targets, Sampler(COUNTS, 9).draw(random), None)
    assert loss == pytest.approx(-expected.sum())


@given(st.integers(1, 12))
def test_each_token_counts_once_on_average(size):
    sampler, random, totals = Sampler(COUNTS, size), np.random.default_rng(0), np.zeros(9)
    for _ in range(3000):
        sample = sampler.draw(random)
        totals[sample.ids] += np.exp(sample.log_weights)
    assert len(sample.ids) == min(size, 9)
    assert totals / 3000 == pytest.approx(np.ones(9), abs=0.35 / size)


def test_adam_equals_its_definition():
    network, random = small_network(1)
    network = Network(*(weights.astype(np.float32) for weights in network))
    adam, expected, mean, square = Adam(network), network.embeddings.copy(), 0, 0
    for step in range(1, 6):
        values = random.normal(size=(2, 3)).astype(np.float32)
        adam.step(network, [Change("embeddings", np.array([4, 4]), values)], 0.1, 0.5)
        mean, square = 0.9 * mean + 0.1 * values.sum(0), 0.999 * square + 0.001 * values.sum(0) ** 2
        move = mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.999**step))
        expected[4] = 0.95 * expected[4] - 0.1 * move
    assert network.embeddings == pytest.approx(expected, abs=1e-4)


def test_it_generalises_where_counts_cannot(model, likes):
    counted = lx.NgramModel.train(likes, 2, "mle").next("I love")
    assert counted["apples"] == counted["trucks"] == 0
    neural = model.next("I love")
    assert neural["apples"] > 10 * max(neural[car] for car in ("cars", "trucks", "vans", "buses"))
    assert model.vectors.similar("like")[0].word == "love"


@given(st.lists(st.sampled_from(["i", "love", "apples", "zebras"]), max_size=7))
def test_batches_distributions_and_explanations_agree(model, words):
    scored = model.surprisals(" ".join(words))
    for end, word in enumerate([*words, "</s>"]):
        distribution = model.next(" ".join(words[:end]))
        assert distribution.probabilities.sum() == pytest.approx(1, abs=1e-12)
        assert scored[end].prob == pytest.approx(distribution[word], rel=1e-4)
    assert model.explain(" ".join(words), "</s>").prob == distribution["</s>"]


def test_a_large_vocabulary_is_normalised_exactly():
    corpus = lx.Corpus.from_text(" ".join(f"w{i}" for i in range(3000)))
    model = lx.NeuralModel.train(corpus, epochs=1, samples=20, **SMALL)
    assert model.surprisals("w5 w2900")[1].prob == pytest.approx(
        model.next("w5")["w2900"], rel=1e-4
    )


def test_resuming_from_a_checkpoint_changes_nothing(likes, tmp_path):
    options = {"valid": lx.Corpus.from_text("I love pears"), "batch": 128, "threads": 2, **SMALL}
    lx.NeuralModel.train(likes, epochs=6, **options).save(tmp_path / "straight.lxs")
    lx.NeuralModel.train(likes, epochs=3, checkpoint=tmp_path / "checkpoint.lxs", **options)
    halfway = lx.load(tmp_path / "checkpoint.lxs")
    lx.NeuralModel.train(likes, epochs=6, resume=halfway, **options).save(tmp_path / "resumed.lxs")
    assert len(halfway.epochs) == 3
    assert (tmp_path / "resumed.lxs").read_bytes() == (tmp_path / "straight.lxs").read_bytes()


def test_it_stops_early_and_keeps_the_best_epoch(likes):
    valid = lx.Corpus.from_text("I like pears\ntrucks love I")
    model = lx.NeuralModel.train(likes, valid=valid, epochs=200, learning_rate=0.03, **SMALL)
    scores = [epoch.valid_perplexity for epoch in model.epochs]
    assert len(scores) < 200
    assert model.perplexity(valid).perplexity == pytest.approx(min(scores), rel=1e-5)


def test_a_longer_text_sets_some_aside():
    progress = lx.Progress()
    corpus = lx.Corpus.from_text("the owls hunt at night " * 2500)
    model = lx.NeuralModel.train(corpus, epochs=2, progress=progress, **SMALL)
    assert "aside" in progress.notes[0]
    assert model.epochs[-1].valid_perplexity < 5


def test_it_starts_from_word_vectors(likes):
    vectors = lx.Vectors.of(["like", "trucks", "love"], [[1, 0, 0], [2, 0, 0], [0, 1, 0]])
    model = lx.NeuralModel.train(likes, vectors=vectors, epochs=1)
    assert model.vectors.dim == 3
    assert model.vectors.similarity("like", "trucks") > 0.98


def test_commands(cli):
    assert cli("train", "neural", "likes", "-o", "n.lxs", "--order", 3, "--dim", 16).status == 0
    assert cli("info", "n.lxs", "--json").rows[0]["order"] == 3
    assert cli("next", "n.lxs", "we drive", "--json").rows[0]["token"] in "cars trucks vans buses"
    assert cli("similar", "n.lxs", "drive", "--json").rows[0]["word"] == "park"
    more = "train", "neural", "likes", "-o", "m.lxs"
    assert "keeps its own" in cli(*more, "--resume", "n.lxs", "--dim", 8).error
    assert "--dropout" in cli(*more, "--dropout", 1).error
    assert "GB of memory" in cli(*more, "--order", 64, "--dim", 4096, "--hidden", 16384).error
    assert "diverged" in cli(*more, "--learning-rate", 1).error


def test_a_resumed_model_remembers_every_text_and_exports_its_embeddings(model, likes, cli):
    further = lx.NeuralModel.train(lx.Corpus.read("fruit"), resume=model, epochs=1)
    assert further.was_trained_on(likes)
    further.save("n.lxs")
    assert cli("convert", "n.lxs", "n.vec").status == 0
    assert lx.load("n.vec")["love"] == pytest.approx(further.vectors["love"], abs=1e-5)


def test_a_typed_score_owes_nothing_to_earlier_questions(tmp_path, model):
    text = "we love pears and they drive vans"
    model.save(tmp_path / "model.lxs")
    for end in range(1, len(text)):
        model.score(text[:end])
    assert model.surprisals(text) == lx.load(tmp_path / "model.lxs").surprisals(text)
    in_bulk = next(model.scores(lx.Corpus.from_text([text] * 50)))
    assert model.score(text).log10_prob == pytest.approx(in_bulk.log10_prob, rel=1e-5)
